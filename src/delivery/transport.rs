//! Sends an HTTP POST to an untrusted receiver, with limits on the size and duration of its reply.

use std::{error::Error, iter, time::Duration};

use chrono::DateTime;
use reqwest::{
    Client, ClientBuilder, RequestBuilder, Response, StatusCode,
    header::{CONTENT_TYPE, HeaderMap},
    redirect,
};
use serde_json::Value;
use tokio::{sync::OnceCell, task::spawn_blocking, time::timeout};

use super::resolver::NoAddress;
use crate::rules::Time;

const MAX_BODY_BYTES: usize = 16 * 1024;
const BODY_TIMEOUT: Duration = Duration::from_secs(2);
const MAX_PAUSE: Duration = Duration::from_secs(24 * 60 * 60);

/// An HTTP client that is built on first use, since loading the system's certificates is slow.
pub struct Transport {
    configure: Box<dyn Fn(ClientBuilder) -> ClientBuilder + Send + Sync>,
    client: OnceCell<Client>,
}

impl Transport {
    pub fn new(configure: impl Fn(ClientBuilder) -> ClientBuilder + Send + Sync + 'static) -> Self {
        Self {
            configure: Box::new(configure),
            client: OnceCell::new(),
        }
    }

    /// Posts the request that `fill` completes. The error is safe to show to a webhook's owner.
    pub async fn post(
        &self,
        url: &str,
        fill: impl FnOnce(RequestBuilder) -> RequestBuilder,
    ) -> Result<Reply, &'static str> {
        let client = self
            .client
            .get_or_try_init(|| self.build())
            .await
            .map_err(|error| {
                tracing::error!("cannot set up an HTTP client for notices: {error:#}");
                "the server could not make the request"
            })?;
        let mut response = fill(client.post(url)).send().await.map_err(explain)?;
        // The status counts even if the body never ends. The body is read to its end where
        // possible, since that frees the connection for the next request.
        let mut body = Vec::new();
        let _ = timeout(BODY_TIMEOUT, read(&mut response, &mut body)).await;
        let json = serde_json::from_slice(&body).unwrap_or_default();
        Ok(Reply {
            status: response.status(),
            json,
            headers: std::mem::take(response.headers_mut()),
            body,
        })
    }

    async fn build(&self) -> anyhow::Result<Client> {
        // A proxy or a redirect would connect to an address that has not been checked.
        let builder = Client::builder()
            .no_proxy()
            .redirect(redirect::Policy::none())
            .user_agent(concat!("Preference/", env!("CARGO_PKG_VERSION")))
            // This time is divided among a host's addresses, so a dead one leaves time for the
            // next.
            .connect_timeout(Duration::from_secs(10));
        let builder = (self.configure)(builder);
        Ok(spawn_blocking(|| builder.build()).await??)
    }
}

pub fn with_json(request: RequestBuilder, body: String) -> RequestBuilder {
    request.header(CONTENT_TYPE, "application/json").body(body)
}

async fn read(response: &mut Response, body: &mut Vec<u8>) {
    while body.len() < MAX_BODY_BYTES
        && let Ok(Some(chunk)) = response.chunk().await
    {
        body.extend(chunk.iter().take(MAX_BODY_BYTES - body.len()));
    }
}

/// Describes a failed request without any detail of the operator's network.
fn explain(error: reqwest::Error) -> &'static str {
    // The URL may hold a credential.
    let error = error.without_url();
    tracing::debug!(?error, "a notice's request failed");
    let causes = || iter::successors(error.source(), |&cause| cause.source());
    if causes().any(|cause| cause.is::<NoAddress>()) {
        "no public address was found for the host"
    } else if error.is_connect() {
        // native-tls exposes no error codes, so only the text identifies a certificate error.
        if causes().any(|cause| cause.to_string().contains("certificate")) {
            "the TLS certificate is expired, for another host, or from an unknown authority"
        } else {
            "could not connect"
        }
    } else {
        "the connection ended without a valid answer"
    }
}

pub struct Reply {
    pub status: StatusCode,
    /// The body as JSON, or null if it is not JSON.
    pub json: Value,
    headers: HeaderMap,
    body: Vec<u8>,
}

impl Reply {
    pub fn header(&self, name: &str) -> Option<&str> {
        Some(self.headers.get(name)?.to_str().ok()?.trim())
    }

    pub fn text(&self) -> &str {
        str::from_utf8(&self.body).unwrap_or_default().trim()
    }

    /// Reads `Retry-After`, which is either a number of seconds or a date.
    pub fn retry_after(&self, now: Time) -> Option<Duration> {
        let text = self.header("retry-after")?;
        if let Ok(seconds) = text.parse() {
            return pause(seconds);
        }
        let date = DateTime::parse_from_rfc2822(text).ok()?;
        pause((date.to_utc() - now).as_seconds_f64())
    }

    /// Describes the reply, as in `Slack answered 404 (no_service)`. `reason` comes from the
    /// receiver, so it is included only if it looks like an error code.
    pub fn summary(&self, who: &str, reason: Option<&str>) -> String {
        let status = self.status.as_u16();
        let is_code = |word: &&str| {
            word.len() <= 40 && word.chars().all(|c| c.is_ascii_alphabetic() || c == '_')
        };
        match reason.filter(is_code) {
            Some(reason) => format!("{who} answered {status} ({reason})"),
            None => format!("{who} answered {status}"),
        }
    }
}

/// Converts a receiver's number of seconds into a pause of at most a day, so that adding it to a
/// time cannot overflow.
pub fn pause(seconds: f64) -> Option<Duration> {
    Duration::try_from_secs_f64(seconds.clamp(0.0, MAX_PAUSE.as_secs_f64())).ok()
}
