//! Reads what `standings` writes, and finds players by name.

use diesel::prelude::*;
use serde::{Deserialize, Serialize};
use uuid::Uuid;

use super::{
    Conn,
    schema::{rivalries, standings},
    sql::sql,
    standings::read_totals,
};
use crate::{
    model::{
        AccountId, HeadToHead, MatchId, Page, Paging, RatingChange, RatingStep, Result, Scope,
        ServerStats, Totals,
    },
    rules::Time,
};

/// The players whose search key holds `key`, in the order of those keys.
pub fn search(conn: &mut Conn, key: &str, paging: &Paging) -> Result<Page<AccountId>> {
    let (after, after_id) = paging.after::<(String, Uuid)>()?.unwrap_or_default();
    let rows: Vec<(String, Uuid)> = sql("SELECT search_key, id FROM accounts
         WHERE status = 'active' AND strpos(search_key, $1) > 0 AND (search_key, id) > ($2, $3)
         ORDER BY search_key, id LIMIT $4")
    .bind(key)
    .bind(after.replace('\0', ""))
    .bind(after_id)
    .bind(i64::from(paging.rows()))
    .rows(conn)?;
    Ok(paging.page(rows, Clone::clone).map(|(_, id)| AccountId(id)))
}

pub fn totals(conn: &mut Conn, account: AccountId, scope: Scope) -> Result<Totals> {
    let stored = standings::table
        .find(account.0)
        .select(standings::totals)
        .first(&mut conn.pg)?;
    Ok(read_totals(&stored)?.remove(&scope).unwrap_or_default())
}

pub fn rating_changes(
    conn: &mut Conn,
    account: AccountId,
    paging: &Paging,
) -> Result<Page<RatingChange>> {
    let page = sql("SELECT sequence, match_id, listed_at, rating_before, rating_after FROM seats
         WHERE account_id = $1 AND rating_after IS NOT NULL AND sequence < $2 ORDER BY sequence DESC LIMIT $3");
    let page = page
        .bind(account.0)
        .bind(paging.after()?.unwrap_or(i64::MAX))
        .bind(i64::from(paging.rows()));
    let rows: Vec<(i64, Uuid, Time, i32, i32)> = conn.in_index_order(|tx| page.rows(tx))?;
    let read = |(_, id, at, before, after)| RatingChange {
        id: MatchId(id),
        at,
        change: RatingStep { before, after },
    };
    Ok(paging.page(rows, |row| row.0).map(read))
}

pub fn head_to_head(
    conn: &mut Conn,
    account: AccountId,
    opponent: AccountId,
) -> Result<HeadToHead> {
    let query = rivalries::table.find((account.min(opponent).0, account.max(opponent).0));
    let found = query
        .select((rivalries::wins, rivalries::losses, rivalries::draws))
        .first(&mut conn.pg)
        .optional()?;
    let (wins, losses, draws) = found.unwrap_or_default();
    let (wins, losses) = if account < opponent {
        (wins, losses)
    } else {
        (losses, wins)
    };
    Ok(HeadToHead {
        wins,
        losses,
        draws,
    })
}

/// A place on the leaderboard, which is sorted by its last three fields.
#[derive(Clone, Copy, Serialize, Deserialize)]
struct Place(u32, bool, f64, Uuid);

const ABOVE_THE_TOP: Place = Place(0, false, f64::MIN, Uuid::nil());

/// Ranks and their holders. With `around`, a first page has that player in its middle, or is empty if they have no rank.
pub fn leaderboard(
    conn: &mut Conn,
    around: Option<AccountId>,
    paging: &Paging,
) -> Result<Page<(i64, AccountId)>> {
    let start = match (paging.after()?, around) {
        (None, Some(account)) => place_above(conn, account, (paging.limit - 1) / 2)?,
        (after, _) => Some(after.unwrap_or(ABOVE_THE_TOP)),
    };
    let Some(Place(rank, provisional, rating, id)) = start else {
        return Ok(Page {
            items: Vec::new(),
            next_cursor: None,
        });
    };
    let page = sql("SELECT provisional, minus_rating, account_id FROM ranked
         WHERE (provisional, minus_rating, account_id) > ($1, $2, $3) ORDER BY 1, 2, 3 LIMIT $4");
    let page = page
        .bind(provisional)
        .bind(rating)
        .bind(id)
        .bind(i64::from(paging.rows()));
    let rows: Vec<(bool, f64, Uuid)> = conn.in_index_order(|tx| page.rows(tx))?;
    let place =
        |(row, step): ((_, _, _), u32)| Place(rank.saturating_add(step), row.0, row.1, row.2);
    let places = rows.into_iter().zip(1..).map(place).collect();
    Ok(paging
        .page(places, |&place| place)
        .map(|place| (place.0.into(), AccountId(place.3))))
}

/// The place that a page starts after, if `between` others are to come before the account. None if it has no rank.
fn place_above(conn: &mut Conn, account: AccountId, between: u32) -> Result<Option<Place>> {
    let own = sql("SELECT provisional, minus_rating, account_id FROM ranked WHERE account_id = $1")
        .bind(account.0);
    let Some((provisional, rating, id)) = own.rows::<(bool, f64, Uuid)>(conn)?.pop() else {
        return Ok(None);
    };
    let above = sql("WITH ahead AS NOT MATERIALIZED (
             SELECT provisional, minus_rating, account_id FROM ranked
             WHERE (provisional, minus_rating, account_id) < ($1, $2, $3)
         )
         SELECT (SELECT count(*) FROM ahead) - $4, * FROM ahead ORDER BY 2 DESC, 3 DESC, 4 DESC OFFSET $4 LIMIT 1");
    let above = above
        .bind(provisional)
        .bind(rating)
        .bind(id)
        .bind(i64::from(between));
    let above: Option<(i64, _, _, _)> = conn.in_index_order(|tx| above.rows(tx))?.pop();
    Ok(Some(above.map_or(
        ABOVE_THE_TOP,
        |(rank, provisional, rating, id)| Place(rank as u32, provisional, rating, id),
    )))
}

pub fn server_stats(conn: &mut Conn) -> Result<ServerStats> {
    let (players, active_matches, finished_matches, hands, sweeps) =
        sql("SELECT (SELECT count(*) FROM accounts WHERE kind <> 'bot' AND status <> 'erased'),
                    (SELECT count(*) FROM matches WHERE status = 'active' AND NOT private), matches, hands, sweeps
             FROM server_totals")
        .row(conn)?;
    Ok(ServerStats {
        players,
        active_matches,
        finished_matches,
        hands,
        sweeps,
    })
}
