//! Finds the matches that pass a filter: ordered by time for lists, and by sequence for exports.

use std::cmp::Reverse;

use diesel::{
    dsl::{array, min, not},
    pg::Pg,
    prelude::*,
    sql_types::Bool,
};

use crate::{
    model::{CursorTime, Filter, MatchId, Order, Page, Paging, Reader, Result},
    rules::{Seat, Status, Time},
    store::{
        Conn,
        functions::{int4, time_key},
        history::{
            self, Read,
            days::{self, Horizon},
            merged,
        },
        matches::lists,
        schema::{finishes, fixtures, matches, results, seats},
    },
};

/// Applies a filter to a query on `matches`, `seats` or `results`, by the columns that all have. `$one`
/// and `$other` are the table's two columns of accounts.
macro_rules! narrowed {
    ($query:expr, $filter:expr, $table:ident, $one:ident, $other:ident) => {{
        let viewer = $filter.reader.account();
        let is_own = $table::$one
            .nullable()
            .eq(viewer)
            .or($table::$other.eq(viewer));
        let mut query = $query.into_boxed();
        if !matches!(
            ($filter.reader, $filter.status),
            (Reader::Service, Status::Finished)
        ) {
            query = query.filter($table::private.eq(false).nullable().or(is_own));
        }
        // These conditions are written into the SQL and not bound as parameters, so that a prepared
        // plan can use the partial indexes.
        if let Some(rated) = $filter.rated {
            query = if rated {
                query.filter($table::rated)
            } else {
                query.filter(not($table::rated))
            };
        }
        if let Some(bots) = $filter.bots {
            query = if bots {
                query.filter($table::bots)
            } else {
                query.filter(not($table::bots))
            };
        }
        // No bot plays a rated match. Postgres would read every rated match to find that out.
        if ($filter.rated, $filter.bots) == (Some(true), Some(true)) {
            query = query.filter(false.into_sql::<Bool>());
        }
        if let Some(since) = $filter.since {
            query = query.filter($table::listed_at.ge(since));
        }
        if let Some(until) = $filter.until {
            query = query.filter($table::listed_at.lt(until));
        }
        query
    }};
}

/// Narrows a boxed query to a page, by time and id.
macro_rules! page_by_time {
    ($query:expr, $order:expr, $paging:expr, $table:ident, $id:ident) => {{
        let (time, id) = ($table::listed_at, $table::$id);
        let query = $query.select((time, id));
        let query = match ($order, $paging.after::<(CursorTime, MatchId)>()?) {
            (_, None) => query,
            (Order::OldestFirst, Some((at, last))) => {
                query.filter(time_key(time, id).gt(time_key(at.0, last)))
            }
            (Order::NewestFirst, Some((at, last))) => {
                query.filter(time_key(time, id).lt(time_key(at.0, last)))
            }
        };
        let query = match $order {
            Order::OldestFirst => query.order((time, id)),
            Order::NewestFirst => query.order((time.desc(), id.desc())),
        };
        query.limit($paging.rows().into())
    }};
}

/// One seat of each match that passes a filter which names a player or a league.
fn seats_of(filter: &Filter) -> Option<seats::BoxedQuery<'static, Pg>> {
    let mut query = narrowed!(seats::table, filter, seats, account_id, opponent_id);
    query = match (filter.player, filter.league) {
        (Some(player), _) => query.filter(seats::account_id.eq(player)),
        (None, Some(_)) => query.filter(seats::seat.eq(Seat::Creator)),
        (None, None) => return None,
    };
    if let Some(league) = filter.league {
        let ids = fixtures::table
            .filter(fixtures::league_id.eq(league))
            .select(fixtures::match_id);
        query = query.filter(seats::match_id.eq_any(array(ids)));
    }
    if let Some(opponent) = filter.opponent {
        query = query.filter(seats::opponent_id.eq(opponent));
    }
    if let Some(outcome) = filter.outcome {
        query = query.filter(seats::outcome.eq(outcome));
    }
    if let Some(reason) = filter.reason {
        let stored = matches::table.find(seats::match_id).select(matches::reason);
        query = query.filter(stored.single_value().eq(reason));
    }
    Some(query)
}

/// One row of each packed match that passes a filter.
fn results_of(filter: &Filter) -> results::BoxedQuery<'static, Pg> {
    let mut query = narrowed!(results::table, filter, results, account_id, opponent_id);
    let mut outcome = filter.outcome;
    query = match (filter.player, filter.opponent) {
        (Some(player), Some(opponent)) => {
            outcome = outcome.map(|own| {
                if player < opponent {
                    own
                } else {
                    own.opposite()
                }
            });
            query.filter(history::results::between(player, opponent))
        }
        (Some(player), None) => query.filter(results::account_id.eq(player)),
        (None, _) => query.filter(results::seat.eq(Seat::Creator)),
    };
    if let Some(league) = filter.league {
        query = query.filter(results::league_id.eq(league));
    }
    if let Some(outcome) = outcome {
        query = query.filter(results::outcome.eq(outcome));
    }
    if let Some(reason) = filter.reason {
        query = query.filter(results::reason.eq(reason));
    }
    query.filter(results::finished.eq(filter.status == Status::Finished))
}

/// A league has few matches, which are best found by their ids and then sorted. Any other list walks an index.
fn planned<T>(
    conn: &mut Conn,
    filter: &Filter,
    read: impl FnOnce(&mut PgConnection) -> QueryResult<T>,
) -> Result<T> {
    match filter.league {
        Some(_) => Ok(read(&mut conn.pg)?),
        None => conn.in_index_order(|tx| Ok(read(&mut tx.pg)?)),
    }
}

