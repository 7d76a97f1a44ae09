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
    let format: i32 = sql("UPDATE heartbeat SET format = CASE WHEN EXISTS (
             SELECT FROM nodes
             WHERE nodes.format < $1 AND seen_at > clock_timestamp() - interval '5 seconds'
         ) THEN format ELSE greatest(format, $1) END
         RETURNING format")
    .bind(FORMAT)
    .row(tx)?;
    // An older node bans and erases by this flag, and may have stopped before it had ended the
    // account's matches.
    sql(
        "INSERT INTO jobs (kind, subject, due_at)
         SELECT 'leave_matches', id, created_at FROM accounts WHERE closing ON CONFLICT DO NOTHING",
    )
    .run(tx)?;
    Ok(format >= FORMAT)
}
