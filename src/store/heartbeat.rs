//! The beat that all nodes share, and the outages that its gaps are.

use diesel::{connection::SimpleConnection, prelude::*};
use uuid::Uuid;

use super::{Conn, errors::DISK_FULL, schema::outages, sql::sql};
use crate::{
    model::{Error, Result},
    rules::{Outage, Time},
};

pub struct Beat {
    /// The database's own clock.
    pub database_time: Time,
    /// Every outage up to this time is stored.
    pub at: Time,
    /// The end of the last outage.
    pub resumed_at: Option<Time>,
    pub other_nodes: bool,
}

/// Beats at `at`, or else by the database's clock. A gap of over 2 seconds since any node's last beat becomes an outage
/// in the same statement. It takes the table locks that a move does, so whatever stops all moves stops the beat too.
pub fn beat(conn: &mut Conn, node: Uuid, at: Option<Time>) -> Result<Beat> {
    if let Some(beat) = beat_unless_disk_full(conn, node, at)? {
        return Ok(beat);
    }
    // One transaction, which fails unless a megabyte fits.
    conn.pg.batch_execute(
        "UPDATE heartbeat SET disk_full = false;
         CREATE UNLOGGED TABLE headroom AS SELECT generate_series(1, 30000); DROP TABLE headroom",
    )?;
    beat_unless_disk_full(conn, node, at)?.ok_or_else(|| Error::unavailable(DISK_FULL))
}

/// Stops the beats of all nodes until there is room again, so that a full disk is an outage.
pub(super) fn note_disk_full(conn: &mut Conn) -> Result<()> {
    sql("UPDATE heartbeat SET disk_full = true WHERE NOT disk_full")
        .run(conn)
        .map(drop)
}

fn beat_unless_disk_full(conn: &mut Conn, node: Uuid, at: Option<Time>) -> Result<Option<Beat>> {
    let mut rows = sql("WITH beat AS (
             UPDATE heartbeat
             SET previous_at = at, at = greatest(at, clock.now),
                 resumed_at = CASE WHEN clock.now - at > interval '2 seconds' THEN clock.now ELSE resumed_at END
             FROM (SELECT coalesce($2, statement_timestamp()) AS now) AS clock WHERE NOT disk_full
             RETURNING at, previous_at, resumed_at
         ), gap AS (
             INSERT INTO outages SELECT previous_at, at FROM beat WHERE at - previous_at > interval '2 seconds'
         ), may_log AS (
             INSERT INTO events SELECT * FROM events WHERE false
         ), may_move AS (
             UPDATE matches SET version = version WHERE false
         ), may_tell AS (
             INSERT INTO outbox SELECT * FROM outbox WHERE false
         ), seen AS (
             INSERT INTO nodes SELECT $1, statement_timestamp() FROM beat
             ON CONFLICT (id) DO UPDATE SET seen_at = excluded.seen_at
         )
         SELECT statement_timestamp(), at, resumed_at,
                EXISTS (SELECT FROM nodes WHERE id <> $1 AND seen_at > statement_timestamp() - interval '5 seconds')
         FROM beat")
    .bind(node)
    .bind(at)
    .rows(conn)?;
    Ok(rows
        .pop()
        .map(|(database_time, at, resumed_at, other_nodes)| Beat {
            database_time,
            at,
            resumed_at,
            other_nodes,
        }))
}

pub fn outages(conn: &mut Conn) -> Result<Vec<Outage>> {
    let rows = outages::table
        .order(outages::started_at)
        .load::<(Time, Time)>(&mut conn.pg)?;
    Ok(rows
        .into_iter()
        .map(|(start, end)| Outage { start, end })
        .collect())
}

/// Stops counting a node as serving, and forgets those that died long ago.
pub fn leave(conn: &mut Conn, node: Uuid) -> Result<()> {
    sql("DELETE FROM nodes WHERE id = $1 OR seen_at < now() - interval '1 hour'")
        .bind(node)
        .run(conn)?;
    Ok(())
}

pub fn ping(conn: &mut Conn) -> Result<()> {
    sql("SELECT FROM heartbeat").run(conn).map(drop)
}

/// How far the jobs are behind: the matches that are late for a look, and when the oldest sendable notice came due.
pub fn backlog(conn: &mut Conn, now: Time) -> Result<(i64, Option<Time>)> {
    sql(
        "SELECT (SELECT count(*) FROM matches WHERE check_at < $1 - interval '2 seconds'),
                (SELECT min(due_at) FROM outbox JOIN endpoints e ON e.id = endpoint_id
                 WHERE due_at <= $1 AND e.failing_since IS NULL)",
    )
    .bind(now)
    .row(conn)
}
