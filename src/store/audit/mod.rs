//! Writing the derived tables anew: in place, or into temporary copies that are then compared with them.

use diesel::connection::SimpleConnection;
use serde_json::Value;
use uuid::Uuid;

use super::{Conn, sql::sql};
use crate::model::{Error, MatchId, Result};

/// Neither job is a request: both may scan, and take as long as they need.
const SETTINGS: &str = "SET LOCAL enable_seqscan = on; SET LOCAL lock_timeout = '10s';
                        SET LOCAL statement_timeout = 0; SET LOCAL idle_in_transaction_session_timeout = 0";

/// Runs `derive` on emptied tables, in one transaction that no node can serve during.
pub fn in_place<T>(conn: &mut Conn, derive: impl FnOnce(&mut Conn) -> Result<T>) -> Result<T> {
    conn.transaction_from(&format!("BEGIN; {SETTINGS}"), |tx| {
        let refuse_if_serving =
            |tx: &mut Conn| {
                match sql(
            "SELECT count(*) FROM nodes WHERE seen_at > clock_timestamp() - interval '5 seconds'",
        )
        .row(tx)?
        {
            0_i64 => Ok(()),
            _ => Err(Error::Forbidden("a node is serving: stop every node, and try again")),
        }
            };
        // The first look spares a serving node the lock, and the second is the one that counts.
        refuse_if_serving(tx)?;
        tx.pg
            .batch_execute("LOCK heartbeat, nodes, matches, accounts IN EXCLUSIVE MODE")?;
        refuse_if_serving(tx)?;
        tx.pg.batch_execute(include_str!("reset.sql"))?;
        derive(tx)
    })
}

/// A row as it is stored and as it should be. Either is null if there is no such row.
pub struct Mismatch {
    pub row: String,
    pub stored: Value,
    pub expected: Value,
}

/// Runs `derive` on one snapshot, with empty temporary tables in front of the derived ones, and reports each row in
/// which the two differ. `conn` must be new, since a statement that is prepared already would not see those tables.
pub fn on_copies<T>(
    conn: &mut Conn,
    derive: impl FnOnce(&mut Conn) -> Result<T>,
    mut report: impl FnMut(Mismatch),
) -> Result<T> {
    conn.transaction_from(
        &format!("BEGIN ISOLATION LEVEL REPEATABLE READ; {SETTINGS}"),
        |tx| {
            tx.pg.batch_execute(include_str!("copy.sql"))?;
            tx.pg.batch_execute(include_str!("reset.sql"))?;
            let derived = derive(tx)?;
            tx.pg.batch_execute(include_str!("compare.sql"))?;
            let mut last = 0;
            loop {
                let rows: Vec<(i64, String, Option<Value>, Option<Value>)> =
                    sql("SELECT * FROM mismatches WHERE id > $1 ORDER BY id LIMIT 1000")
                        .bind(last)
                        .rows(tx)?;
                if rows.is_empty() {
                    return Ok(derived);
                }
                for (id, row, stored, expected) in rows {
                    last = id;
                    report(Mismatch {
                        row,
                        stored: stored.unwrap_or_default(),
                        expected: expected.unwrap_or_default(),
                    });
                }
            }
        },
    )
}

pub fn count_matches(tx: &mut Conn) -> Result<i64> {
    sql("SELECT count(*) FROM matches").row(tx)
}

/// The next finished matches in the order of their sequence.
pub fn finished_after(tx: &mut Conn, sequence: i64) -> Result<Vec<(MatchId, Option<i64>)>> {
    sql("SELECT match_id, sequence FROM finishes WHERE sequence > $1 ORDER BY sequence LIMIT 200")
        .bind(sequence)
        .rows(tx)
        .map(ids)
}

/// The next matches in the order of their ids, each with its sequence if it has one.
pub fn any_after(tx: &mut Conn, id: MatchId) -> Result<Vec<(MatchId, Option<i64>)>> {
    sql("SELECT id, (SELECT sequence FROM finishes WHERE match_id = id) FROM matches WHERE id > $1 ORDER BY id LIMIT 200")
        .bind(id.0)
        .rows(tx)
        .map(ids)
}

fn ids(rows: Vec<(Uuid, Option<i64>)>) -> Vec<(MatchId, Option<i64>)> {
    rows.into_iter()
        .map(|(id, sequence)| (MatchId(id), sequence))
        .collect()
}
