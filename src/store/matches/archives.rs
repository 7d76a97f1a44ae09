//! The table `archives`, and the removal of packed logs from `events`.
//!
//! So that Citus may distribute `archives`, it is joined to nothing, and is reached only through
//! three functions of its migration.

use std::collections::HashMap;

use diesel::connection::SimpleConnection;

use super::archive_format::{pack, unpack};
use crate::{
    model::{Log, MatchId, Result},
    rules::Time,
    store::{Conn, sql::sql, types::row},
};

row! {
    /// A match that has rows in `events`.
    #[derive(Clone, Copy)]
    pub struct Unpacked {
        pub id: MatchId,
        /// Its number of events if it ended in time to be packed, and otherwise nothing.
        pub due_events: Option<i32>,
    }
}

/// A loose index scan, which visits one row of `events` for each match.
const UNPACKED: &str = "
    WITH RECURSIVE logs AS (
        (SELECT match_id FROM events WHERE match_id > $1 ORDER BY match_id LIMIT 1)
        UNION ALL
        SELECT (SELECT match_id FROM events WHERE match_id > logs.match_id ORDER BY match_id LIMIT 1)
        FROM logs WHERE match_id IS NOT NULL
    )
    SELECT match_id, (
        SELECT version FROM matches
        WHERE id = match_id AND (status IN ('finished', 'cancelled') AND listed_at <= $2) IS TRUE
    )
    FROM logs WHERE match_id IS NOT NULL LIMIT 200";

/// The next matches that are not packed, in the order of their ids.
pub fn unpacked_after(conn: &mut Conn, after: MatchId, ended_by: Time) -> Result<Vec<Unpacked>> {
    sql(UNPACKED).bind(after).bind(ended_by).rows(conn)
}

/// Stores these logs' archives, unless they exist.
pub fn insert(conn: &mut Conn, logs: &[&Log]) -> Result<()> {
    sql("SELECT add_archives($1, $2)")
        .column(logs, |log| log.id)
        .column(logs, |log| pack(log))
        .run(conn)?;
    Ok(())
}

row! {
    struct ArchiveRow {
        id: MatchId,
        data: Vec<u8>,
    }
}

/// Unpacks those of these matches that have an archive.
pub fn read(conn: &mut Conn, ids: &[MatchId]) -> Result<HashMap<MatchId, Result<Log>>> {
    let rows: Vec<ArchiveRow> = sql("SELECT match_id, data FROM archives_of($1)")
        .bind(ids.to_vec())
        .rows(conn)?;
    Ok(rows
        .into_iter()
        .map(|row| (row.id, unpack(row.id, &row.data)))
        .collect())
}

/// The next matches that have an archive, in the order of their ids.
pub fn ids_after(conn: &mut Conn, after: MatchId) -> Result<Vec<MatchId>> {
    sql("SELECT archived_after($1)").bind(after).rows(conn)
}

/// Keeps every node from deleting rows of `events`, until this connection closes.
///
/// Citus has no snapshot across machines. A reader of all history could otherwise miss both a log's
/// rows and its archive.
pub fn hold_deletions(conn: &mut Conn) -> Result<()> {
    Ok(conn.pg.batch_execute(
        "SET LOCAL lock_timeout = 0; SELECT pg_advisory_lock_shared(hashtext('preference packing'), 0)",
    )?)
}

/// Deletes the events of logs that have an archive. Returns false, and deletes nothing, while a
/// connection holds deletions.
pub fn delete_events(tx: &mut Conn, logs: &[&Log]) -> Result<bool> {
    // Packers wait for each other by the first lock, so only a holder can have the second.
    sql("SELECT pg_advisory_xact_lock(hashtext('preference packing'), 1)").run(tx)?;
    if !sql("SELECT pg_try_advisory_xact_lock(hashtext('preference packing'), 0)")
        .row::<bool>(tx)?
    {
        return Ok(false);
    }
    tx.pg.batch_execute("SET LOCAL preference.packing = on")?;
    sql("DELETE FROM events WHERE match_id = ANY($1)")
        .column(logs, |log| log.id)
        .run(tx)?;
    sql("UPDATE matches SET packed_reason = ($2)[array_position($1, id)]
         WHERE id = ANY(ARRAY(SELECT id FROM matches WHERE id = ANY($1) ORDER BY id FOR NO KEY UPDATE))")
    .column(logs, |log| log.id)
    .column(logs, |log| log.public().ending.map(|ending| ending.reason.into_str()))
    .run(tx)?;
    Ok(true)
}
