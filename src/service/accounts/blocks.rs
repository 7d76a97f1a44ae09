//! Blocks. Two players with a block between them cannot challenge, join, be paired with or write to each other.

use std::sync::Arc;

use super::players;
use crate::{
    app::App,
    model::{AccountId, Page, Paging, Player, PlayerRef, Result},
    service::matches::leave,
    store::{
        accounts::{self, blocks, friends},
        matches::{lists, messages},
    },
};

/// Blocks a player, and then cancels the challenges that wait between the two. Once the block is
/// committed, none can be accepted or added.
pub async fn block(app: &App, caller: AccountId, player: &PlayerRef) -> Result<()> {
    let other = players::other_person(app, caller, player).await?;
    let challenges = app.db.transaction(move |tx| {
        accounts::lock(tx, &[caller, other])?[0]
            .account
            .require_active()?;
        blocks::insert(tx, caller, other)?;
        friends::delete(tx, caller, other)?;
        friends::delete(tx, other, caller)?;
        messages::mark_read_from(tx, caller, other)?;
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
