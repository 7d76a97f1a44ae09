//! Reports, the moderation log, the announcement and the figures of use.

pub mod announcement;
pub mod farming;
pub mod log;
pub mod reports;
pub mod usage;
