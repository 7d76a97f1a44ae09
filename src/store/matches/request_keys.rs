//! The idempotency keys of requests that succeeded. Moves are the exception, and keep their keys in
//! their events.

use uuid::Uuid;

use crate::{
    model::{Error, MatchId, RequestKey, Result},
    rules::Time,
    store::{Conn, sql::sql, types::row},
};

row! {
    struct KeyRow {
        request_hash: i64,
        match_id: MatchId,
    }
}

/// The match that this request led to, if it has succeeded before. Fails if the key came with
/// another request.
pub fn find(conn: &mut Conn, key: RequestKey) -> Result<Option<MatchId>> {
    let found: Option<KeyRow> = sql("SELECT request_hash, match_id FROM request_keys
         WHERE account_id = $1 AND key_hash = $2")
    .bind(key.account)
    .bind(key.fingerprint.key)
    .optional(conn)?;
    match found {
        Some(row) if row.request_hash != key.fingerprint.request => Err(Error::KeyReused),
        found => Ok(found.map(|row| row.match_id)),
    }
}

/// Stores a key, and returns false if it is already in use. If another transaction is storing the
/// same key, this waits to see whether that one commits.
pub fn claim(conn: &mut Conn, key: RequestKey, id: MatchId, now: Time) -> Result<bool> {
    let inserted = sql(
        "INSERT INTO request_keys (account_id, key_hash, request_hash, match_id, created_at)
         VALUES ($1, $2, $3, $4, $5) ON CONFLICT DO NOTHING",
    )
    .bind(key.account)
    .bind(key.fingerprint.key)
    .bind(key.fingerprint.request)
    .bind(id)
    .bind(now)
    .run(conn)?;
    Ok(inserted == 1)
}

/// For a request that is one transaction, and leads to a league or a message with this `id`. Stores
/// the key if there is one, or returns the id that an earlier copy of the request led to.
pub fn claim_or_find(
    tx: &mut Conn,
    key: Option<RequestKey>,
    id: Uuid,
    now: Time,
) -> Result<Option<Uuid>> {
    match key {
        Some(key) if !claim(tx, key, MatchId(id), now)? => Ok(find(tx, key)?.map(|id| id.0)),
        _ => Ok(None),
    }
}

/// Deletes up to 1,000 keys from before a time, and returns how many.
pub fn delete_lapsed(conn: &mut Conn, before: Time) -> Result<usize> {
    sql("DELETE FROM request_keys WHERE (account_id, key_hash) IN (
             SELECT account_id, key_hash FROM request_keys WHERE created_at < $1
             LIMIT 1000 FOR UPDATE SKIP LOCKED
         )")
    .bind(before)
    .run(conn)
}
