//! Push to browsers, by the Web Push protocol (RFC 8030) with encrypted messages (RFC 8291).

use std::{convert::identity, sync::Arc};

use base64::{
    Engine,
    engine::general_purpose::{URL_SAFE_NO_PAD, URL_SAFE_NO_PAD_INDIFFERENT},
};
use ipnet::IpNet;
use sha2::{Digest, Sha256};
use url::Url;
use web_push_native::p256::PublicKey;

use super::{
    Attempt,
    address::AllowedAddresses,
    push::Push,
    resolver::{Lookup, Route},
    vapid::Vapid,
};
use crate::{
    model::{Error, PushKeys},
    outbound::Reply,
    rules::Time,
};

/// The size of a body that every push service must accept.
const RECORD_SIZE: u32 = 4096;

const NEEDS_HTTPS: &str = "give the subscription's endpoint, which starts with https://";

/// A subscription's endpoint is a URL that a user chose, so it gets the same protection from SSRF
/// as a webhook.
pub struct WebPush {
    pub vapid: Option<Vapid>,
    https: Route,
    /// Plain HTTP may reach only the ranges that the operator has added.
    http: Route,
}

/// Reads a subscription's two keys. Browsers give them in base64url, and some libraries in plain
/// base64.
pub fn push_keys(p256dh: &str, auth: &str) -> Result<PushKeys, Error> {
    let decode = |text: &str| {
        URL_SAFE_NO_PAD_INDIFFERENT
            .decode(text.trim().replace('+', "-").replace('/', "_"))
            .ok()
    };
    let Some(public_key) = decode(p256dh).filter(|key| PublicKey::from_sec1_bytes(key).is_ok())
    else {
        return Err(Error::invalid(
            "p256dh",
            "give the subscription's keys.p256dh, a P-256 public key in base64url",
        ));
    };
    let Some(auth) = decode(auth).and_then(|bytes| bytes.try_into().ok()) else {
        return Err(Error::invalid(
            "auth",
            "give the subscription's keys.auth, 16 bytes in base64url",
        ));
    };
    Ok(PushKeys { public_key, auth })
}

impl WebPush {
    pub fn new(ranges: &[IpNet], lookup: Arc<Lookup>) -> Self {
        Self {
            vapid: None,
            https: Route::new(AllowedAddresses::new(ranges), lookup.clone(), identity),
            http: Route::new(AllowedAddresses::only(ranges), lookup, identity),
        }
    }

    /// Checks a new subscription's endpoint, and returns the form to store.
    pub async fn check_new_url(&self, text: &str) -> Result<Url, &'static str> {
        let (url, route) = self.route(text)?;
        if let ("http", Some(host)) = (url.scheme(), url.domain()) {
            route
                .resolver
                .addresses(host)
                .await
                .map_err(|_| NEEDS_HTTPS)?;
        }
        Ok(url)
    }

    fn route(&self, text: &str) -> Result<(Url, &Route), &'static str> {
        let url = self.https.allowed.check_url(text)?;
        if url.scheme() == "https" {
            return Ok((url, &self.https));
        }
        if self.http.allowed.is_empty() || self.http.allowed.check_url(text).is_err() {
            return Err(NEEDS_HTTPS);
        }
        Ok((url, &self.http))
    }

    pub async fn send(&self, url: &str, keys: &PushKeys, push: &Push, now: Time) -> Attempt {
        let (url, route) = match self.route(url) {
            Ok(found) => found,
            Err(advice) => return Attempt::failed(advice),
        };
        let Some(vapid) = &self.vapid else {
            return Attempt::failed("webpush is not set up on this node");
        };
        let authorization = match vapid.authorization(&url, now).await {
            Ok(header) => header,
            Err(error) => return Attempt::failed(error),
        };
        let Some(body) = encrypt(&payload(push), keys) else {
            return Attempt::Gone {
                error: "the subscription's keys are damaged".to_owned(),
            };
        };
        // A topic replaces a push that is still waiting for the device. It has at most 32
        // characters of base64url.
        let topic = URL_SAFE_NO_PAD.encode(&Sha256::digest(&push.collapse_key)[..24]);
        let reply = route.transport.post(url.as_str(), |request| {
            request
                .header("authorization", authorization)
                .header("content-encoding", "aes128gcm")
                .header("content-type", "application/octet-stream")
                .header("ttl", push.seconds_to_live)
                .header("urgency", "high")
                .header("topic", topic)
                .body(body)
        });
        match reply.await {
            Ok(reply) => classify(&reply, now),
            Err(failure) => Attempt::failed(failure.summary),
        }
    }
}

/// The JSON that the service worker gets.
fn payload(push: &Push) -> String {
    let mut payload = push.data.clone();
    payload["title"] = push.message.title.into();
    payload["body"] = push.message.line.as_str().into();
    payload["tag"] = push.collapse_key.as_str().into();
    payload["badge"] = push.badge.into();
    if let Some(url) = &push.url {
        payload["url"] = url.as_str().into();
    }
    payload.to_string()
}

fn encrypt(message: &str, keys: &PushKeys) -> Option<Vec<u8>> {
    let public_key = PublicKey::from_sec1_bytes(&keys.public_key).ok()?;
    let mut body = web_push_native::encrypt(message.into(), &public_key, &keys.auth.into()).ok()?;
    // RFC 8291 requires a record size that is greater than the record, and the library makes the
    // two equal. The size follows the 16-byte salt, and is no input to the encryption.
    body[16..20].copy_from_slice(&RECORD_SIZE.to_be_bytes());
    Some(body)
}

fn classify(reply: &Reply, now: Time) -> Attempt {
    let error = reply.summary("the push service", reply.json["reason"].as_str());
    match reply.status.as_u16() {
        200..=299 => Attempt::DELIVERED,
        404 | 410 => Attempt::Gone { error },
        400 | 413 => Attempt::Rejected { error },
        _ => Attempt::Failed {
            error,
            retry_after: reply.retry_after(now),
        },
    }
}
