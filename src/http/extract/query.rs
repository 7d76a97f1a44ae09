//! Query strings.

use std::collections::HashSet;

use actix_web::{FromRequest, HttpRequest, dev::Payload};
use futures_util::future::{Ready, ready};
use serde::de::DeserializeOwned;

use crate::model::{Error, Result};

/// The query parameters that `T` names. An empty one counts as left out. Middleware has already
/// refused unknown ones.
pub struct Query<T>(pub T);

impl<T: DeserializeOwned> FromRequest for Query<T> {
    type Error = Error;
    type Future = Ready<Result<Self>>;

    fn from_request(request: &HttpRequest, _: &mut Payload) -> Self::Future {
        ready(parse(request.query_string()).map(Query))
    }
}

fn parse<T: DeserializeOwned>(query: &str) -> Result<T> {
    let has_value = |pair: &&str| {
        pair.split_once('=')
            .is_some_and(|(_, value)| !value.is_empty())
    };
    let query = query
        .split('&')
        .filter(has_value)
        .collect::<Vec<_>>()
        .join("&");
    let pairs = form_urlencoded::parse(query.as_bytes());

    let mut seen = HashSet::new();
    if let Some((name, _)) = { pairs }.find(|(name, _)| !seen.insert(name.clone())) {
        return Err(Error::invalid(
            name.into_owned(),
            "give this field only once",
        ));
    }
    serde_path_to_error::deserialize(serde_urlencoded::Deserializer::new(pairs))
        .map_err(|error| Error::invalid(error.path().to_string(), error.inner()))
}
