//! The API. A handler only translates: it parses a request into the model's types, calls one use case, and writes
//! the answer.

mod chunks;
mod document;
mod envelope;
mod etag;
mod extract;
mod problem;
mod routes;
mod sse;
pub mod wire;

use actix_cors::Cors;
use actix_web::{
    App, Error,
    body::MessageBody,
    dev::{ServiceFactory, ServiceRequest, ServiceResponse},
    middleware::from_fn,
    web::{self, Data},
};
pub use document::Document;
pub use routes::metrics;
use utoipa_actix_web::AppExt;

use crate::{config::Config, node::Node};

pub fn app(
    node: Data<Node>,
    document: Data<Document>,
) -> App<
    impl ServiceFactory<
        ServiceRequest,
        Config = (),
        Response = ServiceResponse<impl MessageBody>,
        Error = Error,
        InitError = (),
    >,
> {
    let cors = cors(&node.config);
    App::new()
        .into_utoipa_app()
        .configure(routes::api)
        .into_app()
        .configure(routes::pages)
        .default_service(web::to(routes::no_route))
        .app_data(node)
        .app_data(document)
        .wrap(from_fn(envelope::prepare))
        .wrap(cors)
        .wrap(from_fn(envelope::finish))
        .wrap(from_fn(chunks::hold))
}

fn cors(config: &Config) -> Cors {
    let cors = (Cors::default()
        .allow_any_method()
        .allow_any_header()
        .max_age(7200))
    .expose_headers(["Date", "ETag", "Location", "Retry-After", "X-Request-Id"]);
    if config.cors_origins.is_empty() || config.cors_origins.iter().any(|origin| origin == "*") {
        return cors.allow_any_origin().send_wildcard();
    }
    let allowed = config.cors_origins.clone();
    cors.allowed_origin_fn(move |origin, _| allowed.iter().any(|allowed| origin == allowed))
}
