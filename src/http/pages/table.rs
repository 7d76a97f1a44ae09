//! Serves the web table: the files of `web/`, which are embedded in the binary unchanged.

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

/// The content security policy. It allows no Trusted Types policy, so the browser itself refuses to
/// turn a string into markup.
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
    let mime = found.metadata.mimetype();
    let is_page = mime == "text/html";
    let content_type = if mime.starts_with("text/") {
        format!("{mime}; charset=utf-8")
    } else {
        mime.to_owned()
    };
    let tag = etag::of_file(found.metadata.sha256_hash());
    let mut response = etag::respond(request, &tag, &content_type, found.data.into_owned());
    // These headers matter only on a page. On every script too, they would add a tenth to the first
    // load.
    if is_page {
        response.headers_mut().insert(
            header::CONTENT_SECURITY_POLICY,
            HeaderValue::from_static(POLICY),
        );
        // The URL may be an invite link, which is a secret.
        response.headers_mut().insert(
            header::REFERRER_POLICY,
            HeaderValue::from_static("no-referrer"),
        );
    }
    Ok(response)
}
