//! The table `results`, which lists and filters of packed matches read.

use diesel::{dsl, pg::Pg, prelude::*};

use crate::{
    model::{AccountId, LeagueId, Log, MatchId, Outcome, RatingStep, Result},
    rules::{BySeat, Reason, Seat, Status, Time},
    store::{Cold, schema::results},
};

#[derive(PartialEq, Queryable, Selectable, Insertable)]
#[diesel(table_name = results, treat_none_as_default_value = false)]
struct ResultRow {
    account_id: AccountId,
    match_id: MatchId,
    listed_at: Time,
    sequence: Option<i64>,
    opponent_id: Option<AccountId>,
    league_id: Option<LeagueId>,
    rating_before: Option<i32>,
    rating_after: Option<i32>,
    version: i16,
    seat: Seat,
    finished: bool,
    private: bool,
    rated: bool,
    bots: bool,
    reason: Reason,
    outcome: Option<Outcome>,
}

/// A match that has not ended has none.
fn rows_of(log: &Log) -> impl Iterator<Item = ResultRow> {
    let public = log.public();
    log.sides().filter_map(move |(seat, account)| {
        Some(ResultRow {
            account_id: account,
            match_id: log.id,
            listed_at: public.ended_at()?,
            sequence: log.sequence,
            opponent_id: log.accounts().find(|&other| other != account),
            league_id: log.origin.league,
            rating_before: log.ratings.map(|steps| steps[seat].before),
            rating_after: log.ratings.map(|steps| steps[seat].after),
            version: public.version.try_into().unwrap_or(i16::MAX),
            seat,
            finished: public.status() == Status::Finished,
            private: log.is_hidden(),
            rated: public.settings.rated,
            bots: log.has_bot(),
            reason: public.ending?.reason,
            outcome: Outcome::of(public, seat),
        })
    })
}

pub fn insert(cold: &mut Cold, logs: &[&Log]) -> Result<()> {
    let rows: Vec<_> = logs.iter().flat_map(|log| rows_of(log)).collect();
    diesel::insert_into(results::table)
        .values(rows)
        .on_conflict_do_nothing()
        .execute(&mut cold.pg)?;
    Ok(())
}

/// For each log, whether its rows are stored as they should be.
pub fn are_stored(cold: &mut Cold, logs: &[&Log]) -> Result<Vec<bool>> {
    let key = |row: ResultRow| {
        let by_account = results::account_id
            .eq(row.account_id)
            .and(results::finished.eq(row.finished));
        by_account
            .and(results::listed_at.eq(row.listed_at))
            .and(results::match_id.eq(row.match_id))
    };
    // Every shard tests every condition, so there is one for each row only where a match has no sequence.
    let sequences = Vec::from_iter(logs.iter().filter_map(|log| log.sequence));
    let finished = results::table
        .filter(results::sequence.eq_any(sequences))
        .into_boxed();
    let wanted = logs
        .iter()
        .filter(|log| log.sequence.is_none())
        .flat_map(|log| rows_of(log))
        .map(key)
        .fold(finished, QueryDsl::or_filter);
    let stored = wanted.select(ResultRow::as_select()).load(&mut cold.pg)?;
    Ok(logs
        .iter()
        .map(|log| rows_of(log).all(|row| stored.contains(&row)))
        .collect())
}

/// Gives the rated ones among these logs their changes of rating.
pub(super) fn add_ratings(cold: &mut Cold, logs: Vec<&mut Log>) -> Result<()> {
    let rated: Vec<_> = logs
        .into_iter()
        .filter(|log| log.public().settings.rated && log.sequence.is_some())
        .collect();
    if rated.is_empty() {
        return Ok(());
    }
    let step = (
        results::rating_before.assume_not_null(),
        results::rating_after.assume_not_null(),
    );
    let stored: Vec<(MatchId, Seat, (i32, i32))> = results::table
        .filter(results::sequence.eq_any(rated.iter().map(|log| log.sequence)))
        .filter(results::rating_after.is_not_null())
        .select((results::match_id, results::seat, step))
        .load(&mut cold.pg)?;
    for log in rated {
        let [first, second] = Seat::BOTH.map(|seat| {
            let &(.., (before, after)) =
                stored.iter().find(|row| (row.0, row.1) == (log.id, seat))?;
            Some(RatingStep { before, after })
        });
        log.ratings = first.zip(second).map(|steps| BySeat(steps.into()));
    }
    Ok(())
}

/// An account's rows with this status.
pub(in crate::store) fn of(account: AccountId, status: Status) -> results::BoxedQuery<'static, Pg> {
    let own = results::table.filter(results::account_id.eq(account));
    own.filter(results::finished.eq(status == Status::Finished))
        .into_boxed()
}

/// The rows of two accounts' matches against each other, from the side of the one with the lower id, which has the index.
#[dsl::auto_type(no_type_alias)]
pub(in crate::store) fn between(one: AccountId, other: AccountId) -> _ {
    let lower: AccountId = one.min(other);
    let higher: AccountId = one.max(other);
    results::account_id
        .eq(lower)
        .and(results::opponent_id.eq(higher))
        .and(results::opponent_id.gt(results::account_id.nullable()))
}

/// This scans the table, since the archive that would give the keys may be damaged.
pub(in crate::store) fn delete(cold: &mut Cold, id: MatchId) -> Result<()> {
    diesel::delete(results::table.filter(results::match_id.eq(id))).execute(&mut cold.pg)?;
    Ok(())
}
