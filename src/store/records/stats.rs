//! Reads the totals and rating histories that [`standings`](super::standings) writes.

use super::standings::read_totals;
use crate::{
    model::{
        AccountId, HeadToHead, MatchId, Page, Paging, RatingChange, RatingStep, Result, Scope,
        ServerStats, Totals,
    },
    rules::Time,
    store::{Conn, sql::sql, types::row},
};

pub fn totals(conn: &mut Conn, account: AccountId, scope: Scope) -> Result<Totals> {
    let stored = sql("SELECT totals FROM standings WHERE account_id = $1")
        .bind(account)
        .row(conn)?;
    Ok(read_totals(&stored)?.remove(&scope).unwrap_or_default())
}

row! {
    struct RatingChangeRow {
        sequence: i64,
        id: MatchId,
        at: Time,
        before: i32,
        after: i32,
        is_annulment: bool,
    }
}

const RATING_CHANGES: &str = "
    SELECT * FROM (
        (SELECT sequence, match_id, listed_at, rating_before, rating_after, false FROM seats
         WHERE account_id = $1 AND rating_after IS NOT NULL AND sequence < $2
             AND (listed_at < $4 OR listed_at >= $5) IS NOT TRUE
         ORDER BY sequence DESC LIMIT $3)
        UNION ALL
        (SELECT sequence, match_id, at, rating_before, rating_after, true FROM reversals
         WHERE account_id = $1 AND sequence < $2 AND (at < $4 OR at >= $5) IS NOT TRUE
         ORDER BY sequence DESC LIMIT $3)
    ) AS changes
    ORDER BY sequence DESC LIMIT $3";

/// An account's rating history from `since` on and before `until`, newest first.
pub fn rating_changes(
    conn: &mut Conn,
    account: AccountId,
    since: Option<Time>,
    until: Option<Time>,
    paging: &Paging,
) -> Result<Page<RatingChange>> {
    let query = sql(RATING_CHANGES)
        .bind(account)
        .bind(paging.after()?.unwrap_or(i64::MAX))
        .bind(i64::from(paging.rows()))
        .bind(since)
        .bind(until);
    let rows: Vec<RatingChangeRow> = conn.in_index_order(|tx| query.rows(tx))?;
    Ok(paging
        .page(rows, |row| row.sequence)
        .map(|row| RatingChange {
            id: row.id,
            at: row.at,
            is_annulment: row.is_annulment,
            change: RatingStep {
                before: row.before,
                after: row.after,
            },
        }))
}

row! {
    #[derive(Default)]
    struct RivalryRow {
        wins: i64,
        losses: i64,
        draws: i64,
    }
}

pub fn head_to_head(
    conn: &mut Conn,
    account: AccountId,
    opponent: AccountId,
) -> Result<HeadToHead> {
    let row = sql("SELECT wins, losses, draws FROM rivalries
         WHERE account_id = $1 AND opponent_id = $2")
    .bind(account.min(opponent))
    .bind(account.max(opponent))
    .optional(conn)?;
    let RivalryRow {
        wins,
        losses,
        draws,
    } = row.unwrap_or_default();
    // The row counts from the side of the account with the lower id.
    Ok(if account < opponent {
        HeadToHead {
            wins,
            losses,
            draws,
        }
    } else {
        HeadToHead {
            wins: losses,
            losses: wins,
            draws,
        }
    })
}

row! {
    struct ServerStatsRow {
        players: i64,
        active_matches: i64,
        finished_matches: i64,
        hands: i64,
        sweeps: i64,
    }
}

pub fn server_stats(conn: &mut Conn) -> Result<ServerStats> {
    let row: ServerStatsRow = sql("SELECT (SELECT count(*) FROM accounts
                 WHERE kind <> 'bot' AND status <> 'erased' AND NOT abandoned),
                (SELECT count(*) FROM matches WHERE status = 'active' AND NOT private),
                matches, hands, sweeps
         FROM server_totals")
    .row(conn)?;
    Ok(ServerStats {
        players: row.players,
        active_matches: row.active_matches,
        finished_matches: row.finished_matches,
        hands: row.hands,
        sweeps: row.sweeps,
    })
}
