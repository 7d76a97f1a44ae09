//! Takes a player out of matches without a request for each: after a block, a ban or an erasure.

use super::apply::{Options, apply};
use crate::{
    app::App,
    model::{AccountId, AccountStatus, MatchId, Result},
    rules::{Command, Status, Time},
    store::{accounts, matches::lists},
};

/// How many matches one step of the job ends.
const STEP: usize = 50;

/// One step of the job that ends the open matches of a banned or erased account. Returns when the
/// next step is due, or `None` if no match is left or the ban has been lifted.
pub async fn leave_some(app: &App, account: AccountId) -> Result<Option<Time>> {
    let open = app
        .db
        .run(move |conn| match accounts::find(conn, account)? {
            Some(stored) if stored.account.status != AccountStatus::Active => {
                lists::open_of(conn, account)
            }
            _ => Ok(Vec::new()),
        });
    let open = open.await?;
    for &id in open.iter().take(STEP) {
        leave(app, account, id, true).await?;
    }
    Ok((open.len() > STEP).then(|| app.clock.now()))
}

/// Withdraws or declines a match if it is still waiting.
pub async fn cancel_if_waiting(app: &App, account: AccountId, id: MatchId) -> Result<()> {
    leave(app, account, id, false).await
}

async fn leave(app: &App, account: AccountId, id: MatchId, may_resign: bool) -> Result<()> {
    apply(app, id, Options::by(account, None), |draft| {
        let log = draft.log();
        match (log.public().status(), log.side_of(account)) {
            (Status::Waiting, Some(seat)) => draft.run(Command::Cancel { seat }),
            (Status::Active, Some(seat)) if may_resign => draft.run(Command::Resign { seat }),
            _ => Ok(()),
        }
    })
    .await?;
    Ok(())
}
