//! The columns of `matches`, and the rows of `seats`, that follow from a log. Lists and filters
//! read these, so that they need not replay logs.

use diesel::prelude::*;

use crate::{
    model::{AccountId, Log, Offer, Outcome, Result},
    rules::{Reason, Seat, Status, Time},
    store::{Tx, schema::matches, sql::sql},
};

#[derive(Insertable)]
#[diesel(table_name = matches, treat_none_as_default_value = false)]
pub(super) struct DerivedColumns {
    version: i32,
    turn: Option<Seat>,
    pub status: Status,
    pub listed_at: Time,
    creator: AccountId,
    pub opponent: Option<AccountId>,
    private: bool,
    rated: bool,
    bots: bool,
    open_terms: Option<String>,
    pub reason: Option<Reason>,
}

impl DerivedColumns {
    pub fn of(log: &Log) -> Self {
        let public = log.public();
        let is_open =
            public.status() == Status::Waiting && log.opponent().is_none() && !log.is_hidden();
        Self {
            version: public.version.cast_signed(),
            turn: public.turn(),
            status: public.status(),
            listed_at: public.ended_at().unwrap_or(public.created_at),
            creator: log.origin.creator,
            opponent: log.opponent(),
            private: log.is_hidden(),
            rated: public.settings.rated,
            bots: log.has_bot(),
            open_terms: is_open.then(|| Offer::terms(public.settings)),
            reason: public.ending.map(|ending| ending.reason),
        }
    }
}

/// Corrects the derived columns of these matches where they differ from their logs.
pub fn rewrite_columns(tx: &mut Tx, logs: &[Log]) -> Result<()> {
    let rows: Vec<_> = logs.iter().map(DerivedColumns::of).collect();
    sql(include_str!("rewrite_columns.sql"))
        .column("id", logs, |log| log.id)
        .column("version", &rows, |row| row.version)
        .column("turn", &rows, |row| row.turn)
        .column("status", &rows, |row| row.status)
        .column("listed_at", &rows, |row| row.listed_at)
        .column("creator", &rows, |row| row.creator)
        .column("opponent", &rows, |row| row.opponent)
        .column("private", &rows, |row| row.private)
        .column("rated", &rows, |row| row.rated)
        .column("bots", &rows, |row| row.bots)
        .column("open_terms", &rows, |row| row.open_terms.as_deref())
        .column("reason", &rows, |row| row.reason)
        .run(tx)?;
    Ok(())
}

struct SeatRow<'a> {
    log: &'a Log,
    seat: Seat,
    account: AccountId,
    of_match: DerivedColumns,
}

pub fn write_seats(tx: &mut Tx, logs: &[Log]) -> Result<()> {
    let mut rows = Vec::new();
    for log in logs {
        for (seat, account) in log.sides() {
            rows.push(SeatRow {
                log,
                seat,
                account,
                of_match: DerivedColumns::of(log),
            });
        }
    }
    sql(include_str!("write_seats.sql"))
        .column("match_id", &rows, |row| row.log.id)
        .column("seat", &rows, |row| row.seat)
        .column("account_id", &rows, |row| row.account)
        .column("opponent_id", &rows, |row| {
            row.log.accounts().find(|&other| other != row.account)
        })
        .column("status", &rows, |row| row.of_match.status)
        .column("listed_at", &rows, |row| row.of_match.listed_at)
        .column("started_at", &rows, |row| row.log.public().started_at)
        .column("private", &rows, |row| row.of_match.private)
        .column("rated", &rows, |row| row.of_match.rated)
        .column("bots", &rows, |row| row.of_match.bots)
        .column("outcome", &rows, |row| {
            Outcome::of(row.log.public(), row.seat)
        })
        .column("sequence", &rows, |row| row.log.sequence)
        .column("before", &rows, |row| {
            Some(row.log.ratings?[row.seat].before)
        })
        .column("after", &rows, |row| Some(row.log.ratings?[row.seat].after))
        .run(tx)?;
    Ok(())
}
