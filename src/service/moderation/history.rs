//! Reads reports and actions together with the players that they name.

use std::sync::Arc;

use futures_util::future::try_join_all;

use crate::{
    app::App,
    model::{
        Account, AccountId, Action, ActionKind, Error, FormerName, Page, Paging, Player, Report,
        Result,
    },
    store::{
        accounts,
        moderation::{
            log,
            reports::{self, Selection},
        },
    },
};

/// How many of each kind of entry a player's history shows.
const LATEST: u32 = 100;

pub struct ReportView {
    pub report: Report,
    pub reporter: Option<Arc<Player>>,
    pub player: Arc<Player>,
}

pub struct ActionView {
    pub action: Action,
    pub moderator: Option<Arc<Player>>,
    pub player: Option<Arc<Player>>,
}

pub struct PlayerHistory {
    pub account: Account,
    pub player: Arc<Player>,
    pub former_names: Vec<FormerName>,
    pub reports: Vec<ReportView>,
    pub actions: Vec<ActionView>,
}

/// A player's history as a moderator sees it, or with no `moderator` the operator. Nobody sees the
/// reports about themselves.
pub async fn of_player(
    app: &App,
    moderator: Option<AccountId>,
    id: AccountId,
) -> Result<PlayerHistory> {
    let stored = app.db.run(move |conn| accounts::find(conn, id)).await?;
    let mut history = PlayerHistory {
        account: stored.ok_or(Error::NotFound("player"))?.account,
        player: app.cache.players.load(id).await?,
        former_names: former_names(app, id, Paging::first(LATEST)).await?.items,
        reports: reports(app, Selection::About(id), Paging::first(LATEST))
            .await?
            .items,
        actions: actions(app, moderator, Some(id), Paging::first(LATEST))
            .await?
            .items,
    };
    if moderator == Some(id) {
        history.reports.clear();
    }
    Ok(history)
}

pub(in crate::service) async fn former_names(
    app: &App,
    id: AccountId,
    paging: Paging,
) -> Result<Page<FormerName>> {
    app.db
        .run(move |conn| accounts::names::former(conn, id, &paging))
        .await
}

pub(in crate::service) async fn reports(
    app: &App,
    selection: Selection,
    paging: Paging,
) -> Result<Page<ReportView>> {
    let page = app
        .db
        .run(move |conn| reports::list(conn, selection, &paging))
        .await?;
    Ok(Page {
        items: try_join_all(
            page.items
                .into_iter()
                .map(|report| report_view(app, report)),
        )
        .await?,
        next_cursor: page.next_cursor,
    })
}

pub(super) async fn report_view(app: &App, report: Report) -> Result<ReportView> {
    Ok(ReportView {
        reporter: load(app, report.reporter).await?,
        player: app.cache.players.load(report.player).await?,
        report,
    })
}

/// The moderation log, or the part of it that concerns one player. It lacks the resolutions of reports about
/// the viewer, since a note may say who reported them.
pub async fn actions(
    app: &App,
    viewer: Option<AccountId>,
    player: Option<AccountId>,
    paging: Paging,
) -> Result<Page<ActionView>> {
    let page = app.db.run(move |conn| log::list(conn, player, &paging));
    let mut page = page.await?;
    page.items.retain(|action| {
        action.kind != ActionKind::ResolveReport || viewer.is_none() || action.player != viewer
    });
    let view = async |action: Action| {
        Ok::<_, Error>(ActionView {
            moderator: load(app, action.by.actor.account()).await?,
            player: load(app, action.player).await?,
            action,
        })
    };
    Ok(Page {
        items: try_join_all(page.items.into_iter().map(view)).await?,
        next_cursor: page.next_cursor,
    })
}

async fn load(app: &App, id: Option<AccountId>) -> Result<Option<Arc<Player>>> {
    Ok(app.cache.players.load_all(id.into_iter()).await?.pop())
}
