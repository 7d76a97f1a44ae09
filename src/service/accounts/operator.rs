//! What an operator can do to an account from the command line.

use super::{
    passwords, players, removal,
    revocation::{self, revoking},
};
use crate::{
    app::App,
    model::{
        Account, AccountId, AccountKind, AccountStatus, Error, Password, PlayerRef, Result,
        Username,
    },
    store::{Conn, accounts},
};

fn unknown() -> Error {
    Error::internal("no person has that name or id")
}

/// Creates an account, even if registration is closed.
pub async fn create(app: &App, name: Username, password: Password) -> Result<Account> {
    let hash = passwords::hash(app, password).await?;
    let now = app.clock.now();
    app.db
        .transaction(move |tx| accounts::insert(tx, &name, Some(&hash), now))
        .await
}

/// Sets a password, and ends the account's logins, personal tokens, identities, webhooks and
/// recovery code.
pub async fn reset_password(app: &App, player: &PlayerRef, password: Password) -> Result<Account> {
    let id = find(app, player).await?;
    let hash = passwords::hash(app, password).await?;
    revoking(app, move |tx, revoked| {
        let account = lock_person(tx, id)?;
        accounts::set_password(tx, id, &hash)?;
        revoked.extend(revocation::delete_all_access(tx, id)?);
        Ok(account)
    })
    .await
}

pub async fn rename(app: &App, player: &PlayerRef, name: Username) -> Result<Account> {
    let id = find(app, player).await?;
    app.db
        .transaction(move |tx| {
            lock_person(tx, id)?;
            accounts::rename(tx, id, &name)
        })
        .await
}

pub async fn set_banned(app: &App, player: &PlayerRef, banned: bool) -> Result<Account> {
    let id = find(app, player).await?;
    let account = app.db.transaction(move |tx| lock_person(tx, id)).await?;
    if banned {
        removal::ban(app, id).await?;
    } else {
        app.db
            .run(move |conn| accounts::set_status(conn, id, AccountStatus::Active))
            .await?;
    }
    Ok(account)
}

async fn find(app: &App, player: &PlayerRef) -> Result<AccountId> {
    // On the command line, `me` names nobody.
    if matches!(player, PlayerRef::Me) {
        return Err(unknown());
    }
    Ok(players::find(app, None, player)
        .await?
        .ok_or_else(unknown)?
        .id)
}

/// Locks an account, unless it is a bot's or has been erased.
fn lock_person(tx: &mut Conn, id: AccountId) -> Result<Account> {
    let account = accounts::lock_one(tx, id)?.account;
    if account.kind == AccountKind::Bot || account.status == AccountStatus::Erased {
        return Err(unknown());
    }
    Ok(account)
}
