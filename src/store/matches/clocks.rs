//! Schedules the checks of matches' clocks, through the column `check_at`.

use diesel::prelude::*;

use crate::{
    model::{AccountId, Log, MatchId, Result, Revision},
    rules::Time,
    store::{Conn, schema::matches, sql::sql, types::row},
};

/// Takes up to `limit` matches whose clock is due for a check. They become due again at `retry_at`,
/// in case this node never checks them.
pub fn claim_due(conn: &mut Conn, now: Time, retry_at: Time, limit: usize) -> Result<Vec<MatchId>> {
    sql("UPDATE matches SET check_at = $2 WHERE id = ANY(ARRAY(
             SELECT id FROM matches WHERE check_at < $1
             ORDER BY check_at LIMIT $3 FOR NO KEY UPDATE SKIP LOCKED
         )) RETURNING id")
    .bind(now)
    .bind(retry_at)
    .bind(limit as i64)
    .rows(conn)
}

/// Sets the time of a match's next check, unless the match has changed since `log` was read.
pub fn check_again(conn: &mut Conn, log: &Log, at: Option<Time>) -> Result<()> {
    let unchanged = matches::table
        .find(log.id.0)
        .filter(matches::revision.eq(log.revision.0));
    diesel::update(unchanged)
        .set(matches::check_at.eq(at))
        .execute(&mut conn.pg)?;
    Ok(())
}

/// Records that the turn in `log` has had its reminder. Returns false if it already had one, or is
/// no longer the current turn.
pub fn mark_reminded(tx: &mut Conn, log: &Log) -> Result<bool> {
    let version = log.version() as i32;
    let due = matches::table.find(log.id.0).filter(
        matches::version
            .eq(version)
            .and(matches::reminded.ne(version)),
    );
    Ok(diesel::update(due)
        .set(matches::reminded.eq(version))
        .execute(&mut tx.pg)?
        == 1)
}

row! {
    pub struct Touched {
        pub id: MatchId,
        pub opponent: AccountId,
    }
}

/// Locks an account's active matches against people, and gives each a new revision and an early
/// check of its clock. No write that was decided on the account's old vacations can then succeed.
pub fn touch_active(tx: &mut Conn, account: AccountId, now: Time) -> Result<Vec<Touched>> {
    sql(
        "UPDATE matches SET revision = revision # $2, check_at = least(check_at, $3)
         WHERE id = ANY(ARRAY(
             SELECT id FROM matches WHERE id = ANY(ARRAY(
                 SELECT match_id FROM seats WHERE account_id = $1 AND status = 'active' AND NOT bots
             )) AND status = 'active'
             ORDER BY id FOR NO KEY UPDATE
         ))
         RETURNING id, CASE WHEN creator = $1 THEN opponent ELSE creator END",
    )
    .bind(account)
    .bind(Revision::random())
    .bind(now)
    .rows(tx)
}
