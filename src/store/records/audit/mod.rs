//! The transactions in which `rebuild` and `verify` derive data again: in place, or into temporary
//! copies that are then compared with the real tables.

use diesel::{connection::SimpleConnection, prelude::*};
use serde_json::Value;

use super::insights;
use crate::{
    model::{Error, MatchId, Result},
    store::{
        Conn, Tx,
        history::{packing, results},
        liveness::nodes,
        schema::{matches, seats, set_aside},
    },
};

/// Unlike a request, an audit may scan whole tables and take as long as it needs.
const SETTINGS: &str = "
    SET LOCAL enable_seqscan = on; SET LOCAL lock_timeout = '10s'; SET temp_buffers = '128MB';
    SET LOCAL statement_timeout = 0; SET LOCAL idle_in_transaction_session_timeout = 0";

/// Empties the derived tables and runs `derive`, in one transaction during which no node can serve.
pub fn in_place<T>(conn: &mut Conn, derive: impl FnOnce(&mut Tx) -> Result<T>) -> Result<T> {
    packing::hold(conn)?;
    conn.transaction_from(&format!("BEGIN; {SETTINGS}"), |tx| {
        // The first check keeps the lock from disturbing a serving node. Only the second, under the
        // lock, is free of races.
        refuse_if_serving(tx)?;
        tx.pg
            .batch_execute("LOCK heartbeat, nodes, matches, accounts IN EXCLUSIVE MODE")?;
        refuse_if_serving(tx)?;
        let last = super::finishes::last_sequence(tx)?;
        insights::advance_backfill(tx, last)?;
        tx.pg.batch_execute(include_str!("list_cold.sql"))?;
        tx.pg.batch_execute(include_str!("reset.sql"))?;
        derive(tx)
    })
}

fn refuse_if_serving(tx: &mut Tx) -> Result<()> {
    if nodes::is_any_running(tx)? {
        return Err(Error::internal(
            "a node is serving: stop every node, and try again",
        ));
    }
    Ok(())
}

diesel::table! {
    /// The temporary table of `copy.sql`.
    mismatches (id) {
        id -> BigInt,
        name -> Text,
        stored -> Nullable<Jsonb>,
        expected -> Nullable<Jsonb>,
    }
}

/// A derived row that is not as it should be.
#[derive(Queryable, Selectable)]
#[diesel(table_name = mismatches)]
pub struct Mismatch {
    id: i64,
    /// The table and the row's key.
    pub name: String,
    /// The row as it is stored, unless it is missing.
    pub stored: Option<Value>,
    /// The row as it should be, unless it should not exist.
    pub expected: Option<Value>,
}

/// Runs `derive` on one snapshot, with empty temporary tables that shadow the derived ones, and
/// reports each row in which the two differ.
///
/// `conn` must be a new connection, because a statement that is already prepared would still use
/// the real tables.
pub fn on_copies<T>(
    conn: &mut Conn,
    derive: impl FnOnce(&mut Tx) -> Result<T>,
    mut report: impl FnMut(Mismatch),
) -> Result<T> {
    packing::hold(conn)?;
    conn.transaction_from(
        &format!("BEGIN ISOLATION LEVEL REPEATABLE READ; {SETTINGS}"),
        |tx| {
            tx.pg.batch_execute(include_str!("list_cold.sql"))?;
            tx.pg.batch_execute(include_str!("copy.sql"))?;
            tx.pg.batch_execute(include_str!("reset.sql"))?;
            let derived = derive(tx)?;
            tx.pg.batch_execute(include_str!("compare.sql"))?;
            let mut after = 0;
            loop {
                let page = mismatches_after(tx, after)?;
                let Some(last) = page.last() else {
                    return Ok(derived);
                };
                after = last.id;
                page.into_iter().for_each(&mut report);
            }
        },
    )
}

fn mismatches_after(tx: &mut Tx, id: i64) -> Result<Vec<Mismatch>> {
    let later = mismatches::table
        .filter(mismatches::id.gt(id))
        .order(mismatches::id);
    Ok(later
        .select(Mismatch::as_select())
        .limit(1000)
        .load(&mut tx.pg)?)
}

diesel::table! {
    /// The temporary table of `list_cold.sql`.
    audited (match_id) {
        match_id -> Uuid,
        sequence -> Nullable<BigInt>,
        has_insights -> Nullable<Bool>,
    }
}

pub fn count_matches(tx: &mut Tx) -> Result<i64> {
    Ok(audited::table.count().get_result(&mut tx.pg)?)
}

/// How many matches are replayed at a time.
const PAGE: i64 = 200;

/// A match to replay.
#[derive(Clone, Copy, Queryable, Selectable)]
#[diesel(table_name = audited)]
pub struct Audited {
    pub match_id: MatchId,
    pub sequence: Option<i64>,
    /// Whether a finished match should be in `insights` by now.
    pub has_insights: Option<bool>,
}

/// The next finished matches, in the order of their sequences.
pub fn finished_after(tx: &mut Tx, sequence: i64) -> Result<Vec<Audited>> {
    let later = audited::table
        .filter(audited::sequence.gt(sequence))
        .order(audited::sequence);
    Ok(later
        .select(Audited::as_select())
        .limit(PAGE)
        .load(&mut tx.pg)?)
}

/// The next of the other matches, in the order of their ids.
pub fn unfinished_after(tx: &mut Tx, id: MatchId) -> Result<Vec<Audited>> {
    let later = audited::table.filter(audited::match_id.gt(id).and(audited::sequence.is_null()));
    Ok(later
        .order(audited::match_id)
        .select(Audited::as_select())
        .limit(PAGE)
        .load(&mut tx.pg)?)
}

/// Deletes a match's derived rows, and keeps an audit from deriving them again.
pub fn set_aside(tx: &mut Tx, id: MatchId, cause: &str) -> Result<()> {
    diesel::delete(matches::table.find(id)).execute(&mut tx.pg)?;
    diesel::delete(seats::table.filter(seats::match_id.eq(id))).execute(&mut tx.pg)?;
    tx.cold(|cold| results::delete(cold, id))?;
    let row = (set_aside::match_id.eq(id), set_aside::cause.eq(cause));
    diesel::insert_into(set_aside::table)
        .values(row)
        .execute(&mut tx.pg)?;
    Ok(())
}

/// Lets the next audit derive a match again. Returns whether it had been set aside.
pub fn take_back(conn: &mut Conn, id: MatchId) -> Result<bool> {
    Ok(diesel::delete(set_aside::table.find(id)).execute(&mut conn.pg)? == 1)
}
