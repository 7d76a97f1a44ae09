//! Each route, beside its OpenAPI. `x-errors` lists the codes that are an operation's own, and `document` adds those
//! that follow from its shape.

mod access;
mod accounts;
mod analysis;
mod endpoints;
mod explorer;
mod health;
mod logins;
mod matches;
mod offers;
mod play;
mod records;
mod stats;
mod streams;
mod table;

use actix_web::{
    HttpRequest, HttpResponse,
    http::header::ContentDisposition,
    web::{self, Bytes, Data, Json},
};
use futures_util::{Stream, TryStreamExt, future::ready};
pub use health::metrics;
use utoipa_actix_web::service_config::ServiceConfig;

use super::{Document, wire::matches::Match};
use crate::{
    model::{Error, MatchView, Result},
    node::Node,
};

/// Routes are tried in order, so the busiest come first.
pub fn api(routes: &mut ServiceConfig) {
    play::add(routes);
    offers::add(routes);
    matches::add(routes);
    streams::add(routes);
    logins::add(routes);
    accounts::add(routes);
    access::add(routes);
    endpoints::add(routes);
    records::add(routes);
    stats::add(routes);
    analysis::add(routes);
    health::add(routes);
}

/// What is served for browsers, and is no part of the API.
pub fn pages(routes: &mut web::ServiceConfig) {
    table::add(routes);
    explorer::add(routes);
}

pub async fn no_route(document: Data<Document>, request: HttpRequest) -> Result<HttpResponse> {
    Err(match document.methods_of(&request) {
        Some(allowed) => Error::MethodNotAllowed { allowed },
        None if request.resource_map().has_resource(request.path()) => Error::MethodNotAllowed {
            allowed: "GET".into(),
        },
        None => Error::NotFound("route (they are listed at /docs)"),
    })
}

fn answer(app: &Node, view: MatchView) -> Result<Json<Match>> {
    Ok(Json(Match::new(&view, &app.config)))
}

fn done(outcome: Result<()>) -> Result<HttpResponse> {
    outcome.map(|()| HttpResponse::NoContent().finish())
}

/// An error in `parts` breaks the connection.
fn download(
    content_type: &str,
    file: ContentDisposition,
    parts: impl Stream<Item = Result<Vec<u8>>> + 'static,
) -> HttpResponse {
    // An empty chunk would end the body.
    let parts = parts
        .try_filter(|part| ready(!part.is_empty()))
        .map_ok(Bytes::from);
    HttpResponse::Ok()
        .content_type(content_type)
        .insert_header(file)
        .streaming(parts)
}
