//! Helpers for writing extractors.

use actix_web::{HttpRequest, web::Data};

/// A value that the application was built with.
pub fn shared<T: 'static>(request: &HttpRequest) -> &Data<T> {
    request.app_data().expect("the app is built with its data")
}

/// Implements `FromRequest` by an async expression that reads the request's head.
macro_rules! extractor {
    ($type:ty, |$request:ident| $read:expr) => {
        impl actix_web::FromRequest for $type {
            type Error = $crate::model::Error;
            type Future =
                futures_util::future::LocalBoxFuture<'static, $crate::model::Result<Self>>;

            fn from_request(
                request: &actix_web::HttpRequest,
                _: &mut actix_web::dev::Payload,
            ) -> Self::Future {
                let request = request.clone();
                Box::pin(async move {
                    let $request = &request;
                    $read
                })
            }
        }
    };
}
pub(in crate::http) use extractor;
