//! Time, as the rules are told it. Only the time in which the service could be used counts.

use chrono::{DateTime, TimeDelta, Utc};

use super::BySeat;

pub type Time = DateTime<Utc>;

/// A node may stamp an event this long after the start of an outage, before it learns of that outage.
const LATE_STAMP: TimeDelta = TimeDelta::seconds(5);

/// A period that does not count, because the service could not be used or the clock was
/// stepped. If the clock was set back, it ends before it starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Outage {
    pub start: Time,
    pub end: Time,
}

impl Outage {
    pub fn length(&self) -> TimeDelta {
        self.end - self.start
    }

    pub fn sets_clock_back(&self) -> bool {
        self.end < self.start
    }
}

/// A period in which one player is away. It may end in the future. A player's vacations are sorted,
/// and do not overlap.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Vacation {
    pub start: Time,
    pub end: Time,
}

/// The present time, and the outages before it in the order in which they happened.
#[derive(Clone, Copy, Default)]
pub struct Timeline<'a> {
    pub now: Time,
    pub outages: &'a [Outage],
}

impl<'a> Timeline<'a> {
    /// The outages that came after the clock showed `time`, or that it lies in.
    ///
    /// A clock that was set back shows some times twice. Such a time is taken for the later of the
    /// two, which never shortens a deadline.
    pub fn outages_since(self, time: Time) -> &'a [Outage] {
        let mut served_until = self.now + LATE_STAMP;
        for (index, outage) in self.outages.iter().enumerate().rev() {
            if (outage.end..=served_until).contains(&time) {
                return &self.outages[index + 1..];
            }
            served_until = outage.start + LATE_STAMP;
        }
        if time <= served_until {
            return self.outages;
        }
        let contains = |outage: &Outage| (outage.start..outage.end).contains(&time);
        let within = self.outages.iter().rposition(contains);
        &self.outages[within.unwrap_or(self.outages.len())..]
    }

    /// For how long the service could be used since `time`. It is negative for a time to come.
    pub fn age(self, time: Time) -> TimeDelta {
        let outages = self.outages_since(time);
        let lost: TimeDelta = outages.iter().map(Outage::length).sum();
        let counted_from = match outages.first() {
            Some(first) if !first.sets_clock_back() => time.min(first.start),
            _ => time,
        };
        self.now - counted_from - lost
    }

    /// A time such that every earlier one is at least `age` old.
    pub fn ago(self, age: TimeDelta) -> Time {
        let mut left = age;
        let mut until = self.now;
        let mut earliest = self.now;
        for outage in self.outages.iter().rev() {
            if left <= until - outage.end {
                break;
            }
            left -= until - outage.end;
            earliest = earliest.min(outage.end);
            until = outage.start;
        }
        earliest.min(until - left)
    }

    /// How far the clock has been set back in all. Nothing else brings a deadline forward.
    pub fn total_set_back(self) -> TimeDelta {
        let steps = self
            .outages
            .iter()
            .filter(|outage| outage.sets_clock_back());
        -steps.map(Outage::length).sum::<TimeDelta>()
    }

    /// Whether the date `time` has surely come, so that something final may follow from it.
    ///
    /// An outage may be a clock that is wrong for a moment. A date within one therefore counts only
    /// once the service has run for as long again, or for an hour.
    pub fn has_surely_come(self, time: Time) -> bool {
        let is_in_doubt = |outage: &Outage| {
            (outage.start..=outage.end).contains(&time)
                && self.age(outage.end) < outage.length().min(TimeDelta::hours(1))
        };
        time <= self.now && !self.outages.iter().any(is_in_doubt)
    }
}

/// The periods in which a match's clock may stand still.
#[derive(Clone, Copy, Default)]
pub struct Pauses<'a> {
    pub timeline: Timeline<'a>,
    pub vacations: BySeat<&'a [Vacation]>,
}

impl<'a> From<Timeline<'a>> for Pauses<'a> {
    fn from(timeline: Timeline<'a>) -> Self {
        Self {
            timeline,
            ..Self::default()
        }
    }
}
