//! What is served to browsers, and is not part of the API.

mod explorer;
mod gzip;
pub mod table;

use actix_web::web::ServiceConfig;

pub fn add(routes: &mut ServiceConfig) {
    table::add(routes);
    explorer::add(routes);
}
