//! Push through Firebase Cloud Messaging's HTTP v1 API.

use std::time::Duration;

use anyhow::bail;
use serde_json::{Value, json};

use super::{
    Attempt, Settings,
    oauth::ServiceAccount,
    push::{self, Doubt, Push, briefly},
    transport::{Reply, Transport, with_json},
};
use crate::rules::Time;

/// The least pauses that Google asks for.
const AFTER_QUOTA: Duration = Duration::from_secs(60);
const AFTER_ERROR: Duration = Duration::from_secs(10);

pub struct Fcm {
    account: ServiceAccount,
    url: String,
    transport: Transport,
}

pub fn check_token(text: &str) -> Result<String, &'static str> {
    Some(text.trim().to_owned())
        .filter(|token| {
            (1..=1024).contains(&token.len()) && token.bytes().all(|byte| byte.is_ascii_graphic())
        })
        .ok_or(
            "give it as Firebase gave it to the app: up to 1,024 ASCII characters, with no spaces",
        )
}

impl Fcm {
    pub fn new(settings: &Settings) -> anyhow::Result<Option<Self>> {
        let Some(path) = &settings.fcm_key_file else {
            return Ok(None);
        };
        let account = ServiceAccount::read(path)?;
        let url = format!(
            "{}/v1/projects/{}/messages:send",
            settings.fcm_url,
            account.project()
        );
        Ok(Some(Self {
            account,
            url,
            transport: Transport::new(push::kept_alive),
        }))
    }

    pub async fn check(&self, now: Time) -> anyhow::Result<()> {
        match briefly(self.rehearse(now)).await {
            Ok(()) => {}
            Err(Doubt::Unanswered(error)) => {
                tracing::warn!("could not check the FCM credentials: {error}")
            }
            Err(Doubt::Refused(error)) => bail!(
                "the key in PREFERENCE_FCM_KEY_FILE was refused: {error}. Check that the key is not deleted, that \
                 its account may use the Firebase Cloud Messaging API, and that the clock is right"
            ),
        }
        Ok(())
    }

    /// A good key may still lack the permission to send, which only a dry run shows.
    async fn rehearse(&self, now: Time) -> Result<(), Doubt> {
        let reply = self
            .post(
                json!({"validate_only": true, "message": {"topic": "preference"}}),
                now,
            )
            .await?;
        let reason = reason(&reply);
        let error = reply.summary("FCM", reason);
        match reply.status.as_u16() {
            200 => Ok(()),
            401 | 403 | 404 if reason.is_some() => Err(Doubt::Refused(error)),
            _ => Err(Doubt::Unanswered(error)),
        }
    }

    pub async fn send(&self, token: &str, is_fid: bool, push: &Push, now: Time) -> Attempt {
        match self
            .post(json!({"message": message(token, is_fid, push, now)}), now)
            .await
        {
            Ok(reply) => judge(&reply, now),
            Err(Doubt::Refused(error) | Doubt::Unanswered(error)) => Attempt::Failed {
                error,
                retry_after: Some(AFTER_ERROR),
            },
        }
    }

    async fn post(&self, body: Value, now: Time) -> Result<Reply, Doubt> {
        let access = self.account.access_token(&self.transport, now).await?;
        let reply = self.transport.post(&self.url, |request| {
            // Google's own libraries ask for this format of errors, which has their details.
            with_json(request, body.to_string())
                .bearer_auth(&access)
                .header("x-goog-api-format-version", "2")
        });
        let reply = reply.await?;
        // Those reasons are about the project's key for APNs or web push, and not about our token.
        if reply.status == 401
            && !matches!(
                reason(&reply),
                Some("THIRD_PARTY_AUTH_ERROR" | "APNS_AUTH_ERROR")
            )
        {
            self.account.forget(&access).await;
        }
        Ok(reply)
    }
}

/// An FCM token may belong to Android, iOS or a browser, and each has its own field for replacing a notification.
/// Android's is `tag`: FCM ignores the `collapse_key` of a notification.
fn message(token: &str, is_fid: bool, push: &Push, now: Time) -> Value {
    let (target, key, seconds) = (
        if is_fid { "fid" } else { "token" },
        &push.collapse_key,
        push.seconds_to_live,
    );
    json!({
        target: token,
        "notification": {"title": push.words.title, "body": push.words.line},
        "data": push.data,
        "android": {
            "priority": "HIGH",
            "ttl": format!("{seconds}s"),
            "notification": {"tag": key, "notification_count": push.badge},
        },
        "apns": {
            "headers": {"apns-collapse-id": key, "apns-expiration": (now.timestamp() + seconds).to_string()},
            "payload": {"aps": push.aps()},
        },
        "webpush": {"headers": {"TTL": seconds.to_string()}, "notification": {"tag": key, "renotify": true}},
    })
}

/// FCM's own code if there is one, or else the one that all of Google's APIs share.
fn reason(reply: &Reply) -> Option<&str> {
    let error = &reply.json["error"];
    let own = error["details"]
        .as_array()
        .into_iter()
        .flatten()
        .find_map(|detail| detail["errorCode"].as_str());
    own.or(error["status"].as_str())
}

fn judge(reply: &Reply, now: Time) -> Attempt {
    let reason = reason(reply);
    let error = reply.summary("FCM", reason);
    match (reply.status.as_u16(), reason) {
        (200..=299, _) => Attempt::DELIVERED,
        // A bare 404 may be a wrong project, which must not cost every player their device.
        (404, Some("UNREGISTERED")) => Attempt::Gone { error },
        (400, _) | (_, Some("SENDER_ID_MISMATCH")) => Attempt::Rejected { error },
        (429, _) => Attempt::Failed {
            error,
            retry_after: reply.retry_after(now).or(Some(AFTER_QUOTA)),
        },
        // Google would give up on a 401, 403 or 404 too, but the operator can mend those while the notice waits.
        _ => Attempt::Failed {
            error,
            retry_after: reply.retry_after(now).max(Some(AFTER_ERROR)),
        },
    }
}
