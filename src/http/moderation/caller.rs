//! The extractors that let only moderators through.

use actix_web::{FromRequest, HttpRequest, dev::Payload};
use futures_util::future::LocalBoxFuture;
use serde::de::DeserializeOwned;

use crate::{
    app::App,
    http::extract::{Body, extractor, shared},
    model::{Caller, Error, Result},
    service::moderation::role::Moderator,
};

extractor!(Moderator, |request| {
    let caller = Caller::extract(request).await?;
    Moderator::check(shared::<App>(request), caller).await
});

/// A moderator, and their request's body. Actix runs extractors at the same time, so with two of
/// them a stranger would hear of a bad body before being refused.
pub struct Moderated<T>(pub Moderator, pub T);

impl<T: DeserializeOwned + 'static> FromRequest for Moderated<T> {
    type Error = Error;
    type Future = LocalBoxFuture<'static, Result<Self>>;

    fn from_request(request: &HttpRequest, payload: &mut Payload) -> Self::Future {
        let moderator = Moderator::from_request(request, payload);
        let body = Body::from_request(request, payload);
        Box::pin(async move { Ok(Self(moderator.await?, body.await?.0)) })
    }
}
