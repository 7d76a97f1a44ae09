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
    }
}

/// An account's rating history, newest first.
pub fn rating_changes(
    conn: &mut Conn,
    account: AccountId,
    paging: &Paging,
) -> Result<Page<RatingChange>> {
    let query = sql(
        "SELECT sequence, match_id, listed_at, rating_before, rating_after FROM seats
         WHERE account_id = $1 AND rating_after IS NOT NULL AND sequence < $2
         ORDER BY sequence DESC LIMIT $3",
    )
    .bind(account)
    .bind(paging.after()?.unwrap_or(i64::MAX))
    .bind(i64::from(paging.rows()));
    let rows: Vec<RatingChangeRow> = conn.in_index_order(|tx| query.rows(tx))?;
    Ok(paging
        .page(rows, |row| row.sequence)
        .map(|row| RatingChange {
            id: row.id,
            at: row.at,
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
