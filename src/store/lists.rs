//! Which matches a list holds. The matches themselves are then loaded from their logs.

use diesel::prelude::*;
use uuid::Uuid;

use super::{
    Conn,
    schema::{matches, seats},
    sql::sql,
};
use crate::{
    model::{AccountId, MatchId, Page, Paging, Result, Stamp},
    rules::Time,
};

/// A page of rows that are sorted by time and id.
pub(super) fn page(paging: &Paging, rows: Vec<(Time, Uuid)>) -> Page<MatchId> {
    paging
        .page(rows, |&(at, id)| (Stamp(at), id))
        .map(|(_, id)| MatchId(id))
}

/// The key that a page of the newest rows first starts below.
fn below(paging: &Paging) -> Result<(Time, Uuid)> {
    Ok(paging
        .after()?
        .map_or((Time::MAX_UTC, Uuid::max()), |(Stamp(at), id)| (at, id)))
}

/// The matches that anybody may join, newest first.
pub fn lobby(conn: &mut Conn, viewer: Option<AccountId>, paging: &Paging) -> Result<Page<MatchId>> {
    let (at, id) = below(paging)?;
    let rows = sql("SELECT listed_at, id FROM matches m
         WHERE status = 'waiting' AND open_terms IS NOT NULL AND (listed_at, id) < ($2, $3)
           AND NOT EXISTS (SELECT FROM blocks WHERE (blocker, blocked) IN ((m.creator, $1), ($1, m.creator)))
         ORDER BY listed_at DESC, id DESC LIMIT $4")
    .bind(viewer.map(|viewer| viewer.0))
    .bind(at)
    .bind(id)
    .bind(i64::from(paging.rows()))
    .rows(conn)?;
    Ok(page(paging, rows))
}

/// An account's open matches and those that ended since a time, the most recently created first. Ids are drawn in
/// order of time and never change, so a match that ends while the list is walked still comes once.
pub fn inbox(
    conn: &mut Conn,
    account: AccountId,
    ended_since: Option<Time>,
    paging: &Paging,
) -> Result<Page<MatchId>> {
    let ids: Vec<Uuid> = sql("WITH own AS MATERIALIZED (
             SELECT match_id FROM open_seats WHERE account_id = $1
             UNION ALL SELECT match_id FROM ended_seats WHERE account_id = $1 AND listed_at >= $2
         )
         SELECT match_id FROM own WHERE match_id < $3 ORDER BY 1 DESC LIMIT $4")
    .bind(account.0)
    .bind(ended_since)
    .bind(paging.after()?.unwrap_or(Uuid::max()))
    .bind(i64::from(paging.rows()))
    .rows(conn)?;
    Ok(paging.page(ids, |&id| id).map(MatchId))
}

pub fn open_of(conn: &mut Conn, account: AccountId) -> Result<Vec<MatchId>> {
    let ids = sql("SELECT match_id FROM open_seats WHERE account_id = $1")
        .bind(account.0)
        .rows(conn)?;
    Ok(ids.into_iter().map(MatchId).collect())
}

pub fn challenges_between(
    conn: &mut Conn,
    one: AccountId,
    other: AccountId,
) -> Result<Vec<MatchId>> {
    let pair = seats::table.filter(
        seats::account_id
            .eq(one.0)
            .and(seats::opponent_id.eq(other.0)),
    );
    let ids = pair
        .filter(seats::status.eq("waiting"))
        .select(seats::match_id)
        .load(&mut conn.pg)?;
    Ok(ids.into_iter().map(MatchId).collect())
}

pub fn awaiting_card(conn: &mut Conn, account: AccountId) -> Result<Vec<MatchId>> {
    let query = (seats::table.inner_join(matches::table))
        .filter(
            seats::account_id
                .eq(account.0)
                .and(seats::status.eq("active")),
        )
        .filter(matches::turn.eq(seats::seat.nullable()))
        .select(matches::id);
    Ok(query.load(&mut conn.pg)?.into_iter().map(MatchId).collect())
}

/// What shows that a match has changed for one of its players. The other's `auto_play` is no part of it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Progress {
    pub version: i32,
    pub over: bool,
    pub auto_play: bool,
    pub rematch_id: Option<Uuid>,
}

/// The progress of an account's open matches, of those that ended since a time, and of those named in `also`.
pub fn progress(
    conn: &mut Conn,
    account: AccountId,
    ended_since: Time,
    also: &[MatchId],
) -> Result<Vec<(MatchId, Progress)>> {
    let rows: Vec<(Uuid, i32, bool, bool, Option<Uuid>)> =
        sql("SELECT m.id, m.version, m.status IN ('finished', 'cancelled'), m.auto_play[mine.seat + 1], m.rematch_id
         FROM (
             SELECT match_id, seat FROM open_seats WHERE account_id = $1
             UNION SELECT match_id, seat FROM ended_seats WHERE account_id = $1 AND listed_at >= $2
             UNION SELECT match_id, seat FROM seats WHERE match_id = ANY($3) AND (account_id = $1) IS TRUE
         ) AS mine
         CROSS JOIN LATERAL (SELECT * FROM matches WHERE id = mine.match_id LIMIT 1) m
         ORDER BY m.listed_at, m.id")
        .bind(account.0)
        .bind(ended_since)
        .column(also, |id| id.0)
        .rows(conn)?;
    let read = |(id, version, over, auto_play, rematch_id)| {
        (
            MatchId(id),
            Progress {
                version,
                over,
                auto_play,
                rematch_id,
            },
        )
    };
    Ok(rows.into_iter().map(read).collect())
}
