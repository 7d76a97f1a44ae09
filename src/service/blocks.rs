//! Blocked players cannot challenge, join or be paired with each other.

use std::sync::Arc;

use super::{closing, players};
use crate::{
    model::{AccountId, Error, Page, Paging, Player, PlayerRef, Result},
    node::App,
    store::{self, blocks},
};

/// Also cancels the challenges that wait between the two. None can be accepted or added once the block is stored.
pub async fn block(app: &App, caller: AccountId, player: &PlayerRef) -> Result<()> {
    let other = players::in_path(app, Some(caller), player).await?;
    if other == caller || other.bot().is_some() {
        return Err(Error::invalid(
            "player",
            "name another person, and neither yourself nor a bot",
        ));
    }
    let pending = app.db.transaction(move |tx| {
        store::accounts::lock(tx, &[caller, other])?[0]
            .account
            .status
            .admit()?;
        blocks::insert(tx, caller, other)?;
        store::lists::challenges_between(tx, caller, other)
    });
    for id in pending.await? {
        closing::leave(app, caller, id, false).await?;
    }
    Ok(())
}

pub async fn unblock(app: &App, caller: AccountId, player: &PlayerRef) -> Result<()> {
    let other = players::in_path(app, Some(caller), player).await?;
    app.db
        .run(move |conn| blocks::delete(conn, caller, other))
        .await
}

pub async fn list(app: &App, caller: AccountId, paging: Paging) -> Result<Page<Arc<Player>>> {
    players::page_of(
        app,
        app.db
            .run(move |conn| blocks::list(conn, caller, &paging))
            .await?,
    )
    .await
}
