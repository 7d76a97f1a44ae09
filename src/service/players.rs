//! Finding players.

use std::sync::Arc;

use crate::{
    model::{
        Account, AccountId, AccountStatus, Error, Page, Paging, Player, PlayerRef, Result, Visitor,
        search_key,
    },
    node::{Allowance, App},
    store::{accounts, stats},
};

pub(super) async fn find(
    app: &App,
    caller: Option<AccountId>,
    player: &PlayerRef,
) -> Result<Option<Account>> {
    let player = player.clone();
    let found = app.db.run(move |conn| match player {
        PlayerRef::Me => accounts::find(conn, caller.ok_or(Error::Unauthenticated)?),
        PlayerRef::Id(id) => accounts::find(conn, id),
        PlayerRef::NameKey(key) => accounts::find_by_name(conn, &key),
    });
    Ok(found.await?.map(|stored| stored.account))
}

pub(super) async fn in_path(
    app: &App,
    caller: Option<AccountId>,
    player: &PlayerRef,
) -> Result<AccountId> {
    Ok(find(app, caller, player)
        .await?
        .ok_or(Error::NotFound("player"))?
        .id)
}

pub(super) async fn in_field(
    app: &App,
    caller: Option<AccountId>,
    field: &'static str,
    player: Option<&PlayerRef>,
) -> Result<Option<AccountId>> {
    let Some(player) = player else {
        return Ok(None);
    };
    let unknown = || {
        Error::invalid(
            field,
            "name a player who exists; GET /v1/players?search= finds one",
        )
    };
    Ok(Some(
        find(app, caller, player).await?.ok_or_else(unknown)?.id,
    ))
}

pub(super) async fn opponent(
    app: &App,
    caller: AccountId,
    player: &PlayerRef,
) -> Result<AccountId> {
    match find(app, Some(caller), player).await? {
        Some(account) if account.id == caller => Err(Error::OwnMatch),
        Some(account) if account.status != AccountStatus::Erased => Ok(account.id),
        _ => Err(Error::invalid(
            "opponent",
            "name a player who exists, or bot-easy, bot-medium or bot-hard",
        )),
    }
}

pub async fn get(app: &App, caller: Option<AccountId>, player: &PlayerRef) -> Result<Arc<Player>> {
    app.players.load(in_path(app, caller, player).await?).await
}

/// The players whose name holds the text, whatever its case and accents. A rare text reads every name, so this is bulk.
pub async fn search(
    app: &App,
    visitor: Visitor,
    text: &str,
    paging: Paging,
) -> Result<Page<Arc<Player>>> {
    app.rates.spend(Allowance::Searches, visitor)?;
    let key = search_key(text);
    page_of(
        app,
        app.bulk
            .run(move |conn| stats::search(conn, &key, &paging))
            .await?,
    )
    .await
}

pub(super) async fn page_of(app: &App, ids: Page<AccountId>) -> Result<Page<Arc<Player>>> {
    Ok(Page {
        items: app.players.fresh(ids.items.into_iter()).await?,
        next_cursor: ids.next_cursor,
    })
}
