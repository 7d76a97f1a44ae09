//! JSON request bodies.

use std::{fmt::Display, time::Duration};

use actix_web::{
    FromRequest, HttpRequest,
    body::{BodyStream, SizedStream, to_bytes_limited},
    dev::Payload,
    http::header::{ContentLength, Header},
    web::Bytes,
};
use futures_util::future::LocalBoxFuture;
use serde::{
    Deserialize,
    de::{DeserializeOwned, IgnoredAny, value::MapDeserializer},
};
use serde_value::{DeserializerError, Value};
use serde_with::{As, Map, Same};
use tokio::time::timeout;

use crate::model::{Error, Result};

const MAX_BYTES: usize = 16 * 1024;
const MAX_WAIT: Duration = Duration::from_secs(10);

/// A JSON object, whatever the `Content-Type` says. A missing body counts as an empty object.
pub struct Body<T>(pub T);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct NoFields {}

/// The body of a route that takes no field, and so refuses any.
pub type NoBody = Body<NoFields>;

impl<T: DeserializeOwned> FromRequest for Body<T> {
    type Error = Error;
    type Future = LocalBoxFuture<'static, Result<Self>>;

    fn from_request(request: &HttpRequest, payload: &mut Payload) -> Self::Future {
        let length = ContentLength::parse(request).ok();
        let payload = payload.take();
        Box::pin(async move {
            let too_slow = |_| {
                Error::Malformed("The body did not arrive within 10 seconds. Send it again.".into())
            };
            let bytes = timeout(MAX_WAIT, receive(payload, length))
                .await
                .map_err(too_slow)??;
            parse(&bytes).map(Body)
        })
    }
}

async fn receive(payload: Payload, length: Option<ContentLength>) -> Result<Bytes> {
    let received = match length {
        // A body that announces too large a size is refused without being read.
        Some(length) => {
            to_bytes_limited(SizedStream::new(length.0 as u64, payload), MAX_BYTES).await
        }
        None => to_bytes_limited(BodyStream::new(payload), MAX_BYTES).await,
    };
    received
        .map_err(|_| Error::TooLarge)?
        .map_err(|_| Error::Malformed("The body was cut off. Send it again.".into()))
}

fn parse<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    let text = str::from_utf8(bytes).map_err(|_| malformed("it is not in UTF-8"))?;
    let text = match text.trim_start_matches('\u{feff}').trim() {
        "" | "null" => "{}",
        text => text,
    };
    // Serde would also fill a struct from an array.
    let is_object = text.starts_with('{');
    if is_object && let Ok(value) = serde_json::from_str(text) {
        return Ok(value);
    }

    serde_json::from_str::<IgnoredAny>(text).map_err(malformed)?;
    if !is_object {
        return Err(malformed("it is another kind of value"));
    }
    // The errors of `serde_json` are only text. Those of `serde_value` say what went wrong, so the
    // fields are deserialised again through it.
    let Fields(fields) = serde_path_to_error::deserialize(&mut serde_json::Deserializer::from_str(
        text,
    ))
    .map_err(|error| {
        Error::invalid(
            top_level_field(error.path()).unwrap_or_default(),
            error.inner(),
        )
    })?;
    serde_path_to_error::deserialize(MapDeserializer::new(fields.into_iter()))
        .map_err(invalid_field)
}

/// An object's fields as a list, which keeps the repeated ones that a map would lose.
#[derive(Deserialize)]
#[serde(transparent)]
struct Fields(#[serde(with = "As::<Map<Same, Same>>")] Vec<(String, Value)>);

fn top_level_field(path: &serde_path_to_error::Path) -> Option<String> {
    path.iter().next().map(ToString::to_string)
}

fn malformed(why: impl Display) -> Error {
    Error::Malformed(format!(
        "The body is not a JSON object: {why}. Write it as {{\"field\": \"value\"}}."
    ))
}

/// Puts Serde's complaint about a field into the API's words.
fn invalid_field(error: serde_path_to_error::Error<DeserializerError>) -> Error {
    let top_level = top_level_field(error.path());
    let field = |named: &str| top_level.clone().unwrap_or_else(|| named.to_owned());
    match error.into_inner() {
        DeserializerError::MissingField(name) if top_level.is_some() => {
            Error::invalid(field(name), format_args!("`{name}` is required"))
        }
        DeserializerError::MissingField(name) => Error::invalid(name, "this field is required"),
        DeserializerError::DuplicateField(name) => {
            Error::invalid(field(name), "give this field only once")
        }
        DeserializerError::UnknownField(name, []) => {
            Error::invalid(field(&name), "this request takes no fields")
        }
        DeserializerError::UnknownField(name, known) => Error::invalid(
            field(&name),
            format_args!("there is no such field; use `{}`", known.join("`, `")),
        ),
        // The value is left out, since it may be a password.
        DeserializerError::InvalidType(_, expected)
        | DeserializerError::InvalidValue(_, expected) => Error::invalid(
            field(""),
            format_args!("use {}", expected.replace("sequence", "list")),
        ),
        other => Error::invalid(field(""), other),
    }
}
