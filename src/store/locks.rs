//! The order in which a transaction takes its locks, so that none can deadlock, and the advisory locks.
//!
//! 1. A nonce, and then its identity. Or an email address. Or the terms of a quick match. Or a league that is not running.
//! 2. Matches that wait or have ended, by id, or the late rematch of a packed one.
//! 3. Accounts, by id.
//! 4. What belongs to a locked account: its logins and tokens, a name, a device, a request's key, and its active
//!    matches by id. Nothing that holds an active match goes on to lock an account.
//! 5. Standings by id, the server's totals, and insights by key.
//! 6. The counter of sequences. It stays locked until the commit, so sequences follow the order of commits.
//! 7. A running league. Or the counter of the feed, which no request takes.

use diesel::{
    define_sql_function,
    dsl::select,
    prelude::*,
    sql_types::{Integer, Text},
};

use super::{Conn, Tx};
use crate::model::Result;

define_sql_function!(fn hashtext(text: Text) -> Integer);
define_sql_function!(fn pg_advisory_xact_lock(class: Integer, key: Integer) -> Text);
define_sql_function!(fn pg_try_advisory_xact_lock(class: Integer, key: Integer) -> Bool);
define_sql_function!(fn pg_advisory_lock_shared(class: Integer, key: Integer) -> Text);

/// What has no row to lock.
#[derive(Clone, Copy, strum::IntoStaticStr)]
#[strum(prefix = "preference ", serialize_all = "snake_case", const_into_str)]
pub(super) enum Advisory {
    Migrations,
    Name,
    Identity,
    Email,
    QuickMatch,
    Device,
    /// Serialises packers.
    Packer,
    /// Backups and audits share it, so failing to take it means that one is running.
    History,
}

impl Advisory {
    /// Makes others who lock the same key wait until the transaction ends.
    pub fn lock(self, tx: &mut Tx, key: &str) -> Result<()> {
        select(pg_advisory_xact_lock(
            hashtext(self.into_str()),
            hashtext(key),
        ))
        .execute(&mut tx.pg)?;
        Ok(())
    }

    pub fn try_lock(self, tx: &mut Tx) -> Result<bool> {
        Ok(
            select(pg_try_advisory_xact_lock(hashtext(self.into_str()), 0))
                .get_result(&mut tx.pg)?,
        )
    }

    /// Holds the lock together with others, until the connection closes.
    pub fn share(self, conn: &mut Conn) -> Result<()> {
        select(pg_advisory_lock_shared(hashtext(self.into_str()), 0)).execute(&mut conn.pg)?;
        Ok(())
    }
}
