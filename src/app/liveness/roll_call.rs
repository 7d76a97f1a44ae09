//! Once a second, each node stores the cards that it holds and reads those of the others. Unlike a
//! beat, a roll call needs nothing but the heartbeat's connection, so it goes on while moves fail.

use std::{
    collections::HashMap,
    sync::Arc,
    time::{Duration, Instant},
};

use parking_lot::{Mutex, RwLock};

use super::{
    arrivals::{Arrivals, Arrived},
    single_flight::SingleFlight,
    witness::Witness,
};
use crate::{
    app::executor::DbExecutor,
    clock::Clock,
    model::{HeldCard, MAX_GAP, MatchId, Result},
    rules::Time,
    store::{
        Conn,
        liveness::{
            held_cards,
            nodes::{self, Node},
        },
    },
};

/// For how long another node counts as running after it was last heard from.
const REMEMBERED: Duration = Duration::from_secs(5);

/// What all running nodes had reported at the last roll call.
#[derive(Default)]
struct Reports {
    complete_until: Time,
    cards: HashMap<MatchId, Vec<HeldCard>>,
}

pub struct RollCall {
    pub arrivals: Arrivals,
    pub witness: Arc<Witness>,
    reports: RwLock<Reports>,
    calling: SingleFlight,
    heard_other_at: Mutex<Option<Instant>>,
}

impl RollCall {
    pub fn new(clock: Clock, witness: Arc<Witness>) -> Self {
        Self {
            arrivals: Arrivals::new(clock),
            witness,
            reports: RwLock::default(),
            calling: SingleFlight::default(),
            heard_other_at: Mutex::default(),
        }
    }

    /// The cards that nodes hold for a match, or `None` while some node may still report one that
    /// arrived by `deadline`. Reports that lie ahead of `now` are from before the clock was set back.
    pub fn held_cards(&self, id: MatchId, deadline: Time, now: Time) -> Option<Vec<HeldCard>> {
        let reports = self.reports.read();
        (deadline < reports.complete_until && reports.complete_until <= now + MAX_GAP)
            .then(|| reports.cards.get(&id).cloned().unwrap_or_default())
    }

    pub fn has_other_nodes(&self) -> bool {
        let heard_at = *self.heard_other_at.lock();
        heard_at.is_some_and(|at| at.elapsed() < REMEMBERED)
    }

    pub fn heard_other_node(&self) {
        *self.heard_other_at.lock() = Some(Instant::now());
    }

    pub async fn call(&self, db: &DbExecutor) -> Result<()> {
        self.calling.run(self.report_and_read(db)).await
    }

    async fn report_and_read(&self, db: &DbExecutor) -> Result<()> {
        let unreported = self.arrivals.unreported();
        let witness = self.witness.clone();
        let exchange = db.run(move |conn| {
            // Behind a pooler, a failover opens no new connection.
            witness.check_lineage(conn)?;
            hold(conn, &unreported.cards)?;
            let node = Node {
                id: witness.node,
                roll_calls: witness.roll_calls() + 1,
                reported_until: unreported.complete_until,
            };
            nodes::put(conn, &node)?;
            witness.saw_roll_call(node.roll_calls);
            // A node stores its cards before its time, so they are read in the opposite order.
            let running = nodes::running(conn)?;
            let times = running.iter().map(|other| other.reported_until);
            let reports = Reports {
                complete_until: times.fold(node.reported_until, Time::min),
                cards: held_cards::all(conn)?,
            };
            if !reports.cards.is_empty() {
                held_cards::delete_outdated(conn)?;
            }
            Ok((reports, running.iter().any(|other| other.id != node.id)))
        });
        let (reports, has_others) = exchange.await?;
        self.arrivals.forget(&unreported.numbers);
        *self.reports.write() = reports;
        if has_others {
            self.heard_other_node();
        }
        Ok(())
    }

    /// Stores the cards that this node still holds, and takes it off the list of those running.
    pub async fn leave(&self, db: &DbExecutor) -> Result<()> {
        let cards = self.arrivals.unreported().cards;
        let node = self.witness.node;
        let left = db.run(move |conn| {
            hold(conn, &cards)?;
            nodes::delete(conn, node)
        });
        left.await
    }
}

/// Stores the cards whose tokens are valid.
fn hold(conn: &mut Conn, cards: &[Arrived]) -> Result<()> {
    if cards.is_empty() {
        return Ok(());
    }
    let bearers: Vec<_> = cards.iter().map(|card| card.bearer).collect();
    let senders = held_cards::senders(conn, &bearers)?;
    let sent =
        |(card, sender): (&Arrived, Option<_>)| Some((card.request.sent_by(sender?), card.at));
    let sent: Vec<_> = cards.iter().zip(senders).filter_map(sent).collect();
    held_cards::insert(conn, &sent)
}
