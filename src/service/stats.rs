//! What the public finished matches add up to.

use chrono::TimeDelta;

use super::players;
use crate::{
    model::{
        AccountId, HeadToHead, Page, Paging, PlayerRef, Ranked, RatingChange, Result, Scope,
        ServerStats, Totals,
    },
    node::App,
    store::stats,
};

pub async fn totals(
    app: &App,
    viewer: Option<AccountId>,
    player: &PlayerRef,
    scope: Option<Scope>,
) -> Result<Totals> {
    let player = players::in_path(app, viewer, player).await?;
    let Some(scope) = scope else {
        return Ok(Totals::default());
    };
    app.db
        .run(move |conn| stats::totals(conn, player, scope))
        .await
}

pub async fn ratings(
    app: &App,
    viewer: Option<AccountId>,
    player: &PlayerRef,
    paging: Paging,
) -> Result<Page<RatingChange>> {
    let player = players::in_path(app, viewer, player).await?;
    app.db
        .run(move |conn| stats::rating_changes(conn, player, &paging))
        .await
}

pub async fn versus(
    app: &App,
    viewer: Option<AccountId>,
    player: &PlayerRef,
    opponent: &PlayerRef,
) -> Result<HeadToHead> {
    let (player, opponent) = (
        players::in_path(app, viewer, player).await?,
        players::in_path(app, viewer, opponent).await?,
    );
    app.db
        .run(move |conn| stats::head_to_head(conn, player, opponent))
        .await
}

pub async fn leaderboard(
    app: &App,
    viewer: Option<AccountId>,
    around: Option<PlayerRef>,
    paging: Paging,
) -> Result<Page<Ranked>> {
    let around = players::in_field(app, viewer, "around", around.as_ref()).await?;
    let Page { items, next_cursor } = app
        .db
        .run(move |conn| stats::leaderboard(conn, around, &paging))
        .await?;
    // Cached ratings could contradict the order.
    let players = app.players.fresh(items.iter().map(|&(_, id)| id)).await?;
    let items = items
        .into_iter()
        .zip(players)
        .map(|((rank, _), player)| Ranked { rank, player })
        .collect();
    Ok(Page { items, next_cursor })
}

/// Counting takes a scan, so one caller does it for all, twice a minute at most.
pub async fn server_stats(app: &App) -> Result<ServerStats> {
    let (mut kept, now) = (app.server_stats.lock().await, app.clock.now());
    if let Some((_, totals)) = kept.filter(|&(at, _)| (now - at).abs() < TimeDelta::seconds(30)) {
        return Ok(totals);
    }
    let totals = app.bulk.run(stats::server_stats).await?;
    *kept = Some((now, totals));
    Ok(totals)
}
