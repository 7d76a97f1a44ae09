//! Proof that a caller owns the account and has not just stolen a token. Adding or changing a way to
//! sign in needs it. Removing an email address does not, and the address is told.

use chrono::TimeDelta;

use super::{authentication::lock_caller, passwords};
use crate::{
    app::{App, Charge, RateLimit},
    model::{AccountKind, Caller, Denial, Error, Password, Result},
    rules::Time,
    store::{
        Tx,
        accounts::{self, StoredAccount},
    },
};

/// How long a sign-in counts as proof. Refreshing its tokens does not extend that.
const RECENT: TimeDelta = TimeDelta::minutes(10);

/// Hashing is slow, so a password is checked before the transaction that needs the proof.
pub(super) struct Proof {
    caller: Caller,
    evidence: Evidence,
}

enum Evidence {
    /// The caller knew the password with this hash.
    Password(String),
    /// The caller has just signed in with a mailed code, which stands in for the password.
    Email,
    /// The caller must have proved who they are after this time, unless they are a guest.
    SignInAfter(Time),
}

impl Proof {
    /// Needs the password, which the request has in `field`. A recent sign-in by email stands in,
    /// and for an account that has no password any recent sign-in does. A guest is refused.
    pub async fn by_password(
        app: &App,
        caller: Caller,
        field: &'static str,
        password: Option<Password>,
    ) -> Result<Self> {
        let stored = load(app, caller).await?;
        if stored.account.kind == AccountKind::Guest {
            return Err(Error::Forbidden(
                Denial::Guest,
                "A guest has no password. POST /v1/me/upgrade sets one.",
            ));
        }
        if stored.password_hash.is_some() && password.is_none() {
            if !has_just_signed_in_by_email(app, caller).await? {
                return Err(Error::invalid(field, "this field is required"));
            }
            let evidence = Evidence::Email;
            return Ok(Self { caller, evidence });
        }
        Self::check(app, caller, stored, password).await
    }

    /// Needs either the password or a recent sign-in. A guest needs neither.
    pub async fn by_password_or_sign_in(
        app: &App,
        caller: Caller,
        password: Option<Password>,
    ) -> Result<Self> {
        Self::check(app, caller, load(app, caller).await?, password).await
    }

    async fn check(
        app: &App,
        caller: Caller,
        stored: StoredAccount,
        password: Option<Password>,
    ) -> Result<Self> {
        let (Some(hash), Some(password)) = (stored.password_hash, password) else {
            let evidence = Evidence::SignInAfter(app.clock.now() - RECENT);
            return Ok(Self { caller, evidence });
        };
        // Wrong guesses count by login, so that a thief with one login cannot stop the owner from
        // changing the password.
        let limiter = &app.limiters.rates;
        let [_, charge] = Charge::all([
            limiter.charge(RateLimit::PasswordChecks, caller.account),
            limiter.charge(RateLimit::WrongPasswords, caller.credential.id()),
        ])?;
        if !passwords::verify(app, password, Some(hash.clone()), charge).await? {
            return Err(Error::WrongPassword);
        }
        let evidence = Evidence::Password(hash);
        Ok(Self { caller, evidence })
    }

    pub fn is_by_email(&self) -> bool {
        matches!(self.evidence, Evidence::Email)
    }

    /// Locks the account, and fails unless the proof holds under that lock.
    pub fn lock_account(&self, tx: &mut Tx) -> Result<StoredAccount> {
        let stored = lock_caller(tx, self.caller)?;
        match &self.evidence {
            Evidence::Password(hash) if stored.password_hash.as_ref() != Some(hash) => {
                Err(Error::WrongPassword)
            }
            Evidence::SignInAfter(time)
                if stored.account.kind != AccountKind::Guest
                    && !accounts::logins::was_proved_after(
                        tx,
                        self.caller.credential.login()?,
                        *time,
                    )? =>
            {
                Err(Error::Forbidden(
                    Denial::SignInAgain,
                    "This needs the account's password, or a sign-in within the last 10 minutes. A sign-in with a provider counts from its token's auth_time, so ask the provider for prompt=login.",
                ))
            }
            _ => Ok(stored),
        }
    }
}

async fn has_just_signed_in_by_email(app: &App, caller: Caller) -> Result<bool> {
    let login = caller.credential.login()?;
    let begun = app
        .db
        .run(move |conn| accounts::logins::begun_by_email_at(conn, login));
    let begun = begun.await?;
    let clock = app.read_clock().await?;
    // Two nodes' clocks may differ a little.
    let recent = TimeDelta::seconds(-5)..RECENT;
    Ok(begun.is_some_and(|time| recent.contains(&clock.timeline().age(time))))
}

async fn load(app: &App, caller: Caller) -> Result<StoredAccount> {
    let found = app.db.run(move |conn| accounts::find(conn, caller.account));
    found.await?.ok_or(Error::Unauthenticated)
}
