//! Accounts' vacations.

use crate::{
    model::{AccountId, Result},
    rules::{Time, Vacation},
    store::{Conn, sql::sql, types::row},
};

row! {
    struct VacationRow {
        start: Time,
        end: Time,
    }
}

/// An account's vacations that end after `since`, in order.
pub fn list(conn: &mut Conn, account: AccountId, since: Time) -> Result<Vec<Vacation>> {
    let rows: Vec<VacationRow> = sql("SELECT started_at, ends_at FROM vacations
         WHERE account_id = $1 AND ends_at > $2 ORDER BY number")
    .bind(account)
    .bind(since)
    .rows(conn)?;
    Ok(rows
        .into_iter()
        .map(|row| Vacation {
            start: row.start,
            end: row.end,
        })
        .collect())
}

/// Stores the latest of a locked account's `vacations`, which is either new or has a new end.
pub fn put_latest(tx: &mut Conn, account: AccountId, vacations: &[Vacation]) -> Result<()> {
    let Some(latest) = vacations.last() else {
        return Ok(());
    };
    sql("WITH stored AS (
             INSERT INTO vacations (account_id, started_at, ends_at, number) VALUES ($1, $2, $3, $4)
             ON CONFLICT (account_id, number) DO UPDATE SET ends_at = excluded.ends_at
         )
         UPDATE accounts SET away_until = $3 WHERE id = $1")
    .bind(account)
    .bind(latest.start)
    .bind(latest.end)
    .bind(vacations.len() as i32)
    .run(tx)?;
    Ok(())
}

pub fn delete_all(tx: &mut Conn, account: AccountId) -> Result<()> {
    sql(
        "WITH deleted AS (DELETE FROM vacations WHERE account_id = $1)
         UPDATE accounts SET away_until = NULL WHERE id = $1",
    )
    .bind(account)
    .run(tx)?;
    Ok(())
}
