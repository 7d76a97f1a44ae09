//! How a node learns that a match has changed, so that it can tell its subscribers.

pub mod changes;
pub mod notify;
