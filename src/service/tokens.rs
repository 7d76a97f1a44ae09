//! Personal tokens, for programs that play for their owner.

use uuid::Uuid;

use super::trust;
use crate::{
    model::{AccountId, Caller, Error, Page, Paging, PersonalToken, Result, TokenInfo},
    node::App,
    store::tokens,
};

pub async fn create(app: &App, caller: Caller, name: String) -> Result<(TokenInfo, PersonalToken)> {
    let (info, token) = (
        TokenInfo {
            id: Uuid::now_v7(),
            name,
            created_at: app.clock.now(),
        },
        PersonalToken::random(),
    );
    let created = app.db.transaction(move |tx| {
        trust::lock_own(tx, caller)?;
        if tokens::ids(tx, caller.account)?.len() >= 20 {
            return Err(Error::LimitReached(
                "You have 20 personal tokens. Delete one first.",
            ));
        }
        tokens::insert(tx, caller.account, &info, token.hash()).map(|()| (info, token))
    });
    created.await
}

pub async fn list(app: &App, caller: AccountId, paging: Paging) -> Result<Page<TokenInfo>> {
    app.db
        .run(move |conn| tokens::list(conn, caller, &paging))
        .await
}

pub async fn delete(app: &App, caller: AccountId, id: Uuid) -> Result<()> {
    trust::revoke_one(app, "token", move |tx| tokens::delete(tx, caller, &[id])).await
}
