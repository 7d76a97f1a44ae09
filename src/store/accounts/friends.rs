//! Each account's list of friends, and the people whom it last played.

use uuid::Uuid;

use crate::{
    model::{AccountId, CursorTime, Page, Paging, Result},
    rules::Time,
    store::{Conn, sql::sql, types::row},
};

pub fn insert(tx: &mut Conn, account: AccountId, friend: AccountId) -> Result<()> {
    sql("INSERT INTO friends VALUES ($1, $2) ON CONFLICT DO NOTHING")
        .bind(account)
        .bind(friend)
        .run(tx)?;
    Ok(())
}

pub fn delete(conn: &mut Conn, account: AccountId, friend: AccountId) -> Result<()> {
    sql("DELETE FROM friends WHERE account_id = $1 AND friend_id = $2")
        .bind(account)
        .bind(friend)
        .run(conn)?;
    Ok(())
}

/// Deletes the account's own list, and takes it off everybody else's.
pub fn delete_all(tx: &mut Conn, account: AccountId) -> Result<()> {
    sql("DELETE FROM friends WHERE account_id = $1 OR friend_id = $1")
        .bind(account)
        .run(tx)?;
    Ok(())
}

pub fn count(conn: &mut Conn, account: AccountId) -> Result<i64> {
    sql("SELECT count(*) FROM friends WHERE account_id = $1")
        .bind(account)
        .row(conn)
}

/// Whether `other` is on the account's list.
pub fn contains(conn: &mut Conn, account: AccountId, other: AccountId) -> Result<bool> {
    sql("SELECT EXISTS (SELECT FROM friends WHERE account_id = $1 AND friend_id = $2)")
        .bind(account)
        .bind(other)
        .row(conn)
}

row! {
    pub struct Friend {
        pub id: AccountId,
        /// Whether the friend has the account on their list too.
        pub is_mutual: bool,
    }
}

pub fn list(conn: &mut Conn, account: AccountId, paging: &Paging) -> Result<Page<Friend>> {
    let rows: Vec<Friend> = sql("SELECT friend_id, EXISTS (
             SELECT FROM friends WHERE account_id = own.friend_id AND friend_id = $1
         )
         FROM friends own WHERE account_id = $1 AND friend_id > $2 ORDER BY 1 LIMIT $3")
    .bind(account)
    .bind(paging.after()?.unwrap_or(Uuid::nil()))
    .bind(i64::from(paging.rows()))
    .rows(conn)?;
    Ok(paging.page(rows, |row| row.id.0))
}

row! {
    pub struct Opponent {
        pub id: AccountId,
        /// When the latest match against them finished, or began if it is still being played.
        pub last_played_at: Time,
    }
}

/// The people in an account's active matches and its last 500 finished ones, latest first. Those
/// whom it can no longer play are left out.
pub fn opponents(conn: &mut Conn, account: AccountId, paging: &Paging) -> Result<Page<Opponent>> {
    let (CursorTime(before), before_id) = paging
        .after()?
        .unwrap_or((CursorTime(Time::MAX_UTC), Uuid::max()));
    let rows: Vec<Opponent> = sql("SELECT opponent_id, max(at) FROM (
             SELECT opponent_id, started_at AS at FROM seats
             WHERE account_id = $1 AND status = 'active' AND NOT bots
             UNION ALL
             (SELECT opponent_id, listed_at FROM seats
              WHERE account_id = $1 AND status = 'finished' AND NOT bots
              ORDER BY listed_at DESC LIMIT 500)
         ) AS played
         GROUP BY opponent_id
         HAVING (max(at), opponent_id) < ($2, $3)
             AND (SELECT status = 'active' AND NOT abandoned FROM accounts WHERE id = opponent_id)
             AND NOT EXISTS (
                 SELECT FROM blocks WHERE (blocker, blocked) IN ((opponent_id, $1), ($1, opponent_id))
             )
         ORDER BY 2 DESC, 1 DESC LIMIT $4")
    .bind(account)
    .bind(before)
    .bind(before_id)
    .bind(i64::from(paging.rows()))
    .rows(conn)?;
    Ok(paging.page(rows, |row| (CursorTime(row.last_played_at), row.id.0)))
}
