//! Reads insights, and back-fills them for matches that finished before they existed.

use super::pace::paced;
use crate::{
    app::App,
    ledger::insights::count,
    model::{AccountId, Insights, JobStep, PlayerRef, Result, unless_gone},
    service::accounts::players,
    store::{
        Tx,
        history::load,
        records::insights::{self},
    },
};

/// How many events one step of the back-fill reads, unless one match has more.
const STEP_EVENTS: i32 = 10_000;

pub async fn of_player(
    app: &App,
    viewer: Option<AccountId>,
    player: &PlayerRef,
    rated: Option<bool>,
    bots: Option<bool>,
) -> Result<Insights> {
    let player = players::in_path(app, viewer, player).await?;
    app.db
        .run(move |conn| insights::read(conn, player, rated, bots))
        .await
}

/// One step of the back-fill.
pub(in crate::service) async fn fill_some(app: &App) -> Result<JobStep> {
    let has_more = paced(app.executors.exports.transaction(fill_next)).await?;
    Ok(if has_more {
        JobStep::AgainAt(app.clock.now())
    } else {
        JobStep::Done
    })
}

/// Returns whether there was any finish to look at.
fn fill_next(tx: &mut Tx) -> Result<bool> {
    let mut wanted = Vec::new();
    let mut events = 0;
    let mut last = None;
    for finished in insights::lock_backlog(tx)? {
        last = Some(finished.sequence);
        if !finished.had_insights {
            wanted.push(finished.match_id);
            events += finished.events.unwrap_or(0);
        }
        if events >= STEP_EVENTS {
            break;
        }
    }
    let Some(last) = last else { return Ok(false) };
    let mut logs = Vec::new();
    for loaded in load::any(tx, &wanted)? {
        // `verify` names a damaged log, and `rebuild` counts it once it is repaired.
        logs.extend(unless_gone(loaded)?);
    }
    insights::add(tx, &count(logs.iter().map(AsRef::as_ref)))?;
    insights::advance_backfill(tx, last)?;
    Ok(true)
}
