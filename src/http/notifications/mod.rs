//! Webhooks and push devices.

pub mod endpoints;
pub mod wire;
