//! What happens to every request, before its route and after it.

use std::time::{Instant, SystemTime};

use actix_web::{
    HttpMessage, ResponseError,
    body::{BodySize, MessageBody},
    dev::{ServiceRequest, ServiceResponse},
    error::InternalError,
    http::{
        Method, Uri,
        header::{self, HeaderName, HeaderValue, HttpDate, TryIntoHeaderValue},
    },
    middleware::Next,
    web::Data,
};
use uuid::Uuid;

use super::{Document, extract::shared, problem};
use crate::{
    model::{Caller, Error},
    node::{Node, RequestLabels},
};

const REQUEST_ID: HeaderName = HeaderName::from_static("x-request-id");

/// Brings a request into the form that the routes expect, and runs it.
pub async fn prepare(
    mut request: ServiceRequest,
    next: Next<impl MessageBody + 'static>,
) -> actix_web::Result<ServiceResponse> {
    trim_trailing_slash(&mut request);
    // Actix has noted the method already, and leaves the body out.
    let is_head = request.method() == Method::HEAD;
    if is_head {
        request.head_mut().method = Method::GET;
    }
    if let Err(error) = shared::<Document>(request.request()).check_parameters(request.request()) {
        return Ok(request.error_response(error));
    }

    let response = if request.method() == Method::GET {
        next.call(request).await
    } else {
        // Actix drops a handler whose client has gone. A write, and what follows its commit, must go on.
        let write = actix_web::rt::spawn(async move { next.call(request).await });
        write.await.map_err(Error::internal)?
    };
    // Actix would still run a stream to its end, with the connection waiting.
    let is_unwanted = |body: &_| is_head && MessageBody::size(body) == BodySize::Stream;
    Ok(response?.map_body(|_, body| {
        if is_unwanted(&body) {
            ().boxed()
        } else {
            body.boxed()
        }
    }))
}

fn trim_trailing_slash(request: &mut ServiceRequest) {
    let trimmed = request.path().trim_end_matches('/');
    // The explorer's files are found relative to `/docs/`.
    if trimmed.len() < request.path().len()
        && !["", "/docs"].contains(&trimmed)
        && let Ok(uri) = format!("{trimmed}?{}", request.query_string()).parse::<Uri>()
    {
        request.match_info_mut().get_mut().update(&uri);
        request.head_mut().uri = uri;
    }
}

/// Adds the headers that every answer has, and logs the request.
pub async fn finish(
    node: Data<Node>,
    request: ServiceRequest,
    next: Next<impl MessageBody + 'static>,
) -> actix_web::Result<ServiceResponse> {
    let (started, id) = (Instant::now(), request_id(&request));
    let mut response = next
        .call(request)
        .await
        .map_err(|error| unanswered(&error, &id))?
        .map_into_boxed_body();
    if response
        .response()
        .error()
        .is_some_and(|error| error.as_error::<actix_cors::CorsError>().is_some())
    {
        let refusal = Error::Forbidden(
            "This origin may not call the API. The operator lists those that may.",
        );
        response = response.into_response(refusal.error_response());
    }
    log(&response, &id, started);
    if node.config.metrics_listen.is_some() {
        let request = response.request();
        let method = ["GET", "POST", "PUT", "PATCH", "DELETE"]
            .into_iter()
            .find(|&known| request.method() == known);
        let route = request.match_pattern().unwrap_or_default();
        let labels = RequestLabels {
            route,
            method: method.unwrap_or("other"),
            status: response.status().as_u16(),
        };
        node.metrics.count(&labels, started.elapsed());
    }

    let headers = response.headers_mut();
    // Deadlines are by our clock, so clients count down from it.
    if let Ok(date) = HttpDate::from(SystemTime::from(node.clock.now())).try_into_value() {
        headers.insert(header::DATE, date);
    }
    if !headers.contains_key(header::CACHE_CONTROL) {
        headers.insert(header::CACHE_CONTROL, HeaderValue::from_static("no-store"));
    }
    headers.insert(
        header::X_CONTENT_TYPE_OPTIONS,
        HeaderValue::from_static("nosniff"),
    );
    headers.insert(REQUEST_ID, id);
    Ok(response)
}

/// A write that panicked has taken its request with it.
fn unanswered(error: &actix_web::Error, id: &HeaderValue) -> actix_web::Error {
    let cause = error
        .as_error::<Error>()
        .map_or_else(|| error.to_string(), Error::cause);
    tracing::error!(target: "request", request_id = id.to_str().ok(), status = 500, cause);
    let mut response = error.error_response();
    response.headers_mut().insert(REQUEST_ID, id.clone());
    InternalError::from_response(cause, response).into()
}

/// The one that a proxy or the client sent, if it is safe to log.
fn request_id(request: &ServiceRequest) -> HeaderValue {
    let plain = |byte: &u8| byte.is_ascii_alphanumeric() || b"-_".contains(byte);
    let sent = request
        .headers()
        .get(REQUEST_ID)
        .filter(|id| (1..=64).contains(&id.len()) && id.as_bytes().iter().all(plain));
    sent.cloned()
        .unwrap_or_else(|| rand::random::<u64>().into())
}

/// Logs the route and not the path, which may hold an invite code, and nothing of the query or of either body.
fn log(response: &ServiceResponse, id: &HeaderValue, started: Instant) {
    let request = response.request();
    let error = response
        .response()
        .error()
        .and_then(|error| error.as_error::<Error>());
    macro_rules! line {
        ($level:ident, $($more:tt)*) => {
            tracing::$level!(
                target: "request",
                request_id = id.to_str().ok(),
                method = request.method().as_str(),
                route = request.match_pattern(),
                id = request.match_info().get("id").and_then(|id| id.parse::<Uuid>().ok()).map(tracing::field::display),
                account = request.extensions().get::<Caller>().map(|caller| tracing::field::display(caller.account.0)),
                status = response.status().as_u16(),
                code = error.map(problem::code),
                micros = started.elapsed().as_micros() as u64,
                $($more)*
            )
        };
    }
    match error {
        Some(Error::Internal { cause }) => line!(error, cause),
        Some(Error::Unavailable { cause }) => line!(warn, cause),
        _ => line!(info,),
    }
}
