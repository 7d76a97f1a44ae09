//! Push through the Apple Push Notification service, with token authentication.

use std::{fs, time::Duration};

use anyhow::{Context, bail};
use chrono::TimeDelta;
use jsonwebtoken::{Algorithm, EncodingKey, Header};
use parking_lot::Mutex;
use serde_json::json;

use super::{
    Attempt, Settings,
    push::{self, Doubt, Push, briefly},
    transport::{Reply, Transport, with_json},
};
use crate::{
    model::{Language, Notice, NoticeKind, Provider},
    rules::Time,
};

/// Apple refuses a token that is an hour old, and a new one within 20 minutes of the last.
const RENEWAL: TimeDelta = TimeDelta::minutes(40);
const EARLIEST_RENEWAL: TimeDelta = TimeDelta::minutes(20);

/// Apple asks for this before the same payload is sent again.
const AFTER_SERVER_ERROR: Duration = Duration::from_secs(15 * 60);

pub struct Apns {
    production: String,
    sandbox: String,
    topic: String,
    signer: Signer,
    transport: Transport,
}

/// Apple promises no length. The token becomes part of a path, so it is hex and nothing else.
pub fn check_token(text: &str) -> Result<String, &'static str> {
    Some(text.trim().to_ascii_lowercase())
        .filter(|token| (2..=512).contains(&token.len()) && hex::decode(token).is_ok())
        .ok_or("give the device token's bytes in hexadecimal, with no spaces or brackets")
}

impl Apns {
    pub fn new(settings: &Settings) -> anyhow::Result<Option<Self>> {
        let Settings {
            apns_key_file,
            apns_key_id,
            apns_team_id,
            apns_topic,
            ..
        } = settings;
        let (path, key_id, team_id, topic) =
            match (apns_key_file, apns_key_id, apns_team_id, apns_topic) {
                (None, None, None, None) => return Ok(None),
                (Some(path), Some(key_id), Some(team_id), Some(topic)) => {
                    (path, key_id, team_id, topic)
                }
                _ => {
                    let given = [
                        ("PREFERENCE_APNS_KEY_FILE", apns_key_file.is_some()),
                        ("PREFERENCE_APNS_KEY_ID", apns_key_id.is_some()),
                        ("PREFERENCE_APNS_TEAM_ID", apns_team_id.is_some()),
                        ("PREFERENCE_APNS_TOPIC", apns_topic.is_some()),
                    ];
                    let missing: Vec<_> = given
                        .iter()
                        .filter(|(_, is_set)| !is_set)
                        .map(|&(name, _)| name)
                        .collect();
                    bail!(
                        "APNs is only partly set up; also set {}",
                        missing.join(", ")
                    );
                }
            };
        let (shown, advice) = (
            path.display(),
            "set PREFERENCE_APNS_KEY_FILE to the path of the .p8 file from Apple",
        );
        let pem = fs::read(path).with_context(|| format!("cannot read {shown}; {advice}"))?;
        Ok(Some(Self {
            production: settings.apns_url.clone(),
            sandbox: settings.apns_sandbox_url.clone(),
            topic: topic.clone(),
            signer: Signer::new(&pem, key_id, team_id)
                .with_context(|| format!("{shown} is no APNs key; {advice}"))?,
            transport: Transport::new(|client| push::kept_alive(client).http2_prior_knowledge()),
        }))
    }

    /// A key may be good for only one of the two environments.
    pub async fn check(&self, now: Time) -> anyhow::Result<()> {
        let rehearse = |provider| briefly(self.rehearse(provider, now));
        let (production, sandbox) =
            tokio::join!(rehearse(Provider::Apns), rehearse(Provider::ApnsSandbox));
        if let (Err(Doubt::Refused(error)), Err(Doubt::Refused(_))) = (&production, &sandbox) {
            bail!(
                "the APNs credentials were refused: {error}. Check that the key is not revoked, and that \
                 PREFERENCE_APNS_KEY_ID, PREFERENCE_APNS_TEAM_ID and PREFERENCE_APNS_TOPIC belong with it"
            );
        }
        for (provider, outcome) in [
            (Provider::Apns.into_str(), production),
            (Provider::ApnsSandbox.into_str(), sandbox),
        ] {
            match outcome {
                Ok(()) => {}
                Err(Doubt::Refused(error)) => {
                    tracing::warn!("the APNs key does not work for {provider}: {error}")
                }
                Err(Doubt::Unanswered(error)) => {
                    tracing::warn!("could not check the key for {provider}: {error}")
                }
            }
        }
        Ok(())
    }

