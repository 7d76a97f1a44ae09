//! Tells whether this is still the database that the nodes last wrote to, and marks what is unsafe if
//! it has gone back in time.

use diesel::{connection::SimpleConnection, dsl, prelude::*, sql_types::Text};

use super::heartbeat::SEQUENCES_PER_MILLISECOND;
use crate::{
    model::{MatchId, Result},
    rules::{Status, Time},
    store::{
        Conn, Tx,
        functions::{current_timeline, greatest},
        history::days::Horizon,
        matches::revisions,
        schema::{exposed_matches, feed_counter, finish_counter, lineage, matches, set_aside},
    },
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Lineage {
    /// Nothing comparable is stored: no node has connected yet, or `pg_upgrade` restarted the timelines.
    Unrecorded,
    Same,
    /// The database was restored from a dump, or Postgres is on a new timeline, as after a failover.
    Changed,
}

pub fn compare(conn: &mut Conn) -> Result<Lineage> {
    let is_same_copy = lineage::written_in.eq(dsl::sql::<Text>("xmin::text"));
    // `pg_upgrade` starts again from the first timeline, and loses nothing.
    let is_promoted = current_timeline().gt(lineage::timeline);
    let is_renumbered = current_timeline().is_distinct_from(lineage::timeline);
    let query = lineage::table.select((is_same_copy, is_promoted, is_renumbered));
    let found: Option<(bool, Option<bool>, bool)> = query.get_result(&mut conn.pg).optional()?;
    Ok(match found {
        Some((false, _, _) | (_, Some(true), _)) => Lineage::Changed,
        Some((_, _, false)) => Lineage::Same,
        Some((_, _, true)) | None => Lineage::Unrecorded,
    })
}

/// Makes other connections that have noticed the same change wait. What follows may take as long as
/// it needs.
pub fn lock(tx: &mut Tx) -> Result<()> {
    Ok(tx
        .pg
        .batch_execute("LOCK lineage IN EXCLUSIVE MODE; SET LOCAL statement_timeout = 0")?)
}

/// Takes the database as it is now for the one to compare with.
pub fn record(tx: &mut Tx) -> Result<()> {
    diesel::delete(lineage::table).execute(&mut tx.pg)?;
    let row = (
        lineage::timeline.eq(current_timeline()),
        lineage::written_in.eq(dsl::sql::<Text>("pg_current_xact_id()::xid::text")),
    );
    diesel::insert_into(lineage::table)
        .values(row)
        .execute(&mut tx.pg)?;
    Ok(())
}

/// Whether the database has this version of a match, which was written at `at`.
pub fn has_version(conn: &mut Conn, id: MatchId, version: u32, at: Time) -> Result<bool> {
    let stored = matches::table.find(id).select(matches::version);
    let found = (
        stored.single_value(),
        dsl::exists(set_aside::table.find(id)),
    );
    match diesel::select(found).get_result::<(Option<i32>, bool)>(&mut conn.pg)? {
        (Some(stored), _) => Ok(stored >= version.cast_signed()),
        // The cold tables may hang, so they are not asked whether the match is among them.
        (None, is_set_aside) => Ok(is_set_aside || Horizon::read(conn)?.reaches(Some(at))),
    }
}

/// Marks every open match as exposed, and returns how many were not yet.
pub fn expose_open_matches(tx: &mut Tx) -> Result<usize> {
    let with = |status| matches::table.filter(matches::status.eq::<Status>(status));
    let open = with(Status::Waiting)
        .select(matches::id)
        .union_all(with(Status::Active).select(matches::id));
    let ids: Vec<MatchId> = open.load(&mut tx.pg)?;
    revisions::renew(tx, &ids)?;
    // The check of its clock cancels a waiting match.
    diesel::update(with(Status::Waiting))
        .set(matches::check_at.eq(Time::UNIX_EPOCH))
        .execute(&mut tx.pg)?;
    Ok(diesel::insert_into(exposed_matches::table)
        .values(
            matches::table
                .filter(matches::id.eq_any(ids))
                .select(matches::id),
        )
        .into_columns(exposed_matches::match_id)
        .on_conflict_do_nothing()
        .execute(&mut tx.pg)?)
}

/// Moves the sequences up to a multiple of the time, which neither finishes nor outages can overtake. So this is above the
/// sequences of a database that was itself restored and then lost.
pub fn skip_sequences(tx: &mut Tx, now: Time) -> Result<()> {
    let floor = now.timestamp_millis() * SEQUENCES_PER_MILLISECOND;
    let ahead = greatest(finish_counter::sequence, floor);
    diesel::update(finish_counter::table)
        .set(finish_counter::sequence.eq(ahead))
        .execute(&mut tx.pg)?;
    let ahead = greatest(feed_counter::sequence, floor);
    diesel::update(feed_counter::table)
        .set(feed_counter::sequence.eq(ahead))
        .execute(&mut tx.pg)?;
    Ok(())
}
