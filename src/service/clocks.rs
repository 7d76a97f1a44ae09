//! Ending matches on time, and reminding their players before that, when nobody is looking.

use chrono::TimeDelta;
use futures_util::{StreamExt, stream};

use super::apply::current;
use crate::{
    model::{Log, MatchId, NoticeKind, Result},
    node::{App, Moment},
    rules::Time,
    store::{self, outbox::News},
};

/// When a match's clock next needs a look.
pub(super) fn next_check(log: &Log, moment: &Moment) -> Option<Time> {
    log.table()
        .reminder_time(&moment.outages)
        .or(log.table().deadline(&moment.outages))
}

/// Looks at some of the matches that are due, and returns whether there may be more.
pub async fn check_due(app: &App) -> Result<bool> {
    const MOST: usize = 100;
    let now = app.heartbeat.moment().await?.now;
    let until = now + TimeDelta::seconds(5);
    let due = app
        .db
        .run(move |conn| store::matches::claim_due(conn, now, until, MOST as i64))
        .await?;
    let full = due.len() == MOST;
    // All at once, so that their endings share a transaction.
    let checks = stream::iter(due).for_each_concurrent(None, async |id| {
        if let Err(error) = check(app, id).await {
            tracing::warn!(%id, cause = error.cause(), "a match's clock could not be checked");
        }
    });
    checks.await;
    Ok(full)
}

async fn check(app: &App, id: MatchId) -> Result<()> {
    let log = current(app, id).await?;
    if log.table().ending.is_some() {
        return Ok(());
    }
    let moment = app.heartbeat.moment().await?;
    let is_time = log
        .table()
        .reminder_time(&moment.outages)
        .is_some_and(|time| time <= moment.now);
    let reminded = log
        .table()
        .turn()
        .and_then(|seat| log.player(seat))
        .filter(|_| is_time);
    let next = if is_time {
        log.table().deadline(&moment.outages)
    } else {
        next_check(&log, &moment)
    };
    let checked = app.bulk.transaction(move |tx| {
        store::matches::check_again(tx, &log, next)?;
        match reminded {
            Some(player) if store::matches::mark_reminded(tx, &log)? => store::outbox::push(
                tx,
                &[News::new(player, NoticeKind::Reminder, &log, moment.now)],
            ),
            _ => Ok(()),
        }
    });
    checked.await
}
