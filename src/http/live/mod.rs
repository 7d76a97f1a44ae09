//! Live updates, as server-sent events.

mod sse;
pub mod streams;
