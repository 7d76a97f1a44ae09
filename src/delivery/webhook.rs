//! Posts a notice to a URL that a player chose.

use std::{sync::Arc, time::Duration};

use ipnet::IpNet;
use reqwest::header::HeaderMap;
use url::Url;

use super::{
    Attempt,
    address::Reach,
    discord,
    resolver::{Lookup, Resolver},
    slack, standard,
    transport::{Reply, Transport, with_json},
};
use crate::{
    model::{Notice, WebhookFormat},
    rules::Time,
};

pub struct Webhooks {
    reach: Reach,
    transport: Transport,
}

impl Webhooks {
    pub fn new(allowed: &[IpNet], lookup: Arc<Lookup>) -> Self {
        let reach = Reach::new(allowed);
        let resolver = Resolver::new(reach.clone(), lookup);
        // Over HTTP/2, all webhooks on one host would share a connection and its stalls.
        let transport = Transport::new(move |client| {
            client
                .dns_resolver(resolver.clone())
                .http1_only()
                .pool_idle_timeout(Duration::from_secs(30))
        });
        Self { reach, transport }
    }

    pub fn check_url(&self, url: &str) -> Result<Url, &'static str> {
        self.reach.check_url(url)
    }

    pub async fn send(
        &self,
        url: &str,
        format: WebhookFormat,
        secret: &str,
        notice: &Notice,
        now: Time,
    ) -> Attempt {
        // A literal address never meets the resolver, and the operator may have closed its range since it was stored.
        let url = match self.check_url(url) {
            Ok(url) => url,
            Err(advice) => return Attempt::failed(advice),
        };
        let (url, body, headers, judge): (_, _, _, fn(&Reply, Time) -> Attempt) = match format {
            WebhookFormat::Standard => {
                let body = standard::body(notice);
                let Some(headers) = standard::headers(secret, notice.id, &body, now) else {
                    return Attempt::Rejected {
                        error: "the secret is damaged, so add the webhook again".to_owned(),
                    };
                };
                (url, body, headers, standard::judge)
            }
            WebhookFormat::Discord => (
                discord::url(url),
                discord::body(notice, now),
                discord::headers(),
                discord::judge,
            ),
            WebhookFormat::Slack => (
                url,
                slack::body(notice, now),
                HeaderMap::new(),
                slack::judge,
            ),
        };
        let reply = self
            .transport
            .post(url.as_str(), |request| {
                with_json(request, body).headers(headers)
            })
            .await;
        reply.map_or_else(Attempt::failed, |reply| judge(&reply, now))
    }
}
