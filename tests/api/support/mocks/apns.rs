//! A mock of APNs, which checks requests against what Apple documents.

use hyper::Version;
use serde_json::json;
use uuid::fmt::Hyphenated;

use super::{
    keys::APPLE,
    providers::{Push, State, credential, text},
    server::{Answer, Request},
};

pub const KEY_ID: &str = "KEY1234567";
pub const TEAM_ID: &str = "TEAM123456";
pub const TOPIC: &str = "com.example.cards";

pub fn send(state: &mut State, provider: &'static str, request: Request) -> Result<Answer, Answer> {
    if request.version != Version::HTTP_2 {
        return Err(Answer::HangUp);
    }
    check_signature(state, &request)?;
    check_headers(&request)?;
    let token = request
        .path
        .strip_prefix(&format!("/{provider}/3/device/"))
        .ok_or_else(|| refusal(404, "BadPath"))?;
    let is_device = hex::decode(token).is_ok_and(|bytes| bytes.iter().any(|&byte| byte != 0));
    need(is_device, 400, "BadDeviceToken")?;
    need(!state.unregistered.contains(token), 410, "Unregistered")?;
    need(request.body.len() <= 4096, 413, "PayloadTooLarge")?;

    let mut data = request.json();
    let aps = data
        .as_object_mut()
        .and_then(|data| data.remove("aps"))
        .ok_or_else(|| refusal(400, "PayloadEmpty"))?;
    state.pushes.push(Push {
        provider,
        token: token.to_owned(),
        is_fid: false,
        title: text(&aps["alert"]["title"]),
        body: text(&aps["alert"]["body"]),
        badge: aps["badge"].as_u64().unwrap_or_default(),
        collapse_key: request
            .header("apns-collapse-id")
            .unwrap_or_default()
            .to_owned(),
        data,
        request,
    });
    Ok(Answer::status(200))
}

fn check_signature(state: &mut State, request: &Request) -> Result<(), Answer> {
    let token =
        credential(request, "bearer").ok_or_else(|| refusal(403, "MissingProviderToken"))?;
    let claims = APPLE
        .claims(token, KEY_ID)
        .filter(|claims| claims["iss"] == TEAM_ID && !state.is_revoked);
    let issued = claims
        .and_then(|claims| claims["iat"].as_i64())
        .ok_or_else(|| refusal(403, "InvalidProviderToken"))?;
    need(state.is_fresh(issued), 403, "ExpiredProviderToken")?;
    let newest = state
        .apns_tokens
        .entry(request.connection)
        .or_insert(issued);
    need(
        !(1..20 * 60).contains(&(issued - *newest)),
        429,
        "TooManyProviderTokenUpdates",
    )?;
    *newest = issued.max(*newest);
    Ok(())
}

fn check_headers(request: &Request) -> Result<(), Answer> {
    let optional = |name, is_good: fn(&str) -> bool, reason| {
        need(request.header(name).is_none_or(is_good), 400, reason)
    };
    need(request.header("apns-topic").is_some(), 400, "MissingTopic")?;
    need(
        request.header("apns-topic") == Some(TOPIC),
        400,
        "TopicDisallowed",
    )?;
    need(
        request.header("apns-push-type") == Some("alert"),
        400,
        "InvalidPushType",
    )?;
    optional(
        "apns-id",
        |id| id.parse::<Hyphenated>().is_ok(),
        "BadMessageId",
    )?;
    optional(
        "apns-priority",
        |priority| ["1", "5", "10"].contains(&priority),
        "BadPriority",
    )?;
    optional(
        "apns-expiration",
        |time| time.parse::<u32>().is_ok(),
        "BadExpirationDate",
    )?;
    optional("apns-collapse-id", |id| id.len() <= 64, "BadCollapseId")
}

fn need(is_met: bool, status: u16, reason: &str) -> Result<(), Answer> {
    if is_met {
        Ok(())
    } else {
        Err(refusal(status, reason))
    }
}

fn refusal(status: u16, reason: &str) -> Answer {
    Answer::status(status).body(json!({"reason": reason}))
}
