//! Finds the matches that pass a filter: ordered by time for lists, and by sequence for exports.

use diesel::{
    dsl::{self, not},
    prelude::*,
    sql_types::{Bool, Text},
};
use uuid::Uuid;

use crate::{
    model::{AccountId, CursorTime, Filter, MatchId, Order, Page, Paging, Result},
    store::{
        Conn,
        matches::lists::{self, Listed},
        schema::{finishes, matches, seats},
        sql::sql,
    },
};

/// Applies a filter to a query on `matches` or on `seats`, by the columns that both have. `$one`
/// and `$other` are the table's two columns of accounts, and `$id` is that of the match.
macro_rules! narrowed {
    ($query:expr, $filter:expr, $table:ident, $id:ident, $one:ident, $other:ident) => {{
        let viewer = $filter.viewer.map(|viewer| viewer.0);
        let is_own = $table::$one
            .nullable()
            .eq(viewer)
            .or($table::$other.eq(viewer));
        let mut query = $query
            .filter($table::private.eq(false).nullable().or(is_own))
            .into_boxed();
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
        if let Some(reason) = $filter.reason {
            let lookup = concat!(
                "(SELECT reason FROM end_reasons WHERE id = ",
                stringify!($table),
                ".",
                stringify!($id),
                ") = "
            );
            query = query.filter(dsl::sql::<Bool>(lookup).bind::<Text, _>(reason.into_str()));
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

/// Loads a page of a boxed query, by time and id.
macro_rules! page_by_time {
    ($conn:expr, $query:expr, $filter:expr, $order:expr, $paging:expr, $table:ident, $id:ident) => {{
        let (time, id) = ($table::listed_at, $table::$id);
        let query = $query
            .filter($table::status.eq($filter.status.into_str()))
            .select((time, id));
        let query = match ($order, $paging.after::<(CursorTime, Uuid)>()?) {
            (_, None) => query,
            (Order::OldestFirst, Some((CursorTime(at), last))) => {
                query.filter(time.ge(at).and(time.gt(at).or(id.gt(last))))
            }
            (Order::NewestFirst, Some((CursorTime(at), last))) => {
                query.filter(time.le(at).and(time.lt(at).or(id.lt(last))))
            }
        };
        let query = match $order {
            Order::OldestFirst => query.order((time, id)),
            Order::NewestFirst => query.order((time.desc(), id.desc())),
        };
        $conn.in_index_order(|tx| {
            Ok(query
                .limit($paging.rows().into())
                .load::<Listed>(&mut tx.pg)?)
        })?
    }};
}

fn of_player(filter: &Filter, player: AccountId) -> seats::BoxedQuery<'static, diesel::pg::Pg> {
    let mut query = narrowed!(
        seats::table,
        filter,
        seats,
        match_id,
        account_id,
        opponent_id
    )
    .filter(seats::account_id.eq(player.0));
    if let Some(opponent) = filter.opponent {
        query = query.filter(seats::opponent_id.eq(opponent.0));
    }
    if let Some(outcome) = filter.outcome {
        query = query.filter(seats::outcome.eq(outcome.into_str()));
    }
    query
}

pub fn list(
    conn: &mut Conn,
    filter: &Filter,
    order: Order,
    paging: &Paging,
) -> Result<Page<MatchId>> {
    let rows = match filter.player {
        Some(player) => page_by_time!(
            conn,
            of_player(filter, player),
            filter,
            order,
            paging,
            seats,
            match_id
        ),
        None => {
            let query = narrowed!(matches::table, filter, matches, id, creator, opponent);
            page_by_time!(conn, query, filter, order, paging, matches, id)
        }
    };
    Ok(lists::page(paging, rows))
}

/// A finished match, with its place in the order of finishes.
#[derive(Clone, Copy, Queryable)]
pub struct Finish {
    pub sequence: i64,
    pub id: MatchId,
}

/// The first `limit` finished matches whose sequence is above `after` and at most `last`.
pub fn in_sequence(
    conn: &mut Conn,
    filter: &Filter,
    after: i64,
    last: i64,
    limit: i64,
) -> Result<Vec<Finish>> {
    conn.in_index_order(|tx| {
        Ok(match filter.player {
            Some(player) => (of_player(filter, player)
                .select((seats::sequence.assume_not_null(), seats::match_id)))
            .filter(seats::sequence.gt(after).and(seats::sequence.le(last)))
            .order(seats::sequence)
            .limit(limit)
            .load(&mut tx.pg)?,
            None => narrowed!(
                finishes::table.inner_join(matches::table),
                filter,
                matches,
                id,
                creator,
                opponent
            )
            .select(finishes::all_columns)
            .filter(
                finishes::sequence
                    .gt(after)
                    .and(finishes::sequence.le(last)),
            )
            .order(finishes::sequence)
            .limit(limit)
            .load(&mut tx.pg)?,
        })
    })
}

/// How many of these matches, from the first, have at most `events` events together.
pub fn count_fitting(conn: &mut Conn, page: &[Finish], events: i32) -> Result<usize> {
    let count: i64 = sql("SELECT count(*) FROM (
             SELECT sum((SELECT version FROM matches WHERE id = page.id)) OVER (ORDER BY position)
             FROM unnest($1) WITH ORDINALITY AS page (id, position)
         ) AS running WHERE sum <= $2")
    .column(page, |finish| finish.id)
    .bind(events)
    .row(conn)?;
    Ok(count as usize)
}

/// A sequence up to which no match passes the filter. With a recent `since`, starting there saves
/// scanning all older finishes.
pub fn skippable(conn: &mut Conn, filter: &Filter) -> Result<i64> {
    let (Some(since), None) = (filter.since, filter.player) else {
        return Ok(0);
    };
    let first = sql(
        "SELECT min((SELECT sequence FROM finishes WHERE match_id = id))
                     FROM matches WHERE status = 'finished' AND listed_at >= $1",
    );
    Ok(first
        .bind(since)
        .row::<Option<i64>>(conn)?
        .map_or(i64::MAX, |first| first - 1))
}
