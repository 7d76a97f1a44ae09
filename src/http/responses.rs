//! Responses that several routes share.

use actix_web::{HttpResponse, http::header::ContentDisposition, web::Bytes};
use futures_util::{Stream, TryStreamExt, future::ready};

use crate::model::Result;

pub fn no_content(outcome: Result<()>) -> Result<HttpResponse> {
    outcome.map(|()| HttpResponse::NoContent().finish())
}

/// Streams a file. An error in `parts` breaks the connection, so that the client can tell that the
/// file is incomplete.
pub fn download(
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
