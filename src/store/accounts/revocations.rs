//! The list of logins and personal tokens that were recently revoked, which every node polls.

use uuid::Uuid;

use crate::{
    model::Result,
    rules::Time,
    store::{Conn, sql::sql, types::row},
};

pub fn insert(tx: &mut Conn, credentials: &[Uuid], now: Time) -> Result<()> {
    if !credentials.is_empty() {
        sql("INSERT INTO revocations (subject, at) SELECT unnest($1), $2")
            .bind(credentials.to_vec())
            .bind(now)
            .run(tx)?;
    }
    Ok(())
}

row! {
    pub struct Revoked {
        pub credentials: Vec<Uuid>,
        /// The oldest transaction that was still running. The next poll starts from it.
        pub next_mark: i64,
    }
}

/// The credentials that were revoked since the poll that returned `mark`. Some may be repeats.
pub fn since(conn: &mut Conn, mark: i64) -> Result<Revoked> {
    sql(
        "SELECT ARRAY(SELECT subject FROM revocations WHERE written_in >= $1),
                pg_snapshot_xmin(pg_current_snapshot())::text::bigint",
    )
    .bind(mark)
    .row(conn)
}

pub fn delete_before(conn: &mut Conn, time: Time) -> Result<usize> {
    sql("DELETE FROM revocations WHERE at < $1")
        .bind(time)
        .run(conn)
}
