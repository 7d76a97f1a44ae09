//! Stores a [`Change`]. Each [`Transition`] has one function here that writes it.
//!
//! Transactions take their locks in one order, so that they cannot deadlock: the quick-match lock,
//! the match, accounts by id, the request key, standings by id, the server's totals, and last the
//! counter of finishes. A vacation locks its account and then its active matches, which is safe
//! because nothing locks an active match and then an account.

use std::{slice, sync::Arc};

use super::{admission, ending};
use crate::{
    app::{App, Writers},
    model::{Change, Error, Log, Result, Transition},
    rules::Seat,
    store::{
        Conn,
        accounts::vacations,
        matches::{append, derived, request_keys},
    },
};

/// The functions that the node's two group commits run.
pub const WRITERS: Writers = Writers {
    continuations: write_continuations,
    endings: write_endings,
};

/// Commits a change and publishes it. Fails with [`Error::Raced`] if the match no longer has the
/// revision that the change was based on.
pub async fn commit(app: &App, change: Change) -> Result<Arc<Log>> {
    let private_to = change.private_to;
    let grouped = match change.transition {
        Transition::Continue => app.continuations.write(change.clone()).await?,
        Transition::End => app.endings.write(change.clone()).await?,
        Transition::Create | Transition::Start => None,
    };
    let log = match grouped {
        Some(log) => log,
        None => {
            let has_limits = app.config.has_limits();
            app.db
                .transaction(move |tx| write_alone(tx, &change, has_limits))
                .await?
        }
    };
    match private_to {
        Some(account) => {
            app.logs.insert(log.clone());
            app.pubsub.publish([account.0]);
        }
        None => publish(app, &log),
    }
    Ok(log)
}

/// Writes one change in the caller's transaction. Unlike a group commit, this waits for the match's
/// lock. Call [`publish`] after the commit.
pub fn write_alone(tx: &mut Conn, change: &Change, has_limits: bool) -> Result<Arc<Log>> {
    if change.transition != Transition::Create {
        append::lock(tx, change.log.id)?;
    }
    let stored = match change.transition {
        Transition::Create => Some(write_creation(tx, change)?),
        Transition::Start => write_start(tx, change, has_limits)?,
        Transition::Continue => write_continuations(tx, slice::from_ref(change))?.remove(0),
        Transition::End => write_endings(tx, slice::from_ref(change))?.remove(0),
    };
    stored.ok_or(Error::Raced)
}

/// Updates this node's caches with a committed change, and wakes its subscribers on all nodes.
pub fn publish(app: &App, log: &Arc<Log>) {
    app.logs.insert(log.clone());
    if log.ratings.is_some() {
        log.accounts()
            .for_each(|account| app.players.invalidate(account));
    }
    app.pubsub
        .publish(log.accounts().map(|account| account.0).chain([log.id.0]));
}

/// The creator has been admitted already, since the match's secret is read under the same lock.
fn write_creation(tx: &mut Conn, change: &Change) -> Result<Arc<Log>> {
    append::creation(tx, change)?;
    store_key(tx, change)?;
    derived::write_seats(tx, slice::from_ref(&change.log), |_| None)?;
    Ok(change.log.clone())
}

fn write_start(tx: &mut Conn, change: &Change, has_limits: bool) -> Result<Option<Arc<Log>>> {
    if !append::changes(tx, slice::from_ref(change))?[0] {
        return Ok(None);
    }
    let mut log = change.log.clone();
    let players = admission::admit_joiner(tx, &log, has_limits)?;
    // A vacation that begins from here on finds this match active, and gives it a new revision. An
    // earlier one is read here.
    let created_at = log.public().created_at;
    for seat in Seat::BOTH {
        if players[seat].away_until > Some(created_at) {
            Arc::make_mut(&mut log).vacations[seat] =
                vacations::list(tx, players[seat].id, created_at)?;
        }
    }
    store_key(tx, change)?;
    derived::write_seats(tx, slice::from_ref(&log), |_| None)?;
    Ok(Some(log))
}

fn write_continuations(conn: &mut Conn, changes: &[Change]) -> Result<Vec<Option<Arc<Log>>>> {
    let applied = append::changes(conn, changes)?;
    let stored = changes
        .iter()
        .zip(applied)
        .map(|(change, applied)| applied.then(|| change.log.clone()));
    Ok(stored.collect())
}

/// Finishes take a global lock and so commit one at a time. Sharing a transaction is what lets many
/// matches end at once.
fn write_endings(tx: &mut Conn, changes: &[Change]) -> Result<Vec<Option<Arc<Log>>>> {
    let applied = append::changes(tx, changes)?;
    let mut ended = Vec::new();
    for (change, &applied) in changes.iter().zip(&applied) {
        if applied {
            store_key(tx, change)?;
            ended.push(Log::clone(&change.log));
        }
    }
    ending::record(tx, &mut ended)?;

    let mut ended = ended.into_iter().map(Arc::new);
    Ok(applied
        .iter()
        .map(|&applied| if applied { ended.next() } else { None })
        .collect())
}

fn store_key(tx: &mut Conn, change: &Change) -> Result<()> {
    let log = &change.log;
    if let Some(key) = change.key
        && !request_keys::claim(tx, key, log.id, log.public().updated_at)?
    {
        return Err(Error::KeyReused);
    }
    Ok(())
}
