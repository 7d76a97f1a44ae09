//! Mocks of Google's token service and of FCM's `messages:send`, which check requests against what
//! Google documents.

use std::collections::HashMap;

use serde_json::{Value, json};
use uuid::Uuid;

use super::{
    keys::GOOGLE,
    providers::{Push, State, credential, text},
    server::{Answer, Request},
};

const EMAIL: &str = "push@cards.example";
const KEY_ID: &str = "0123abcd";

pub fn key_file(token_uri: &str) -> String {
    let file = json!({
        "type": "service_account",
        "project_id": "cards",
        "private_key_id": KEY_ID,
        "private_key": GOOGLE.private_pem,
        "client_email": EMAIL,
        "token_uri": token_uri,
    });
    file.to_string()
}

pub fn grant(state: &mut State, request: &Request) -> Result<Answer, Answer> {
    let refusal = |error| Answer::status(400).body(json!({"error": error}));
    let form: HashMap<String, String> =
        form_urlencoded::parse(&request.body).into_owned().collect();
    if request.header("content-type") != Some("application/x-www-form-urlencoded")
        || form
            .get("grant_type")
            .is_none_or(|grant| grant != "urn:ietf:params:oauth:grant-type:jwt-bearer")
    {
        return Err(refusal("unsupported_grant_type"));
    }
    let claims = form
        .get("assertion")
        .and_then(|token| GOOGLE.claims(token, KEY_ID))
        .unwrap_or_default();
    let [issued, expires] = ["iat", "exp"].map(|name| claims[name].as_i64().unwrap_or_default());
    let is_good = claims["iss"] == EMAIL
        && claims["aud"] == "https://oauth2.googleapis.com/token"
        && claims["scope"] == "https://www.googleapis.com/auth/firebase.messaging"
        && (1..=3600).contains(&(expires - issued));
    if !is_good || !state.is_fresh(issued) || state.is_revoked {
        return Err(refusal("invalid_grant"));
    }
    let token = format!("ya29.{}", Uuid::new_v4());
    state.access_tokens.insert(token.clone(), issued);
    Ok(Answer::status(200)
        .body(json!({"access_token": token, "expires_in": 3599, "token_type": "Bearer"})))
}

pub fn send(state: &mut State, request: Request) -> Result<Answer, Answer> {
    let issued = credential(&request, "Bearer").and_then(|token| state.access_tokens.get(token));
    if issued.is_none_or(|&issued| !state.is_fresh(issued)) || state.is_revoked {
        return Err(error(401, "UNAUTHENTICATED", None));
    }
    if request.path != "/fcm/v1/projects/cards/messages:send" {
        return Err(error(403, "PERMISSION_DENIED", None));
    }
    let body = request.json();
    if request.header("content-type") != Some("application/json") || !is_valid(&body) {
        return Err(error(400, "INVALID_ARGUMENT", Some("INVALID_ARGUMENT")));
    }
    let message = &body["message"];
    let is_fid = message["fid"].is_string();
    let token = text(&message[if is_fid { "fid" } else { "token" }]);
    if state.unregistered.contains(&token) {
        return Err(error(404, "NOT_FOUND", Some("UNREGISTERED")));
    }
    if body["validate_only"] != true {
        let android = &message["android"]["notification"];
        state.pushes.push(Push {
            provider: "fcm",
            token,
            is_fid,
            title: text(&message["notification"]["title"]),
            body: text(&message["notification"]["body"]),
            badge: message["apns"]["payload"]["aps"]["badge"]
                .as_u64()
                .unwrap_or_default(),
            collapse_key: text(&android["tag"]),
            data: message["data"].clone(),
            request,
        });
    }
    Ok(Answer::status(200).body(json!({"name": "projects/cards/messages/1"})))
}

/// Google refuses a field that it does not know.
fn is_valid(body: &Value) -> bool {
    let message = &body["message"];
    let (android, apns, webpush) = (&message["android"], &message["apns"], &message["webpush"]);
    let known = [
        (body, "validate_only message"),
        (
            message,
            "token fid topic condition notification data android apns webpush fcm_options",
        ),
        (&message["notification"], "title body image"),
        (android, "collapse_key priority ttl data notification"),
        (&android["notification"], "title body tag sound channel_id"),
        (apns, "headers payload"),
        (webpush, "headers data notification fcm_options"),
    ];
    let is_reserved = |key: &str| {
        ["from", "message_type"].contains(&key)
            || key.starts_with("google.")
            || key.starts_with("gcm.notification.")
    };
    let seconds_to_live = android["ttl"]
        .as_str()
        .map_or(Some(0), |ttl| ttl.strip_suffix('s')?.parse::<u32>().ok());

    known.iter().all(|(object, names)| {
        fields(object).all(|(key, _)| names.split(' ').any(|name| name == key))
    }) && ["token", "fid", "topic", "condition"]
        .iter()
        .filter(|&&target| message[target].is_string())
        .count()
        == 1
        && [&message["data"], &apns["headers"], &webpush["headers"]]
            .into_iter()
            .flat_map(fields)
            .all(|(_, value)| value.is_string())
        && !fields(&message["data"]).any(|(key, _)| is_reserved(key))
        && android["priority"]
            .as_str()
            .is_none_or(|priority| ["NORMAL", "HIGH"].contains(&&*priority.to_uppercase()))
        && seconds_to_live.is_some_and(|seconds| seconds <= 28 * 24 * 60 * 60)
        && message["data"].to_string().len() + message["notification"].to_string().len() <= 4096
}

fn fields(object: &Value) -> impl Iterator<Item = (&String, &Value)> {
    object.as_object().into_iter().flatten()
}

fn error(code: u16, status: &str, own_code: Option<&str>) -> Answer {
    let detail = |code| json!({"@type": "type.googleapis.com/google.firebase.fcm.v1.FcmError", "errorCode": code});
    let details: Vec<_> = own_code.map(detail).into_iter().collect();
    Answer::status(code)
        .body(json!({"error": {"code": code, "status": status, "details": details}}))
}
