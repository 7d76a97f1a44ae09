//! Ends logins and personal tokens, on every node.

use uuid::Uuid;

use super::grants;
use crate::{
    app::App,
    model::{AccountId, Result},
    store::{Conn, accounts, notifications::endpoints},
};

/// Runs `work` in a transaction. The credentials that it adds to its second argument are put on the
/// list of revocations in the same transaction, from which the other nodes learn of them within a
/// second.
pub(in crate::service) async fn revoking<T: Send + 'static>(
    app: &App,
    work: impl FnOnce(&mut Conn, &mut Vec<Uuid>) -> Result<T> + Send + 'static,
) -> Result<T> {
    let now = app.clock.now();
    let transaction = app.db.transaction(move |tx| {
        let mut revoked = Vec::new();
        let value = work(tx, &mut revoked)?;
        accounts::revocations::insert(tx, &revoked, now)?;
        Ok((value, revoked))
    });
    let (value, revoked) = transaction.await?;
    apply_locally(app, &revoked);
    Ok(value)
}

/// Makes this node stop accepting these credentials, also on streams that are open.
pub fn apply_locally(app: &App, credentials: &[Uuid]) {
    app.revocations.add(credentials);
    app.pubsub.wake_holders(credentials);
}

/// The ids of an account's logins and personal tokens.
pub(in crate::service) fn credentials(conn: &mut Conn, account: AccountId) -> Result<Vec<Uuid>> {
    Ok([
        accounts::logins::ids(conn, account)?,
        accounts::tokens::ids(conn, account)?,
    ]
    .concat())
}

/// Deletes everything that an intruder could have left in a locked account: its logins, personal
/// tokens, identities, recovery code and webhooks. Returns the credentials to revoke.
pub(super) fn delete_all_access(tx: &mut Conn, account: AccountId) -> Result<Vec<Uuid>> {
    accounts::set_recovery_hash(tx, account, None)?;
    for linked in accounts::identities::list(tx, account)? {
        grants::unlink_and_revoke(tx, &linked.identity)?;
    }
    let webhooks = endpoints::webhook_ids(tx, account)?;
    endpoints::delete_webhooks(tx, account, &webhooks)?;
    let credentials = credentials(tx, account)?;
    accounts::logins::delete(tx, account, &credentials)?;
    accounts::tokens::delete(tx, account, &credentials)?;
    Ok(credentials)
}
