//! This node's beat, and what it knows of outages by it.

use std::sync::Arc;

use chrono::TimeDelta;
use parking_lot::RwLock;
use tokio::sync::Mutex;
use uuid::Uuid;

use super::{Clock, Lane};
use crate::{
    model::{Error, Result},
    rules::{Outage, Time},
    store::{heartbeat, is_disk_full},
};

/// A time, with the outages that bear on a decision made at it.
#[derive(Clone)]
pub struct Moment {
    pub now: Time,
    pub outages: Arc<[Outage]>,
    /// No outage that is not listed began before this.
    pub known_until: Time,
}

#[derive(Clone, Default)]
struct Pulse {
    at: Time,
    outages: Arc<[Outage]>,
    other_nodes: bool,
    failure: Option<Error>,
    attempts: u64,
}

pub struct Heartbeat {
    node: Uuid,
    clock: Clock,
    /// A connection of its own, so that a busy pool is not taken for an outage.
    pub db: Lane,
    pulse: RwLock<Pulse>,
    beating: Mutex<()>,
}

impl Heartbeat {
    pub fn new(node: Uuid, clock: Clock, db: Lane) -> Self {
        Self {
            node,
            clock,
            db,
            pulse: RwLock::default(),
            beating: Mutex::default(),
        }
    }

    /// Now. If this node has been silent, it beats first, so that an outage is stored before anything is decided.
    pub async fn moment(&self) -> Result<Moment> {
        for _ in 0..3 {
            let moment = self.latest();
            if moment.now - moment.known_until <= TimeDelta::seconds(2) {
                return Ok(moment);
            }
            // Each look for room writes to the full disk, so only the job looks.
            self.pulse
                .read()
                .failure
                .clone()
                .filter(is_disk_full)
                .map_or(Ok(()), Err)?;
            self.beat().await?;
        }
        Err(Error::unavailable("heartbeats take over 2 seconds"))
    }

    /// Now, by the last beat however old. Good for showing a deadline, and never for enforcing one.
    pub fn latest(&self) -> Moment {
        let pulse = self.pulse.read();
        Moment {
            now: self.clock.now(),
            outages: pulse.outages.clone(),
            known_until: pulse.at,
        }
    }

    /// Callers that arrive together share a beat, and its failure.
    pub async fn beat(&self) -> Result<()> {
        let attempts = self.pulse.read().attempts;
        let _turn = self.beating.lock().await;
        if self.pulse.read().attempts == attempts {
            let last = self.pulse.read().clone();
            let pulse = self.write(&last).await.unwrap_or_else(|error| Pulse {
                failure: Some(error),
                ..last
            });
            let mut held = self.pulse.write();
            // A node that was first heard during this beat may be too new to have been seen by it.
            let other_nodes = pulse.other_nodes || held.other_nodes && !last.other_nodes;
            *held = Pulse {
                attempts: attempts + 1,
                other_nodes,
                ..pulse
            };
        }
        self.pulse.read().failure.clone().map_or(Ok(()), Err)
    }

    async fn write(&self, last: &Pulse) -> Result<Pulse> {
        let (node, clock, known) = (self.node, self.clock.clone(), last.outages.clone());
        self.db
            .run(move |conn| {
                let asked = clock.now();
                let beat = heartbeat::beat(conn, node, clock.stopped_at())?;
                clock.follow(asked, beat.database_time);
                let current = beat.resumed_at == known.last().map(|outage| outage.end);
                let outages = if current {
                    known
                } else {
                    heartbeat::outages(conn)?.into()
                };
                Ok(Pulse {
                    at: beat.at,
                    outages,
                    other_nodes: beat.other_nodes,
                    ..Pulse::default()
                })
            })
            .await
    }

    pub fn has_other_nodes(&self) -> bool {
        self.pulse.read().other_nodes
    }

    /// Takes note of a node that the last beat did not see yet.
    pub fn heard_other_node(&self) {
        self.pulse.write().other_nodes = true;
    }

    pub async fn leave(&self) -> Result<()> {
        let node = self.node;
        self.db.run(move |conn| heartbeat::leave(conn, node)).await
    }
}
