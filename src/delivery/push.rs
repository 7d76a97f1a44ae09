//! What FCM and APNs have in common.

use std::time::Duration;

use reqwest::ClientBuilder;
use serde_json::{Value, json};
use tokio::time::timeout;
use uuid::Uuid;

use super::wording::Words;
use crate::{
    model::{Language, Notice},
    rules::Time,
};

const WEEK: i64 = 7 * 24 * 60 * 60;

/// How long a provider may hold up the start.
const CHECK_PATIENCE: Duration = Duration::from_secs(5);

pub struct Push {
    pub id: Uuid,
    pub words: Words,
    pub badge: u32,
    /// A push replaces the last one with the same key.
    pub collapse_key: String,
    /// How long the provider keeps it for a device that is offline.
    pub seconds_to_live: i64,
    /// An object of strings, since FCM takes nothing else.
    pub data: Value,
}

impl Push {
    pub fn new(notice: &Notice, language: Language, now: Time) -> Self {
        let (about, kind) = (notice.about.as_ref(), notice.kind.into_str());
        let until_deadline = about
            .and_then(|about| about.deadline)
            .map(|deadline| (deadline - now).num_seconds());
        Self {
            id: notice.id,
            words: Words::new(notice, language, now, str::to_owned),
            badge: notice.badge,
            collapse_key: about.map_or_else(|| kind.to_owned(), |about| about.match_id.to_string()),
            // Four weeks is the most that FCM takes.
            seconds_to_live: until_deadline.unwrap_or(WEEK).clamp(60, 4 * WEEK),
            data: match about {
                Some(about) => {
                    json!({"type": kind, "match_id": about.match_id.0, "version": about.version.to_string()})
                }
                None => json!({"type": kind}),
            },
        }
    }

    /// Apple's part of a payload, which FCM passes on to an iPhone.
    pub fn aps(&self) -> Value {
        let alert = json!({"title": self.words.title, "body": self.words.line});
        json!({"alert": alert, "badge": self.badge, "sound": "default"})
    }
}

/// Providers want connections kept. Pings find one that has silently died, which every push would
/// otherwise wait on.
pub fn kept_alive(client: ClientBuilder) -> ClientBuilder {
    client
        .pool_idle_timeout(Duration::from_secs(60 * 60))
        .http2_keep_alive_interval(Duration::from_secs(5))
        .http2_keep_alive_timeout(Duration::from_secs(5))
}

/// Why credentials were not confirmed.
pub enum Doubt {
    Refused(String),
    Unanswered(String),
}

impl From<&str> for Doubt {
    fn from(error: &str) -> Self {
        Self::Unanswered(error.to_owned())
    }
}

pub async fn briefly(check: impl Future<Output = Result<(), Doubt>>) -> Result<(), Doubt> {
    timeout(CHECK_PATIENCE, check)
        .await
        .unwrap_or_else(|_| Err("no answer in time".into()))
}
