//! Live updates: the event streams and the feed of changes.

pub mod feed;
mod sse;
pub mod streams;
