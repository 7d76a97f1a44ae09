//! The columns of `matches`, and the rows of `seats`, that follow from a log. Lists and filters
//! read these, so that they need not replay logs.

use diesel::prelude::*;
use uuid::Uuid;

use crate::{
    model::{AccountId, Log, Offer, Outcome, Result},
    rules::{Seat, Status, Time},
    store::{Conn, schema::matches, sql::sql},
};

#[derive(Insertable)]
#[diesel(table_name = matches, treat_none_as_default_value = false)]
pub(super) struct DerivedColumns {
    version: i32,
    turn: Option<i16>,
    pub status: &'static str,
    pub listed_at: Time,
    creator: Uuid,
    pub opponent: Option<Uuid>,
    private: bool,
    rated: bool,
    bots: bool,
    open_terms: Option<String>,
    packed_reason: Option<&'static str>,
}

impl DerivedColumns {
    pub fn of(log: &Log) -> Self {
        let public = log.public();
        let is_open =
            public.status() == Status::Waiting && log.opponent().is_none() && !log.is_hidden();
        Self {
            version: public.version as i32,
            turn: Self::turn(log),
            status: public.status().into_str(),
            listed_at: public.ended_at().unwrap_or(public.created_at),
            creator: log.origin.creator.0,
            opponent: log.opponent().map(|id| id.0),
            private: log.is_hidden(),
            rated: public.settings.rated,
            bots: log.has_bot(),
            open_terms: is_open.then(|| Offer::terms(public.settings)),
            packed_reason: public
                .ending
                .filter(|_| log.is_packed)
                .map(|ending| ending.reason.into_str()),
        }
    }

    pub fn turn(log: &Log) -> Option<i16> {
        log.public().turn().map(|seat| seat.number().into())
    }
}

const REWRITE_COLUMNS: &str = "
    UPDATE matches m
    SET (version, turn, status, listed_at, creator, opponent, private, rated, bots, open_terms, packed_reason) =
        (new.version, new.turn, new.status, new.listed_at, new.creator, new.opponent, new.private,
         new.rated, new.bots, new.open_terms, new.packed_reason),
        check_at = CASE WHEN new.status IN ('waiting', 'active') THEN m.check_at END
    FROM unnest($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12)
        AS new
        (id, version, turn, status, listed_at, creator, opponent, private, rated, bots, open_terms, packed_reason)
    WHERE m.id = new.id AND m.id = ANY($1) AND new IS DISTINCT FROM
        (m.id, m.version, m.turn, m.status, m.listed_at, m.creator, m.opponent, m.private, m.rated,
         m.bots, m.open_terms, m.packed_reason)";

/// Corrects the derived columns of these matches where they differ from their logs.
pub fn rewrite_columns(tx: &mut Conn, logs: &[Log]) -> Result<()> {
    let rows: Vec<_> = logs.iter().map(DerivedColumns::of).collect();
    sql(REWRITE_COLUMNS)
        .column(logs, |log| log.id)
        .column(&rows, |row| row.version)
        .column(&rows, |row| row.turn)
        .column(&rows, |row| row.status)
        .column(&rows, |row| row.listed_at)
        .column(&rows, |row| row.creator)
        .column(&rows, |row| row.opponent)
        .column(&rows, |row| row.private)
        .column(&rows, |row| row.rated)
        .column(&rows, |row| row.bots)
        .column(&rows, |row| row.open_terms.as_deref())
        .column(&rows, |row| row.packed_reason)
        .run(tx)?;
    Ok(())
}

const WRITE_SEATS: &str = "
    INSERT INTO seats (match_id, seat, account_id, opponent_id, status, listed_at, started_at,
                       private, rated, bots, outcome, sequence, rating_before, rating_after)
    SELECT * FROM unnest($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14)
    ON CONFLICT (match_id, seat) DO UPDATE
    SET opponent_id = excluded.opponent_id, status = excluded.status,
        listed_at = excluded.listed_at, started_at = excluded.started_at, private = excluded.private,
        outcome = excluded.outcome, sequence = excluded.sequence,
        rating_before = excluded.rating_before, rating_after = excluded.rating_after";

struct SeatRow<'a> {
    log: &'a Log,
    seat: Seat,
    account: AccountId,
    of_match: DerivedColumns,
}

/// Writes the seats of these matches. `sequence_of` gives a finished match's place in the order of
/// finishes.
pub fn write_seats(
    tx: &mut Conn,
    logs: &[Log],
    sequence_of: impl Fn(&Log) -> Option<i64>,
) -> Result<()> {
    let mut rows = Vec::new();
    for log in logs {
        for (seat, account) in Seat::BOTH.into_iter().zip(log.accounts()) {
            rows.push(SeatRow {
                log,
                seat,
                account,
                of_match: DerivedColumns::of(log),
            });
        }
    }
    sql(WRITE_SEATS)
        .column(&rows, |row| row.log.id)
        .column(&rows, |row| i16::from(row.seat.number()))
        .column(&rows, |row| row.account)
        .column(&rows, |row| {
            row.log.accounts().find(|&other| other != row.account)
        })
        .column(&rows, |row| row.of_match.status)
        .column(&rows, |row| row.of_match.listed_at)
        .column(&rows, |row| row.log.public().started_at)
        .column(&rows, |row| row.of_match.private)
        .column(&rows, |row| row.of_match.rated)
        .column(&rows, |row| row.of_match.bots)
        .column(&rows, |row| {
            Outcome::of(row.log.public(), row.seat).map(<&str>::from)
        })
        .column(&rows, |row| sequence_of(row.log))
        .column(&rows, |row| {
            row.log.ratings.map(|ratings| ratings[row.seat].before)
        })
        .column(&rows, |row| {
            row.log.ratings.map(|ratings| ratings[row.seat].after)
        })
        .run(tx)?;
    Ok(())
}
