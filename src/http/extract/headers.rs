//! The request headers that routes use.

use actix_web::HttpRequest;
use utoipa::{
    IntoParams,
    openapi::path::{Parameter, ParameterBuilder, ParameterIn},
};

use super::extractor::extractor;
use crate::model::{Caller, Error, IdempotencyKey, KeyedCaller};

pub(super) fn text(request: &HttpRequest, name: &str) -> Option<String> {
    request
        .headers()
        .get(name)
        .map(|value| String::from_utf8_lossy(value.as_bytes()).trim().to_owned())
}

fn describe(name: &str, description: &str) -> Vec<Parameter> {
    let header = ParameterBuilder::new()
        .name(name)
        .parameter_in(ParameterIn::Header)
        .description(Some(description));
    let header = header
        .required(utoipa::openapi::Required::False)
        .schema(Some(<String as utoipa::PartialSchema>::schema()));
    vec![header.build()]
}

/// The request's `Idempotency-Key`, if it has one.
pub struct Key(pub Option<IdempotencyKey>);

extractor!(Key, |request| {
    let key = text(request, KeyHeader::NAME).map(|key| key.parse());
    key.transpose()
        .map(Key)
        .map_err(|advice| Error::invalid(KeyHeader::NAME, advice))
});

extractor!(KeyedCaller, |request| {
    let account = Caller::extract(request).await?.account;
    let Key(key) = Key::extract(request).await?;
    Ok(KeyedCaller { account, key })
});

/// Describes the header that a [`KeyedCaller`] is read from.
pub struct KeyHeader;

impl KeyHeader {
    pub const NAME: &str = "Idempotency-Key";
}

impl IntoParams for KeyHeader {
    fn into_params(_: impl Fn() -> Option<ParameterIn>) -> Vec<Parameter> {
        let description = "Up to 255 characters, such as a random UUID. For at least a day, a repeat of a request that \
                           succeeded has no second effect, and answers with what it made or changed, as that then stands.";
        describe(Self::NAME, description)
    }
}

pub struct LastEventId(pub Option<String>);

impl LastEventId {
    pub const NAME: &str = "Last-Event-ID";

    pub fn parse<T: std::str::FromStr>(&self) -> Result<Option<T>, Error> {
        let refusal = |_| {
            Error::invalid(
                Self::NAME,
                "send the `id` of the last event that this stream gave",
            )
        };
        self.0
            .as_ref()
            .map(|id| id.parse().map_err(refusal))
            .transpose()
    }
}

extractor!(LastEventId, |request| Ok(LastEventId(
    text(request, LastEventId::NAME).filter(|id| !id.is_empty())
)));

impl IntoParams for LastEventId {
    fn into_params(_: impl Fn() -> Option<ParameterIn>) -> Vec<Parameter> {
        describe(
            Self::NAME,
            "The `id` of the last event that arrived, to resume from there.",
        )
    }
}
