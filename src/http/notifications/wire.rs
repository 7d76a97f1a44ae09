//! The JSON of webhooks and push devices.

use serde::Serialize;
use serde_with::skip_serializing_none;
use utoipa::ToSchema;
use uuid::Uuid;

use crate::{
    http::wire::{Timestamp, list},
    model::{Credential, Destination, Endpoint},
};

#[skip_serializing_none]
#[derive(Serialize, ToSchema)]
pub struct Webhook {
    id: Uuid,
    /// The rest of a URL may be a credential, so a personal token's list and the account's export have
    /// only its origin, followed by `/…`.
    url: String,
    /// `standard`, `discord` or `slack`.
    format: &'static str,
    all_notices: bool,
    /// Lost when the receiver says that it is gone, or after three days of nothing but failures. A
    /// test that succeeds restores it.
    enabled: bool,
    /// The personal token that added it, if one did. It is deleted with that token.
    token_id: Option<Uuid>,
    created_at: Timestamp,
    last_attempt_at: Option<Timestamp>,
    /// If the last attempt failed.
    last_error: Option<String>,
    /// Signs the `standard` format. Shown once, when the webhook is created.
    secret: Option<String>,
}

list!(WebhookList of Webhook);

impl Webhook {
    pub fn with_secret(
        Endpoint {
            id,
            destination,
            all_notices,
            token,
            created_at,
            health,
            ..
        }: Endpoint,
    ) -> Self {
        let Destination::Webhook {
            url,
            format,
            secret,
        } = destination
        else {
            unreachable!("the caller passes only webhooks")
        };
        Self {
            id: id.0,
            url,
            format: format.into_str(),
            all_notices,
            enabled: health.enabled,
            token_id: token.map(Into::into),
            created_at: Timestamp(created_at),
            last_attempt_at: health.last_attempt_at.map(Timestamp),
            last_error: health.last_error,
            secret: Some(secret),
        }
    }

    /// The webhook as a list shows it to a caller with this credential.
    pub fn listed(endpoint: Endpoint, credential: Credential) -> Self {
        match credential {
            Credential::Login(_) => Self::without_secret(endpoint),
            Credential::PersonalToken(..) => Self::masked(endpoint),
        }
    }

    fn without_secret(endpoint: Endpoint) -> Self {
        Self {
            secret: None,
            ..Self::with_secret(endpoint)
        }
    }

    /// The webhook without its URL's path, query and password, which for a chat service are a
    /// credential.
    pub fn masked(endpoint: Endpoint) -> Self {
        let webhook = Self::without_secret(endpoint);
        let origin = url::Url::parse(&webhook.url)
            .map(|url| url.origin().ascii_serialization())
            .unwrap_or_default();
        Self {
            url: origin + "/…",
            ..webhook
        }
    }
}

/// A login's device, without its token.
#[skip_serializing_none]
#[derive(Serialize, ToSchema)]
pub struct RegisteredDevice {
    /// `fcm`, `apns`, `apns_sandbox` or `webpush`.
    provider: &'static str,
    /// `en` or `vi`.
    language: &'static str,
    /// For `POST /v1/auth/device`. It lasts as long as the login, and the account's export leaves it out.
    renewal_token: Option<String>,
}

impl RegisteredDevice {
    /// Returns `None` unless the endpoint is a device.
    pub fn of(endpoint: &Endpoint, renewal_token: Option<String>) -> Option<Self> {
        let (provider, language) = endpoint.destination.push_service()?;
        Some(Self {
            provider: provider.into_str(),
            language: language.into_str(),
            renewal_token,
        })
    }
}
