//! Keeps a write running after its client has hung up.

use actix_web::{
    body::MessageBody,
    dev::{ServiceRequest, ServiceResponse},
    http::Method,
    middleware::Next,
};
use tracing::Instrument;

use crate::model::Error;

/// Actix drops a handler whose client has gone. A write that was dropped at that point could be
/// committed and never published to the other player, so each write runs as a task of its own.
pub async fn shield_writes<B: MessageBody + 'static>(
    request: ServiceRequest,
    next: Next<B>,
) -> actix_web::Result<ServiceResponse<B>> {
    if request.method() == Method::GET {
        return next.call(request).await;
    }
    let write = async move { next.call(request).await };
    actix_web::rt::spawn(write.in_current_span())
        .await
        .map_err(Error::internal)?
}