    /// APNs has no dry run. A push to no device gets a complaint about the device if the
    /// credentials are good.
    async fn rehearse(&self, provider: Provider, now: Time) -> Result<(), Doubt> {
        let ping = Notice {
            id: uuid::Uuid::new_v4(),
            kind: NoticeKind::Ping,
            timestamp: now,
            about: None,
            badge: 0,
        };
        let reply = self
            .post(
                provider,
                &"0".repeat(64),
                &Push::new(&ping, Language::English, now),
                now,
            )
            .await?;
        let reason = reason(&reply);
        let error = reply.summary("APNs", reason);
        match (reply.status.as_u16(), reason) {
            (200 | 410, _) | (_, Some("BadDeviceToken" | "DeviceTokenNotForTopic")) => Ok(()),
            (_, Some("ExpiredProviderToken")) => {
                Err(Doubt::Unanswered(error + ", so check the clock"))
            }
            (403, Some(_)) | (_, Some("BadTopic" | "TopicDisallowed")) => {
                Err(Doubt::Refused(error))
            }
            _ => Err(Doubt::Unanswered(error)),
        }
    }

    /// `device` has passed `check_token`.
    pub async fn send(&self, provider: Provider, device: &str, push: &Push, now: Time) -> Attempt {
        self.post(provider, device, push, now)
            .await
            .map_or_else(Attempt::failed, |reply| judge(&reply, now))
    }

    async fn post(
        &self,
        provider: Provider,
        device: &str,
        push: &Push,
        now: Time,
    ) -> Result<Reply, &'static str> {
        let token = self
            .signer
            .token(now, RENEWAL)
            .ok_or("the APNs key could not sign")?;
        let mut payload = push.data.clone();
        payload["aps"] = push.aps();
        let host = if provider == Provider::ApnsSandbox {
            &self.sandbox
        } else {
            &self.production
        };
        let url = format!("{host}/3/device/{device}");
        let reply = self.transport.post(&url, |request| {
            with_json(request, payload.to_string())
                .header("authorization", format!("bearer {token}"))
                .header("apns-id", push.id.to_string())
                .header("apns-topic", &self.topic)
                .header("apns-push-type", "alert")
                .header("apns-priority", "10")
                .header("apns-expiration", now.timestamp() + push.seconds_to_live)
                .header("apns-collapse-id", &push.collapse_key)
        });
        let reply = reply.await?;
        if reason(&reply) == Some("ExpiredProviderToken") {
            self.signer.token(now, EARLIEST_RENEWAL);
        }
        Ok(reply)
    }
}

fn reason(reply: &Reply) -> Option<&str> {
    reply.json["reason"].as_str()
}

fn judge(reply: &Reply, now: Time) -> Attempt {
    let reason = reason(reply);
    let error = reply.summary("APNs", reason);
    match (reply.status.as_u16(), reason) {
        (200..=299, _) => Attempt::DELIVERED,
        (410, _) => Attempt::Gone { error },
        (_, Some("IdleTimeout")) => Attempt::failed(error),
        // The device stays even after `BadDeviceToken`, which a wrong environment causes too.
        (400 | 413, _) | (_, Some("Forbidden")) => Attempt::Rejected { error },
        (500.., _) => Attempt::Postponed {
            error,
            by: AFTER_SERVER_ERROR,
        },
        _ => Attempt::Failed {
            error,
            retry_after: reply.retry_after(now),
        },
    }
}

struct Signer {
    key: EncodingKey,
    header: Header,
    team_id: String,
    latest: Mutex<Option<(Time, String)>>,
}

impl Signer {
    fn new(pem: &[u8], key_id: &str, team_id: &str) -> Option<Self> {
        let mut header = Header::new(Algorithm::ES256);
        (header.typ, header.kid) = (None, Some(key_id.to_owned()));
        let key = EncodingKey::from_ec_pem(pem).ok()?;
        let signer = Self {
            key,
            header,
            team_id: team_id.to_owned(),
            latest: Mutex::new(None),
        };
        // Only signing shows whether a key is whole and on the right curve.
        signer.sign(Time::UNIX_EPOCH).map(|_| signer)
    }

    /// The latest token, or a new one if that has reached `age`.
    fn token(&self, now: Time, age: TimeDelta) -> Option<String> {
        let mut latest = self.latest.lock();
        match &*latest {
            Some((issued, token)) if now - *issued < age => Some(token.clone()),
            _ => Some(latest.insert((now, self.sign(now)?)).1.clone()),
        }
    }

    fn sign(&self, now: Time) -> Option<String> {
        jsonwebtoken::encode(
            &self.header,
            &json!({"iss": self.team_id, "iat": now.timestamp()}),
            &self.key,
        )
        .ok()
    }
}
