//! Erases or bans an account.
//!
//! One transaction shuts the account and queues a job, which then ends its open matches one by one.
//! The request runs that job itself. If its node dies, another node finishes it.

use super::{
    authentication::lock_caller,
    revocation::{self, revoking},
};
use crate::{
    app::App,
    model::{AccountId, AccountStatus, Caller, JobKind, Result, Username},
    service::jobs,
    store::{self, accounts},
};

/// Erases the caller's account. A row with a made-up name remains, so that opponents keep their
/// records.
pub async fn erase(app: &App, caller: Caller) -> Result<()> {
    let account = caller.account;
    let now = app.clock.now();
    let job = revoking(app, move |tx, revoked| {
        lock_caller(tx, caller)?;
        accounts::rename(tx, account, &Username::made_up("deleted"))?;
        accounts::set_status(tx, account, AccountStatus::Erased)?;
        accounts::blocks::delete_all(tx, account)?;
        revoked.extend(revocation::delete_all_access(tx, account)?);
        store::jobs::enqueue(tx, JobKind::LeaveMatches, account.0, now)
    })
    .await?;
    app.players.invalidate(account);
    // The caller can no longer sign in to try again, so a failure here must not fail the request.
    if let Err(error) = jobs::run_now(app, job).await {
        tracing::warn!(
            cause = error.cause(),
            "an erased account's matches are left to the job queue"
        );
    }
    Ok(())
}

/// Bans an account. It keeps its logins and tokens, which get `account_banned` until the ban is
/// lifted.
pub(super) async fn ban(app: &App, account: AccountId) -> Result<()> {
    let now = app.clock.now();
    let job = revoking(app, move |tx, revoked| {
        accounts::set_status(tx, account, AccountStatus::Banned)?;
        revoked.extend(revocation::credentials(tx, account)?);
        store::jobs::enqueue(tx, JobKind::LeaveMatches, account.0, now)
    })
    .await?;
    jobs::run_now(app, job).await
}
