//! Looking at matches, and waiting for them to move on.

use std::{sync::Arc, time::Duration};

use futures_util::future::try_join_all;

use super::{apply::current, watch::wait_until};
use crate::{
    model::{
        AccountId, Error, EventView, Log, MatchId, MatchView, Page, Paging, Result, Stamp, Visitor,
    },
    node::App,
    rules::Time,
    store::lists,
};

pub(super) async fn view(app: &App, log: Arc<Log>, viewer: Option<AccountId>) -> Result<MatchView> {
    let accounts = app.players.get(log.accounts()).await?;
    Ok(MatchView::new(
        log,
        viewer,
        accounts,
        app.heartbeat.latest().outages,
    ))
}

async fn views(app: &App, ids: Vec<MatchId>, viewer: Option<AccountId>) -> Result<Vec<MatchView>> {
    // A gap in the beats is stored first, so that the deadlines shown are the true ones.
    app.heartbeat.moment().await?;
    try_join_all(
        ids.into_iter()
            .map(async |id| view(app, app.logs.load(id).await?, viewer).await),
    )
    .await
}

pub(super) async fn page_of_views(
    app: &App,
    page: Page<MatchId>,
    viewer: Option<AccountId>,
) -> Result<Page<MatchView>> {
    Ok(Page {
        items: views(app, page.items, viewer).await?,
        next_cursor: page.next_cursor,
    })
}

/// The match as it stands, which must have reached the version `after` that the viewer claims to have seen.
pub(super) async fn visible(
    app: &App,
    viewer: Option<AccountId>,
    id: MatchId,
    after: u32,
) -> Result<Arc<Log>> {
    let log = current(app, id).await?;
    log.require_visible(viewer)?;
    if after > log.version() {
        return Err(Error::StaleVersion {
            version: log.version(),
        });
    }
    Ok(log)
}

pub async fn at_version(
    app: &App,
    viewer: Option<AccountId>,
    id: MatchId,
    version: u32,
) -> Result<MatchView> {
    let log = visible(app, viewer, id, 0).await?;
    if version > log.version() {
        return Err(Error::invalid(
            "version",
            format_args!("use at most {}, the match's version", log.version()),
        ));
    }
    Ok(view(app, log, viewer).await?.rewind(version))
}

/// The match once its version has passed `after`, by default its present one, or it is over, or `wait` has gone by.
pub async fn get(
    app: &App,
    visitor: Visitor,
    id: MatchId,
    after: Option<u32>,
    wait: Duration,
) -> Result<MatchView> {
    let viewer = visitor.account();
    let first = visible(app, viewer, id, after.unwrap_or(0)).await?;
    let after = after.unwrap_or(first.version());
    let has_news = |log: &Arc<Log>| log.version() > after || log.table().ending.is_some();
    let log = wait_until(
        app,
        visitor,
        id.0,
        wait,
        first,
        || visible(app, viewer, id, after),
        has_news,
    )
    .await?;
    view(app, log, viewer).await
}

pub async fn events(
    app: &App,
    viewer: Option<AccountId>,
    id: MatchId,
    after: u32,
    paging: Paging,
) -> Result<Page<EventView>> {
    let after = paging.after()?.unwrap_or(after);
    let log = visible(app, viewer, id, after).await?;
    Ok(paging.page(
        EventView::list(&log, viewer, after, paging.rows()),
        |event| event.version,
    ))
}

pub async fn lobby(
    app: &App,
    viewer: Option<AccountId>,
    paging: Paging,
) -> Result<Page<MatchView>> {
    let ids = app
        .db
        .run(move |conn| lists::lobby(conn, viewer, &paging))
        .await?;
    let mut page = page_of_views(app, ids, viewer).await?;
    let now = app.clock.now();
    page.items
        .retain(|open| open.expires_at().is_some_and(|expiry| expiry >= now));
    Ok(page)
}

pub async fn inbox(
    app: &App,
    caller: AccountId,
    ended_since: Option<Time>,
    paging: Paging,
) -> Result<Page<MatchView>> {
    let ids = app
        .db
        .run(move |conn| lists::inbox(conn, caller, ended_since, &paging))
        .await?;
    page_of_views(app, ids, Some(caller)).await
}

/// The matches that wait for the caller's card, most urgent first. If there is none, it waits for one.
pub async fn my_turn(
    app: &App,
    visitor: Visitor,
    wait: Duration,
    paging: Paging,
) -> Result<Page<MatchView>> {
    let caller = visitor.account().ok_or(Error::Unauthenticated)?;
    let after = paging.after()?;
    let urgency = |view: &MatchView| {
        (
            view.deadline().is_none(),
            view.deadline().map(Stamp),
            view.id().0,
        )
    };
    // Outages move deadlines, so these are sorted here and not by an index. There are at most 500.
    let read = || async {
        let ids = app
            .db
            .run(move |conn| lists::awaiting_card(conn, caller))
            .await?;
        let mut mine = Vec::new();
        for ids in ids.chunks(100) {
            mine.extend(views(app, ids.to_vec(), Some(caller)).await?);
        }
        let now = app.clock.now();
        mine.retain(|view| {
            let can_play = view
                .you()
                .is_some_and(|(you, _)| !you.legal_cards().is_empty());
            can_play
                && view.deadline().is_none_or(|deadline| deadline >= now)
                && Some(urgency(view)) > after
        });
        mine.sort_by_cached_key(urgency);
        Ok(mine)
    };
    let mine = wait_until(app, visitor, caller.0, wait, read().await?, read, |mine| {
        !mine.is_empty()
    })
    .await?;
    Ok(paging.page(mine, urgency))
}
