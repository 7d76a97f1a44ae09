//! The files by which iOS and Android learn that links to this server open an app.

use actix_web::{
    get,
    web::{Data, Json, ServiceConfig},
};
use serde_json::{Value, json};

use crate::{
    app::App,
    model::{Error, Result},
};

pub fn add(routes: &mut ServiceConfig) {
    routes.service(apple).service(android);
}

#[get("/.well-known/apple-app-site-association")]
async fn apple(app: Data<App>) -> Result<Json<Value>> {
    let ids = &app.config.publishing.apple_app_ids;
    if ids.is_empty() {
        return Err(Error::NotFound("file"));
    }
    let prefix = app.config.path_prefix();
    let components =
        ["join", "match", "league"].map(|page| json!({"/": format!("{prefix}/{page}/*")}));
    Ok(Json(json!({
        "applinks": {"details": [{"appIDs": ids, "components": components}]},
        "webcredentials": {"apps": ids},
    })))
}

/// An Android app names the paths that it opens in its own manifest.
#[get("/.well-known/assetlinks.json")]
async fn android(app: Data<App>) -> Result<Json<Value>> {
    let apps = &app.config.publishing.android_apps;
    if apps.is_empty() {
        return Err(Error::NotFound("file"));
    }
    let statements = apps.iter().map(|app| {
        json!({
            "relation": ["delegate_permission/common.handle_all_urls"],
            "target": {
                "namespace": "android_app",
                "package_name": app.package,
                "sha256_cert_fingerprints": [app.fingerprint],
            },
        })
    });
    Ok(Json(statements.collect()))
}
