//! Revokes Apple's refresh tokens, as Apple requires when an account is erased.
//!
//! A job revokes each token whose identity no account has. It runs apart from the request that
//! unlinked the identity, so that request succeeds whatever Apple does.

use anyhow::anyhow;
use chrono::TimeDelta;

use crate::{
    app::App,
    model::{Grant, GrantId, Identity, Job, JobStep, Nonce, Result},
    rules::Time,
    store::{
        self, Tx,
        accounts::{grants, identities},
    },
};

const MIN_PAUSE: TimeDelta = TimeDelta::seconds(10);
const MAX_PAUSE: TimeDelta = TimeDelta::hours(1);
/// A token is deleted after this long even if it could not be revoked, since it is personal data.
const GIVE_UP_AFTER: TimeDelta = TimeDelta::days(1);

/// Stores the grant of a sign-in that is under way. If that sign-in has not succeeded by the time
/// that its nonce expires, the job revokes the grant.
pub(super) async fn keep(app: &App, identity: Identity, grant: Grant) -> Result<()> {
    let due_at = app.clock.now() + Nonce::LIFETIME;
    app.db
        .transaction(move |tx| {
            let id = grants::upsert(tx, &identity, &grant)?;
            store::jobs::schedule(tx, Job::RevokeGrant(id), due_at).map(drop)
        })
        .await
}

/// Unlinks an identity of a locked account, and has its grants revoked at once.
pub(super) fn unlink_and_revoke(tx: &mut Tx, identity: &Identity) -> Result<()> {
    identities::delete(tx, identity)?;
    for id in grants::ids(tx, identity)? {
        store::jobs::schedule(tx, Job::RevokeGrant(id), Time::UNIX_EPOCH)?;
    }
    Ok(())
}

/// The job's step. It tries again after a pause that doubles each time.
pub async fn revoke_if_orphan(app: &App, id: GrantId) -> Result<JobStep> {
    let now = app.clock.now();
    let orphan = app
        .db
        .run(move |conn| grants::mark_if_orphan(conn, id, now))
        .await?;
    let Some(orphan) = orphan else {
        return Ok(JobStep::Done);
    };
    let outcome = match app.providers.find(&orphan.provider) {
        Some(provider) => {
            provider
                .revoke(&orphan.grant, app.clock.outside_now())
                .await
        }
        // During a rolling restart, another node may have the settings.
        None => Err(anyhow!("it is not set up on this node")),
    };
    if let Err(error) = outcome {
        let age = app.read_clock().await?.timeline().age(orphan.since);
        let will_retry = age < GIVE_UP_AFTER;
        let provider = orphan.provider;
        tracing::warn!(will_retry, "{provider} did not revoke a token: {error:#}");
        if will_retry {
            return Ok(JobStep::AgainAt(now + age.clamp(MIN_PAUSE, MAX_PAUSE)));
        }
    }
    app.db
        .run(move |conn| grants::delete_orphan(conn, id))
        .await?;
    Ok(JobStep::Done)
}
