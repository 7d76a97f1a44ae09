//! Bodies and query strings.

use std::time::Duration;

use actix_web::{FromRequest, HttpRequest, dev::Payload, http::header};
use futures_util::{
    StreamExt,
    future::{LocalBoxFuture, Ready, ready},
};
use serde::{
    Deserialize,
    de::{DeserializeOwned, IgnoredAny},
};

use crate::model::{Error, Result};

const MOST_BYTES: usize = 16 * 1024;
const SLOWEST_BODY: Duration = Duration::from_secs(10);

/// A JSON object, whatever the `Content-Type` says. No body at all is an empty object.
pub struct Body<T>(pub T);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct NoFields {}

/// For a route that takes no field, and so refuses any.
pub type NoBody = Body<NoFields>;

impl<T: DeserializeOwned> FromRequest for Body<T> {
    type Error = Error;
    type Future = LocalBoxFuture<'static, Result<Self>>;

    fn from_request(request: &HttpRequest, payload: &mut Payload) -> Self::Future {
        let length = request
            .headers()
            .get(header::CONTENT_LENGTH)
            .and_then(|length| length.to_str().ok()?.parse().ok());
        let payload = payload.take();
        Box::pin(async move {
            if length.is_some_and(|length: usize| length > MOST_BYTES) {
                return Err(Error::TooLarge);
            }
            let too_slow = |_| {
                Error::Malformed("The body did not arrive within 10 seconds. Send it again.".into())
            };
            let bytes = tokio::time::timeout(SLOWEST_BODY, receive(payload))
                .await
                .map_err(too_slow)??;
            parse(&bytes).map(Body)
        })
    }
}

async fn receive(mut payload: Payload) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    while let Some(chunk) = payload.next().await {
        let chunk =
            chunk.map_err(|_| Error::Malformed("The body was cut off. Send it again.".into()))?;
        if bytes.len() + chunk.len() > MOST_BYTES {
            return Err(Error::TooLarge);
        }
        bytes.extend_from_slice(&chunk);
    }
    Ok(bytes)
}

fn parse<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    let malformed = |why: &dyn std::fmt::Display| {
        Error::Malformed(format!(
            "The body is not a JSON object: {why}. Write it as {{\"field\": \"value\"}}."
        ))
    };
    let text = str::from_utf8(bytes).map_err(|_| malformed(&"it is not in UTF-8"))?;
    let text = match text.trim_start_matches('\u{feff}').trim() {
        "" | "null" => "{}",
        text => text,
    };
    // Serde would also fill a struct from an array.
    if let (true, Ok(value)) = (text.starts_with('{'), serde_json::from_str(text)) {
        return Ok(value);
    }

    serde_json::from_str::<IgnoredAny>(text).map_err(|error| malformed(&error))?;
    if !text.starts_with('{') {
        return Err(malformed(&"it is another kind of value"));
    }
    serde_path_to_error::deserialize(&mut serde_json::Deserializer::from_str(text))
        .map_err(invalid_field)
}

/// The query parameters that `T` names. An empty one counts as left out, and `envelope` has refused unknown ones.
pub struct Query<T>(pub T);

impl<T: DeserializeOwned> FromRequest for Query<T> {
    type Error = Error;
    type Future = Ready<Result<Self>>;

    fn from_request(request: &HttpRequest, _: &mut Payload) -> Self::Future {
        let given = request.query_string().split('&').filter(|pair| {
            pair.split_once('=')
                .is_some_and(|(_, value)| !value.is_empty())
        });
        let query = given.collect::<Vec<_>>().join("&");
        let fields = serde_urlencoded::Deserializer::new(form_urlencoded::parse(query.as_bytes()));
        ready(
            serde_path_to_error::deserialize(fields)
                .map(Query)
                .map_err(invalid_field),
        )
    }
}

/// Puts serde's complaint into the API's words.
fn invalid_field<E: std::fmt::Display>(error: serde_path_to_error::Error<E>) -> Error {
    let message = error.inner().to_string();
    let message = message
        .rsplit_once(" at line ")
        .map_or(message.as_str(), |(message, _)| message);
    let named = |prefix| Some(message.strip_prefix(prefix)?.strip_suffix('`')?.to_owned());
    if let Some(field) = named("missing field `") {
        return Error::invalid(field, "this field is required");
    }
    if let Some(field) = named("duplicate field `") {
        return Error::invalid(field, "give this field only once");
    }

    let field = error
        .path()
        .iter()
        .next()
        .map(ToString::to_string)
        .unwrap_or_default();
    match message.rsplit_once(", expected ") {
        Some((_, known)) if message.starts_with("unknown field") => {
            Error::invalid(field, format_args!("there is no such field; use {known}"))
        }
        None if message.starts_with("unknown field") => {
            Error::invalid(field, "this request takes no fields")
        }
        // The value is left out, since it may be a password.
        Some((_, expected)) if message.starts_with("invalid ") => Error::invalid(
            field,
            format_args!("use {}", expected.replace("sequence", "list")),
        ),
        _ => Error::invalid(field, message),
    }
}
