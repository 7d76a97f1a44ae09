//! An account's email address, and signing in with a code that was mailed to it.

use std::net::IpAddr;

use super::{
    admission::require_registration, authentication::lock_caller, identities, profile,
    proof::Proof, revocation,
};
use crate::{
    app::{App, Charge, RateLimit},
    model::{
        AccountId, AccountKind, Caller, Client, ClockReading, Destination, EmailAddress,
        EmailLimit, Endpoint, Error, GivenCode, Hash, Limits, MailOrder, Mailbox, NewChain,
        Password, Recipient, Result, Tokens, Username, Visitor, link_secret,
    },
    rules::Time,
    service::notifications::waiting,
    store::{
        Tx,
        accounts::{self, email_codes, logins, settings},
        notifications::{endpoints, mailboxes, mails, outbox},
    },
};

pub const WRONG_CODE: Error = Error::InvalidCredentials(
    "The code is wrong, used, or over 15 minutes old. Only the newest one works. Check it, or ask for another.",
);

/// One limit on one address. Use it under the address's lock.
struct Counter {
    limit: EmailLimit,
    key: Hash,
    clock: ClockReading,
}

impl Counter {
    async fn new(app: &App, limit: EmailLimit, address: &EmailAddress) -> Result<Self> {
        Ok(Self {
            limit,
            key: limit.counter(address, &app.signer),
            // This also stores an outage that has just ended, and so makes its codes lapse.
            clock: app.read_clock().await?,
        })
    }

    /// Counts an attempt unless it `succeeds`, and refuses even to make it once the limit is reached.
    fn attempt(&self, tx: &mut Tx, succeeds: impl FnOnce(&mut Tx) -> Result<bool>) -> Result<bool> {
        let earlier = email_codes::attempts(tx, self.key)?;
        self.limit.check(&earlier, self.clock.timeline())?;
        let has_succeeded = succeeds(tx)?;
        if !has_succeeded {
            email_codes::add_attempt(tx, self.key, self.clock.now)?;
        }
        Ok(has_succeeded)
    }

    fn enqueue(&self, tx: &mut Tx, order: &MailOrder, limits: Limits) -> Result<()> {
        if limits == Limits::On {
            self.attempt(tx, |_| Ok(false))?;
        }
        mails::enqueue(tx, order, self.clock.now)
    }
}

pub async fn find(app: &App, account: AccountId) -> Result<Option<Endpoint>> {
    app.db.run(move |conn| mailboxes::find(conn, account)).await
}

/// Mails a code with which the caller's login can verify an address. It replaces any earlier one.
pub async fn ask_to_verify(
    app: &App,
    caller: Caller,
    from: IpAddr,
    to: Recipient,
    password: Option<Password>,
) -> Result<()> {
    let proof = Proof::by_password_or_sign_in(app, caller, password).await?;
    let visitors = [Visitor::SignedIn(caller), Visitor::Anonymous(from)];
    let charges = Charge::all(visitors.map(|visitor| {
        app.limiters
            .rates
            .charge_visitor(RateLimit::EmailCodes, visitor)
    }))?;
    let counter = Counter::new(app, EmailLimit::VerifyMails, &to.address).await?;
    let limits = app.ledger.limits;
    let asked = app.db.transaction(move |tx| {
        mailboxes::lock(tx, &to.address)?;
        proof.lock_account(tx)?;
        revocation::cancel_verifications(tx, caller.account)?;
        counter.enqueue(
            tx,
            &MailOrder::Verify(caller.account, caller.credential.login()?, to),
            limits,
        )
    });
    asked
        .await
        .inspect_err(|_| charges.into_iter().for_each(Charge::refund))
}

/// Makes the address that the code was mailed to the account's. A guest becomes a registered account.
pub async fn verify(app: &App, caller: Caller, code: &str) -> Result<Endpoint> {
    let login = caller.credential.login()?;
    let code = GivenCode::read(code, &app.signer);
    let unverified = app.db.run(move |conn| email_codes::unverified(conn, login));
    let to = unverified.await?.ok_or(WRONG_CODE)?;
    let counter = Counter::new(app, EmailLimit::WrongCodes, &to.address).await?;
    let now = counter.clock.now;
    let may_register = require_registration(app, AccountKind::Registered);
    let waiting = waiting::list(app, caller.account).await?;

    let verified = app.db.transaction(move |tx| {
        mailboxes::lock(tx, &to.address)?;
        let account = lock_caller(tx, caller)?.account;
        let is_right =
            counter.attempt(tx, |tx| {
                // The login may have asked for another address while this waited for the locks.
                let is_current = email_codes::unverified(tx, login)?
                    .is_some_and(|current| current.address.key() == to.address.key());
                Ok(is_current
                    && email_codes::owners(tx, Some(login), code, now)?.contains(&account.id))
            })?;
        if !is_right {
            return Ok(None);
        }
        if mailboxes::holder(tx, &to.address)?.is_some_and(|holder| holder != account.id) {
            return Err(Error::IdentityTaken);
        }
        if account.kind == AccountKind::Guest {
            may_register?;
            if Username::could_be_made_up(&account.username) {
                profile::name_former_guest(tx, &account, &Username::made_up("player"), now)?;
            }
            accounts::set_registered(tx, account.id)?;
        }
        let endpoint = replace(tx, caller, to, now)?;
        for (kind, log) in waiting {
            outbox::enqueue_for(tx, endpoint.id, kind, Some((log.id, log.version())), now)?;
        }
        Ok(Some(endpoint))
    });
    verified.await?.ok_or(WRONG_CODE)
}

