//! Time, as the rules are told it.

use chrono::{DateTime, Utc};

use super::BySeat;

pub type Time = DateTime<Utc>;

/// A period in which no node was serving. Lists of outages are sorted, and do not overlap.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Outage {
    pub start: Time,
    pub end: Time,
}

/// A period in which one player is away. It may end in the future. A player's vacations are sorted,
/// and do not overlap.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Vacation {
    pub start: Time,
    pub end: Time,
}

/// The periods in which a match's clock may stand still.
#[derive(Clone, Copy, Default)]
pub struct Pauses<'a> {
    pub outages: &'a [Outage],
    pub vacations: BySeat<&'a [Vacation]>,
}

impl<'a> Pauses<'a> {
    pub fn of_outages(outages: &'a [Outage]) -> Self {
        Self {
            outages,
            ..Self::default()
        }
    }
}
