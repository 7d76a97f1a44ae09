//! Health checks for load balancers and supervisors, and metrics for Prometheus.

use actix_web::{
    HttpResponse, get,
    web::{Data, Json},
};
use serde::Serialize;
use utoipa::ToSchema;
use utoipa_actix_web::service_config::ServiceConfig;

use crate::{app::App, model::Result, service::health};

pub fn add(routes: &mut ServiceConfig) {
    routes.service(is_alive).service(is_ready);
}

#[derive(Serialize, ToSchema)]
struct Health {
    /// Always `ok`.
    status: &'static str,
}

/// Check that the process lives
#[utoipa::path(tag = "Health", security(()), responses((status = 200, body = Health, description = "It does")))]
#[get("/healthz")]
async fn is_alive() -> Json<Health> {
    Json(Health { status: "ok" })
}

/// Check that the node can read matches, store moves and finish matches
#[utoipa::path(
    tag = "Health", security(()),
    responses((status = 200, body = Health, description = "It can")),
    extensions(("x-errors" = json!(["unavailable"]))),
)]
#[get("/readyz")]
async fn is_ready(app: Data<App>) -> Result<Json<Health>> {
    health::ready(&app)
        .await
        .map(|()| Json(Health { status: "ok" }))
}

/// This route is served on an address of its own, and is not part of the API.
#[get("/metrics")]
pub async fn metrics(app: Data<App>) -> HttpResponse {
    let content_type = "application/openmetrics-text; version=1.0.0; charset=utf-8";
    HttpResponse::Ok()
        .content_type(content_type)
        .body(health::metrics(&app).await)
}
