//! The format of the stored data, which keeps nodes of an older release from misreading newer
//! features.

use super::{Conn, sql::sql};
use crate::model::Result;

/// The format that this build writes.
pub const FORMAT: i32 = 2;

/// Raises the database to this build's format, after which Postgres refuses older nodes. Returns
/// false, and changes nothing, while such a node is serving.
pub fn raise(tx: &mut Conn) -> Result<bool> {
    // Every write of an older node holds this lock in shared mode, so none can commit after this
    // transaction.
    sql("SELECT pg_advisory_xact_lock(hashtext('preference format'), 0)").run(tx)?;
    let stored: i32 = sql("SELECT format FROM heartbeat").row(tx)?;
    if stored >= FORMAT {
        return Ok(true);
    }
    let is_older_serving: bool = sql("SELECT EXISTS (
             SELECT FROM nodes
             WHERE format < $1 AND seen_at > clock_timestamp() - interval '5 seconds'
         )")
    .bind(FORMAT)
    .row(tx)?;
    if is_older_serving {
        return Ok(false);
    }
    // This comes first, because heartbeats wait from the update below until the commit.
    finish_older_nodes_work(tx)?;
    sql("UPDATE heartbeat SET format = $1")
        .bind(FORMAT)
        .run(tx)?;
    Ok(true)
}

/// Does what older nodes left out. Such a node does not notice that a guest's last login has ended,
/// and erases no former names. It also bans and erases by the flag `closing`, and may have stopped
/// before it had ended the account's matches.
fn finish_older_nodes_work(tx: &mut Conn) -> Result<()> {
    sql("WITH gone AS (
             UPDATE accounts a SET abandoned = true
             WHERE kind = 'guest' AND status = 'active' AND NOT abandoned
               AND NOT EXISTS (SELECT FROM logins WHERE account_id = a.id)
               AND NOT EXISTS (SELECT FROM personal_tokens WHERE account_id = a.id)
             RETURNING id, created_at
         )
         INSERT INTO jobs (kind, subject, due_at)
         SELECT 'leave_matches', id, created_at FROM (
             TABLE gone UNION SELECT id, created_at FROM accounts WHERE closing
         ) AS leaver
         ON CONFLICT DO NOTHING")
    .run(tx)?;
    sql("DELETE FROM former_names WHERE account_id IN (SELECT id FROM accounts WHERE status = 'erased')").run(tx)?;
    Ok(())
}
