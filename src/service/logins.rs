//! Signing up, in and out.

use chrono::TimeDelta;
use uuid::Uuid;

use super::{accounts, passwords, trust};
use crate::{
    config::Registration,
    model::{
        Account, AccountId, AccountKind, Client, Error, LoginInfo, Page, Paging, Password,
        RecoveryCode, RefreshToken, Result, Tokens, Username, name_key, random_secret,
    },
    node::{Allowance, App},
    store::{self, Conn},
};

/// A login that is not refreshed for this long has ended.
pub const LAPSES_AFTER: TimeDelta = TimeDelta::days(365);

const WRONG_PASSWORD: Error =
    Error::InvalidCredentials("The username or the password is wrong. Check both.");
const WRONG_CODE: Error =
    Error::InvalidCredentials("The username or the recovery code is wrong. A code works once.");
const SPENT_TOKEN: Error = Error::InvalidCredentials(
    "This refresh token is unknown or its login has ended. Sign in again.",
);

pub(super) fn require_registration(app: &App, kind: AccountKind) -> Result<()> {
    match (app.config.registration, kind) {
        (Registration::Closed, _) => Err(Error::RegistrationClosed(
            "Ask the operator of this server for an account.",
        )),
        (Registration::NoGuests, AccountKind::Guest) => Err(Error::RegistrationClosed(
            "This server takes no guests. Register.",
        )),
        _ => Ok(()),
    }
}

pub async fn register(
    app: &App,
    client: Client,
    name: Username,
    password: Password,
) -> Result<Tokens> {
    require_registration(app, AccountKind::Registered)?;
    app.rates.spend_by(Allowance::SignUps, client.address)?;
    let (hash, now) = (passwords::hash(app, password).await?, app.clock.now());
    sign_in(app, client, move |tx| {
        Ok((
            store::accounts::insert(tx, &name, Some(&hash), now)?,
            Vec::new(),
        ))
    })
    .await
}

pub async fn guest(app: &App, client: Client) -> Result<Tokens> {
    require_registration(app, AccountKind::Guest)?;
    app.rates.spend_by(Allowance::SignUps, client.address)?;
    let (name, now) = (Username::made_up("guest"), app.clock.now());
    sign_in(app, client, move |tx| {
        Ok((store::accounts::insert(tx, &name, None, now)?, Vec::new()))
    })
    .await
}

pub async fn login(app: &App, client: Client, name: &str, password: Password) -> Result<Tokens> {
    let key = name_key(name);
    app.rates
        .spend_by(Allowance::PasswordChecks, client.address)?;
    let wanted = key.clone();
    let found = app
        .db
        .run(move |conn| store::accounts::find_by_name(conn, &wanted))
        .await?;
    // By name and address together, so that guesses from elsewhere lock nobody out.
    let guess = app
        .rates
        .spend_by(Allowance::WrongPasswords, (key, client.address))?;
    let is_right = passwords::verify(
        app,
        password,
        found.as_ref().and_then(|found| found.password_hash.clone()),
        guess,
    )
    .await?;
    let found = found.filter(|_| is_right).ok_or(WRONG_PASSWORD)?;

    sign_in(app, client, move |tx| {
        // A change of password or a ban may have come while the hash was computed.
        let locked = store::accounts::lock_one(tx, found.account.id)?;
        if locked.password_hash != found.password_hash {
            return Err(WRONG_PASSWORD);
        }
        locked
            .account
            .status
            .admit()
            .map(|()| (locked.account, Vec::new()))
    })
    .await
}

