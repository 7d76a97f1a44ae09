//! Deadlines and reminders, and how outages and vacations extend them.

use chrono::{SubsecRound, TimeDelta};

use super::{Pauses, PublicState, Seat, Status, Time, Vacation};

/// After an outage a player has at least this long, or a whole turn if that is shorter.
const GRACE: TimeDelta = TimeDelta::seconds(30);

/// A period in which a clock stands still.
struct Stop {
    start: Time,
    end: Time,
    /// The least time that the clock has left afterwards.
    grace: Option<TimeDelta>,
}

impl PublicState {
    /// When a waiting match expires, or the player on turn loses, rounded up to a whole second. It
    /// is `None` if the match has no clock or is over.
    pub fn deadline(&self, pauses: Pauses) -> Option<Time> {
        self.exact_deadline(pauses).map(round_up)
    }

    pub fn is_overdue(&self, now: Time, pauses: Pauses) -> bool {
        self.deadline(pauses).is_some_and(|deadline| now > deadline)
    }

    /// When to remind the player on turn in a slow match: after four fifths of the turn, not
    /// counting the bank, and never during their vacation.
    pub fn reminder_time(&self, pauses: Pauses) -> Option<Time> {
        let seat = self.turn()?;
        if !self.settings.is_slow() {
            return None;
        }
        let time = self.exact_deadline(pauses)? - self.bank_left(seat) - self.turn_length() / 5;
        let away = self
            .vacations(seat, pauses)
            .iter()
            .find(|vacation| (vacation.start..vacation.end).contains(&time));
        Some(away.map_or(time, |vacation| vacation.end))
    }

    /// How many milliseconds a move made at `now` takes from the bank of `seat`, who is on turn.
    pub(super) fn bank_spent_ms(&self, seat: Seat, now: Time, pauses: Pauses) -> u32 {
        let Some(deadline) = self.exact_deadline(pauses) else {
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

    /// The vacations that stop this seat's clock.
    fn vacations<'a>(&self, seat: Seat, pauses: Pauses<'a>) -> &'a [Vacation] {
        if self.settings.pauses_for_vacation() {
            pauses.vacations[seat]
        } else {
            &[]
        }
    }

    fn exact_deadline(&self, pauses: Pauses) -> Option<Time> {
        if self.status() == Status::Waiting {
            let wait = TimeDelta::seconds(self.expires_in.into());
            let stops = outages_since(self.created_at, wait, pauses);
            return Some(extended(self.created_at, wait, stops));
        }
        let seat = self.turn()?;
        if self.settings.turn_seconds == 0 {
            return None;
        }
        let start = self.turn_started_at;
        let mut stops = outages_since(start, self.turn_length(), pauses);
        for vacation in self.vacations(seat, pauses) {
            stops.push(Stop {
                start: vacation.start,
                end: vacation.end,
                grace: None,
            });
        }
        Some(extended(
            start,
            self.turn_length() + self.bank_left(seat),
            stops,
        ))
    }
}

/// The outages that ended after `start`, for a clock that allows `turn` for each move.
fn outages_since(start: Time, turn: TimeDelta, pauses: Pauses) -> Vec<Stop> {
    let first = pauses.outages.partition_point(|outage| outage.end <= start);
    let grace = Some(turn.min(GRACE));
    pauses.outages[first..]
        .iter()
        .map(|outage| Stop {
            start: outage.start,
            end: outage.end,
            grace,
        })
        .collect()
}

/// When a clock that starts at `start` has run for `allowed`. Time in which stops overlap counts
/// once, and a stop that begins after the deadline cannot move it.
fn extended(start: Time, allowed: TimeDelta, mut stops: Vec<Stop>) -> Time {
    stops.sort_by_key(|stop| stop.start);
    let mut deadline = start + allowed;
    let mut counted_until = start;
    for stop in stops {
        if stop.start > round_up(deadline) {
            break;
        }
        if stop.end > counted_until {
            deadline += stop.end - stop.start.max(counted_until);
            counted_until = stop.end;
        }
        if let Some(grace) = stop.grace {
            deadline = deadline.max(stop.end + grace);
        }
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
