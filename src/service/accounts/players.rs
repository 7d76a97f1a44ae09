//! Finds players by id or name.

use std::sync::Arc;

use crate::{
    app::{App, RateLimit},
    model::{
        Account, AccountId, Error, Page, Paging, Player, PlayerRef, Result, Visitor,
        typed_search_key,
    },
    store::accounts,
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

/// Resolves a player who is named in a request's path. An unknown one is `not_found`.
pub async fn in_path(
    app: &App,
    caller: Option<AccountId>,
    player: &PlayerRef,
) -> Result<AccountId> {
    Ok(find(app, caller, player)
        .await?
        .ok_or(Error::NotFound("player"))?
        .id)
}

/// The same for a path that must name a person other than the caller.
pub(super) async fn other_person(
    app: &App,
    caller: AccountId,
    player: &PlayerRef,
) -> Result<AccountId> {
    require_other_person(caller, in_path(app, Some(caller), player).await?)
}

pub(in crate::service) fn require_other_person(
    caller: AccountId,
    player: AccountId,
) -> Result<AccountId> {
    if player == caller || player.bot().is_some() {
        return Err(Error::invalid(
            "player",
            "name another player, and neither yourself nor a built-in bot",
        ));
    }
    Ok(player)
}

/// Resolves a player who is named in an optional field. An unknown one is `invalid_field`.
pub(in crate::service) async fn in_field(
    app: &App,
    caller: Option<AccountId>,
    field: &'static str,
    player: Option<&PlayerRef>,
) -> Result<Option<AccountId>> {
    match player {
        Some(player) => named_in(app, caller, field, player).await.map(Some),
        None => Ok(None),
    }
}

/// The same for a field that is required.
pub(in crate::service) async fn named_in(
    app: &App,
    caller: Option<AccountId>,
    field: &'static str,
    player: &PlayerRef,
) -> Result<AccountId> {
    let unknown = || {
        Error::invalid(
            field,
            "name a player who exists; GET /v1/players?search= finds one",
        )
    };
    Ok(find(app, caller, player).await?.ok_or_else(unknown)?.id)
}

/// Resolves the player whom the caller wants to challenge.
pub(in crate::service) async fn opponent(
    app: &App,
    caller: AccountId,
    player: &PlayerRef,
) -> Result<AccountId> {
    match find(app, Some(caller), player).await? {
        Some(account) if account.id == caller => Err(Error::OwnMatch),
        Some(account) if !account.status.is_erased() => Ok(account.id),
        _ => Err(Error::invalid(
            "opponent",
            "name a player who exists, or bot-easy, bot-medium or bot-hard",
        )),
    }
}

pub async fn get(app: &App, caller: Option<AccountId>, player: &PlayerRef) -> Result<Arc<Player>> {
    app.cache
        .players
        .load(in_path(app, caller, player).await?)
        .await
}

/// The players whose name contains `text`, ignoring case and accents. A search for one or two rare
/// characters scans every name, so it runs as bulk work.
pub async fn search(
    app: &App,
    visitor: Visitor,
    text: &str,
    bots: Option<bool>,
    paging: Paging,
) -> Result<Page<Arc<Player>>> {
    app.limiters
        .rates
        .charge_visitor(RateLimit::Searches, visitor)?;
    let key = typed_search_key(text);
    let ids = app
        .executors
        .bulk
        .run(move |conn| accounts::players::search(conn, &key, bots, &paging))
        .await?;
    page_of(app, ids).await
}

pub(super) async fn page_of(app: &App, ids: Page<AccountId>) -> Result<Page<Arc<Player>>> {
    Ok(Page {
        items: app.cache.players.load_all(ids.items.into_iter()).await?,
        next_cursor: ids.next_cursor,
    })
}
