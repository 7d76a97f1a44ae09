//! Runs the store's blocking queries for async code.

use std::time::Duration;

use super::{
    batcher::{Batcher, QueueLimits},
    workers::Workers,
};
use crate::{
    model::Result,
    store::{Conn, Pool, PoolUsage},
};

/// A fixed number of threads that run queries. Executors share one pool of connections, and the
/// number of threads caps each one's part of it.
pub struct DbExecutor {
    pool: Pool,
    workers: Workers,
}

impl DbExecutor {
    pub fn start(name: &'static str, pool: Pool, threads: usize, max_wait: Duration) -> Self {
        let workers = Workers::start(QueueLimits {
            name,
            threads,
            capacity: 1024,
            max_wait,
        });
        Self { pool, workers }
    }

    /// The usage of the whole pool, including that by other executors.
    pub fn pool_usage(&self) -> PoolUsage {
        self.pool.usage()
    }

    pub async fn run<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Conn) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let pool = self.pool.clone();
        self.workers.run(move || pool.with(work)).await
    }

    pub async fn transaction<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Conn) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        self.run(|conn| conn.transaction(work)).await
    }
}

/// Starts a thread that runs `statement` once for all the inputs that are waiting at the same
/// moment. If the statement fails as a whole, every input gets its error.
pub fn batched_statement<In: Send + 'static, Out: Clone + Send + 'static>(
    name: &'static str,
    pool: &Pool,
    max_wait: Duration,
    statement: impl Fn(&mut Conn, &[In]) -> Result<Vec<Result<Out>>> + Clone + Send + 'static,
) -> Batcher<In, Out> {
    let pool = pool.clone();
    let limits = QueueLimits {
        name,
        threads: 1,
        capacity: 4096,
        max_wait,
    };
    Batcher::start(limits, 256, move |inputs| {
        pool.with(|conn| statement(conn, &inputs))
            .unwrap_or_else(|error| vec![Err(error); inputs.len()])
    })
}
