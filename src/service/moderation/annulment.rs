//! Takes a rated match's changes of rating back.
//!
//! History is not recomputed. An annulment is a later fact in the order of finishes, which
//! stores what it adds to the ratings as they then stand.

use std::sync::Arc;

use futures_util::future::try_join_all;

use super::role::Moderator;
use crate::{
    app::App,
    ledger::annul,
    model::{
        AccountId, Action, ActionKind, Asker, Authority, Denial, Error, Filter, Log, MatchId,
        MatchView, Order, Page, Paging, Reader, Result, unless_unreadable,
    },
    rules::Time,
    service::{matches::read, records::read::finished},
    store::{moderation::log, records::lists},
};

/// How many matches one transaction annuls. Finishes wait while it commits.
const BATCH: u32 = 100;

const OWN_MATCHES: Error = Error::Forbidden(
    Denial::OwnMatches,
    "You cannot annul your own matches. Ask another moderator.",
);

/// Annuls one match. Doing so again changes nothing.
pub async fn annul_match(app: &App, by: Authority, id: MatchId) -> Result<MatchView> {
    let viewer = by.actor.account();
    let log = finished(app, viewer.map_or(Reader::Service, Reader::Account), id).await?;
    if log.ratings.is_none() {
        return Err(Error::MatchNotRated);
    }
    if log
        .accounts()
        .any(|player| by.actor.account() == Some(player))
    {
        return Err(OWN_MATCHES);
    }
    let now = app.clock.now();
    let annulled = app.db.transaction(move |tx| {
        // Each player gets an entry, which their history and their export then show.
        for gain in annul(tx, &[&log], now)?.iter().flat_map(|gains| gains.0) {
            let action = Action::new(by.clone(), ActionKind::AnnulMatch, now);
            log::append(tx, action.about(id).on(gain.account))?;
        }
        Ok(())
    });
    annulled.await?;
    read::view(
        app,
        app.cache.logs.load(id, Asker::Bystander).await?,
        viewer,
    )
    .await
}

/// Annuls the rated matches that a player has finished since a time, and returns how many. After a
/// failure, a repeat annuls the rest.
pub async fn annul_player(
    app: &App,
    by: Authority,
    player: AccountId,
    since: Time,
) -> Result<usize> {
    if by.actor.account() == Some(player) {
        return Err(OWN_MATCHES);
    }
    let action = Action::new(by, ActionKind::AnnulPlayer, app.clock.now());
    let mut action = Some(action.on(player).with_time(Some(since)));
    let mut total = 0;
    let mut paging = Paging::first(BATCH);
    loop {
        let page = rated_matches(app, player, since, paging.clone()).await?;
        let now = app.clock.now();
        let action = action.take();
        let batch = app.executors.bulk.transaction(move |tx| {
            if let Some(action) = action {
                log::append(tx, action)?;
            }
            annul(
                tx,
                &Vec::from_iter(page.items.iter().map(AsRef::as_ref)),
                now,
            )
        });
        total += batch.await?.len();
        paging.cursor = page.next_cursor;
        if paging.cursor.is_none() {
            return Ok(total);
        }
    }
}

/// How many matches [`annul_player`] would annul now.
pub async fn count(app: &App, _: Moderator, player: AccountId, since: Time) -> Result<usize> {
    let mut total = 0;
    let mut paging = Paging::first(BATCH);
    loop {
        let page = rated_matches(app, player, since, paging.clone()).await?;
        total += page.items.len();
        paging.cursor = page.next_cursor;
        if paging.cursor.is_none() {
            return Ok(total);
        }
    }
}

/// A page of the matches since a time that moved a player's rating, and are not annulled.
async fn rated_matches(
    app: &App,
    player: AccountId,
    since: Time,
    paging: Paging,
) -> Result<Page<Arc<Log>>> {
    let filter = Filter {
        player: Some(player),
        rated: Some(true),
        since: Some(since),
        ..Filter::finished(Reader::Public)
    };
    let listed =
        app.read_history(move |conn| lists::list(conn, &filter, Order::NewestFirst, &paging));
    let Page { items, next_cursor } = listed.await?;
    let load = async |id| unless_unreadable(app.cache.logs.load(id, Asker::Bystander).await);
    let logs = try_join_all(items.into_iter().map(load))
        .await?
        .into_iter()
        .flatten();
    Ok(Page {
        items: logs
            .filter(|log| log.ratings.is_some() && !log.is_annulled)
            .collect(),
        next_cursor,
    })
}
