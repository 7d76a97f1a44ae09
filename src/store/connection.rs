//! A connection and its transactions.

use diesel::{
    PgConnection,
    connection::{AnsiTransactionManager, SimpleConnection, TransactionManager},
};

use crate::{config::Timeouts, model::Result};

/// A connection. Other layers can hold one, but only this layer can run a query on it.
pub struct Conn {
    pub(super) pg: PgConnection,
    timeouts: Timeouts,
}

impl Conn {
    pub(super) fn new(pg: PgConnection, timeouts: Timeouts) -> Self {
        Self { pg, timeouts }
    }

    /// Runs `work` in a transaction, which is committed if it succeeds. The transaction may neither
    /// wait long for a lock nor sit idle for long while it holds one.
    pub fn transaction<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.transaction_from(&self.begin_statements(), work)
    }

    /// Runs `work` as [`transaction`](Self::transaction) would, and then rolls it back.
    pub fn rolled_back(&mut self, work: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        let begin = self.begin_statements();
        AnsiTransactionManager::begin_transaction_sql(&mut self.pg, &begin)?;
        // Deferred constraints and triggers would otherwise run only at a commit.
        let result =
            work(self).and_then(|()| Ok(self.pg.batch_execute("SET CONSTRAINTS ALL IMMEDIATE")?));
        AnsiTransactionManager::rollback_transaction(&mut self.pg)?;
        result
    }

    fn begin_statements(&self) -> String {
        format!(
            "BEGIN ISOLATION LEVEL READ COMMITTED;
             SET LOCAL lock_timeout = {}; SET LOCAL idle_in_transaction_session_timeout = {}",
            self.timeouts.lock.as_millis(),
            self.timeouts.idle_in_transaction.as_millis(),
        )
    }

    /// Runs a query for one page of a list with sorting disabled, so that it walks the index that
    /// is in the list's order. A prepared plan expects an average number of rows, and would
    /// otherwise fetch and sort them all, however many one player has.
    pub(super) fn in_index_order<T>(
        &mut self,
        read: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        self.transaction_from(
            "BEGIN READ ONLY; SET LOCAL enable_sort = off; SET LOCAL jit = off",
            read,
        )
    }

    /// Runs `work` in a transaction that the SQL in `begin` starts.
    pub(super) fn transaction_from<T>(
        &mut self,
        begin: &str,
        work: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        AnsiTransactionManager::begin_transaction_sql(&mut self.pg, begin)?;
        let result = work(self);
        if result.is_ok() {
            AnsiTransactionManager::commit_transaction(&mut self.pg)?;
        } else {
            // If this fails too, the connection is broken and the pool drops it.
            AnsiTransactionManager::rollback_transaction(&mut self.pg).ok();
        }
        result
    }
}
