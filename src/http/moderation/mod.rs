//! Reports, and the routes of moderators.

pub mod actions;
mod caller;
pub mod read;
pub mod reports;
pub mod wire;
