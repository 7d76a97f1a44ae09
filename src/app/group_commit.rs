//! Group commit: changes that are waiting at the same moment share one statement and one commit.

use std::sync::Arc;

use super::batched_statement::BatchedStatement;
use crate::{
    model::{Change, Log, Result},
    store::{Conn, Pool},
};

/// The stored log of each change in a batch, or `None` if the change was skipped.
pub type Written = Vec<Option<Arc<Log>>>;

pub struct GroupCommit(BatchedStatement<Change, Option<Arc<Log>>>);

impl GroupCommit {
    pub fn start(
        name: &'static str,
        pool: &Pool,
        write: impl Fn(&mut Conn, &[Change]) -> Result<Written> + Send + Sync + 'static,
    ) -> Self {
        Self(BatchedStatement::start(name, pool, move |conn, changes| {
            Ok(write(conn, changes)?.into_iter().map(Ok).collect())
        }))
    }

    /// Returns the log once the change is committed. `None` means that the change had no effect,
    /// and should be tried alone.
    pub async fn write(&self, change: Change) -> Result<Option<Arc<Log>>> {
        match self.0.run(change).await {
            // The batch was rolled back. Each caller now tries alone, so only the change that is at
            // fault fails. After a temporary error, the outcome of the commit is unknown.
            Err(error) if !error.is_temporary() => Ok(None),
            outcome => outcome,
        }
    }

    pub async fn probe(&self) -> Result<()> {
        self.0.probe().await
    }
}
