//! Everything that the server holds on an account, for its owner.

use std::sync::Arc;

use super::{accounts, blocks, endpoints, logins, tokens};
use crate::{
    model::{Account, AccountId, Endpoint, LoginInfo, Page, Paging, Player, Result, TokenInfo},
    node::App,
};

/// The records are streamed beside this.
pub struct Takeout {
    pub account: Account,
    pub logins: Vec<LoginInfo>,
    pub tokens: Vec<TokenInfo>,
    pub webhooks: Vec<Endpoint>,
    pub blocks: Vec<Arc<Player>>,
}

pub async fn gather(app: &App, account: AccountId) -> Result<Takeout> {
    Ok(Takeout {
        account: accounts::me(app, account).await?,
        logins: whole(|paging| logins::list(app, account, paging)).await?,
        tokens: whole(|paging| tokens::list(app, account, paging)).await?,
        webhooks: whole(|paging| endpoints::webhooks(app, account, paging)).await?,
        blocks: whole(|paging| blocks::list(app, account, paging)).await?,
    })
}

async fn whole<T, Read: Future<Output = Result<Page<T>>>>(
    list: impl Fn(Paging) -> Read,
) -> Result<Vec<T>> {
    let (mut items, mut cursor) = (Vec::new(), None);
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
