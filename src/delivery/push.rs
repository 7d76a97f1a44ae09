//! What the push services have in common.

use std::time::Duration;

use reqwest::ClientBuilder;
use serde_json::{Value, json};
use tokio::time::timeout;
use uuid::Uuid;

use super::wording::Message;
use crate::{
    model::{About, Language, Notice},
    rules::Time,
};

const WEEK_SECONDS: i64 = 7 * 24 * 60 * 60;

/// How long the check of a service's credentials may delay the server's start.
const CHECK_TIMEOUT: Duration = Duration::from_secs(5);

/// A push notification, in a form that is independent of the service.
pub struct Push {
    pub id: Uuid,
    pub message: Message,
    pub badge: u32,
    /// The page of the web table that a tap should open.
    pub url: Option<String>,
    /// A push replaces the last one with the same key.
    pub collapse_key: String,
    /// How long the service keeps the push for a device that is offline.
    pub seconds_to_live: i64,
    /// A JSON object for the app. Its values are all strings, since FCM accepts nothing else.
    pub data: Value,
}

impl Push {
    pub fn new(notice: &Notice, language: Language, now: Time) -> Self {
        let kind = notice.kind.into_str();
        let until_deadline = notice
            .about
            .deadline()
            .map(|deadline| (deadline - now).num_seconds());
        Self {
            id: notice.id.0,
            message: Message::new(notice, language, now, str::to_owned),
            badge: notice.badge,
            url: notice.about.url().map(str::to_owned),
            collapse_key: match &notice.about {
                About::Match(details) => details.match_id.to_string(),
                // A message must not hide that it is the player's turn.
                About::Message { at, .. } => format!("message-{}", at.match_id),
                About::League { id, .. } => id.0.to_string(),
                About::Ping | About::Vacation { .. } => kind.to_owned(),
            },
            // FCM accepts at most four weeks.
            seconds_to_live: until_deadline
                .unwrap_or(WEEK_SECONDS)
                .clamp(60, 4 * WEEK_SECONDS),
            data: match &notice.about {
                About::Match(about) | About::Message { at: about, .. } => json!({
                    "type": kind,
                    "match_id": about.match_id.0,
                    "version": about.version.to_string(),
                }),
                About::League { id, .. } => json!({"type": kind, "league_id": id.0}),
                About::Ping | About::Vacation { .. } => json!({"type": kind}),
            },
        }
    }

    /// Builds the `aps` dictionary of Apple's payload. FCM needs it too, to pass on to iOS devices.
    pub fn aps(&self) -> Value {
        let alert = json!({"title": self.message.title, "body": self.message.line});
        json!({"alert": alert, "badge": self.badge, "sound": "default"})
    }
}

/// Keeps connections open, as both services ask. HTTP/2 pings detect a connection that has died
/// silently, which would otherwise stall every push.
pub fn with_keep_alive(client: ClientBuilder) -> ClientBuilder {
    client
        .pool_idle_timeout(Duration::from_secs(60 * 60))
        .http2_keep_alive_interval(Duration::from_secs(5))
        .http2_keep_alive_timeout(Duration::from_secs(5))
}

/// Why a service did not accept the server's credentials.
pub enum CredentialError {
    /// The service said that they are invalid.
    Refused(String),
    /// The service was unreachable, or its answer says nothing about them.
    Inconclusive(String),
}

impl From<&str> for CredentialError {
    fn from(error: &str) -> Self {
        Self::Inconclusive(error.to_owned())
    }
}

pub async fn with_check_timeout(
    check: impl Future<Output = Result<(), CredentialError>>,
) -> Result<(), CredentialError> {
    timeout(CHECK_TIMEOUT, check)
        .await
        .unwrap_or_else(|_| Err("no answer in time".into()))
}
