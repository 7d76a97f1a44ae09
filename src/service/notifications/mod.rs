//! Webhooks and devices, and the delivery of notices to them.

mod compose;
pub mod deliveries;
pub mod endpoints;
