//! An account's name and password, and the ways back into it.

use uuid::Uuid;

use super::{logins::require_registration, passwords, players, trust};
use crate::{
    model::{
        Account, AccountId, AccountKind, Caller, Error, Password, PlayerRef, RecoveryCode, Result,
        Username,
    },
    node::{Allowance, App},
    store::{self, Conn, accounts},
};

pub async fn me(app: &App, caller: AccountId) -> Result<Account> {
    players::find(app, Some(caller), &PlayerRef::Me)
        .await?
        .ok_or(Error::Unauthenticated)
}

pub async fn rename(app: &App, caller: Caller, name: Option<Username>) -> Result<Account> {
    let Some(name) = name else {
        return me(app, caller.account).await;
    };
    let renamed = app.db.transaction(move |tx| {
        trust::lock_own(tx, caller)?;
        accounts::rename(tx, caller.account, &name)
    });
    renamed
        .await
        .inspect(|account| app.players.forget(account.id))
}

/// A guest keeps its id and matches.
pub async fn upgrade(
    app: &App,
    caller: Caller,
    name: Username,
    password: Password,
) -> Result<Account> {
    require_registration(app, AccountKind::Registered)?;
    app.rates
        .spend_by(Allowance::PasswordChecks, caller.account)?;
    let hash = passwords::hash(app, password).await?;
    let upgraded = app.db.transaction(move |tx| {
        if trust::lock_own(tx, caller)?.account.kind != AccountKind::Guest {
            return Err(Error::Forbidden(
                "This account is registered already. PATCH /v1/me renames it.",
            ));
        }
        accounts::set_password(tx, caller.account, &hash)?;
        accounts::rename(tx, caller.account, &name)
    });
    upgraded
        .await
        .inspect(|account| app.players.forget(account.id))
}

/// Ends all other logins.
pub async fn change_password(
    app: &App,
    caller: Caller,
    current: Password,
    new: Password,
) -> Result<()> {
    let proof = Proof::of(app, caller, current).await?;
    let hash = passwords::hash(app, new).await?;
    trust::revoking(app, move |tx| {
        proof.lock(tx)?;
        accounts::set_password(tx, caller.account, &hash)?;
        let mut others = store::logins::ids(tx, caller.account)?;
        others.retain(|&login| login != caller.credential.id());
        Ok(((), store::logins::delete(tx, caller.account, &others)?))
    })
    .await
}

/// Replaces the last one.
pub async fn new_recovery_code(
    app: &App,
    caller: Caller,
    password: Password,
) -> Result<RecoveryCode> {
    let (proof, code) = (
        Proof::of(app, caller, password).await?,
        RecoveryCode::random(),
    );
    let hash = code.hash();
    let stored = app.db.transaction(move |tx| {
        proof.lock(tx)?;
        accounts::set_recovery_hash(tx, caller.account, Some(hash))
    });
    stored.await.map(|()| code)
}

/// Sets a password, and ends whatever somebody who had the old one could have left behind. Returns what to revoke.
pub(super) fn reset(tx: &mut Conn, account: AccountId, password_hash: &str) -> Result<Vec<Uuid>> {
    accounts::set_password(tx, account, password_hash)?;
    cut_off(tx, account)
}

/// Ends every way into a locked account but its password, and every way that news gets out. Returns what to revoke.
pub(super) fn cut_off(tx: &mut Conn, account: AccountId) -> Result<Vec<Uuid>> {
    accounts::set_recovery_hash(tx, account, None)?;
    let webhooks = store::endpoints::webhook_ids(tx, account)?;
    store::endpoints::delete_webhooks(tx, account, &webhooks)?;
    let credentials = trust::credentials(tx, account)?;
    store::logins::delete(tx, account, &credentials)?;
    store::tokens::delete(tx, account, &credentials)?;
    Ok(credentials)
}

/// That a caller knew the password.
struct Proof {
    caller: Caller,
    hash: String,
}

impl Proof {
    async fn of(app: &App, caller: Caller, password: Password) -> Result<Self> {
        let stored = app
            .db
            .run(move |conn| accounts::find(conn, caller.account))
            .await?;
        let hash = (stored.and_then(|stored| stored.password_hash)).ok_or(Error::Forbidden(
            "A guest has no password. POST /v1/me/upgrade sets one.",
        ))?;
        app.rates
            .spend_by(Allowance::PasswordChecks, caller.account)?;
        // By login, so that somebody with a stolen one cannot keep the owner from changing the password.
        let guess = app
            .rates
            .spend_by(Allowance::WrongPasswords, caller.credential.id())?;
        let is_right = passwords::verify(app, password, Some(hash.clone()), guess).await?;
        is_right
            .then_some(Self { caller, hash })
            .ok_or(Error::WrongPassword)
    }

    /// Locks the account, if the password is still the same.
    fn lock(&self, tx: &mut Conn) -> Result<()> {
        let stored = trust::lock_own(tx, self.caller)?;
        (stored.password_hash.as_ref() == Some(&self.hash))
            .then_some(())
            .ok_or(Error::WrongPassword)
    }
}
