//! The names that accounts have given up, and those that nobody may take again.

use uuid::Uuid;

use super::StoredAccount;
use crate::{
    model::{Account, AccountId, FormerName, Page, Paging, Result, Username, name_key},
    rules::Time,
    store::{Conn, sql::sql, types::row},
};

/// Records that an account is giving up its name.
pub fn add_former(tx: &mut Conn, account: &Account, by_owner: bool, now: Time) -> Result<()> {
    sql("INSERT INTO former_names VALUES ($1, $2, $3, $4, $5)")
        .bind(Uuid::now_v7())
        .bind(account.id)
        .bind(account.username.as_str())
        .bind(now)
        .bind(by_owner)
        .run(tx)?;
    Ok(())
}

row! {
    struct FormerRow {
        id: Uuid,
        username: String,
        until: Time,
    }
}

/// An account's former names, latest first.
pub fn former(conn: &mut Conn, account: AccountId, paging: &Paging) -> Result<Page<FormerName>> {
    let rows: Vec<FormerRow> = sql("SELECT id, username, until FROM former_names
         WHERE account_id = $1 AND id < $2 ORDER BY id DESC LIMIT $3")
    .bind(account)
    .bind(paging.after()?.unwrap_or(Uuid::max()))
    .bind(i64::from(paging.rows()))
    .rows(conn)?;
    Ok(paging.page(rows, |row| row.id).map(|row| FormerName {
        username: row.username,
        until: row.until,
    }))
}

/// When the owner has renamed an account since a time, latest first.
pub fn own_renames(conn: &mut Conn, account: AccountId, since: Time) -> Result<Vec<Time>> {
    sql("SELECT until FROM former_names WHERE account_id = $1 AND by_owner AND until > $2 ORDER BY 1 DESC")
        .bind(account)
        .bind(since)
        .rows(conn)
}

pub fn delete_former(tx: &mut Conn, account: AccountId) -> Result<()> {
    sql(
        "WITH retired AS (UPDATE retired_names SET account_id = NULL WHERE account_id = $1)
         DELETE FROM former_names WHERE account_id = $1",
    )
    .bind(account)
    .run(tx)?;
    Ok(())
}

pub fn retire(tx: &mut Conn, account: &Account) -> Result<()> {
    sql("INSERT INTO retired_names VALUES (name_hash($1), $2) ON CONFLICT DO NOTHING")
        .bind(name_key(&account.username))
        .bind(account.id)
        .run(tx)?;
    Ok(())
}

/// Lets a name be taken again, if it was retired.
pub fn release(tx: &mut Conn, name: &Username) -> Result<()> {
    sql("DELETE FROM retired_names WHERE hash = name_hash($1)")
        .bind(name_key(name.as_str()))
        .run(tx)?;
    Ok(())
}

/// The account that a name signs in to. A name that a moderator took away still does, since its owner
/// may not know the new one.
pub fn for_sign_in(conn: &mut Conn, key: &str) -> Result<Option<StoredAccount>> {
    if let Some(found) = super::find_by_name(conn, key)? {
        return Ok(Some(found));
    }
    let id = sql("SELECT account_id FROM retired_names WHERE hash = name_hash($1) AND account_id IS NOT NULL")
        .bind(key)
        .optional(conn)?;
    id.map_or(Ok(None), |id| super::find(conn, id))
}

pub fn lock_renaming(tx: &mut Conn, account: AccountId, until: Time) -> Result<()> {
    sql("UPDATE accounts SET name_locked_until = $2 WHERE id = $1")
        .bind(account)
        .bind(until)
        .run(tx)?;
    Ok(())
}
