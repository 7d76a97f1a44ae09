//! Signing in with an identity at another provider, and linking and unlinking one.
//!
//! A nonce is spent by the transaction that it lets succeed. After a refusal such as
//! `username_taken`, the same ID token can therefore be sent again.

use super::{
    admission::{Admission, require_registration},
    grants,
    id_tokens::{self, SPENT_NONCE},
    profile,
    proof::Proof,
};
use crate::{
    app::{App, Charge, RateLimit},
    model::{
        Account, AccountId, AccountKind, Caller, Client, Denial, Error, IdempotencyKey, Identity,
        IdentityClaim, Invitation, Limit, LinkedIdentity, LoginId, NewChain, Page, Paging,
        Password, RefreshToken, RequestKey, Result, Tokens, Username,
    },
    rules::Time,
    store::{
        Conn, Tx,
        accounts::{self, identities, logins, nonces},
        notifications::mailboxes,
        request_keys,
    },
};

pub struct SignedIn {
    pub tokens: Tokens,
    pub is_new_account: bool,
}

/// Signs in to the account that has the identity, and creates one if none does.
pub async fn sign_in(
    app: &App,
    client: Client,
    claim: IdentityClaim,
    invitation: Option<Invitation>,
    key: Option<IdempotencyKey>,
) -> Result<SignedIn> {
    let charge = app
        .limiters
        .rates
        .charge(RateLimit::ProviderSignIns, client.address)?;
    let verified = id_tokens::verify(app, &claim).await?;

    let admission = Admission::check(app, client.address, AccountKind::Registered, invitation);
    let newcomer = admission
        .await
        .and_then(|admission| Ok((admission, name_for_new_account(app, &claim)?)));
    let wanted = verified.identity.clone();
    let holder = app.db.run(move |conn| identities::holder(conn, &wanted));
    if holder.await?.is_none() && newcomer.is_ok() {
        let sign_up = app
            .limiters
            .rates
            .charge(RateLimit::SignUps, client.address);
        Charge::all([Ok(charge), sign_up])?;
    }

    let now = app.clock.now();
    let attempt = SignIn {
        client,
        claim,
        key,
        identity: verified.identity,
        authenticated_at: verified.authenticated_at + app.clock.lead(),
        newcomer,
        now,
    };
    let login = app.db.transaction(move |tx| attempt.run(tx)).await?;
    Ok(SignedIn {
        is_new_account: login.is_new_account,
        tokens: Tokens {
            access_token: app.signer.sign(login.account.id, login.id, now)?,
            account: login.account,
            refresh_token: login.refresh_token,
        },
    })
}

/// A sign-in whose ID token has been checked.
struct SignIn {
    client: Client,
    claim: IdentityClaim,
    key: Option<IdempotencyKey>,
    identity: Identity,
    authenticated_at: Time,
    /// It is an error only if the identity turns out to have no account.
    newcomer: Result<(Admission, Username)>,
    now: Time,
}

struct Login {
    id: LoginId,
    account: Account,
    refresh_token: RefreshToken,
    is_new_account: bool,
}

impl SignIn {
    fn run(self, tx: &mut Tx) -> Result<Login> {
        let nonce = nonces::lock(tx, &self.claim.nonce, self.now)?.ok_or(SPENT_NONCE)?;
        // Refresh tokens are not stored. One that is derived from the request can be given again
        // to a repeat of that request, and to nobody else.
        let tokens = match &self.key {
            Some(key) => {
                let request = format!("{} {}", self.claim.canonical(), key.as_str());
                NewChain::derived(&nonce.salt, &request)
            }
            None => NewChain::random(),
        };
        let refresh_token = tokens.first;
        if nonce.is_spent {
            return repeat(tx, refresh_token, nonce.made_account);
        }

        let existing = lock_holder(tx, &self.identity)?;
        let is_new_account = existing.is_none();
        let account = match existing {
            Some(account) => account,
            None => {
                let (admission, name) = self.newcomer?;
                let id = admission.create_account(tx, &name, None, self.now)?.id;
                identities::insert(tx, id, &self.identity, self.now)?;
                nonces::note_new_account(tx, &self.claim.nonce)?;
                accounts::set_registered(tx, id)?
            }
        };
        account.require_active()?;
        identities::add_shared_id(tx, &self.identity)?;
        nonces::spend(tx, &self.claim.nonce)?;
        let agent = self.client.user_agent.as_deref();
        let id = logins::insert(tx, account.id, &tokens, agent, self.now)?;
        logins::set_authenticated_at(tx, id, self.authenticated_at)?;
        Ok(Login {
            id,
            account,
            refresh_token,
            is_new_account,
        })
    }
}

/// Finds the login that an earlier try of the same request began, unless it has been refreshed.
fn repeat(tx: &mut Tx, refresh_token: RefreshToken, is_new_account: bool) -> Result<Login> {
    let login = logins::find(tx, &refresh_token)?
        .filter(|login| login.chain.position == 1)
        .ok_or(SPENT_NONCE)?;
    login.account.require_active()?;
    Ok(Login {
        id: login.id,
        account: login.account,
        refresh_token,
        is_new_account,
    })
}

/// Locks an identity, and the account that has it.
pub(super) fn lock_holder(tx: &mut Tx, identity: &Identity) -> Result<Option<Account>> {
    identities::lock(tx, identity)?;
    let Some(id) = identities::holder(tx, identity)? else {
        return Ok(None);
    };
    let account = accounts::lock_one(tx, id)?.account;
    // A recovery or an erasure may have unlinked it while this waited for the account.
    Ok(identities::holder(tx, identity)?.map(|_| account))
}

