//! One attempt to hand a notice to a webhook or a push provider. Whether and when to try again is
//! the outbox's job.

mod address;
mod apns;
mod attempt;
mod discord;
mod fcm;
mod oauth;
mod push;
mod resolver;
mod slack;
mod standard;
mod transport;
mod webhook;
mod wording;

use std::{io, net::IpAddr, sync::Arc, time::Duration};

use tokio::time::timeout;

pub use self::attempt::Attempt;
use self::{apns::Apns, fcm::Fcm, push::Push, webhook::Webhooks};
pub use crate::config::Delivery as Settings;
use crate::{
    model::{Destination, Notice, Provider},
    rules::Time,
};

/// Its connections live on the runtime that opened them, so use it on one.
pub struct Courier {
    webhooks: Webhooks,
    fcm: Option<Fcm>,
    apns: Option<Apns>,
    patience: Duration,
}

impl Courier {
    pub fn new(settings: &Settings) -> anyhow::Result<Self> {
        Self::with_lookup(settings, resolver::system_lookup)
    }

    /// With another way to find the addresses of a webhook's host. `lookup` may block.
    pub fn with_lookup(
        settings: &Settings,
        lookup: impl Fn(&str) -> io::Result<Vec<IpAddr>> + Send + Sync + 'static,
    ) -> anyhow::Result<Self> {
        Ok(Self {
            webhooks: Webhooks::new(&settings.webhook_allow, Arc::new(lookup)),
            fcm: Fcm::new(settings)?,
            apns: Apns::new(settings)?,
            patience: Duration::from_secs(15),
        })
    }

    /// With another limit on an attempt than 15 seconds.
    pub fn with_patience(self, patience: Duration) -> Self {
        Self { patience, ..self }
    }

    /// Fails only on a provider's own refusal, so that a provider's outage never keeps the server
    /// from starting.
    pub async fn check_credentials(&self, now: Time) -> anyhow::Result<()> {
        let fcm = async { Some(self.fcm.as_ref()?.check(now).await) };
        let apns = async { Some(self.apns.as_ref()?.check(now).await) };
        let (fcm, apns) = tokio::join!(fcm, apns);
        fcm.into_iter().chain(apns).collect()
    }

    pub fn supports(&self, provider: Provider) -> bool {
        match provider {
            Provider::Fcm => self.fcm.is_some(),
            Provider::Apns | Provider::ApnsSandbox => self.apns.is_some(),
        }
    }

    /// The URL to store. A host name passes here, and is checked whenever it is dialled.
    pub fn check_url(&self, url: &str) -> Result<String, &'static str> {
        self.webhooks.check_url(url).map(String::from)
    }

    /// The token to store. Only its provider knows whether it names a device.
    pub fn check_token(provider: Provider, token: &str) -> Result<String, &'static str> {
        match provider {
            Provider::Fcm => fcm::check_token(token),
            Provider::Apns | Provider::ApnsSandbox => apns::check_token(token),
        }
    }

    pub async fn deliver(&self, to: &Destination, notice: &Notice, now: Time) -> Attempt {
        let late = |_| {
            Attempt::failed(format!(
                "no answer within {} seconds",
                self.patience.as_secs()
            ))
        };
        timeout(self.patience, self.send(to, notice, now))
            .await
            .unwrap_or_else(late)
    }

    async fn send(&self, to: &Destination, notice: &Notice, now: Time) -> Attempt {
        match to {
            Destination::Webhook {
                url,
                format,
                secret,
            } => self.webhooks.send(url, *format, secret, notice, now).await,
            Destination::Device {
                provider,
                token,
                is_fid,
                language,
            } => {
                let push = Push::new(notice, *language, now);
                match (provider, &self.fcm, &self.apns) {
                    (Provider::Fcm, Some(fcm), _) => fcm.send(token, *is_fid, &push, now).await,
                    (Provider::Apns | Provider::ApnsSandbox, _, Some(apns)) => {
                        apns.send(*provider, token, &push, now).await
                    }
                    // Another node may have the credentials, as during a rolling restart.
                    _ => Attempt::failed(format!(
                        "{} is not set up on this node",
                        provider.into_str()
                    )),
                }
            }
        }
    }
}
