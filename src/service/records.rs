//! Lists, records and exports of past matches.

use std::{collections::HashMap, sync::Arc};

use futures_util::{Stream, StreamExt, TryStreamExt, stream};

use super::{
    matches::{page_of_views, visible},
    players,
};
use crate::{
    model::{
        AccountId, Error, Filter, Log, MatchId, MatchView, Order, Page, Paging, PlayerRef, Record,
        Result, Visitor,
    },
    node::{Allowance, App},
    rules::Status,
    store::{self, Conn, records},
};

pub async fn list(
    app: &App,
    filter: Filter<PlayerRef>,
    order: Order,
    paging: Paging,
) -> Result<Page<MatchView>> {
    let filter = resolve(app, filter).await?;
    let viewer = filter.viewer;
    page_of_views(
        app,
        app.db
            .run(move |conn| records::list(conn, &filter, order, &paging))
            .await?,
        viewer,
    )
    .await
}

pub(super) async fn finished(
    app: &App,
    viewer: Option<AccountId>,
    id: MatchId,
) -> Result<Arc<Log>> {
    let log = visible(app, viewer, id, 0).await?;
    (log.table().status() == Status::Finished)
        .then_some(log)
        .ok_or(Error::MatchNotFinished)
}

pub async fn record(app: &App, viewer: Option<AccountId>, id: MatchId) -> Result<Record> {
    let log = finished(app, viewer, id).await?;
    let sequence = app
        .db
        .run(move |conn| records::sequence_of(conn, id))
        .await?;
    let players = app.players.get(log.accounts()).await?;
    Ok(Record::new(sequence, log, players))
}

pub async fn export(
    app: &App,
    visitor: Visitor,
    filter: Filter<PlayerRef>,
    after: i64,
    render: Render,
) -> Result<impl Stream<Item = Result<Vec<u8>>> + use<>> {
    let filter = resolve(app, filter).await?;
    pages(app, visitor, filter, after, render).await
}

/// All of the caller's own records.
pub async fn export_own(
    app: &App,
    visitor: Visitor,
    render: Render,
) -> Result<impl Stream<Item = Result<Vec<u8>>> + use<>> {
    let caller = visitor.account().ok_or(Error::Unauthenticated)?;
    pages(
        app,
        visitor,
        Filter {
            player: Some(caller),
            ..Filter::finished(Some(caller))
        },
        0,
        render,
    )
    .await
}

pub type Render = fn(Vec<Record>) -> Result<Vec<u8>>;

/// The records that follow the sequence `after`, up to the last that exists now, as `render` writes them a page at a
/// time. No connection is held between pages, and all that can be refused is refused before the first.
async fn pages(
    app: &App,
    visitor: Visitor,
    filter: Filter,
    after: i64,
    render: Render,
) -> Result<impl Stream<Item = Result<Vec<u8>>> + use<>> {
    const PAGE: i64 = 50;
    app.rates.spend(Allowance::SlowWork, visitor)?;
    let share = app
        .config
        .has_limits()
        .then(|| app.export_shares.take(visitor))
        .transpose()?;
    let permit = app
        .exports
        .clone()
        .try_acquire_owned()
        .map_err(|_| Error::unavailable("too many exports at once"))?;
    let wanted = filter.clone();
    let range = app.bulk.run(move |conn| {
        Ok((
            records::last_sequence(conn)?,
            records::skippable(conn, &wanted)?,
        ))
    });
    let (last, after) = range
        .await
        .map(|(last, skippable)| (last, after.max(skippable)))?;

    let pages = stream::try_unfold(
        (app.clone(), filter, after, (share, permit)),
        move |(app, filter, after, held)| async move {
            let wanted = filter.clone();
            let page = app
                .bulk
                .run(move |conn| records::in_sequence(conn, &wanted, after, last, PAGE))
                .await?;
            let after = page.last().map(|&(sequence, _)| sequence);
            Ok(after.map(|after| ((app.clone(), page), (app, filter, after, held))))
        },
    );
    let rendered = pages.map_ok(move |(app, page)| async move {
        app.bulk.run(move |conn| render(load(conn, &page)?)).await
    });
    // Postgres reads one page while this process writes another.
    Ok(rendered.try_buffered(2).inspect(|page| {
        if let Err(error) = page {
            tracing::warn!(cause = error.cause(), "an export was cut off");
        }
    }))
}

/// Bypasses the caches, which an export would only flush.
fn load(conn: &mut Conn, page: &[(i64, MatchId)]) -> Result<Vec<Record>> {
    let wanted: Vec<_> = page.iter().map(|&(_, id)| (id, None)).collect();
    let logs = store::logs::load(conn, &wanted)?
        .into_iter()
        .collect::<Result<Vec<_>>>()?;
    let accounts: Vec<_> = logs.iter().flat_map(|log| log.accounts()).collect();
    let players: HashMap<_, _> = store::accounts::players(conn, &accounts)?
        .into_iter()
        .map(|player| (player.id, Arc::new(player)))
        .collect();
    let record = |(log, &(sequence, _)): (Arc<Log>, _)| {
        let seated = log
            .accounts()
            .filter_map(|id| players.get(&id).cloned())
            .collect();
        Record::new(sequence, log, seated)
    };
    Ok(logs.into_iter().zip(page).map(record).collect())
}

async fn resolve(app: &App, filter: Filter<PlayerRef>) -> Result<Filter> {
    if filter.outcome.is_some() && filter.player.is_none() {
        return Err(Error::invalid(
            "outcome",
            "add `player`, whose outcome it is",
        ));
    }
    let player = players::in_field(app, filter.viewer, "player", filter.player.as_ref()).await?;
    let opponent =
        players::in_field(app, filter.viewer, "opponent", filter.opponent.as_ref()).await?;
    // Anybody's matches against a player are that player's matches.
    Ok(if player.is_some() {
        filter.between(player, opponent)
    } else {
        filter.between(opponent, None)
    })
}
