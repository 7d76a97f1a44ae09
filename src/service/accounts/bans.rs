//! Ends a ban whose term is over.

use crate::{
    app::App,
    model::{AccountId, AccountStatus, Result},
    rules::Time,
    store::accounts::{self, sanctions},
};

/// The job that lifts a ban at its end. Returns that end if it is still ahead.
pub async fn end_if_due(app: &App, id: AccountId) -> Result<Option<Time>> {
    let now = app.clock.now();
    let ended = app.db.transaction(move |tx| {
        let account = accounts::lock_one(tx, id)?.account;
        match account
            .ban
            .until
            .filter(|_| account.status == AccountStatus::Banned)
        {
            Some(until) if until <= now => sanctions::set_ban(tx, id, None).map(|()| None),
            later => Ok(later),
        }
    });
    let next = ended.await?;
    app.players.invalidate(id);
    Ok(next)
}