pub fn list(
    conn: &mut Conn,
    filter: &Filter,
    order: Order,
    paging: &Paging,
) -> Result<Read<Page<MatchId>>> {
    let hot: Vec<(Time, MatchId)> = if let Some(query) = seats_of(filter) {
        let query = query.filter(seats::status.eq(filter.status));
        let query = page_by_time!(query, order, paging, seats, match_id);
        planned(conn, filter, |pg| query.load(pg))?
    } else {
        let query = narrowed!(matches::table, filter, matches, creator, opponent);
        // The reason implies the status, and has the better index.
        let query = match filter.reason {
            Some(reason) => query.filter(matches::reason.eq(reason)),
            None => query.filter(matches::status.eq(filter.status)),
        };
        let query = page_by_time!(query, order, paging, matches, id);
        planned(conn, filter, |pg| query.load(pg))?
    };

    let rows = paging.rows() as usize;
    let earliest = match order {
        Order::NewestFirst => hot.get(rows - 1).map(|&(time, _)| time),
        Order::OldestFirst => paging
            .after::<(CursorTime, MatchId)>()?
            .map(|(time, _)| time.0),
    };
    let has_ended = matches!(filter.status, Status::Finished | Status::Cancelled);
    let needs_cold = has_ended && Horizon::read(conn)?.reaches(earliest.max(filter.since));
    let (filter, cold_paging, paging) = (filter.clone(), paging.clone(), paging.clone());
    let read = Read::of(hot, needs_cold, move |cold, hot| {
        let packed = page_by_time!(results_of(&filter), order, cold_paging, results, match_id)
            .load(&mut cold.pg)?;
        Ok(match order {
            Order::OldestFirst => merged(hot, packed, rows, |&key| key),
            Order::NewestFirst => merged(hot, packed, rows, |&key| Reverse(key)),
        })
    });
    Ok(read.map(move |rows| lists::page(&paging, rows)))
}

/// A finished match, with its place in the order of finishes.
#[derive(Clone, Copy, Queryable)]
pub struct Finish {
    pub sequence: i64,
    pub id: MatchId,
    pub events: i32,
}

/// The first `limit` finished matches whose sequence is above `after` and at most `last`.
pub fn in_sequence(
    conn: &mut Conn,
    filter: &Filter,
    after: i64,
    last: i64,
    limit: i64,
) -> Result<Read<Vec<Finish>>> {
    let hot = hot_in_sequence(conn, filter, after, last, limit)?;
    let filter = filter.clone();
    Ok(Read::of(
        hot,
        Horizon::read(conn)?.passes(after),
        move |cold, hot| {
            let packed = results_of(&filter)
                .filter(results::sequence.gt(after).and(results::sequence.le(last)))
                .select((
                    results::sequence.assume_not_null(),
                    results::match_id,
                    int4(results::version),
                ))
                .order(results::sequence)
                .limit(limit)
                .load(&mut cold.pg)?;
            Ok(merged(hot, packed, limit as usize, |finish| {
                finish.sequence
            }))
        },
    ))
}

fn hot_in_sequence(
    conn: &mut Conn,
    filter: &Filter,
    after: i64,
    last: i64,
    limit: i64,
) -> Result<Vec<Finish>> {
    planned(conn, filter, |pg| match seats_of(filter) {
        Some(query) => {
            let events = matches::table
                .find(seats::match_id)
                .select(matches::version)
                .single_value();
            query
                .filter(seats::sequence.gt(after).and(seats::sequence.le(last)))
                .select((
                    seats::sequence.assume_not_null(),
                    seats::match_id,
                    events.assume_not_null(),
                ))
                .order(seats::sequence)
                .limit(limit)
                .load(pg)
        }
        None => {
            let finished =
                finishes::table.inner_join(matches::table.on(matches::id.eq(finishes::match_id)));
            let mut query = narrowed!(finished, filter, matches, creator, opponent);
            if let Some(reason) = filter.reason {
                query = query.filter(matches::reason.eq(reason));
            }
            query
                .filter(
                    finishes::sequence
                        .gt(after)
                        .and(finishes::sequence.le(last)),
                )
                .select((finishes::sequence, finishes::match_id, matches::version))
                .order(finishes::sequence)
                .limit(limit)
                .load(pg)
        }
    })
}

/// A sequence up to which no match passes the filter. With a recent `since`, starting there saves
/// scanning all older finishes.
pub fn skippable(conn: &mut Conn, filter: &Filter) -> Result<i64> {
    let (Some(since), None) = (filter.since, filter.player) else {
        return Ok(0);
    };
    let finished = matches::table.filter(matches::status.eq(Status::Finished));
    let older = finished
        .filter(matches::listed_at.lt(since))
        .select(matches::id);
    let many_older = older
        .order(matches::listed_at)
        .offset(200)
        .limit(1)
        .execute(&mut conn.pg)?
        > 0;
    // Passing over a few older matches is cheaper than looking at all the newer ones.
    let first: Option<i64> = if many_older {
        let finish = finishes::table.filter(finishes::match_id.eq(matches::id));
        finished
            .filter(matches::listed_at.ge(since))
            .select(min(finish.select(finishes::sequence).single_value()))
            .get_result(&mut conn.pg)?
    } else {
        finishes::table
            .select(min(finishes::sequence))
            .get_result(&mut conn.pg)?
    };
    let first = first
        .into_iter()
        .chain(days::first_sequence_since(conn, since)?)
        .min();
    Ok(first.map_or(i64::MAX, |first| first - 1))
}