/// Fails unless the claim may make a registered account, with the name that it asks for.
fn name_for_new_account(app: &App, claim: &IdentityClaim) -> Result<Username> {
    require_registration(app, AccountKind::Registered)?;
    let Some(text) = &claim.username else {
        return Ok(Username::made_up("player"));
    };
    let name = Username::read(text)?;
    app.words.check_username(&name)?;
    Ok(name)
}

/// Links an identity to the caller's account. A guest becomes a registered account.
pub async fn link(
    app: &App,
    caller: Caller,
    claim: IdentityClaim,
    password: Option<Password>,
    key: Option<IdempotencyKey>,
) -> Result<LinkedIdentity> {
    let key = key.map(|key| key.scoped(caller.account, "/v1/me/identities", &claim.canonical()));
    let provider = claim.provider.clone();
    if let Some(linked) = app
        .db
        .run(move |conn| linked_by(conn, key, &provider))
        .await?
    {
        return Ok(linked);
    }
    let proof = Proof::by_password_or_sign_in(app, caller, password).await?;
    app.limiters
        .rates
        .charge(RateLimit::ProviderSignIns, caller.account)?;
    let identity = id_tokens::verify(app, &claim).await?.identity;
    let new_name = name_for_new_account(app, &claim);
    let now = app.clock.now();

    let linking = app.db.transaction(move |tx| {
        let nonce = nonces::lock(tx, &claim.nonce, now)?.ok_or(SPENT_NONCE)?;
        if nonce.is_spent {
            // An earlier try may have committed while this one waited for the nonce.
            return linked_by(tx, key, &claim.provider)?.ok_or(SPENT_NONCE);
        }
        nonces::spend(tx, &claim.nonce)?;
        identities::lock(tx, &identity)?;
        let account = proof.lock_account(tx)?.account;
        if let Some(linked) = already_linked(tx, account.id, &identity)? {
            return Ok(linked);
        }
        if account.kind == AccountKind::Guest {
            profile::name_former_guest(tx, &account, &new_name?, now)?;
            accounts::set_registered(tx, account.id)?;
        }
        request_keys::claim(tx, key, account.id, now)?;
        identities::insert(tx, account.id, &identity, now)
    });
    linking.await
}

/// The identity that an earlier try of this request linked.
fn linked_by(
    conn: &mut Conn,
    key: Option<RequestKey>,
    provider: &str,
) -> Result<Option<LinkedIdentity>> {
    let Some(account) = key.map_or(Ok(None), |key| request_keys::find(conn, key))? else {
        return Ok(None);
    };
    let mut all = identities::list(conn, account)?.into_iter();
    Ok(all.find(|linked| {
        linked
            .identity
            .provider
            .eq_ignore_ascii_case(provider.trim())
    }))
}

/// Returns the identity if the account has it already, and fails if the account cannot have it.
fn already_linked(
    tx: &mut Tx,
    account: AccountId,
    identity: &Identity,
) -> Result<Option<LinkedIdentity>> {
    let holder = identities::holder(tx, identity)?;
    if holder.is_some_and(|holder| holder != account) {
        return Err(Error::IdentityTaken);
    }
    let at_provider = identities::list(tx, account)?
        .into_iter()
        .find(|linked| linked.identity.provider == identity.provider);
    match at_provider {
        Some(_) if holder.is_none() => Err(Error::LimitReached(
            Limit::Identities,
            "This account has another identity at that provider. Unlink that one first.".into(),
        )),
        same => Ok(same),
    }
}

/// The ways to sign in that this server offers, besides a password. The operator may have removed one that an account has.
pub(super) struct WaysIn {
    providers: Vec<String>,
    has_email: bool,
}

impl WaysIn {
    pub fn of(app: &App) -> Self {
        let names = app
            .providers
            .iter()
            .map(|provider| provider.name().to_owned());
        Self {
            providers: names.collect(),
            has_email: app.mailer.is_some(),
        }
    }

    /// Fails a transaction that has removed an account's last one.
    pub fn require_one(&self, tx: &mut Tx, account: &Account) -> Result<()> {
        let is_offered =
            |linked: &LinkedIdentity| self.providers.contains(&linked.identity.provider);
        if account.has_password
            || identities::list(tx, account.id)?.iter().any(is_offered)
            || self.has_email
                && mailboxes::find(tx, account.id)?.is_some_and(|mailbox| mailbox.health.enabled)
        {
            return Ok(());
        }
        Err(Error::Forbidden(
            Denial::LastSignIn,
            "This is the only way to sign in. Set a password or link a provider first.",
        ))
    }
}

/// Unlinks the caller's identity at a provider, unless it is the last way to sign in.
pub async fn unlink(
    app: &App,
    caller: Caller,
    provider: &str,
    password: Option<Password>,
) -> Result<()> {
    let provider = provider.trim().to_ascii_lowercase();
    let proof = Proof::by_password_or_sign_in(app, caller, password).await?;
    let ways = WaysIn::of(app);
    app.db
        .transaction(move |tx| {
            let account = proof.lock_account(tx)?.account;
            let all = identities::list(tx, account.id)?;
            let mut all = all.iter().map(|linked| &linked.identity);
            let unwanted = all.find(|identity| identity.provider == provider);
            grants::unlink_and_revoke(tx, unwanted.ok_or(Error::NotFound("identity"))?)?;
            ways.require_one(tx, &account)
        })
        .await
}

/// Lists the caller's identities by the names of their providers.
pub async fn list(app: &App, caller: AccountId, paging: Paging) -> Result<Page<LinkedIdentity>> {
    let after: String = paging.after()?.unwrap_or_default();
    let mut all = app
        .db
        .run(move |conn| identities::list(conn, caller))
        .await?;
    all.retain(|linked| linked.identity.provider > after);
    Ok(paging.page(all, |linked| linked.identity.provider.clone()))
}
