//! What an operator can do to an account.

use super::{accounts, closing, passwords, players, trust};
use crate::{
    model::{
        Account, AccountId, AccountKind, AccountStatus, Error, Password, PlayerRef, Result,
        Username,
    },
    node::App,
    store::{self, Conn},
};

/// Works whatever the registration mode is.
pub async fn create(app: &App, name: Username, password: Password) -> Result<Account> {
    let (hash, now) = (passwords::hash(app, password).await?, app.clock.now());
    app.db
        .transaction(move |tx| store::accounts::insert(tx, &name, Some(&hash), now))
        .await
}

/// Ends all logins, personal tokens and webhooks, and the recovery code.
pub async fn reset_password(app: &App, player: &PlayerRef, password: Password) -> Result<Account> {
    let (id, hash) = (
        find(app, player).await?,
        passwords::hash(app, password).await?,
    );
    trust::revoking(app, move |tx| {
        Ok((lock(tx, id)?, accounts::reset(tx, id, &hash)?))
    })
    .await
}

pub async fn rename(app: &App, player: &PlayerRef, name: Username) -> Result<Account> {
    let id = find(app, player).await?;
    app.db
        .transaction(move |tx| lock(tx, id).and_then(|_| store::accounts::rename(tx, id, &name)))
        .await
}

pub async fn set_banned(app: &App, player: &PlayerRef, banned: bool) -> Result<Account> {
    let id = find(app, player).await?;
    let account = app.db.transaction(move |tx| lock(tx, id)).await?;
    if banned {
        closing::ban(app, id).await?;
    } else {
        app.db
            .run(move |conn| store::accounts::set_status(conn, id, AccountStatus::Active))
            .await?;
    }
    Ok(account)
}

const UNKNOWN: Error = Error::Forbidden("no person has that name or id");

async fn find(app: &App, player: &PlayerRef) -> Result<AccountId> {
    match players::find(app, None, player).await {
        Err(Error::Unauthenticated) => Err(UNKNOWN),
        found => found?.map(|account| account.id).ok_or(UNKNOWN),
    }
}

fn lock(tx: &mut Conn, id: AccountId) -> Result<Account> {
    let account = store::accounts::lock_one(tx, id)?.account;
    (account.kind != AccountKind::Bot && account.status != AccountStatus::Erased)
        .then_some(account)
        .ok_or(UNKNOWN)
}
