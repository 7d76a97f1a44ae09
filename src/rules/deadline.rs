//! Deadlines and reminders, and how outages extend them.

use chrono::{SubsecRound, TimeDelta};

use super::{Outage, PublicState, Seat, Status, Time};

/// After an outage a player has at least this long, or a whole turn if that is shorter.
const GRACE: TimeDelta = TimeDelta::seconds(30);

/// Shorter turns get no reminder.
const SHORTEST_REMINDED_TURN: TimeDelta = TimeDelta::hours(1);

impl PublicState {
    /// When a waiting match expires, or the player on turn loses, rounded up to a whole second.
    /// It is `None` if the match has no clock or is over.
    pub fn deadline(&self, outages: &[Outage]) -> Option<Time> {
        self.exact_deadline(outages).map(round_up)
    }

    pub fn is_overdue(&self, now: Time, outages: &[Outage]) -> bool {
        self.deadline(outages)
            .is_some_and(|deadline| now > deadline)
    }

    /// When to remind the player on turn: after four fifths of the turn, not counting the bank.
    pub fn reminder_time(&self, outages: &[Outage]) -> Option<Time> {
        let seat = self.turn()?;
        if self.turn_length() < SHORTEST_REMINDED_TURN {
            return None;
        }
        Some(self.exact_deadline(outages)? - self.bank_left(seat) - self.turn_length() / 5)
    }

    /// How many milliseconds a move made at `now` takes from the bank of `seat`, who is on turn.
    pub(super) fn bank_spent_ms(&self, seat: Seat, now: Time, outages: &[Outage]) -> u32 {
        let Some(deadline) = self.exact_deadline(outages) else {
            return 0;
        };
        let bank = i64::from(self.bank_left_ms[seat]);
        let left = (deadline - now).num_milliseconds();
        (bank - left).clamp(0, bank) as u32
    }

    fn turn_length(&self) -> TimeDelta {
        TimeDelta::seconds(self.settings.turn_seconds.into())
    }

    fn bank_left(&self, seat: Seat) -> TimeDelta {
        TimeDelta::milliseconds(self.bank_left_ms[seat].into())
    }

    fn exact_deadline(&self, outages: &[Outage]) -> Option<Time> {
        if self.status() == Status::Waiting {
            let wait = TimeDelta::seconds(self.expires_in.into());
            return Some(extended(self.created_at, wait, wait.min(GRACE), outages));
        }
        let seat = self.turn()?;
        if self.settings.turn_seconds == 0 {
            return None;
        }
        let allowed = self.turn_length() + self.bank_left(seat);
        let grace = self.turn_length().min(GRACE);
        Some(extended(self.turn_started_at, allowed, grace, outages))
    }
}

/// When a clock that starts at `start` has run for `allowed`, if it stands still during outages and
/// has at least `grace` left after each.
fn extended(start: Time, allowed: TimeDelta, grace: TimeDelta, outages: &[Outage]) -> Time {
    let mut deadline = start + allowed;
    let first_relevant = outages.partition_point(|outage| outage.end <= start);
    for outage in &outages[first_relevant..] {
        if outage.start > round_up(deadline) {
            break;
        }
        let overlap = outage.end - outage.start.max(start);
        deadline = (deadline + overlap).max(outage.end + grace);
    }
    deadline
}

fn round_up(time: Time) -> Time {
    let whole = time.trunc_subsecs(0);
    if whole < time {
        whole + TimeDelta::seconds(1)
    } else {
        whole
    }
}
