//! Requests that wait for a change before they answer.

use std::{sync::Arc, time::Duration};

use tokio::time::{Instant, timeout_at};
use uuid::Uuid;

use super::listener::Listener;
use crate::{
    app::App,
    model::{Error, Log, MatchId, MatchView, Page, Paging, Result, Visitor},
    service::matches::read::{self, view, visible},
};

/// Returns a match once its version is above `after`, it is over, or `wait` has passed. `after`
/// defaults to the current version.
pub async fn get_match(
    app: &App,
    visitor: Visitor,
    id: MatchId,
    after: Option<u32>,
    wait: Duration,
) -> Result<MatchView> {
    let viewer = visitor.account();
    let mut log = visible(app, viewer, id, after.unwrap_or(0)).await?;
    let after = after.unwrap_or(log.version());
    let has_changed = |log: &Arc<Log>| log.version() > after || log.public().ending.is_some();
    if !wait.is_zero() && !has_changed(&log) {
        let read = || visible(app, viewer, id, after);
        log = wait_until(app, visitor, id.0, wait, read, has_changed).await?;
    }
    view(app, log, viewer).await
}

/// Returns the matches that wait for the caller's card. If there is none, waits up to `wait` for
/// one.
pub async fn my_turn(
    app: &App,
    visitor: Visitor,
    wait: Duration,
    paging: Paging,
) -> Result<Page<MatchView>> {
    let caller = visitor.account().ok_or(Error::Unauthenticated)?;
    let read = || read::my_turn(app, caller, &paging);
    let page = read().await?;
    if wait.is_zero() || !page.items.is_empty() {
        return Ok(page);
    }
    wait_until(app, visitor, caller.0, wait, read, |page| {
        !page.items.is_empty()
    })
    .await
}

/// Calls `read` now and after each change to `topic`, until its value is `done` or `wait` has
/// passed. Returns the last value.
async fn wait_until<T, Read: Future<Output = Result<T>>>(
    app: &App,
    visitor: Visitor,
    topic: Uuid,
    wait: Duration,
    read: impl Fn() -> Read,
    done: impl Fn(&T) -> bool,
) -> Result<T> {
    let until = Instant::now() + wait;
    let mut listener = Listener::open(app, visitor, topic)?;
    let mut may_wait = true;
    loop {
        listener.check_caller(app).await?;
        let value = read().await?;
        if done(&value) || !may_wait {
            return Ok(value);
        }
        may_wait = timeout_at(until, listener.woken()).await.unwrap_or(false);
    }
}
