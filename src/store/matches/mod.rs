//! The tables `events`, `matches` and `seats`, and the idempotency keys of requests about matches.

pub mod admission;
pub mod append;
pub mod clocks;
pub mod derived;
mod encoding;
pub mod lists;
pub mod load;
pub mod pairing;
pub mod plans;
pub mod request_keys;
