//! Reads matches, and lists of open matches, as one viewer may see them.

use std::sync::Arc;

use futures_util::future::try_join_all;

use super::apply::load_or_time_out;
use crate::{
    app::App,
    model::{
        AccountId, Asker, CursorTime, Error, EventView, Log, MatchId, MatchView, Page, Paging,
        Reader, Result, unless_unreadable,
    },
    rules::{Status, Time},
    store::matches::lists::{self, Awaiting},
};

/// Makes the view of a log for one viewer, with its players' current names.
pub(in crate::service) async fn view(
    app: &App,
    log: Arc<Log>,
    viewer: Option<AccountId>,
) -> Result<MatchView> {
    let accounts = app.cache.players.get(log.accounts()).await?;
    Ok(MatchView::new(
        log,
        viewer,
        accounts,
        app.liveness.heartbeat.peek_clock(),
    ))
}

/// The views of those of these matches whose logs are readable.
async fn views(
    app: &App,
    ids: &[MatchId],
    viewer: Option<AccountId>,
    asker: Asker,
) -> Result<Vec<MatchView>> {
    // This stores any outage that has just ended, so that the deadlines shown are the true ones.
    app.read_clock().await?;
    let read = async |id| view(app, app.cache.logs.load(id, asker).await?, viewer).await;
    let views = try_join_all(
        ids.iter()
            .map(async |&id| unless_unreadable(read(id).await)),
    )
    .await?;
    Ok(views.into_iter().flatten().collect())
}

pub(in crate::service) async fn page_of_views(
    app: &App,
    page: Page<MatchId>,
    viewer: Option<AccountId>,
) -> Result<Page<MatchView>> {
    Ok(Page {
        items: views(app, &page.items, viewer, Asker::Bystander).await?,
        next_cursor: page.next_cursor,
    })
}

/// The current log of a match that the reader may see. Fails if it has not reached version `after`,
/// which the reader claims to have seen.
pub(in crate::service) async fn visible(
    app: &App,
    reader: Reader,
    id: MatchId,
    after: u32,
) -> Result<Arc<Log>> {
    let log = load_or_time_out(app, id, reader.account().into()).await?;
    log.require_visible(reader)?;
    if after > log.version() {
        return Err(Error::StaleVersion {
            version: log.version(),
        });
    }
    Ok(log)
}

/// The match as it was after an earlier event.
pub async fn at_version(app: &App, reader: Reader, id: MatchId, version: u32) -> Result<MatchView> {
    let log = visible(app, reader, id, 0).await?;
    if version > log.version() {
        return Err(Error::invalid(
            "version",
            format_args!("use at most {}, the match's version", log.version()),
        ));
    }
    Ok(view(app, log, reader.account()).await?.rewind(version))
}

pub async fn events(
    app: &App,
    reader: Reader,
    id: MatchId,
    after: u32,
    paging: Paging,
) -> Result<Page<EventView>> {
    let after = paging.after()?.unwrap_or(after);
    let log = visible(app, reader, id, after).await?;
    Ok(paging.page(
        EventView::list(&log, reader.account(), after, paging.rows()),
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
        .read_history(move |conn| lists::inbox(conn, caller, ended_since, &paging))
        .await?;
    page_of_views(app, ids, Some(caller)).await
}

/// Which matches count as waiting for the caller: those on their turn, or challenges too.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Awaited {
    Card,
    CardOrAnswer,
}

impl Awaited {
    pub(in crate::service) fn of(self, account: AccountId, log: &Log) -> bool {
        let is_challenge =
            log.public().status() == Status::Waiting && log.origin.invited == Some(account);
        log.on_turn() == Some(account) || self == Self::CardOrAnswer && is_challenge
    }
}

/// The matches that wait for the caller, with the earliest deadline first. A challenge's is its expiry.
///
/// Outages and vacations move deadlines, so no index has this order. The matches are loaded in the order of the earliest
/// deadlines that they can have, until none of the rest can be on the page.
pub(in crate::service) async fn my_turn(
    app: &App,
    caller: AccountId,
    awaited: Awaited,
    paging: &Paging,
) -> Result<Page<MatchView>> {
    let after = paging.after()?;
    let mut unread = app
        .db
        .run(move |conn| {
            let mut all = lists::awaiting_card(conn, caller)?;
            if awaited == Awaited::CardOrAnswer {
                all.extend(lists::challenges_to(conn, caller)?);
            }
            Ok(all)
        })
        .await?;
    let set_back = app.read_clock().await?.timeline().total_set_back();
    let key =
        |deadline: Option<Time>, id: MatchId| (deadline.is_none(), deadline.map(CursorTime), id.0);
    let at_best = |one: &Awaiting| key(one.deadline_floor.map(|floor| floor - set_back), one.id);
    let urgency = |view: &MatchView| key(view.deadline(), view.id());
    let is_listed = |view: &MatchView| {
        let can_play = view
            .you()
            .is_some_and(|you| !you.view.legal_cards().is_empty());
        (can_play || view.expires_at().is_some())
            && view
                .deadline()
                .is_none_or(|deadline| deadline >= app.clock.now())
            && Some(urgency(view)) > after
    };

    unread.sort_unstable_by_key(at_best);
    let rows = paging.rows() as usize;
    let mut batch = rows;
    let mut mine = Vec::new();
    while let Some(next) = unread.first()
        && mine
            .get(rows - 1)
            .is_none_or(|last| at_best(next) < urgency(last))
    {
        let ids: Vec<_> = unread
            .drain(..batch.min(unread.len()))
            .map(|one| one.id)
            .collect();
        let loaded = views(app, &ids, Some(caller), Asker::Account(caller)).await?;
        mine.extend(loaded.into_iter().filter(is_listed));
        mine.sort_by_cached_key(urgency);
        batch = (4 * batch).min(100);
    }
    Ok(paging.page(mine, urgency))
}
