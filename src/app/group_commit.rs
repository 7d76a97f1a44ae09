//! Group commit: changes that are waiting at the same moment share one statement and one commit.

use std::{sync::Arc, time::Duration};

use super::{batcher::Batcher, db_executor::batched_statement};
use crate::{
    model::{Change, Log, Result},
    store::{Conn, Pool},
};

/// Writes a batch of changes, and returns each one's stored log, or `None` if it was skipped.
pub type WriteChanges = fn(&mut Conn, &[Change]) -> Result<Vec<Option<Arc<Log>>>>;

pub struct GroupCommit(Batcher<Change, Option<Arc<Log>>>);

impl GroupCommit {
    pub fn start(
        name: &'static str,
        pool: &Pool,
        max_wait: Duration,
        write: impl Fn(&mut Conn, &[Change]) -> Result<Vec<Option<Arc<Log>>>> + Clone + Send + 'static,
    ) -> Self {
        Self(batched_statement(
            name,
            pool,
            max_wait,
            move |conn, changes: &[Change]| match write(conn, changes) {
                Ok(stored) => Ok(stored.into_iter().map(Ok).collect()),
                // The connection may have failed during the commit, so its outcome is unknown.
                Err(error) if error.is_temporary() => Err(error),
                // The batch was rolled back. Each caller now tries alone, so only the change that
                // is at fault fails.
                Err(_) => Ok(vec![Ok(None); changes.len()]),
            },
        ))
    }

    /// Returns the log once the change is committed. `None` means that the change had no effect,
    /// and should be tried alone.
    pub async fn write(&self, change: Change) -> Result<Option<Arc<Log>>> {
        self.0.submit(change).await
    }
}
