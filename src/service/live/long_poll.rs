//! Requests that wait for a change before they answer.
//!
//! A wait outlasts a failure of the database. When its time is up it reads once more, and fails
//! only if that does.

use std::{sync::Arc, time::Duration};

use tokio::time::{Instant, timeout_at};

use super::{
    listener::{Cost, Listener, queued_read, should_retry},
    render,
    watch::Watch,
};
use crate::{
    app::{App, Rendered, Signal, Update},
    model::{Error, MatchId, MatchView, Page, Paging, Result, Topic, Visitor},
    service::matches::read::{self, Awaited, visible},
};

/// Returns a match once its version is above `after`, it is over, or `wait` has passed. `after`
/// defaults to the current version.
pub async fn get_match(
    app: &App,
    visitor: Visitor,
    id: MatchId,
    after: Option<u32>,
    wait: Duration,
) -> Result<Rendered> {
    let viewer = visitor.account();
    let update = if wait.is_zero() {
        Update::new(visible(app, visitor.into(), id, after.unwrap_or(0)).await?)
    } else {
        wait_for_match(app, visitor, id, after, Instant::now() + wait).await?
    };
    render::match_for(app, &update, viewer).await
}

async fn wait_for_match(
    app: &App,
    visitor: Visitor,
    id: MatchId,
    after: Option<u32>,
    until: Instant,
) -> Result<Arc<Update>> {
    let (mut watch, current) = Watch::open(app, visitor, id, after.unwrap_or(0)).await?;
    watch.version = after.unwrap_or(current.log.version());
    if current.log.version() > watch.version || current.log.public().ending.is_some() {
        return Ok(current);
    }
    drop(current);
    watch.listener.admit(app)?;
    loop {
        let found = async {
            watch.listener.check_caller(app).await?;
            watch.newer(app).await
        };
        match found.await {
            Ok(Some(update)) => return Ok(update),
            outcome if pause(app, &watch.listener, outcome.as_ref().err(), until).await? => {}
            _ => break,
        }
    }
    watch.listener.check_caller(app).await?;
    watch.read(app).await
}

/// Returns the matches that wait for the caller. If there is none, waits up to `wait` for
/// one.
pub async fn my_turn(
    app: &App,
    visitor: Visitor,
    awaited: Awaited,
    wait: Duration,
    paging: Paging,
) -> Result<Page<MatchView>> {
    let caller = visitor.require_caller()?.account;
    if wait.is_zero() {
        return read::my_turn(app, caller, awaited, &paging).await;
    }
    let until = Instant::now() + wait;
    let mut listener = Listener::subscribe(app, visitor, Topic::Account(caller));
    let read = async |listener: &mut Listener| {
        listener.check_caller(app).await?;
        let read = read::my_turn(app, caller, awaited, &paging);
        Box::pin(queued_read(app, Cost::Query, read)).await
    };
    let page = read(&mut listener).await?;
    if !page.items.is_empty() {
        return Ok(page);
    }
    listener.admit(app)?;

    let mut failure = None;
    while pause(app, &listener, failure.as_ref(), until).await? {
        let mut must_read = failure.is_some();
        while let Some(signal) = listener.subscription.take() {
            must_read |= match signal {
                Signal::Events(update) => awaited.of(caller, &update.log),
                Signal::Message(_) => false,
                Signal::Edit(_) | Signal::Resync => true,
            };
        }
        failure = if must_read {
            match read(&mut listener).await {
                Ok(page) if !page.items.is_empty() => return Ok(page),
                outcome => outcome.err(),
            }
        } else {
            listener.check_caller(app).await.err()
        };
    }
    read(&mut listener).await
}

/// Waits for a signal, or after a temporary `failure` for the time to try again. Returns false if
/// the wait is over, because its time is up or the node is stopping.
pub(super) async fn pause(
    app: &App,
    listener: &Listener,
    failure: Option<&Error>,
    until: Instant,
) -> Result<bool> {
    let goes_on = match failure {
        None => timeout_at(until, listener.subscription.woken()).await,
        Some(error) if error.is_temporary() => timeout_at(until, should_retry(app, error)).await,
        Some(error) => return Err(error.clone()),
    };
    Ok(goes_on.unwrap_or(false))
}
