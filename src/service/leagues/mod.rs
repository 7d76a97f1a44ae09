//! Leagues: organising one, playing in one, and the results that make its standings.

pub mod members;
pub mod organise;
pub mod read;
pub(super) mod results;
