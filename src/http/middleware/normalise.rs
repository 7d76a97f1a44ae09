//! Brings a request into the form that the routes expect.

use actix_web::{
    body::{BodySize, MessageBody},
    dev::{ServiceRequest, ServiceResponse},
    http::{Method, Uri},
    middleware::Next,
};

use crate::http::{extract::shared, openapi::Document};

/// Ignores a trailing slash, treats `HEAD` as `GET`, and refuses unknown query parameters.
pub async fn normalise(
    mut request: ServiceRequest,
    next: Next<impl MessageBody + 'static>,
) -> actix_web::Result<ServiceResponse> {
    trim_trailing_slash(&mut request);
    // Actix has already noted that the method was HEAD, and will leave the body out.
    let is_head = request.method() == Method::HEAD;
    if is_head {
        request.head_mut().method = Method::GET;
    }
    if let Err(error) = shared::<Document>(request.request()).check_parameters(request.request()) {
        return Ok(request.error_response(error));
    }

    let response = next.call(request).await?;
    // Even for HEAD, Actix would poll a streaming body to its end, and keep the connection waiting.
    let is_unwanted = |body: &_| is_head && MessageBody::size(body) == BodySize::Stream;
    Ok(response.map_body(|_, body| {
        if is_unwanted(&body) {
            ().boxed()
        } else {
            body.boxed()
        }
    }))
}

fn trim_trailing_slash(request: &mut ServiceRequest) {
    let trimmed = request.path().trim_end_matches('/');
    // `/docs/` keeps its slash, because the explorer's files are relative to it.
    if trimmed.len() < request.path().len()
        && !["", "/docs"].contains(&trimmed)
        && let Ok(uri) = format!("{trimmed}?{}", request.query_string()).parse::<Uri>()
    {
        request.match_info_mut().get_mut().update(&uri);
        request.head_mut().uri = uri;
    }
}
