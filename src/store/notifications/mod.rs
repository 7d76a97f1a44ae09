//! Webhooks and devices, and the transactional outbox of notices for them.

pub mod endpoints;
pub mod outbox;
