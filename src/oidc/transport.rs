//! Sends requests to providers, with limits on the size and duration of a reply.

use std::time::Duration;

use anyhow::{Result, ensure};
use reqwest::{Client, RequestBuilder, StatusCode, redirect};
use serde::de::DeserializeOwned;
use serde_json::Value;
use url::{Host, Url};

pub const DISCOVERY_PATH: &str = "/.well-known/openid-configuration";

const TIMEOUT: Duration = Duration::from_secs(4);
const MAX_BODY_BYTES: usize = 256 * 1024;
const MAX_REDIRECTS: usize = 3;

/// Whether nobody on the network can read or change what is sent to this URL.
pub fn is_secure(url: &Url) -> bool {
    let is_loopback = match url.host() {
        Some(Host::Domain(name)) => name == "localhost",
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        None => false,
    };
    url.scheme() == "https" || (url.scheme() == "http" && is_loopback)
}

/// Whether what was fetched from `from` may lead to `to`. It never leads from HTTPS to plain HTTP.
pub fn may_lead(from: &Url, to: &Url) -> bool {
    is_secure(to) && (to.scheme() == "https" || from.scheme() == "http")
}

#[derive(Clone)]
pub struct Transport(Client);

impl Transport {
    pub fn new() -> Result<Self> {
        let client = Client::builder()
            .no_proxy()
            .redirect(redirect::Policy::custom(follow_discovery))
            .user_agent(concat!("Preference/", env!("CARGO_PKG_VERSION")))
            .timeout(TIMEOUT)
            // A pooled connection belongs to the runtime that opened it, and each worker has its own.
            .pool_max_idle_per_host(0);
        Ok(Self(client.build()?))
    }

    /// Fetches a JSON document.
    pub async fn get<T: DeserializeOwned>(&self, url: &Url) -> Result<T> {
        let reply = send(self.0.get(url.clone())).await?;
        ensure!(reply.status.is_success(), "{url} {}", reply.summary());
        serde_json::from_value(reply.json)
            .map_err(|error| anyhow::anyhow!("{url} answered with something else: {error}"))
    }

    /// Prepares the POST of a form, for [`send`].
    pub fn form(&self, url: &Url, fields: &[(&str, &str)]) -> RequestBuilder {
        self.0.post(url.clone()).form(fields)
    }
}

/// Apple has moved its discovery document by a redirect. No other request follows one, since it
/// could take a client secret elsewhere.
fn follow_discovery(attempt: redirect::Attempt) -> redirect::Action {
    let earlier = attempt.previous();
    if earlier[0].path().ends_with(DISCOVERY_PATH)
        && earlier.len() <= MAX_REDIRECTS
        && earlier.iter().all(|from| may_lead(from, attempt.url()))
    {
        attempt.follow()
    } else {
        attempt.stop()
    }
}

pub async fn send(request: RequestBuilder) -> Result<Reply> {
    let mut response = request.send().await?;
    let mut body = Vec::new();
    while let Some(chunk) = response.chunk().await? {
        body.extend(chunk);
        ensure!(
            body.len() <= MAX_BODY_BYTES,
            "{} answered with over 256 KiB",
            response.url()
        );
    }
    Ok(Reply {
        status: response.status(),
        json: serde_json::from_slice(&body).unwrap_or_default(),
    })
}

pub struct Reply {
    pub status: StatusCode,
    /// The body as JSON, or null if it is not JSON.
    pub json: Value,
}

impl Reply {
    /// The OAuth error code, such as `invalid_grant`.
    pub fn error(&self) -> Option<&str> {
        self.json["error"].as_str()
    }

    /// Describes the reply for the log, without any token that it may hold.
    pub fn summary(&self) -> String {
        let status = self.status.as_u16();
        match self.error() {
            Some(code) => format!("answered {status} ({code:.40})"),
            None => format!("answered {status}"),
        }
    }
}
