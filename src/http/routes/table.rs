//! The card table for browsers: the files of `web/`, built in as they are written.

use actix_web::{
    HttpRequest, HttpResponse, get,
    http::header::{self, HeaderValue},
    middleware::Compress,
    routes,
    web::{Path, ServiceConfig},
};
use rust_embed::Embed;

use crate::{
    http::etag,
    model::{Error, Result},
};

#[derive(Embed)]
#[folder = "web"]
struct Files;

/// With no trusted type allowed, the browser itself refuses to turn a string into markup.
const POLICY: &str = "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'; \
                      object-src 'none'; require-trusted-types-for 'script'; trusted-types 'none'";

pub fn add(routes: &mut ServiceConfig) {
    routes.service(page).service(file);
}

/// One page shows every screen. `web/main.js` has the same list of paths.
#[routes]
#[get("/", wrap = "Compress::default()")]
#[get(
    "/{screen:lobby|leaderboard|rules|account|sign-in|register|recover}",
    wrap = "Compress::default()"
)]
#[get("/join/{code}", wrap = "Compress::default()")]
#[get("/match/{id}", wrap = "Compress::default()")]
#[get("/match/{id}/review", wrap = "Compress::default()")]
#[get("/player/{player}", wrap = "Compress::default()")]
async fn page(request: HttpRequest) -> Result<HttpResponse> {
    serve("index.html", &request)
}

#[get("/web/{name:.+}", wrap = "Compress::default()")]
async fn file(name: Path<String>, request: HttpRequest) -> Result<HttpResponse> {
    serve(&name, &request)
}

fn serve(name: &str, request: &HttpRequest) -> Result<HttpResponse> {
    let found = Files::get(name).ok_or(Error::NotFound("file"))?;
    let content_type = match name.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("js") => "text/javascript; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "text/plain; charset=utf-8",
    };
    let mut response = etag::respond(
        request,
        &etag::of_file(&found.data),
        content_type,
        found.data.into_owned(),
    );
    // These govern a page alone, and on every module they would add a tenth to the first load.
    if content_type.starts_with("text/html") {
        response.headers_mut().insert(
            header::CONTENT_SECURITY_POLICY,
            HeaderValue::from_static(POLICY),
        );
        // An invite link is a secret.
        response.headers_mut().insert(
            header::REFERRER_POLICY,
            HeaderValue::from_static("no-referrer"),
        );
    }
    Ok(response)
}
