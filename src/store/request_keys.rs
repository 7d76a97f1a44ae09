//! The idempotency keys of requests that succeeded, moves aside.

use diesel::prelude::*;

use super::{Conn, schema::request_keys, sql::sql};
use crate::{
    model::{Error, MatchId, RequestKey, Result},
    rules::Time,
};

/// The match that this same request led to before.
pub fn find(conn: &mut Conn, key: RequestKey) -> Result<Option<MatchId>> {
    let query = request_keys::table.find((key.account.0, key.fingerprint.key));
    match query
        .select((request_keys::request_hash, request_keys::match_id))
        .first::<(i64, _)>(&mut conn.pg)
        .optional()?
    {
        Some((request, _)) if request != key.fingerprint.request => Err(Error::KeyReused),
        found => Ok(found.map(|(_, id)| MatchId(id))),
    }
}

/// Stores a key, unless it is in use. If another transaction is storing it, this waits to see whether that commits.
pub fn claim(conn: &mut Conn, key: RequestKey, id: MatchId, now: Time) -> Result<bool> {
    let row = (
        request_keys::account_id.eq(key.account.0),
        request_keys::key_hash.eq(key.fingerprint.key),
        request_keys::request_hash.eq(key.fingerprint.request),
        request_keys::match_id.eq(id.0),
        request_keys::created_at.eq(now),
    );
    Ok(diesel::insert_into(request_keys::table)
        .values(row)
        .on_conflict_do_nothing()
        .execute(&mut conn.pg)?
        == 1)
}

/// Deletes some of the keys from before a time, and returns how many.
pub fn forget(conn: &mut Conn, before: Time) -> Result<usize> {
    sql("DELETE FROM request_keys WHERE (account_id, key_hash) IN (
             SELECT account_id, key_hash FROM request_keys WHERE created_at < $1 LIMIT 1000 FOR UPDATE SKIP LOCKED
         )")
    .bind(before)
    .run(conn)
}
