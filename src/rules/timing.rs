//! Deadlines, and the time that an outage gives back.

use chrono::{DateTime, SubsecRound, TimeDelta, Utc};

use super::{Seat, Status, Table};

pub type Time = DateTime<Utc>;

/// A stretch in which no node was serving. Lists of them are in order and do not overlap.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Outage {
    pub start: Time,
    pub end: Time,
}

/// Left to a player after an outage, unless a whole turn is shorter.
const GRACE_SECONDS: u32 = 30;

impl Table {
    /// When a waiting match expires, or the player on turn loses, rounded up to a whole second. None without a clock.
    pub fn deadline(&self, outages: &[Outage]) -> Option<Time> {
        self.exact_deadline(outages).map(round_up)
    }

    pub fn is_overdue(&self, now: Time, outages: &[Outage]) -> bool {
        self.deadline(outages)
            .is_some_and(|deadline| now > deadline)
    }

    /// When four fifths of the current turn are gone, not counting the bank. None for a turn of under an hour.
    pub fn reminder_time(&self, outages: &[Outage]) -> Option<Time> {
        let (seat, turn_ms) = (self.turn()?, i64::from(self.settings.turn_seconds) * 1000);
        let left = TimeDelta::milliseconds(turn_ms / 5 + i64::from(self.bank_left_ms[seat]));
        Some(self.exact_deadline(outages)? - left).filter(|_| turn_ms >= 3_600_000)
    }

    /// What a move made now takes from the bank of `seat`, who is on turn.
    pub(super) fn bank_spent_ms(&self, seat: Seat, now: Time, outages: &[Outage]) -> u32 {
        let bank = i64::from(self.bank_left_ms[seat]);
        let left = self
            .exact_deadline(outages)
            .map_or(bank, |deadline| (deadline - now).num_milliseconds());
        (bank - left).clamp(0, bank) as u32
    }

    fn exact_deadline(&self, outages: &[Outage]) -> Option<Time> {
        let (seconds, bank_ms) = match (self.status(), self.turn()) {
            (Status::Waiting, _) => (self.expires_in, 0),
            (_, Some(seat)) if self.settings.turn_seconds > 0 => {
                (self.settings.turn_seconds, self.bank_left_ms[seat])
            }
            _ => return None,
        };
        let start = self.updated_at;
        let grace = TimeDelta::seconds(seconds.min(GRACE_SECONDS).into());
        let mut deadline =
            start + TimeDelta::seconds(seconds.into()) + TimeDelta::milliseconds(bank_ms.into());
        for outage in &outages[outages.partition_point(|outage| outage.end <= start)..] {
            if outage.start > round_up(deadline) {
                break;
            }
            deadline = (deadline + (outage.end - outage.start.max(start))).max(outage.end + grace);
        }
        Some(deadline)
    }
}

fn round_up(time: Time) -> Time {
    let whole = time.trunc_subsecs(0);
    if whole < time {
        whole + TimeDelta::seconds(1)
    } else {
        whole
    }
}
