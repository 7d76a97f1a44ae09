//! Logins, and the list of what has been revoked.

use diesel::prelude::*;
use uuid::Uuid;

use super::{
    Conn,
    schema::{accounts, logins, personal_tokens, revocations},
    sql::sql,
};
use crate::{
    model::{
        AccountId, AccountStatus, Caller, Credential, LoginInfo, Page, Paging, RefreshToken, Result,
    },
    rules::Time,
};

/// Where a login's chain of refresh tokens stands.
#[derive(Queryable, Selectable)]
#[diesel(table_name = logins)]
pub struct Chain {
    pub id: Uuid,
    pub account_id: Uuid,
    pub current_hash: Option<Vec<u8>>,
    pub previous_hash: Option<Vec<u8>>,
    pub salt: Vec<u8>,
    pub last_used_at: Time,
}

pub fn insert(
    tx: &mut Conn,
    account: AccountId,
    token: &RefreshToken,
    agent: Option<&str>,
    now: Time,
) -> Result<Uuid> {
    let id = Uuid::now_v7();
    let row = (
        logins::id.eq(id),
        logins::account_id.eq(account.0),
        logins::family_hash.eq(token.family_hash()),
        logins::current_hash.eq(token.hash()),
        logins::salt.eq(Vec::<u8>::new()),
        logins::user_agent.eq(agent),
        logins::created_at.eq(now),
        logins::last_used_at.eq(now),
    );
    diesel::insert_into(logins::table)
        .values(row)
        .execute(&mut tx.pg)?;
    Ok(id)
}

/// Locks the login that issued this token, however long ago.
pub fn lock(tx: &mut Conn, token: &RefreshToken) -> Result<Option<Chain>> {
    let query = logins::table
        .filter(logins::family_hash.eq(token.family_hash()))
        .select(Chain::as_select());
    Ok(query.for_no_key_update().first(&mut tx.pg).optional()?)
}

/// Makes `used` the previous token, and the one that it and `salt` give the current one.
pub fn rotate(
    tx: &mut Conn,
    login: Uuid,
    used: &RefreshToken,
    salt: &[u8],
    now: Time,
) -> Result<()> {
    let changes = (
        logins::previous_hash.eq(used.hash()),
        logins::current_hash.eq(used.next(salt).hash()),
        logins::salt.eq(salt),
        logins::last_used_at.eq(now),
    );
    diesel::update(logins::table.find(login))
        .set(changes)
        .execute(&mut tx.pg)?;
    Ok(())
}

/// Newest first.
pub fn list(conn: &mut Conn, account: AccountId, paging: &Paging) -> Result<Page<LoginInfo>> {
    let rows: Vec<(Uuid, Option<String>, Time, Time)> = logins::table
        .filter(
            logins::account_id
                .eq(account.0)
                .and(logins::id.lt(paging.after()?.unwrap_or(Uuid::max()))),
        )
        .select((
            logins::id,
            logins::user_agent,
            logins::created_at,
            logins::last_used_at,
        ))
        .order(logins::id.desc())
        .limit(paging.rows().into())
        .load(&mut conn.pg)?;
    let read = |(id, user_agent, created_at, last_used_at)| LoginInfo {
        id,
        user_agent,
        created_at,
        last_used_at,
    };
    Ok(paging.page(rows, |row| row.0).map(read))
}

pub fn ids(conn: &mut Conn, account: AccountId) -> Result<Vec<Uuid>> {
    Ok(logins::table
        .filter(logins::account_id.eq(account.0))
        .select(logins::id)
        .load(&mut conn.pg)?)
}

/// Deletes those of `ids` that are the account's, and returns them.
pub fn delete(tx: &mut Conn, account: AccountId, ids: &[Uuid]) -> Result<Vec<Uuid>> {
    let own = logins::table.filter(logins::account_id.eq(account.0).and(logins::id.eq_any(ids)));
    Ok(diesel::delete(own).returning(logins::id).load(&mut tx.pg)?)
}

/// Deletes some of the logins that were last used before a time, and returns how many.
pub fn forget(conn: &mut Conn, before: Time) -> Result<usize> {
    sql("DELETE FROM logins WHERE id = ANY(ARRAY(
             SELECT id FROM logins WHERE last_used_at < $1 LIMIT 1000 FOR UPDATE SKIP LOCKED
         ))")
    .bind(before)
    .run(conn)
}

/// The status of the caller's account, or None if the caller's login or personal token has ended.
pub fn account_status(conn: &mut Conn, caller: Caller) -> Result<Option<AccountStatus>> {
    let status = match caller.credential {
        Credential::Login(id) => logins::table
            .find(id)
            .inner_join(accounts::table)
            .select(accounts::status)
            .first::<String>(&mut conn.pg),
        Credential::PersonalToken(id) => personal_tokens::table
            .find(id)
            .inner_join(accounts::table)
            .select(accounts::status)
            .first(&mut conn.pg),
    };
    Ok(status.optional()?.as_deref().map(super::accounts::status))
}

pub fn revoke(tx: &mut Conn, credentials: &[Uuid], now: Time) -> Result<()> {
    if !credentials.is_empty() {
        sql("INSERT INTO revocations (subject, at) SELECT unnest($1), $2")
            .bind(credentials.to_vec())
            .bind(now)
            .run(tx)?;
    }
    Ok(())
}

/// What was revoked since the call that returned `mark`, some of it again, and the mark for the next call.
pub fn revoked_since(conn: &mut Conn, mark: i64) -> Result<(Vec<Uuid>, i64)> {
    sql(
        "SELECT ARRAY(SELECT subject FROM revocations WHERE written_in >= $1),
                pg_snapshot_xmin(pg_current_snapshot())::text::bigint",
    )
    .bind(mark)
    .row(conn)
}

pub fn forget_revocations(conn: &mut Conn, before: Time) -> Result<usize> {
    Ok(
        diesel::delete(revocations::table.filter(revocations::at.lt(before)))
            .execute(&mut conn.pg)?,
    )
}
