//! Webhooks and devices, and the delivery of notices to them.

pub mod deliveries;
pub mod endpoints;
