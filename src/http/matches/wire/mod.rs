//! The JSON of matches, of their events, and of requests for them.

pub mod events;
pub mod offers;
pub mod plans;
pub mod state;
