//! Reads the totals and rating histories that [`standings`](super::standings) writes.

use std::cmp::Reverse;

use diesel::{
    dsl::{count_star, not},
    prelude::*,
    sql_types::Bool,
};

use super::standings::read_totals;
use crate::{
    model::{
        AccountId, AccountKind, AccountStatusKind, HeadToHead, MatchId, Outcome, Page, Paging,
        RatingChange, RatingStep, Result, Scope, ServerStats, Totals,
    },
    rules::{Status, Time},
    store::{
        Conn,
        functions::literal,
        history::{self, Read, days::Horizon, merged},
        schema::{accounts, matches, results, seats, server_totals, standings},
        sql::sql,
        types::row,
    },
};

pub fn totals(conn: &mut Conn, account: AccountId, scope: Scope) -> Result<Totals> {
    let stored = standings::table
        .find(account)
        .select(standings::totals)
        .get_result(&mut conn.pg)?;
    Ok(read_totals(&stored)?.remove(&scope).unwrap_or_default())
}

row! {
    #[derive(Queryable)]
    struct RatingChangeRow {
        sequence: i64,
        id: MatchId,
        at: Time,
        before: i32,
        after: i32,
        is_annulment: bool,
    }
}

/// An account's rating history from `since` on and before `until`, newest first.
pub fn rating_changes(
    conn: &mut Conn,
    account: AccountId,
    since: Option<Time>,
    until: Option<Time>,
    paging: &Paging,
) -> Result<Read<Page<RatingChange>>> {
    let before = paging.after()?.unwrap_or(i64::MAX);
    let query = sql(include_str!("rating_changes.sql"))
        .bind("account", account)
        .bind("sequence", before)
        .bind("limit", i64::from(paging.rows()))
        .bind("since", since)
        .bind("until", until);
    let hot: Vec<RatingChangeRow> = conn.in_index_order(|tx| query.rows(tx))?;
    let rows = paging.rows() as usize;
    // A bot has very many matches, and no rated one to stop at.
    let may_have_more = totals(conn, account, Scope::Rated)? != Totals::default();
    let needs_cold = may_have_more
        && Horizon::read(conn)?.passes(hot.get(rows - 1).map_or(0, |last| last.sequence));
    let read = Read::of(hot, needs_cold, move |cold, hot| {
        let step = (
            results::rating_before.assume_not_null(),
            results::rating_after.assume_not_null(),
        );
        let packed = history::results::of(account, Status::Finished)
            .filter(
                results::sequence
                    .lt(before)
                    .and(results::rating_after.is_not_null()),
            )
            .filter(results::listed_at.ge(since.unwrap_or(Time::UNIX_EPOCH)))
            .filter(results::listed_at.lt(until.unwrap_or(Time::MAX_UTC)))
            .select((
                results::sequence.assume_not_null(),
                results::match_id,
                results::listed_at,
                step.0,
                step.1,
                false.into_sql::<Bool>(),
            ))
            .order(results::sequence.desc())
            .limit(rows as i64)
            .load(&mut cold.pg)?;
        Ok(merged(hot, packed, rows, |row| Reverse(row.sequence)))
    });
    let paging = paging.clone();
    Ok(read.map(move |rows| {
        paging
            .page(rows, |row| row.sequence)
            .map(|row| RatingChange {
                id: row.id,
                at: row.at,
                is_annulment: row.is_annulment,
                change: RatingStep {
                    before: row.before,
                    after: row.after,
                },
            })
    }))
}

/// Counts the public finished matches between two accounts.
pub fn head_to_head(
    conn: &mut Conn,
    account: AccountId,
    opponent: AccountId,
) -> Result<Read<HeadToHead>> {
    let hot: Vec<(MatchId, Outcome)> = seats::table
        .filter(
            seats::account_id
                .eq(account)
                .and(seats::opponent_id.eq(opponent)),
        )
        .filter(
            seats::status
                .eq(literal(Status::Finished))
                .and(not(seats::private)),
        )
        .select((seats::match_id, seats::outcome.assume_not_null()))
        .load(&mut conn.pg)?;
    let (counted, counts): (Vec<_>, Vec<_>) = hot
        .into_iter()
        .map(|(id, outcome)| (id, (outcome, 1)))
        .unzip();
    let read = Read::of(
        counts,
        Horizon::read(conn)?.passes(0),
        move |cold, mut counts| {
            let packed: Vec<(Outcome, i64)> = results::table
                .filter(history::results::between(account, opponent))
                .filter(
                    results::finished
                        .and(not(results::private))
                        .and(results::match_id.ne_all(counted)),
                )
                .group_by(results::outcome)
                .select((results::outcome.assume_not_null(), count_star()))
                .load(&mut cold.pg)?;
            let own = |outcome: Outcome| {
                if account < opponent {
                    outcome
                } else {
                    outcome.opposite()
                }
            };
            counts.extend(
                packed
                    .into_iter()
                    .map(|(outcome, count)| (own(outcome), count)),
            );
            Ok(counts)
        },
    );
    Ok(read.map(|counts| {
        let sum = |wanted| {
            counts
                .iter()
                .filter(|(outcome, _)| *outcome == wanted)
                .map(|(_, count)| count)
                .sum()
        };
        HeadToHead {
            wins: sum(Outcome::Win),
            losses: sum(Outcome::Loss),
            draws: sum(Outcome::Draw),
        }
    }))
}

pub fn server_stats(conn: &mut Conn) -> Result<ServerStats> {
    let people = accounts::table
        .filter(accounts::kind.ne(literal(AccountKind::BuiltIn)))
        .filter(accounts::status.ne(literal(AccountStatusKind::Erased)))
        .filter(not(accounts::abandoned));
    let active = matches::table.filter(
        matches::status
            .eq(literal(Status::Active))
            .and(not(matches::private)),
    );
    let (finished_matches, hands, sweeps) = server_totals::table
        .select((
            server_totals::matches,
            server_totals::hands,
            server_totals::sweeps,
        ))
        .get_result(&mut conn.pg)?;
    Ok(ServerStats {
        players: people.count().get_result(&mut conn.pg)?,
        active_matches: active.count().get_result(&mut conn.pg)?,
        finished_matches,
        hands,
        sweeps,
    })
}
