//! The identities at other providers that sign in to accounts.

use crate::{
    model::{AccountId, Error, Identity, LinkedIdentity, RequestKey, Result},
    rules::Time,
    store::{Conn, sql::sql, types::row},
};

row! {
    struct IdentityRow {
        provider: String,
        subject: String,
        created_at: Time,
    }
}

impl From<IdentityRow> for LinkedIdentity {
    fn from(row: IdentityRow) -> Self {
        Self {
            identity: Identity {
                provider: row.provider,
                subject: row.subject,
            },
            created_at: row.created_at,
        }
    }
}

/// Makes others who would link this identity wait until the transaction ends. Take this lock after
/// the nonce's, and before the account's.
pub fn lock(tx: &mut Conn, identity: &Identity) -> Result<()> {
    sql("SELECT pg_advisory_xact_lock(hashtext('preference identities'), hashtext($1 || $2))")
        .bind(identity.provider.as_str())
        .bind(identity.subject.as_str())
        .run(tx)?;
    Ok(())
}

/// The account that an identity signs in to.
pub fn holder(conn: &mut Conn, identity: &Identity) -> Result<Option<AccountId>> {
    sql("SELECT account_id FROM identities WHERE provider = $1 AND subject = $2")
        .bind(identity.provider.as_str())
        .bind(identity.subject.as_str())
        .optional(conn)
}

pub fn insert(
    tx: &mut Conn,
    account: AccountId,
    identity: &Identity,
    key: Option<RequestKey>,
    now: Time,
) -> Result<LinkedIdentity> {
    let row: IdentityRow = sql(
        "INSERT INTO identities (provider, subject, account_id, created_at, key_hash, request_hash)
         VALUES ($1, $2, $3, $4, $5, $6) RETURNING provider, subject, created_at",
    )
    .bind(identity.provider.as_str())
    .bind(identity.subject.as_str())
    .bind(account)
    .bind(now)
    .bind(key.map(|key| key.fingerprint.key))
    .bind(key.map(|key| key.fingerprint.request))
    .row(tx)?;
    Ok(row.into())
}

/// All of an account's identities, of which there is at most one for each provider.
pub fn list(conn: &mut Conn, account: AccountId) -> Result<Vec<LinkedIdentity>> {
    let rows: Vec<IdentityRow> = sql(r#"SELECT provider, subject, created_at FROM identities
         WHERE account_id = $1 ORDER BY provider COLLATE "C""#)
    .bind(account)
    .rows(conn)?;
    Ok(rows.into_iter().map(LinkedIdentity::from).collect())
}

row! {
    struct KeyedRow {
        provider: String,
        subject: String,
        created_at: Time,
        request_hash: i64,
    }
}

/// The identity that this request linked, if it has succeeded before. Fails if the key came with
/// another request.
pub fn find_by_key(conn: &mut Conn, key: RequestKey) -> Result<Option<LinkedIdentity>> {
    let found: Option<KeyedRow> = sql(
        "SELECT provider, subject, created_at, request_hash FROM identities
         WHERE account_id = $1 AND key_hash = $2",
    )
    .bind(key.account)
    .bind(key.fingerprint.key)
    .optional(conn)?;
    let Some(row) = found else {
        return Ok(None);
    };
    if row.request_hash != key.fingerprint.request {
        return Err(Error::KeyReused);
    }
    Ok(Some(LinkedIdentity::from(IdentityRow {
        provider: row.provider,
        subject: row.subject,
        created_at: row.created_at,
    })))
}

pub fn delete(tx: &mut Conn, identity: &Identity) -> Result<()> {
    sql("DELETE FROM identities WHERE provider = $1 AND subject = $2")
        .bind(identity.provider.as_str())
        .bind(identity.subject.as_str())
        .run(tx)?;
    Ok(())
}