fn replace(tx: &mut Tx, caller: Caller, to: Recipient, now: Time) -> Result<Endpoint> {
    let former = revocation::delete_address(tx, caller.account)?;
    let same = former
        .as_ref()
        .and_then(Endpoint::mailbox)
        .filter(|former| former.to.address.key() == to.address.key());
    let mailbox = match same {
        Some(same) => Mailbox { to, ..same.clone() },
        None => Mailbox {
            to,
            unsubscribe_token: link_secret(),
            last_digest_at: None,
        },
    };
    let mut endpoint = Endpoint::new(caller, Destination::Email(mailbox), true, now);
    if let Some(former) = &former {
        // The notices that are queued then stay.
        endpoint.id = former.id;
        if same.is_none() {
            tell_of_removal(tx, former, now)?;
        }
    }
    endpoints::insert(tx, endpoint.clone())?;
    Ok(endpoint)
}

fn tell_of_removal(tx: &mut Tx, former: &Endpoint, now: Time) -> Result<()> {
    match former.mailbox().filter(|_| former.health.enabled) {
        Some(mailbox) => mails::enqueue(
            tx,
            &MailOrder::Removed(former.account, mailbox.to.clone()),
            now,
        ),
        None => Ok(()),
    }
}

/// Removes the caller's address, and any that waits to be verified, unless it is the last way to sign in.
pub async fn remove(app: &App, caller: Caller) -> Result<()> {
    let ways = identities::WaysIn::of(app);
    let now = app.clock.now();
    let removed = app.db.transaction(move |tx| {
        let account = lock_caller(tx, caller)?.account;
        let Some(former) = revocation::delete_address(tx, account.id)? else {
            return Ok(());
        };
        ways.require_one(tx, &account)?;
        tell_of_removal(tx, &former, now)
    });
    removed.await
}

/// Queues a mail with a code. Whether an account has the address is found out only when it is sent, so
/// neither the answer nor its speed can tell.
pub async fn ask_to_sign_in(app: &App, from: IpAddr, address: EmailAddress) -> Result<()> {
    app.limiters
        .rates
        .charge_visitor(RateLimit::EmailCodes, Visitor::Anonymous(from))?;
    let counter = Counter::new(app, EmailLimit::SignInMails, &address).await?;
    let limits = app.ledger.limits;
    let asked = app.db.transaction(move |tx| {
        mailboxes::lock(tx, &address)?;
        // Otherwise all would arrive together when the mail server is back, and one code of them work.
        mails::delete_failed_sign_ins(tx, &address)?;
        counter.enqueue(tx, &MailOrder::SignIn(address), limits)
    });
    asked.await
}

pub async fn sign_in(
    app: &App,
    client: Client,
    address: EmailAddress,
    code: &str,
) -> Result<Tokens> {
    app.limiters
        .rates
        .charge(RateLimit::PasswordChecks, client.address)?;
    let code = GivenCode::read(code, &app.signer);
    let counter = Counter::new(app, EmailLimit::WrongCodes, &address).await?;
    let now = counter.clock.now;
    let chain = NewChain::random();
    let refresh_token = chain.first;

    let begun = app.db.transaction(move |tx| {
        mailboxes::lock(tx, &address)?;
        let mut owner = None;
        let mut is_right = |tx: &mut Tx| {
            owner = owner_of_code(tx, &address, code, now)?;
            Ok(owner.is_some())
        };
        match code {
            GivenCode::Digits(_) => counter.attempt(tx, is_right)?,
            GivenCode::Link(_) => is_right(tx)?,
        };
        let Some(id) = owner else {
            return Ok(None);
        };
        let account = accounts::lock_one(tx, id)?.account;
        // A recovery or an erasure may have removed the address while this waited for the account.
        if owner_of_code(tx, &address, code, now)? != Some(id) {
            return Ok(None);
        }
        account.require_active()?;
        email_codes::delete_sign_ins(tx, id)?;
        let login = logins::insert(tx, id, &chain, client.user_agent.as_deref(), now)?;
        logins::set_by_email(tx, login)?;
        Ok(Some((account, login)))
    });
    let (account, login) = begun.await?.ok_or(WRONG_CODE)?;
    Ok(Tokens {
        access_token: app.signer.sign(account.id, login, now)?,
        account,
        refresh_token,
    })
}

/// The account that has this address, if the code signs in to it. The address is looked up only for a code
/// that exists, so the time that a wrong one takes says nothing about it.
fn owner_of_code(
    tx: &mut Tx,
    address: &EmailAddress,
    code: GivenCode,
    now: Time,
) -> Result<Option<AccountId>> {
    let owners = email_codes::owners(tx, None, code, now)?;
    if owners.is_empty() {
        return Ok(None);
    }
    Ok(mailboxes::holder(tx, address)?.filter(|holder| owners.contains(holder)))
}

/// Turns off the digests of the account whose mails have this token.
pub async fn unsubscribe(app: &App, token: String) -> Result<()> {
    const UNKNOWN: Error = Error::NotFound("subscription");
    if token.contains(char::is_control) {
        return Err(UNKNOWN);
    }
    let done = app.db.transaction(move |tx| {
        let account = mailboxes::holder_of_token(tx, &token)?.ok_or(UNKNOWN)?;
        if accounts::lock_one(tx, account)?.account.status.is_erased() {
            return Err(UNKNOWN);
        }
        let mut changed = settings::get(tx, account)?;
        changed.is_unsubscribed = true;
        settings::put(tx, account, &changed)
    });
    done.await
}
