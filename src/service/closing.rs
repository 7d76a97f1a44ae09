//! Erasing or banning an account. One transaction shuts it, and its open matches then end one a transaction. If the
//! node dies in between, a job on any node carries on.

use super::{
    accounts::cut_off,
    apply::{Options, apply},
    trust,
};
use crate::{
    model::{AccountId, AccountStatus, Caller, MatchId, Result, Username},
    node::App,
    rules::{Command, Status},
    store::{self, accounts},
};

/// Leaves a row with a made-up name, so that the opponents keep their records.
pub async fn erase(app: &App, caller: Caller) -> Result<()> {
    let account = caller.account;
    let shut = trust::revoking(app, move |tx| {
        trust::lock_own(tx, caller)?;
        accounts::rename(tx, account, &Username::made_up("deleted"))?;
        accounts::set_status(tx, account, AccountStatus::Erased)?;
        store::blocks::delete_all(tx, account)?;
        Ok(((), cut_off(tx, account)?))
    });
    shut.await?;
    app.players.forget(account);
    // The caller can no longer sign in to try again, so this must not look like a failure.
    if let Err(error) = leave_all(app, account).await {
        tracing::warn!(
            cause = error.cause(),
            "an erased account's matches are left to the job"
        );
    }
    Ok(())
}

/// The account keeps its logins and tokens, which are refused with the reason until the ban is lifted.
pub(super) async fn ban(app: &App, account: AccountId) -> Result<()> {
    let shut = trust::revoking(app, move |tx| {
        accounts::set_status(tx, account, AccountStatus::Banned)?;
        Ok(((), trust::credentials(tx, account)?))
    });
    shut.await?;
    leave_all(app, account).await
}

pub async fn resume(app: &App) -> Result<()> {
    let mut outcome = Ok(());
    for account in app.db.run(accounts::closing).await? {
        outcome = outcome.and(leave_all(app, account).await);
    }
    outcome
}

async fn leave_all(app: &App, account: AccountId) -> Result<()> {
    for id in app
        .db
        .run(move |conn| store::lists::open_of(conn, account))
        .await?
    {
        leave(app, account, id, true).await?;
    }
    app.db
        .run(move |conn| accounts::set_closed(conn, account))
        .await
}

/// Cancels a match if it is waiting, and may resign it if it is active.
pub(super) async fn leave(app: &App, account: AccountId, id: MatchId, resign: bool) -> Result<()> {
    let left = apply(app, id, Options::by(account, None), |draft| {
        match (draft.log.table().status(), draft.log.side_of(account)) {
            (Status::Waiting, Some(seat)) => draft.run(Command::Cancel { seat }),
            (Status::Active, Some(seat)) if resign => draft.run(Command::Resign { seat }),
            _ => Ok(()),
        }
    });
    left.await.map(drop)
}
