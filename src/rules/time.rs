//! Time, as the rules are told it.

use chrono::{DateTime, Utc};

pub type Time = DateTime<Utc>;

/// A period in which no node was serving. Lists of outages are sorted, and do not overlap.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Outage {
    pub start: Time,
    pub end: Time,
}
