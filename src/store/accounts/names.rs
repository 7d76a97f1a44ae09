//! The names that accounts have given up, and those that nobody may take again.

use uuid::Uuid;

use crate::{
    model::{Account, AccountId, FormerName, Page, Paging, Result, name_key},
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
    sql("DELETE FROM former_names WHERE account_id = $1")
        .bind(account)
        .run(tx)?;
    Ok(())
}

pub fn set_retired(tx: &mut Conn, name: &str, is_retired: bool) -> Result<()> {
    let statement = if is_retired {
        "INSERT INTO retired_names VALUES (name_hash($1)) ON CONFLICT DO NOTHING"
    } else {
        "DELETE FROM retired_names WHERE hash = name_hash($1)"
    };
    sql(statement).bind(name_key(name)).run(tx)?;
    Ok(())
}

pub fn lock_renaming(tx: &mut Conn, account: AccountId, until: Time) -> Result<()> {
    sql("UPDATE accounts SET name_locked_until = $2 WHERE id = $1")
        .bind(account)
        .bind(until)
        .run(tx)?;
    Ok(())
}
