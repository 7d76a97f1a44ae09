//! Stores a draft, with all that must be written in the same transaction.

use std::{slice, sync::Arc};

use super::{admission, apply::Options, clocks, draft::Draft, notices};
use crate::{
    model::{AccountId, Error, Log, MatchId, RequestKey, Result, Revision},
    node::App,
    rules::{Status, Time},
    store::{self, Conn, logs::Append},
};

/// Returns the stored log, or [`Error::Raced`] if the match is no longer as `read`.
pub async fn commit(
    app: &App,
    read: &Log,
    mut draft: Draft,
    Options { actor, key, .. }: Options,
) -> Result<Arc<Log>> {
    let append = append_of(read, &mut draft, actor);
    let (was, now, limits) = (
        read.table().status(),
        draft.moment.now,
        app.config.has_limits(),
    );
    let is_only_events = draft.log.aside == read.aside && key.is_none();

    let shared = match (is_only_events, was, draft.log.table().ending) {
        (true, _, Some(_)) => app.logs.end(append.clone()).await?,
        (true, Status::Active, None) => app.logs.append(append.clone()).await?.then_some(draft.log),
        _ => None,
    };
    let log = match shared {
        Some(log) => log,
        None => {
            app.db
                .transaction(move |tx| alone(tx, append, was, key, now, limits))
                .await?
        }
    };
    announce(app, &log);
    Ok(log)
}

/// For a change that shares no statement, or did not land in one. This waits for the match's lock.
fn alone(
    tx: &mut Conn,
    append: Append,
    was: Status,
    key: Option<RequestKey>,
    now: Time,
    limits: bool,
) -> Result<Arc<Log>> {
    claim(tx, key, append.log.id, now)?;
    update(tx, &append)?;
    let mut log = append.log;
    if was == Status::Waiting && log.table().started_at.is_some() {
        admission::admit_joiner(tx, &log, now, limits)?;
    }
    store::outbox::push(tx, &append.notices)?;
    if log.table().status() != was {
        store::statuses::record(tx, slice::from_mut(Arc::make_mut(&mut log)))?;
    }
    Ok(log)
}

pub fn append_of(read: &Log, draft: &mut Draft, actor: Option<AccountId>) -> Append {
    draft.edit().revision = Revision::random();
    let check_at = clocks::next_check(&draft.log, &draft.moment);
    let has_events = draft.log.version() > read.version();
    let notices = if has_events {
        notices::of(Some(read.table().status()), &draft.log, actor)
    } else {
        Vec::new()
    };
    Append {
        read_revision: read.revision,
        read_version: read.version(),
        log: draft.log.clone(),
        check_at,
        notices,
    }
}

pub fn claim(tx: &mut Conn, key: Option<RequestKey>, id: MatchId, now: Time) -> Result<()> {
    match key {
        Some(key) if !store::request_keys::claim(tx, key, id, now)? => Err(Error::KeyReused),
        _ => Ok(()),
    }
}

pub fn update(tx: &mut Conn, append: &Append) -> Result<()> {
    store::matches::update(tx, append)?
        .then_some(())
        .ok_or(Error::Raced)
}

/// Tells this node, and through it the others, of a committed change.
pub fn announce(app: &App, log: &Arc<Log>) {
    app.logs.remember(log.clone());
    if log.ratings.is_some() {
        log.accounts()
            .for_each(|account| app.players.forget(account));
    }
    app.wakeups.publish(log);
}
