//! The one source of the time of day.

use std::{
    sync::{
        Arc, LazyLock,
        atomic::{AtomicI64, Ordering::SeqCst},
    },
    time::{Duration, Instant},
};

use chrono::{TimeDelta, Utc};

use crate::{model::Pulse, rules::Time};

/// A clock that follows the database's, so that all nodes agree. Between two beats it goes by the
/// monotonic clock, so this machine's time of day does not matter. It counts whole microseconds, as
/// Postgres does. Clones share one state.
#[derive(Clone)]
pub struct Clock {
    /// How far the database is ahead of the monotonic clock, or the time itself if the clock is
    /// stopped.
    micros: Arc<AtomicI64>,
    manual: Option<Arc<Manual>>,
}

/// The state of a clock that is moved by hand, and does not follow the database's.
#[derive(Default)]
struct Manual {
    /// Whether it also runs by itself.
    runs: bool,
    /// The time up to which the service counts as having run.
    served_micros: AtomicI64,
    /// The sum of all steps ahead, by which the monotonic clock has moved too.
    passed_micros: AtomicI64,
}

impl Default for Clock {
    fn default() -> Self {
        Self::new(Utc::now(), None)
    }
}

impl Clock {
    /// A clock for tests, which moves only when it is told to.
    pub fn stopped(at: Time) -> Self {
        Self::new(at, Some(Manual::default()))
    }

    /// The sandbox's clock, which runs and can be moved ahead. All of its time counts as served, so
    /// a busy machine causes no outage.
    pub fn movable() -> Self {
        let manual = Manual {
            runs: true,
            ..Manual::default()
        };
        Self::new(Utc::now(), Some(manual))
    }

    fn new(at: Time, manual: Option<Manual>) -> Self {
        let clock = Self {
            micros: Arc::default(),
            manual: manual.map(Arc::new),
        };
        let micros = at.timestamp_micros() - clock.base();
        clock.micros.store(micros, SeqCst);
        clock
    }

    /// Sets the time. The next beat takes the step for an outage.
    pub fn set(&self, time: Time) {
        if let Some(manual) = &self.manual {
            manual
                .served_micros
                .fetch_min(time.timestamp_micros(), SeqCst);
        }
        self.shift(time.timestamp_micros() - self.now().timestamp_micros());
    }

    /// Moves a manual clock ahead, as if the nodes had been serving throughout.
    pub fn advance(&self, by: TimeDelta) {
        let now = self.now();
        let time = (now + by).timestamp_micros();
        if let Some(manual) = &self.manual {
            manual.served_micros.store(time, SeqCst);
        }
        self.shift(time - now.timestamp_micros());
    }

    fn shift(&self, micros: i64) {
        if let Some(manual) = &self.manual {
            manual.passed_micros.fetch_add(micros.max(0), SeqCst);
        }
        self.micros.fetch_add(micros, SeqCst);
    }

    pub fn now(&self) -> Time {
        time_of(self.base() + self.micros.load(SeqCst))
    }

    /// The time that other servers have, for signatures and tokens that pass between us. It differs
    /// from [`now`](Self::now) only in a sandbox that has been moved ahead.
    pub fn outside_now(&self) -> Time {
        self.now() - self.lead()
    }

    /// How far this clock is ahead of other servers'.
    pub fn lead(&self) -> TimeDelta {
        match &self.manual {
            Some(manual) if manual.runs => TimeDelta::microseconds(self.passed()),
            _ => TimeDelta::zero(),
        }
    }

    /// The time since some fixed moment, for durations within this node. No change of the time of day
    /// affects it, except that it moves ahead when a manual clock does.
    pub fn monotonic(&self) -> Duration {
        Duration::from_micros((self.base() + self.passed()).unsigned_abs())
    }

    /// What the database's own clock will show after `delay`. A manual clock cannot tell.
    pub fn database_time_after(&self, delay: TimeDelta) -> Option<Time> {
        self.manual.is_none().then(|| self.now() + delay)
    }

    /// The time of a beat that has just read the heartbeat, and the pulse that it follows.
    pub fn time_and_pulse(&self, database_time: Time, stored: Option<Pulse>) -> (Time, Pulse) {
        let (now, served) = match &self.manual {
            Some(manual) if manual.runs => (self.now(), self.now()),
            Some(manual) => (self.now(), time_of(manual.served_micros.load(SeqCst))),
            None => (database_time, Time::MIN_UTC),
        };
        let now = now.max(served);
        let last = stored.unwrap_or(Pulse::starting(now));
        (
            now,
            if served > last.at {
                Pulse::starting(served)
            } else {
                last
            },
        )
    }

    /// Corrects a clock that is not manual by a query that was sent at `asked` and read `theirs` on the
    /// database's clock. The clock moves only if `theirs` is not between `asked` and now.
    pub fn follow(&self, asked: Time, theirs: Time) {
        if self.manual.is_none() {
            let agreeable = theirs.max(asked).min(self.now());
            self.micros.fetch_add(
                theirs.timestamp_micros() - agreeable.timestamp_micros(),
                SeqCst,
            );
        }
    }

    fn base(&self) -> i64 {
        static START: LazyLock<Instant> = LazyLock::new(Instant::now);
        match &self.manual {
            Some(manual) if !manual.runs => 0,
            _ => START.elapsed().as_micros() as i64,
        }
    }

    fn passed(&self) -> i64 {
        let manual = self.manual.as_ref();
        manual.map_or(0, |manual| manual.passed_micros.load(SeqCst))
    }
}

fn time_of(micros: i64) -> Time {
    Time::from_timestamp_micros(micros).expect("the time is in chrono's range")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_running_clock_follows_the_database_in_both_directions() {
        for hours in [3, -3] {
            let clock = Clock::default();
            let asked = clock.now();
            clock.follow(asked, asked + TimeDelta::hours(hours));
            assert_eq!(
                ((clock.now() - asked).as_seconds_f64() / 3600.0).round(),
                hours as f64
            );
        }
    }
}
