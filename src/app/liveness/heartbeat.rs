//! This node's heartbeat, and the outages that it has learned of by beating.

use std::sync::{
    Arc,
    atomic::{AtomicBool, Ordering::SeqCst},
};

use chrono::TimeDelta;
use parking_lot::RwLock;

use super::{reach::Reach, single_flight::SingleFlight};
use crate::{
    app::executor::DbExecutor,
    clock::Clock,
    model::{ClockReading, Error, MAX_GAP, Pulse, Result},
    rules::{Outage, Time},
    store::{
        Conn,
        liveness::heartbeat::{self, StoredBeat},
    },
};

/// For how long after one node's failed canary write all nodes try their own.
const SUSPICION_LASTS: TimeDelta = TimeDelta::seconds(10);

/// What the last successful beat found.
#[derive(Clone, Default)]
struct LastBeat {
    pulse: Pulse,
    stored_outages: Arc<[Outage]>,
}

pub struct Heartbeat {
    clock: Clock,
    reach: Arc<Reach>,
    /// The heartbeat has a connection of its own, so that a busy pool is not mistaken for an
    /// outage.
    pub db: DbExecutor,
    last: RwLock<LastBeat>,
    beating: SingleFlight,
    is_disk_full: AtomicBool,
    /// Whether a write has failed, here or on another node, since the last canary write.
    is_write_failure_suspected: AtomicBool,
}

impl Heartbeat {
    pub fn new(clock: Clock, reach: Arc<Reach>, db: DbExecutor) -> Self {
        Self {
            clock,
            reach,
            db,
            last: RwLock::default(),
            beating: SingleFlight::default(),
            is_disk_full: AtomicBool::new(false),
            is_write_failure_suspected: AtomicBool::new(false),
        }
    }

    /// Reads the clock, if this node has beaten lately enough to know of every outage.
    pub(super) fn fresh_clock(&self) -> Result<Option<ClockReading>> {
        let last = self.last.read();
        let reading = last.reading(self.clock.now());
        if (reading.now - last.pulse.at).abs() <= MAX_GAP {
            return Ok(Some(reading));
        }
        // Testing for free space writes to the full disk, so only the background task does it.
        if self.is_disk_full.load(SeqCst) {
            return Err(Error::DiskFull);
        }
        Ok(None)
    }

    /// Reads the clock with the outages of the last beat, however old that is. This is good enough
    /// for showing a deadline, but never for enforcing one.
    pub fn peek_clock(&self) -> ClockReading {
        self.last.read().reading(self.clock.now())
    }

    /// Beats once, if `probe` succeeds first.
    pub(super) async fn beat(&self, probe: impl Future<Output = Result<()>>) -> Result<()> {
        let beat = async {
            probe.await?;
            self.write().await
        };
        let outcome = self.beating.run(beat).await;
        self.is_disk_full
            .store(matches!(outcome, Err(Error::DiskFull)), SeqCst);
        outcome
    }

    async fn write(&self) -> Result<()> {
        let clock = self.clock.clone();
        let reach = self.reach.clone();
        let known = self.last.read().stored_outages.clone();
        let written = self.db.run(move |conn| {
            let (stored, pulse) = store_beat(conn, &clock, &reach)?;
            let stored_outages = if stored.resumed_at == known.last().map(|outage| outage.end) {
                known
            } else {
                heartbeat::outages(conn)?.into()
            };
            Ok((
                stored,
                LastBeat {
                    pulse,
                    stored_outages,
                },
            ))
        });
        let (stored, beat) = written.await?;
        *self.last.write() = beat;
        let is_recent = |time: Time| (stored.database_time - time).abs() < SUSPICION_LASTS;
        if stored.write_failed_at.is_some_and(is_recent) {
            self.suspect_write_failure();
        }
        Ok(())
    }

    /// Records that a write has failed. The next beat must first find out whether all writes do.
    pub fn suspect_write_failure(&self) {
        self.is_write_failure_suspected.store(true, SeqCst);
    }

    pub(super) fn take_suspicion(&self) -> bool {
        self.is_write_failure_suspected.swap(false, SeqCst)
    }

    /// How many stored outages the last beat knew of.
    pub fn outage_count(&self) -> usize {
        self.last.read().stored_outages.len()
    }
}

impl LastBeat {
    fn reading(&self, now: Time) -> ClockReading {
        let stored = &self.stored_outages;
        ClockReading {
            now,
            outages: match self.pulse.silence() {
                Some(silence) => stored.iter().copied().chain([silence]).collect(),
                None => stored.clone(),
            },
            known_until: self.pulse.accounted_until,
            stored_outages: stored.len(),
        }
    }
}

/// Reads the heartbeat, and corrects this node's clock by the database's.
pub(super) fn read_and_set_clock(conn: &mut Conn, clock: &Clock) -> Result<StoredBeat> {
    let asked = clock.now();
    let stored = heartbeat::read(conn)?;
    clock.follow(asked, stored.database_time);
    Ok(stored)
}

/// Stores a beat, after the outage that it ends if there is one. No lock is held from one statement
/// to the next in the usual case, so a node that freezes here stops no other.
fn store_beat(conn: &mut Conn, clock: &Clock, reach: &Reach) -> Result<(StoredBeat, Pulse)> {
    let next = |stored: &StoredBeat| {
        let (now, last) = clock.time_and_pulse(stored.database_time, stored.pulse());
        last.beat(now, reach.contact(stored.reached_url.as_deref()))
    };
    for _ in 0..4 {
        let stored = read_and_set_clock(conn, clock)?;
        if stored.disk_full {
            heartbeat::clear_disk_full(conn)?;
            continue;
        }
        match next(&stored) {
            (pulse, None) if heartbeat::advance(conn, &stored, pulse)? => {
                return Ok((stored, pulse));
            }
            (_, None) => {}
            (_, Some(_)) => conn.transaction(|tx| match next(&heartbeat::lock(tx)?) {
                (pulse, Some(outage)) => heartbeat::resume(tx, pulse, outage),
                (_, None) => Ok(()),
            })?,
        }
    }
    Err(Error::unavailable("heartbeats take over 2 seconds"))
}
