//! Answers a request that no route takes.

use actix_web::{HttpRequest, HttpResponse, web::Data};

use super::openapi::Document;
use crate::model::{Error, Result};

pub async fn no_route(document: Data<Document>, request: HttpRequest) -> Result<HttpResponse> {
    if let Some(allowed) = document.methods_of(&request) {
        return Err(Error::MethodNotAllowed { allowed });
    }
    // The routes that the document does not list are pages.
    if request.resource_map().has_resource(request.path()) {
        return Err(Error::MethodNotAllowed {
            allowed: "GET".into(),
        });
    }
    Err(Error::NotFound("route (they are listed at /docs)"))
}
