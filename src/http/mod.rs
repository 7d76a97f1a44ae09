//! The HTTP API. A handler only translates: it parses a request into the model's types, calls one
//! use case, and writes the response.
//!
//! Each feature's folder holds its handlers, and in `wire` the JSON types that they send.

mod accounts;
mod leagues;
mod live;
mod matches;
mod moderation;
mod notifications;
pub mod records;

mod etag;
mod extract;
mod fallback;
mod gzip;
mod health;
pub mod input;
mod middleware;
mod openapi;
mod pages;
mod problem;
mod responses;
mod routes;
mod sandbox;
mod server_info;
mod text;
pub mod wire;

pub use accounts::export::account_export;
use actix_web::{
    Error,
    body::MessageBody,
    dev::{ServiceFactory, ServiceRequest, ServiceResponse},
    http::StatusCode,
    middleware::{ErrorHandlers, from_fn},
    web::{self, Data},
};
pub use health::metrics;
pub use matches::wire::state::render_match;
pub use moderation::wire::PlayerHistory;
pub use openapi::Document;
use utoipa_actix_web::AppExt;

use self::middleware::{chunked_bodies, compress_lists, cors, normalise, observe, reach, shield};
use crate::app::App;

/// The Actix application of one worker thread.
pub fn application(
    app: Data<App>,
    document: Data<Document>,
) -> actix_web::App<
    impl ServiceFactory<
        ServiceRequest,
        Config = (),
        Response = ServiceResponse<impl MessageBody>,
        Error = Error,
        InitError = (),
    >,
> {
    let cors = cors::policy(&app.config);
    actix_web::App::new()
        .into_utoipa_app()
        .configure(routes::api)
        .into_app()
        // The code flow answers at two of the screens' paths, so it comes first.
        .configure(accounts::code_flow::add)
        .configure(accounts::departures::add)
        .configure(accounts::email::add_unsubscribing)
        .configure(pages::add)
        .default_service(web::to(fallback::no_route))
        .app_data(app)
        .app_data(document)
        // The last of these sees a request first.
        .wrap(from_fn(shield::shield_writes))
        .wrap(ErrorHandlers::new().handler(StatusCode::FORBIDDEN, problem::add_contact))
        .wrap(from_fn(normalise::normalise))
        .wrap(from_fn(text::negotiate))
        .wrap(from_fn(compress_lists::compress_lists))
        .wrap(cors)
        .wrap(from_fn(cors::trim_for_files))
        .wrap(from_fn(observe::observe))
        .wrap(from_fn(reach::watch))
        .wrap(from_fn(chunked_bodies::hold))
}
