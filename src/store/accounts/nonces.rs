//! The nonces that ID tokens must carry. Only their hashes are stored.

use crate::{
    model::{Nonce, Result, random_secret},
    rules::Time,
    store::{Conn, sql::sql, types::row},
};

row! {
    pub struct StoredNonce {
        /// A sign-in with an idempotency key derives its refresh token from this.
        pub salt: Vec<u8>,
        pub is_spent: bool,
        /// Whether the sign-in that spent it created an account.
        pub made_account: bool,
    }
}

pub fn insert(conn: &mut Conn, nonce: &Nonce, expires_at: Time) -> Result<()> {
    sql("INSERT INTO nonces (hash, expires_at, salt) VALUES ($1, $2, $3)")
        .bind(nonce.hash().to_vec())
        .bind(expires_at)
        .bind(random_secret().to_vec())
        .run(conn)?;
    Ok(())
}

/// Finds a nonce that has not expired. Inside a transaction, it stays locked.
pub fn lock(conn: &mut Conn, nonce: &Nonce, now: Time) -> Result<Option<StoredNonce>> {
    sql("SELECT salt, spent, made_account FROM nonces
         WHERE hash = $1 AND expires_at > $2 FOR UPDATE")
    .bind(nonce.hash().to_vec())
    .bind(now)
    .optional(conn)
}

/// Marks a locked nonce as spent.
pub fn spend(tx: &mut Conn, nonce: &Nonce, made_account: bool) -> Result<()> {
    sql("UPDATE nonces SET spent = true, made_account = $2 WHERE hash = $1")
        .bind(nonce.hash().to_vec())
        .bind(made_account)
        .run(tx)?;
    Ok(())
}

/// Deletes up to 1,000 nonces that have expired, and returns how many.
pub fn delete_expired(conn: &mut Conn, now: Time) -> Result<usize> {
    sql("DELETE FROM nonces WHERE hash = ANY(ARRAY(
             SELECT hash FROM nonces WHERE expires_at <= $1 LIMIT 1000 FOR UPDATE SKIP LOCKED
         ))")
    .bind(now)
    .run(conn)
}
