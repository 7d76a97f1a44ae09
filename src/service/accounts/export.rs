//! Everything that the server holds on an account, for its owner.

use std::sync::Arc;

use super::{blocks, logins, profile, tokens};
use crate::{
    app::App,
    model::{
        Account, AccountId, Endpoint, LoginInfo, MatchView, Page, Paging, Player, Result, TokenInfo,
    },
    service::{matches::read, notifications::endpoints},
};

/// All of an account's export except its records, which are streamed.
pub struct AccountData {
    pub account: Account,
    pub logins: Vec<LoginInfo>,
    pub tokens: Vec<TokenInfo>,
    pub webhooks: Vec<Endpoint>,
    pub blocks: Vec<Arc<Player>>,
    pub open_matches: Vec<MatchView>,
}

pub async fn gather(app: &App, account: AccountId) -> Result<AccountData> {
    Ok(AccountData {
        account: profile::me(app, account).await?,
        logins: whole(|paging| logins::list(app, account, paging)).await?,
        tokens: whole(|paging| tokens::list(app, account, paging)).await?,
        webhooks: whole(|paging| endpoints::webhooks(app, account, paging)).await?,
        blocks: whole(|paging| blocks::list(app, account, paging)).await?,
        open_matches: whole(|paging| read::inbox(app, account, None, paging)).await?,
    })
}

/// Reads every page of a list.
async fn whole<T, Read: Future<Output = Result<Page<T>>>>(
    list: impl Fn(Paging) -> Read,
) -> Result<Vec<T>> {
    let mut items = Vec::new();
    let mut cursor = None;
    loop {
        let page = list(Paging {
            list: String::new(),
            limit: 100,
            cursor,
        })
        .await?;
        items.extend(page.items);
        cursor = page.next_cursor;
        if cursor.is_none() {
            return Ok(items);
        }
    }
}
