//! Which web origins may call the API.

use actix_cors::Cors;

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
