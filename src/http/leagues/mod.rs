//! Leagues.

pub mod read;
pub mod wire;
pub mod write;
