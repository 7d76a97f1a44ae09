//! Posts a notice to a URL that a player chose.

use std::sync::Arc;

use ipnet::IpNet;
use reqwest::{ClientBuilder, header::HeaderMap};
use url::Url;

use super::{
    Attempt,
    address::AllowedAddresses,
    discord,
    resolver::{Lookup, Route},
    slack, standard,
};
use crate::{
    model::{Notice, WebhookFormat},
    outbound::with_json,
    rules::Time,
};

pub struct Webhooks(Route);

impl Webhooks {
    pub fn new(ranges: &[IpNet], lookup: Arc<Lookup>) -> Self {
        let allowed = AllowedAddresses::new(ranges);
        // Over HTTP/2, all webhooks on one host would share a connection, and stall together.
        Self(Route::new(allowed, lookup, ClientBuilder::http1_only))
    }

    pub fn check_url(&self, url: &str) -> Result<Url, &'static str> {
        self.0.allowed.check_url(url)
    }

    pub async fn send(
        &self,
        url: &str,
        format: WebhookFormat,
        secret: &str,
        notice: &Notice,
        now: Time,
        signed_at: Time,
    ) -> Attempt {
        // The URL is checked again because an IP address bypasses the resolver, and the operator
        // may have disallowed its range since the URL was stored.
        let url = match self.check_url(url) {
            Ok(url) => url,
            Err(advice) => return Attempt::failed(advice),
        };
        let url = match format {
            WebhookFormat::Discord => discord::url(url),
            WebhookFormat::Standard | WebhookFormat::Slack => url,
        };
        let body = match format {
            WebhookFormat::Standard => standard::body(notice),
            WebhookFormat::Discord => discord::body(notice, now),
            WebhookFormat::Slack => slack::body(notice, now),
        };
        let headers = match format {
            WebhookFormat::Standard => standard::headers(secret, notice.id.0, &body, signed_at),
            WebhookFormat::Discord => Some(discord::headers()),
            WebhookFormat::Slack => Some(HeaderMap::new()),
        };
        let Some(headers) = headers else {
            return Attempt::Rejected {
                error: "the secret is damaged, so add the webhook again".to_owned(),
            };
        };

        let fill = |request| with_json(request, body).headers(headers);
        let reply = match self.0.transport.post(url.as_str(), fill).await {
            Ok(reply) => reply,
            Err(failure) => return Attempt::failed(failure.summary),
        };
        match format {
            WebhookFormat::Standard => standard::classify(&reply, now),
            WebhookFormat::Discord => discord::classify(&reply, now),
            WebhookFormat::Slack => slack::classify(&reply, now),
        }
    }
}
