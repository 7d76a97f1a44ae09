//! Blocks. Two players with a block between them cannot challenge, join or be paired with each
//! other.

use std::sync::Arc;

use super::players;
use crate::{
    app::App,
    model::{AccountId, Error, Page, Paging, Player, PlayerRef, Result},
    service::matches::leave,
    store::{
        accounts::{self, blocks},
        matches::lists,
    },
};

/// Blocks a player, and then cancels the challenges that wait between the two. Once the block is
/// committed, none can be accepted or added.
pub async fn block(app: &App, caller: AccountId, player: &PlayerRef) -> Result<()> {
    let other = players::in_path(app, Some(caller), player).await?;
    if other == caller || other.bot().is_some() {
        return Err(Error::invalid(
            "player",
            "name another person, and neither yourself nor a bot",
        ));
    }
    let challenges = app.db.transaction(move |tx| {
        accounts::lock(tx, &[caller, other])?[0]
            .account
            .status
            .require_active()?;
        blocks::insert(tx, caller, other)?;
        lists::challenges_between(tx, caller, other)
    });
    for id in challenges.await? {
        leave::cancel_if_waiting(app, caller, id).await?;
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
    let ids = app
        .db
        .run(move |conn| blocks::list(conn, caller, &paging))
        .await?;
    players::page_of(app, ids).await
}
