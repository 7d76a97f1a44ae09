//! A Google service account, which trades a signed claim for an access token.

use std::{fs, path::Path};

use anyhow::Context;
use chrono::TimeDelta;
use jsonwebtoken::{Algorithm, EncodingKey, Header};
use reqwest::header::CONTENT_TYPE;
use serde::Deserialize;
use serde_json::json;
use tokio::sync::Mutex;

use super::{push::Doubt, transport::Transport};
use crate::rules::Time;

const AUDIENCE: &str = "https://oauth2.googleapis.com/token";
const SCOPE: &str = "https://www.googleapis.com/auth/firebase.messaging";
const GRANT: &str = "urn:ietf:params:oauth:grant-type:jwt-bearer";
/// Google's own failures, which may come with the status of a refusal.
const PASSING: [&str; 3] = [
    "internal_failure",
    "server_error",
    "temporarily_unavailable",
];
const HOUR: i64 = 60 * 60;

#[derive(Deserialize)]
struct KeyFile {
    project_id: String,
    client_email: String,
    private_key: String,
    private_key_id: Option<String>,
    token_uri: String,
}

pub struct ServiceAccount {
    file: KeyFile,
    key: EncodingKey,
    /// Held during a renewal, so that a burst of pushes asks once.
    access: Mutex<Option<Access>>,
}

struct Access {
    token: String,
    renew_at: Time,
}

impl ServiceAccount {
    pub fn read(path: &Path) -> anyhow::Result<Self> {
        let shown = path.display();
        let bytes = fs::read(path).with_context(|| {
            format!("cannot read {shown}; set PREFERENCE_FCM_KEY_FILE to the path of a service account's JSON key")
        })?;
        // The parsers' own errors may quote the key.
        Self::parse(&bytes).with_context(|| {
            format!(
                "{shown} is no service account's key; make one in the Firebase console, under Project settings, \
                 Service accounts, and set PREFERENCE_FCM_KEY_FILE to its path"
            )
        })
    }

    fn parse(bytes: &[u8]) -> Option<Self> {
        let file: KeyFile =
            serde_json::from_slice(bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes))
                .ok()?;
        let key = EncodingKey::from_rsa_pem(file.private_key.as_bytes()).ok()?;
        let account = Self {
            file,
            key,
            access: Mutex::new(None),
        };
        // Only signing shows whether a key is whole.
        account.assertion(Time::UNIX_EPOCH).map(|_| account)
    }

    pub fn project(&self) -> &str {
        &self.file.project_id
    }

    pub async fn access_token(&self, transport: &Transport, now: Time) -> Result<String, Doubt> {
        let mut access = self.access.lock().await;
        match &*access {
            Some(access) if now < access.renew_at => Ok(access.token.clone()),
            _ => Ok(access.insert(self.ask(transport, now).await?).token.clone()),
        }
    }

    /// Leaves a newer token alone, since many pushes learn of one token's end at once.
    pub async fn forget(&self, token: &str) {
        self.access
            .lock()
            .await
            .take_if(|access| access.token == token);
    }

    async fn ask(&self, transport: &Transport, now: Time) -> Result<Access, Doubt> {
        let assertion = self
            .assertion(now)
            .ok_or("the service account's key could not sign")?;
        let form = form_urlencoded::Serializer::new(String::new())
            .extend_pairs([("grant_type", GRANT), ("assertion", &assertion)])
            .finish();
        let reply = transport.post(&self.file.token_uri, |request| {
            request
                .header(CONTENT_TYPE, "application/x-www-form-urlencoded")
                .body(form)
        });
        let reply = reply.await?;
        let body = &reply.json;
        let (reason, seconds) = (
            body["error"].as_str(),
            body["expires_in"].as_i64().unwrap_or(HOUR).clamp(0, HOUR),
        );
        let is_passing = PASSING
            .iter()
            .any(|&word| body["error"] == word || body["error_description"] == word);
        match (reply.status.as_u16(), body["access_token"].as_str()) {
            (200, Some(token)) => Ok(Access {
                token: token.to_owned(),
                renew_at: now + TimeDelta::seconds(seconds * 9 / 10),
            }),
            (400 | 401 | 403, _) if reason.is_some() && !is_passing => {
                Err(Doubt::Refused(reply.summary("Google", reason)))
            }
            _ => Err(Doubt::Unanswered(reply.summary("Google", reason))),
        }
    }

    fn assertion(&self, now: Time) -> Option<String> {
        let mut header = Header::new(Algorithm::RS256);
        header.kid.clone_from(&self.file.private_key_id);
        let (issuer, issued) = (&self.file.client_email, now.timestamp());
        let claims = json!({"iss": issuer, "scope": SCOPE, "aud": AUDIENCE, "iat": issued, "exp": issued + HOUR});
        jsonwebtoken::encode(&header, &claims, &self.key).ok()
    }
}
