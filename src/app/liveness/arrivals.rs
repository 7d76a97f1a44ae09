//! The cards that have reached this node, and are neither stored nor refused yet.

use std::{
    collections::HashMap,
    time::{Duration, Instant},
};

use chrono::TimeDelta;
use parking_lot::Mutex;

use crate::{
    clock::Clock,
    model::{Bearer, Error, MoveRequest, Result},
    rules::Time,
};

/// A card that is still on its way is reported once it has taken this long.
const SLOW: Duration = Duration::from_millis(200);

/// Each roll call empties the list, so only a node that cannot reach the database gets this many.
const MAX_CARDS: usize = 1 << 16;

/// The token is confirmed by the roll call, because that too may be what the request is waiting for.
#[derive(Clone)]
pub struct Arrived {
    pub bearer: Bearer,
    pub request: MoveRequest,
    pub at: Time,
}

struct Pending {
    arrived: Arrived,
    /// It is `None` once the request has failed.
    working_since: Option<Instant>,
}

#[derive(Default)]
struct List {
    pending: HashMap<u64, Pending>,
    last_number: u64,
}

pub struct Arrivals {
    clock: Clock,
    list: Mutex<List>,
}

/// One card's place in the list.
pub struct Arrival<'a> {
    arrivals: &'a Arrivals,
    number: u64,
    pub at: Time,
    monotonic: Duration,
}

/// What a roll call has to store.
pub struct Unreported {
    pub numbers: Vec<u64>,
    pub cards: Vec<Arrived>,
    /// Every other card that is pending arrived at or after this time.
    pub complete_until: Time,
}

impl Arrivals {
    pub fn new(clock: Clock) -> Self {
        Self {
            clock,
            list: Mutex::default(),
        }
    }

    pub fn add(&self, bearer: Bearer, request: MoveRequest) -> Arrival<'_> {
        // The time is read under the lock, so no report that claims a later time can miss the card.
        let mut list = self.list.lock();
        let (monotonic, at) = (self.clock.monotonic(), self.clock.now());
        list.last_number += 1;
        let number = list.last_number;
        if list.pending.len() < MAX_CARDS {
            let pending = Pending {
                arrived: Arrived {
                    bearer,
                    request,
                    at,
                },
                working_since: Some(Instant::now()),
            };
            list.pending.insert(number, pending);
        }
        Arrival {
            arrivals: self,
            number,
            at,
            monotonic,
        }
    }

    pub(super) fn unreported(&self) -> Unreported {
        let list = self.list.lock();
        let mut unreported = Unreported {
            numbers: Vec::new(),
            cards: Vec::new(),
            complete_until: self.clock.now(),
        };
        for (&number, pending) in &list.pending {
            if pending
                .working_since
                .is_none_or(|since| since.elapsed() > SLOW)
            {
                unreported.numbers.push(number);
                unreported.cards.push(pending.arrived.clone());
            } else {
                unreported.complete_until = unreported.complete_until.min(pending.arrived.at);
            }
        }
        unreported
    }

    pub(super) fn forget(&self, numbers: &[u64]) {
        let mut list = self.list.lock();
        for number in numbers {
            list.pending.remove(number);
        }
    }
}

impl Arrival<'_> {
    /// The times that the clock may have shown while the card waited: a span from its arrival, and one up to `now`.
    /// They are the same unless the clock was stepped meanwhile, and then they leave out what it skipped.
    pub fn waiting_spans(&self, now: Time) -> [(Time, Time); 2] {
        let passed = self
            .arrivals
            .clock
            .monotonic()
            .saturating_sub(self.monotonic);
        let waited = TimeDelta::microseconds(passed.as_micros() as i64).min((now - self.at).abs());
        [(self.at, self.at + waited), (now - waited, now)]
    }

    /// Forgets the card if it was stored or refused, and keeps it if the server has failed it.
    pub fn settle<T>(self, outcome: &Result<T>) {
        if !outcome.as_ref().is_err_and(Error::is_servers_fault) {
            self.arrivals.forget(&[self.number]);
        } else if let Some(pending) = self.arrivals.list.lock().pending.get_mut(&self.number) {
            pending.working_since = None;
        }
    }
}
