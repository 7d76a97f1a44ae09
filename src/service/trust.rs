//! Who a token belongs to, and how a token stops working.

use std::{
    net::IpAddr,
    time::{Duration, Instant},
};

use uuid::Uuid;

use crate::{
    model::{AccountId, Caller, Error, PersonalToken, Result, Visitor},
    node::{Allowance, App},
    store::{self, Conn, accounts::Stored},
};

/// How long anything may remember that a credential was good. The list of revocations is kept for longer.
pub(super) const REMEMBERED_FOR: Duration = Duration::from_secs(10 * 60);

pub async fn authenticate(app: &App, token: &str, address: IpAddr) -> Result<Caller> {
    let Some(personal) = PersonalToken::read(token) else {
        let caller = app.signer.check(token, app.clock.now())?;
        return check(app, caller).await.map(|()| caller);
    };
    let (hash, asked_at) = (personal.hash(), Instant::now());
    let caller = match app.personal_tokens.get(&hash) {
        Some((asked_at, caller)) if asked_at.elapsed() < REMEMBERED_FOR => {
            return check(app, caller).await.map(|()| caller);
        }
        Some((_, caller)) => caller,
        None => {
            // A script that loops on a dead token spends that token's allowance long before its neighbours' one.
            let by_token = app.rates.spend_by(Allowance::DeadTokens, hash)?;
            let by_address = app.rates.spend(
                Allowance::DeadTokens,
                Visitor {
                    caller: None,
                    address,
                },
            )?;
            let found = app
                .db
                .run(move |conn| store::tokens::holder(conn, hash))
                .await;
            by_token.refund_unless(matches!(found, Ok(None)));
            by_address.refund_unless(matches!(found, Ok(None)));
            found?.ok_or(Error::Unauthenticated)?
        }
    };
    confirm(app, caller).await?;
    app.personal_tokens.insert(hash, (asked_at, caller));
    Ok(caller)
}

/// Asks the database only if the credential is on this node's list, or the list is too old to trust. Trouble with the
/// database is then `Unavailable`, and never signs anybody out.
pub(super) async fn check(app: &App, caller: Caller) -> Result<()> {
    if app.revocations.trusts(caller.credential.id()) {
        Ok(())
    } else {
        confirm(app, caller).await
    }
}

pub(super) async fn confirm(app: &App, caller: Caller) -> Result<()> {
    let guess = app
        .rates
        .spend_by(Allowance::DeadTokens, caller.credential.id())?;
    let admitted = app.db.run(move |conn| admit(conn, caller)).await;
    guess.refund_unless(matches!(
        admitted,
        Err(Error::Unauthenticated | Error::AccountBanned)
    ));
    admitted
}

fn admit(conn: &mut Conn, caller: Caller) -> Result<()> {
    store::logins::account_status(conn, caller)?
        .ok_or(Error::Unauthenticated)?
        .admit()
}

/// Locks the caller's account, for a change that must not slip in during the seconds that a revocation takes to spread.
pub(super) fn lock_own(tx: &mut Conn, caller: Caller) -> Result<Stored> {
    let stored = store::accounts::lock_one(tx, caller.account)?;
    admit(tx, caller).map(|()| stored)
}

/// An account's logins and personal tokens.
pub(super) fn credentials(conn: &mut Conn, account: AccountId) -> Result<Vec<Uuid>> {
    Ok([
        store::logins::ids(conn, account)?,
        store::tokens::ids(conn, account)?,
    ]
    .concat())
}

/// Stops trusting these credentials on this node, open streams included.
pub fn distrust(app: &App, credentials: Vec<Uuid>) {
    app.revocations.add(&credentials);
    app.wakeups.wake_holders(&credentials);
}

/// Runs a transaction that returns the credentials that it has ended, and tells every node of them.
pub(super) async fn revoking<T: Send + 'static>(
    app: &App,
    work: impl FnOnce(&mut Conn) -> Result<(T, Vec<Uuid>)> + Send + 'static,
) -> Result<T> {
    let now = app.clock.now();
    let revoked = app.db.transaction(move |tx| {
        let (value, credentials) = work(tx)?;
        store::logins::revoke(tx, &credentials, now)?;
        Ok((value, credentials))
    });
    let (value, credentials) = revoked.await?;
    distrust(app, credentials);
    Ok(value)
}

pub(super) async fn revoke_one(
    app: &App,
    what: &'static str,
    delete: impl FnOnce(&mut Conn) -> Result<Vec<Uuid>> + Send + 'static,
) -> Result<()> {
    let existed = revoking(app, |tx| {
        delete(tx).map(|deleted| (!deleted.is_empty(), deleted))
    })
    .await?;
    existed.then_some(()).ok_or(Error::NotFound(what))
}