/// Uses up the code, and ends all other logins, personal tokens and webhooks.
pub async fn recover(
    app: &App,
    client: Client,
    name: &str,
    code: RecoveryCode,
    password: Password,
) -> Result<Tokens> {
    let (key, code) = (name_key(name), Some(code.hash().to_vec()));
    app.rates
        .spend_by(Allowance::PasswordChecks, client.address)?;
    // Apart from wrong passwords, since those are what leads somebody here.
    let guess = app.rates.spend_by(
        Allowance::WrongPasswords,
        ("recovery", &key, client.address),
    )?;
    let found = app
        .db
        .run(move |conn| store::accounts::find_by_name(conn, &key))
        .await?;
    let found = found.filter(|found| found.recovery_hash == code);
    guess.refund_unless(found.is_none());
    let id = found.ok_or(WRONG_CODE)?.account.id;

    let hash = passwords::hash(app, password).await?;
    sign_in(app, client, move |tx| {
        let locked = Some(store::accounts::lock_one(tx, id)?)
            .filter(|locked| locked.recovery_hash == code)
            .ok_or(WRONG_CODE)?;
        locked.account.status.admit()?;
        Ok((locked.account, accounts::reset(tx, id, &hash)?))
    })
    .await
}

/// Starts a login in the transaction in which `admit` returns the account, and any credentials that it has ended.
async fn sign_in(
    app: &App,
    client: Client,
    admit: impl FnOnce(&mut Conn) -> Result<(Account, Vec<Uuid>)> + Send + 'static,
) -> Result<Tokens> {
    let (refresh_token, now) = (RefreshToken::random(), app.clock.now());
    let started = trust::revoking(app, move |tx| {
        let (account, ended) = admit(tx)?;
        let login = store::logins::insert(
            tx,
            account.id,
            &refresh_token,
            client.user_agent.as_deref(),
            now,
        )?;
        Ok(((account, login), ended))
    });
    let (account, login) = started.await?;
    Ok(Tokens {
        access_token: app.signer.sign(account.id, login, now)?,
        account,
        refresh_token,
    })
}

/// A token stays good until the one that it returned has been used, and returns that same one each time. So a lost
/// answer or many refreshes at once sign nobody out, and any later use shows that the token was copied.
pub async fn refresh(app: &App, token: &str) -> Result<Tokens> {
    let (token, now) = (
        RefreshToken::read(token).ok_or(SPENT_TOKEN)?,
        app.clock.now(),
    );
    let refreshed = trust::revoking(app, move |tx| {
        let chain = store::logins::lock(tx, &token)?.ok_or(SPENT_TOKEN)?;
        let account = store::accounts::find(tx, AccountId(chain.account_id))?
            .ok_or(SPENT_TOKEN)?
            .account;
        account.status.admit()?;

        let is_current = chain.current_hash.is_none_or(|hash| hash == token.hash());
        let is_previous = chain.previous_hash.is_some_and(|hash| hash == token.hash());
        if !(is_current || is_previous) || now - chain.last_used_at > LAPSES_AFTER {
            return Ok((None, store::logins::delete(tx, account.id, &[chain.id])?));
        }
        let salt = if is_current {
            random_secret().to_vec()
        } else {
            chain.salt
        };
        store::logins::rotate(tx, chain.id, &token, &salt, now)?;
        Ok((Some((account, chain.id, token.next(&salt))), Vec::new()))
    });
    let (account, login, refresh_token) = refreshed.await?.ok_or(SPENT_TOKEN)?;
    Ok(Tokens {
        access_token: app.signer.sign(account.id, login, now)?,
        account,
        refresh_token,
    })
}

pub async fn list(app: &App, caller: AccountId, paging: Paging) -> Result<Page<LoginInfo>> {
    app.db
        .run(move |conn| store::logins::list(conn, caller, &paging))
        .await
}

pub async fn end(app: &App, caller: AccountId, login: Uuid) -> Result<()> {
    trust::revoke_one(app, "login", move |tx| {
        store::logins::delete(tx, caller, &[login])
    })
    .await
}

/// A login that another request has just ended is no error here.
pub async fn logout(app: &App, caller: AccountId, login: Uuid) -> Result<()> {
    trust::revoking(app, move |tx| {
        store::logins::delete(tx, caller, &[login]).map(|_| ((), vec![login]))
    })
    .await
}
