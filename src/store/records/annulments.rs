//! The rated matches whose changes of rating were taken back.

use crate::{
    model::{AccountId, MatchId, RatingStep, Result, Revision},
    rules::Time,
    store::{Conn, sql::sql, types::row},
};

row! {
    #[derive(Clone, Copy)]
    pub struct Annulment {
        /// Its place in the order of finishes.
        pub sequence: i64,
        pub match_id: MatchId,
        pub at: Time,
    }
}

/// Up to `limit` of a player's rated matches that finished since a time, and are not annulled.
pub fn pending_of(
    conn: &mut Conn,
    player: AccountId,
    since: Time,
    limit: i64,
) -> Result<Vec<MatchId>> {
    sql("SELECT match_id FROM seats s
         WHERE account_id = $1 AND status = 'finished' AND listed_at >= $2 AND (rating_after IS NOT NULL) IS TRUE
             AND NOT EXISTS (SELECT FROM annulments WHERE match_id = s.match_id OFFSET 0)
         ORDER BY listed_at DESC, match_id DESC LIMIT $3")
    .bind(player)
    .bind(since)
    .bind(limit)
    .rows(conn)
}

/// Locks these matches and gives them new revisions, so that no node keeps a cached copy. Returns
/// those that are not annulled yet, in the order given.
pub fn lock_pending(tx: &mut Conn, ids: &[MatchId]) -> Result<Vec<MatchId>> {
    sql("UPDATE matches SET revision = revision # $2
         WHERE id = ANY(ARRAY(SELECT id FROM matches WHERE id = ANY($1) ORDER BY id FOR NO KEY UPDATE))")
    .bind(ids.to_vec())
    .bind(Revision::random())
    .run(tx)?;
    sql(
        "SELECT id FROM unnest($1) WITH ORDINALITY AS wanted (id, position)
         WHERE NOT EXISTS (SELECT FROM annulments WHERE match_id = id OFFSET 0) ORDER BY position",
    )
    .bind(ids.to_vec())
    .rows(tx)
}

/// Gives these matches' annulments the next sequences. Lock their players' standings first.
pub fn append(tx: &mut Conn, ids: &[MatchId], now: Time) -> Result<Vec<Annulment>> {
    sql("WITH counter AS (
             UPDATE finish_counter SET sequence = sequence + cardinality($1) RETURNING sequence - cardinality($1) AS before
         ), numbered AS (
             INSERT INTO annulments
             SELECT before + position, id, $2 FROM counter, unnest($1) WITH ORDINALITY AS annulled (id, position)
             RETURNING sequence, match_id, at
         )
         TABLE numbered ORDER BY sequence")
    .bind(ids.to_vec())
    .bind(now)
    .rows(tx)
}

/// The first annulment after a sequence.
pub fn next_after(conn: &mut Conn, sequence: i64) -> Result<Option<Annulment>> {
    sql("SELECT sequence, match_id, at FROM annulments WHERE sequence > $1 ORDER BY sequence LIMIT 1")
        .bind(sequence)
        .optional(conn)
}

row! {
    /// What a rated match added to one player's rounded rating.
    pub struct Gain {
        pub match_id: MatchId,
        pub account: AccountId,
        pub points: i32,
    }
}

pub fn gains(conn: &mut Conn, ids: &[MatchId]) -> Result<Vec<Gain>> {
    sql(
        "SELECT match_id, account_id, rating_after - rating_before FROM seats
         WHERE match_id = ANY($1) AND (rating_after IS NOT NULL) IS TRUE",
    )
    .bind(ids.to_vec())
    .rows(conn)
}

/// What an annulment did to one player's rating.
pub struct Reversal {
    pub annulment: Annulment,
    pub account: AccountId,
    pub step: RatingStep,
}

pub fn write_reversals(tx: &mut Conn, reversals: &[Reversal]) -> Result<()> {
    sql("INSERT INTO reversals SELECT * FROM unnest($1, $2, $3, $4, $5, $6)")
        .column(reversals, |one| one.account)
        .column(reversals, |one| one.annulment.sequence)
        .column(reversals, |one| one.annulment.match_id)
        .column(reversals, |one| one.annulment.at)
        .column(reversals, |one| one.step.before)
        .column(reversals, |one| one.step.after)
        .run(tx)?;
    Ok(())
}
