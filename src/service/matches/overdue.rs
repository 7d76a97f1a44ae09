//! Decides what becomes of a match whose deadline has passed. Its player loses only if the service
//! could be used, and no legal card of theirs reached a node in time.

use std::{sync::Arc, time::Duration};

use tokio::time::{Instant, sleep};

use crate::{
    app::App,
    ledger::Draft,
    model::{Error, HeldCard, Log, Result},
    rules::{Command, Time},
};

/// Longer than the 5 seconds for which a silent node still counts as running.
const MAX_WAIT: Duration = Duration::from_secs(7);
const PAUSE: Duration = Duration::from_millis(100);

/// The draft that ends the match or plays the held card, or `None` if an outage turns out to have
/// moved the deadline.
pub async fn decide(app: &App, stored: Arc<Log>) -> Result<Option<Draft>> {
    let give_up_at = Instant::now() + MAX_WAIT;
    let mut pause = Duration::ZERO;
    // Another node may have written the log after a step of the clock that this one has not seen yet.
    app.beat().await?;
    loop {
        let clock = app.read_clock().await?;
        let deadline = stored.deadline(clock.timeline());
        let Some(deadline) = deadline.filter(|&deadline| clock.now > deadline) else {
            return Ok(None);
        };
        // Only a beat after the deadline rules out an outage that began before it.
        let has_beaten = clock.known_until > deadline;
        let held = app
            .liveness
            .roll_call
            .held_cards(stored.id, deadline, clock.now);
        if let Some(held) = held.as_ref().filter(|_| has_beaten) {
            return play_or_end(Draft::of(stored, clock), held, deadline).map(Some);
        }
        if Instant::now() > give_up_at {
            return Err(Error::unavailable(
                "another node has not reported its cards",
            ));
        }
        sleep(std::mem::replace(&mut pause, PAUSE)).await;
        if !has_beaten {
            app.beat().await?;
        }
        if held.is_none() {
            app.liveness.call_roll().await?;
        }
    }
}

/// The held card is played as if at the deadline, so it takes the whole bank. A player who provokes a
/// fault therefore gains no time, and has no choice of card once the deadline has passed.
fn play_or_end(mut draft: Draft, held: &[HeldCard], deadline: Time) -> Result<Draft> {
    let log = draft.log();
    // Ages put times in order even if the clock was set back between them.
    let age = |time| draft.clock.timeline().age(time);
    let saving = log.public().turn().and_then(|seat| {
        let legal = log.state().view(seat).legal_cards();
        let counts = |held: &&HeldCard| {
            held.version == log.version()
                && age(held.arrived_at) >= age(deadline)
                && legal.contains(held.card)
                && held
                    .request
                    .is_none_or(|key| matches!(log.has_played(key), Ok(false)))
        };
        Some((
            seat,
            *held
                .iter()
                .filter(counts)
                .max_by_key(|held| (-age(held.arrived_at), held.arrived_at))?,
        ))
    });
    match saving {
        Some((seat, held)) => draft.play_sent(seat, held.card, deadline, held.request)?,
        None => draft.run(Command::EndIfOverdue)?,
    }
    Ok(draft)
}
