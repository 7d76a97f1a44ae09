//! Lists matches by a filter, and reads the record of a finished one.

use std::sync::Arc;

use crate::{
    app::App,
    model::{
        Error, Filter, Log, MatchId, MatchView, Order, Page, Paging, PlayerRef, Reader, Record,
        Result,
    },
    rules::Status,
    service::{
        accounts::players,
        matches::read::{page_of_views, visible},
    },
    store::{leagues, records::lists},
};

pub async fn list(
    app: &App,
    filter: Filter<PlayerRef>,
    order: Order,
    paging: Paging,
) -> Result<Page<MatchView>> {
    let filter = resolve(app, filter).await?;
    let viewer = filter.reader.account();
    let ids = app
        .read_history(move |conn| lists::list(conn, &filter, order, &paging))
        .await?;
    page_of_views(app, ids, viewer).await
}

pub async fn record(app: &App, reader: Reader, id: MatchId) -> Result<Record> {
    let log = finished(app, reader, id).await?;
    let players = app.cache.players.get(log.accounts()).await?;
    Ok(Record::new(log, players))
}

pub(in crate::service) async fn finished(
    app: &App,
    reader: Reader,
    id: MatchId,
) -> Result<Arc<Log>> {
    let log = visible(app, reader, id, 0).await?;
    if log.public().status() != Status::Finished {
        return Err(Error::MatchNotFinished);
    }
    Ok(log)
}

/// Looks up the players that a filter names.
pub(super) async fn resolve(app: &App, filter: Filter<PlayerRef>) -> Result<Filter> {
    if filter.outcome.is_some() && filter.player.is_none() {
        return Err(Error::invalid(
            "outcome",
            "add `player`, whose outcome it is",
        ));
    }
    if let Some(reason) = filter.reason {
        let status = if reason.cancels() {
            Status::Cancelled
        } else {
            Status::Finished
        };
        if status != filter.status {
            let advice = format!(
                "only a {} match has this reason, and these are {}",
                status.into_str(),
                filter.status.into_str()
            );
            return Err(Error::invalid("reason", advice));
        }
    }
    if let Some(league) = filter.league {
        let found = app.db.run(move |conn| leagues::find(conn, league)).await?;
        found.ok_or_else(|| Error::invalid("league", "give the id of a league that exists"))?;
    }
    let player = players::in_field(
        app,
        filter.reader.account(),
        "player",
        filter.player.as_ref(),
    )
    .await?;
    let opponent = players::in_field(
        app,
        filter.reader.account(),
        "opponent",
        filter.opponent.as_ref(),
    )
    .await?;
    // With only an opponent, "anybody's matches against X" are simply X's matches.
    Ok(if player.is_some() {
        filter.between(player, opponent)
    } else {
        filter.between(opponent, None)
    })
}
