//! Which web origins may call the API.

use actix_cors::Cors;
use actix_web::{
    body::MessageBody,
    dev::{ServiceRequest, ServiceResponse},
    http::{
        Method,
        header::{self, HeaderValue},
    },
    middleware::Next,
};

use crate::config::Config;

pub fn policy(config: &Config) -> Cors {
    let cors = Cors::default()
        .allow_any_method()
        .allow_any_header()
        .max_age(7200)
        .expose_headers(["Date", "ETag", "Location", "Retry-After", "X-Request-Id"]);
    if config.cors_origins.is_empty() || config.cors_origins.iter().any(|origin| origin == "*") {
        return cors.allow_any_origin().send_wildcard();
    }
    let allowed = config.cors_origins.clone();
    cors.allowed_origin_fn(move |origin, _| allowed.iter().any(|allowed| origin == allowed))
}

/// Takes the headers that only a caller of the API needs off the web table's files. On some sixty
/// small files they would add a tenth to a first visit.
pub async fn trim_for_files(
    request: ServiceRequest,
    next: Next<impl MessageBody>,
) -> actix_web::Result<ServiceResponse<impl MessageBody>> {
    let is_file = request.method() == Method::GET && request.path().starts_with("/web/");
    let mut response = next.call(request).await?;
    if is_file {
        let headers = response.headers_mut();
        headers.remove(header::ACCESS_CONTROL_EXPOSE_HEADERS);
        headers.insert(
            header::VARY,
            HeaderValue::from_static("accept-encoding, origin"),
        );
    }
    Ok(response)
}
