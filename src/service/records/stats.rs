//! What the public finished matches add up to.

use chrono::TimeDelta;

use crate::{
    app::App,
    model::{
        AccountId, HeadToHead, Page, Paging, PlayerRef, Ranked, RatingChange, Result, Scope,
        ServerStats, Totals,
    },
    rules::Time,
    service::accounts::players,
    store::records::{leaderboard, stats},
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
    since: Option<Time>,
    until: Option<Time>,
    paging: Paging,
) -> Result<Page<RatingChange>> {
    let player = players::in_path(app, viewer, player).await?;
    app.read_history(move |conn| stats::rating_changes(conn, player, since, until, &paging))
        .await
}

pub async fn versus(
    app: &App,
    viewer: Option<AccountId>,
    player: &PlayerRef,
    opponent: &PlayerRef,
) -> Result<HeadToHead> {
    let player = players::in_path(app, viewer, player).await?;
    let opponent = players::in_path(app, viewer, opponent).await?;
    app.read_history(move |conn| stats::head_to_head(conn, player, opponent))
        .await
}

pub async fn leaderboard(
    app: &App,
    viewer: Option<AccountId>,
    around: Option<PlayerRef>,
    paging: Paging,
) -> Result<Page<Ranked>> {
    let around = players::in_field(app, viewer, "around", around.as_ref()).await?;
    let page = app
        .db
        .run(move |conn| leaderboard::page(conn, around, &paging))
        .await?;
    // The cache is bypassed, since its ratings could contradict the order.
    let players = app
        .cache
        .players
        .load_all(page.items.iter().map(|place| place.account()))
        .await?;
    Ok(page.zip(players).map(|(place, player)| Ranked {
        rank: place.rank().into(),
        player,
    }))
}

/// The server's totals. Counting them takes a scan, so the result is cached for 30 seconds.
pub async fn server_stats(app: &App) -> Result<ServerStats> {
    let mut cached = app.cache.server_stats.lock().await;
    let now = app.clock.now();
    if let Some((counted_at, totals)) = *cached
        && (now - counted_at).abs() < TimeDelta::seconds(30)
    {
        return Ok(totals);
    }
    let totals = app.executors.bulk.run(stats::server_stats).await?;
    *cached = Some((now, totals));
    Ok(totals)
}
