//! Everything that the server holds on an account, for its owner.

use std::sync::Arc;

use futures_util::{Stream, stream};
use uuid::Uuid;

use super::{
    blocks, email,
    friends::{self, Friend},
    identities, logins, profile, settings, tokens,
};
use crate::{
    app::App,
    model::{
        Account, AccountId, AccountSettings, Actor, Endpoint, FormerName, LeagueEntry, LeagueView,
        LinkedIdentity, LoginInfo, MatchView, Message, MessageId, Page, Paging, Player, Result,
        TokenInfo,
    },
    rules::{Time, Vacation},
    service::{
        leagues,
        matches::read,
        moderation::history::{self, ActionView, ReportView},
        notifications::endpoints,
        records::exports::ExportPermit,
    },
    store::{
        accounts::{admissions, vacations},
        leagues::players,
        matches::messages,
        moderation::reports::Selection,
    },
};

/// All of an account's export except its messages and records, which are streamed.
pub struct AccountData {
    pub account: Account,
    pub invitation: Option<Uuid>,
    pub logins: Vec<LoginInfo>,
    pub identities: Vec<LinkedIdentity>,
    pub email: Option<Endpoint>,
    pub tokens: Vec<TokenInfo>,
    pub webhooks: Vec<Endpoint>,
    pub blocks: Vec<Arc<Player>>,
    pub friends: Vec<Friend>,
    pub leagues: Vec<LeagueView>,
    pub league_entries: Vec<LeagueEntry>,
    pub former_names: Vec<FormerName>,
    pub reports: Vec<ReportView>,
    pub actions: Vec<ActionView>,
    pub devices: Vec<Endpoint>,
    pub settings: AccountSettings,
    pub vacations: Vec<Vacation>,
    pub open_matches: Vec<MatchView>,
}

pub async fn gather(app: &App, account: AccountId) -> Result<AccountData> {
    Ok(AccountData {
        account: profile::me(app, account).await?,
        invitation: app
            .db
            .run(move |conn| admissions::invitation_of(conn, account))
            .await?,
        logins: whole(|paging| logins::list(app, account, paging)).await?,
        identities: whole(|paging| identities::list(app, account, paging)).await?,
        email: email::find(app, account).await?,
        tokens: whole(|paging| tokens::list(app, account, paging)).await?,
        webhooks: whole(|paging| endpoints::webhooks(app, account, paging)).await?,
        blocks: whole(|paging| blocks::list(app, account, paging)).await?,
        friends: whole(|paging| friends::list(app, account, paging)).await?,
        league_entries: app
            .db
            .run(move |conn| players::of_account(conn, account))
            .await?,
        leagues: whole(|paging| leagues::read::own(app, account, None, paging)).await?,
        former_names: whole(|paging| history::former_names(app, account, paging)).await?,
        reports: whole(|paging| history::reports(app, Selection::MadeBy(account), paging)).await?,
        actions: whole(|paging| history::actions(app, Some(account), Some(account), paging))
            .await?
            .into_iter()
            .map(for_its_player)
            .collect(),
        devices: endpoints::all_devices(app, account).await?,
        settings: settings::get(app, account).await?,
        vacations: app
            .db
            .run(move |conn| vacations::list(conn, account, Time::UNIX_EPOCH))
            .await?,
        open_matches: whole(|paging| read::inbox(app, account, None, paging)).await?,
    })
}

/// The messages that an account has written or received, newest first, in pages that are not empty.
pub fn messages(
    app: &Arc<App>,
    permit: ExportPermit,
    account: AccountId,
) -> impl Stream<Item = Result<Vec<Message>>> + use<> {
    stream::try_unfold(
        (app.clone(), permit, MessageId::MAX),
        move |(app, permit, before)| async move {
            let page = app
                .executors
                .bulk
                .run(move |conn| messages::of_account(conn, account, before, 1000));
            let page = page.await?;
            let last = page.last().map(|message| message.id);
            Ok(last.map(|last| (page, (app, permit, last))))
        },
    )
}

/// An action as its player may see it. They do not learn who moderated.
fn for_its_player(mut view: ActionView) -> ActionView {
    view.moderator = None;
    view.action.by.actor = Actor::Operator;
    view
}

/// Reads every page of a list.
async fn whole<T, Read: Future<Output = Result<Page<T>>>>(
    list: impl Fn(Paging) -> Read,
) -> Result<Vec<T>> {
    let mut items = Vec::new();
    let mut cursor = None;
    loop {
        let page = list(Paging {
            cursor,
            ..Paging::first(100)
        })
        .await?;
        items.extend(page.items);
        cursor = page.next_cursor;
        if cursor.is_none() {
            return Ok(items);
        }
    }
}
