//! Takes a player out of matches without a request for each: after a block, a ban or an erasure, or on leaving a league.

use chrono::TimeDelta;

use super::apply::{Options, apply};
use crate::{
    app::App,
    model::{Account, AccountId, JobStep, MatchId, Result, unless_gone, unless_unreadable},
    rules::{Command, Status},
    store::{
        accounts, leagues,
        matches::{lists, plans},
    },
};

/// How many matches one step of the job ends.
const STEP: usize = 50;

/// One step of the job that ends the open matches of an account that has left. It stops if a ban has been lifted.
pub async fn leave_some(app: &App, account: AccountId) -> Result<JobStep> {
    let stored = app
        .db
        .run(move |conn| accounts::find(conn, account))
        .await?;
    let Some(leaver) = stored
        .map(|stored| stored.account)
        .filter(Account::has_left)
    else {
        return Ok(JobStep::Done);
    };
    let is_erased = leaver.status.is_erased();
    let will_return = leaver.status.ban().is_some_and(|ban| ban.until.is_some());
    let open = app.db.run(move |conn| {
        if !will_return {
            leagues::cancel_open_of(conn, account)?;
        }
        if is_erased {
            leagues::replace_names_of(conn, account)?;
            leagues::players::forget_removals(conn, account)?;
        }
        leagues::players::leave_all(conn, account)?;
        lists::open_of(conn, account)
    });
    let open = open.await?;
    let mut left = 0;
    for &id in &open {
        if resign_if_active(app, account, id).await? {
            left += 1;
        }
        if left == STEP {
            return Ok(JobStep::AgainAt(app.clock.now()));
        }
    }
    let has_unreadable = left < open.len();
    if is_erased {
        // Vacations go last, because without them the open matches would have been lost on time.
        let deleted = app
            .db
            .transaction(move |tx| accounts::vacations::delete_all(tx, account));
        deleted.await?;
        let deleted = app.db.run(move |conn| plans::delete_some(conn, account));
        if deleted.await? > 0 {
            return Ok(JobStep::AgainAt(app.clock.now()));
        }
    }
    Ok(if has_unreadable {
        after_repair(app)
    } else {
        JobStep::Done
    })
}

/// Tries a job again later, since the operator may yet repair an unreadable match.
pub fn after_repair(app: &App) -> JobStep {
    JobStep::AgainAt(app.clock.now() + TimeDelta::minutes(10))
}

/// Withdraws or declines a match if it is still waiting.
pub async fn cancel_if_waiting(app: &App, account: AccountId, id: MatchId) -> Result<()> {
    unless_unreadable(leave(app, account, id, IfActive::Stay).await).map(drop)
}

/// Resigns a match if it is active, and cancels it if it waits. Returns false if it cannot be read.
pub async fn resign_if_active(app: &App, account: AccountId, id: MatchId) -> Result<bool> {
    Ok(unless_gone(leave(app, account, id, IfActive::Resign).await)?.is_some())
}

#[derive(PartialEq, Eq)]
enum IfActive {
    Stay,
    Resign,
}

async fn leave(app: &App, account: AccountId, id: MatchId, if_active: IfActive) -> Result<()> {
    apply(app, id, Options::by(account, None), |draft| {
        let log = draft.log();
        match (log.public().status(), log.side_of(account)) {
            (Status::Waiting, Some(seat)) => draft.run(Command::Cancel { seat }),
            (Status::Active, Some(seat)) if if_active == IfActive::Resign => {
                draft.run(Command::Resign { seat })
            }
            _ => Ok(()),
        }
    })
    .await?;
    Ok(())
}
