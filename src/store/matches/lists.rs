//! Lists of open matches. These queries return ids, and the matches are then loaded from their
//! logs.

use uuid::Uuid;

use crate::{
    model::{AccountId, CursorTime, MatchId, Page, Paging, Result},
    rules::Time,
    store::{Conn, sql::sql, types::row},
};

row! {
    /// A match in a list that is sorted by time and id.
    pub(in crate::store) struct Listed {
        listed_at: Time,
        id: MatchId,
    }
}

pub(in crate::store) fn page(paging: &Paging, rows: Vec<Listed>) -> Page<MatchId> {
    paging
        .page(rows, |row| (CursorTime(row.listed_at), row.id.0))
        .map(|row| row.id)
}

/// The matches that anybody may join, newest first.
pub fn lobby(conn: &mut Conn, viewer: Option<AccountId>, paging: &Paging) -> Result<Page<MatchId>> {
    let (CursorTime(before), before_id) = paging
        .after()?
        .unwrap_or((CursorTime(Time::MAX_UTC), Uuid::max()));
    let rows = sql("SELECT listed_at, id FROM matches m
         WHERE status = 'waiting' AND open_terms IS NOT NULL AND (listed_at, id) < ($2, $3)
           AND NOT EXISTS (
               SELECT FROM blocks WHERE (blocker, blocked) IN ((m.creator, $1), ($1, m.creator))
           )
         ORDER BY listed_at DESC, id DESC LIMIT $4")
    .bind(viewer)
    .bind(before)
    .bind(before_id)
    .bind(i64::from(paging.rows()))
    .rows(conn)?;
    Ok(page(paging, rows))
}

/// An account's open matches, and those that ended since a time, with the most recently created
/// first.
///
/// The order is that of the ids, which are UUIDv7 and never change. A match that ends while a
/// client pages through the list therefore still appears exactly once.
pub fn inbox(
    conn: &mut Conn,
    account: AccountId,
    ended_since: Option<Time>,
    paging: &Paging,
) -> Result<Page<MatchId>> {
    let ids: Vec<MatchId> = sql("WITH own AS MATERIALIZED (
             SELECT match_id FROM open_seats WHERE account_id = $1
             UNION ALL SELECT match_id FROM ended_seats WHERE account_id = $1 AND listed_at >= $2
         )
         SELECT match_id FROM own WHERE match_id < $3 ORDER BY 1 DESC LIMIT $4")
    .bind(account)
    .bind(ended_since)
    .bind(paging.after()?.unwrap_or(Uuid::max()))
    .bind(i64::from(paging.rows()))
    .rows(conn)?;
    Ok(paging.page(ids, |id| id.0))
}

/// All of an account's waiting and active matches, including the challenges that it has received.
pub fn open_of(conn: &mut Conn, account: AccountId) -> Result<Vec<MatchId>> {
    sql("SELECT match_id FROM open_seats WHERE account_id = $1")
        .bind(account)
        .rows(conn)
}

/// The waiting challenges between two accounts, in either direction.
pub fn challenges_between(
    conn: &mut Conn,
    one: AccountId,
    other: AccountId,
) -> Result<Vec<MatchId>> {
    sql("SELECT match_id FROM seats
         WHERE account_id = $1 AND opponent_id = $2 AND status = 'waiting'")
    .bind(one)
    .bind(other)
    .rows(conn)
}

/// The matches in which it is the account's turn.
pub fn awaiting_card(conn: &mut Conn, account: AccountId) -> Result<Vec<MatchId>> {
    sql(
        "SELECT m.id FROM seats s JOIN matches m ON m.id = s.match_id
         WHERE s.account_id = $1 AND s.status = 'active' AND m.turn = s.seat",
    )
    .bind(account)
    .rows(conn)
}
