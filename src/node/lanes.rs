//! The way from async code to the store.

use std::time::Duration;

use super::workers::{Batches, Share, Workers};
use crate::{
    model::Result,
    store::{Conn, Pool},
};

const PATIENCE: Duration = Duration::from_secs(2);

/// Threads that share the pool with other lanes, so that no kind of work can take all of it.
pub struct Lane {
    pool: Pool,
    workers: Workers,
}

impl Lane {
    /// Uses at most `threads` of the pool's connections.
    pub fn start(name: &'static str, pool: Pool, threads: usize) -> Self {
        Self {
            pool,
            workers: Workers::start(Share {
                name,
                threads,
                queue: 1024,
                patience: PATIENCE,
            }),
        }
    }

    /// How many connections the whole pool has open, and how many of them are idle.
    pub fn connections(&self) -> (u32, u32) {
        self.pool.connections()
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

/// One statement for all the requests that want it at the same moment.
pub fn shared_statement<In: Send + 'static, Out: Clone + Send + 'static>(
    name: &'static str,
    pool: &Pool,
    statement: impl Fn(&mut Conn, &[In]) -> Result<Vec<Result<Out>>> + Clone + Send + 'static,
) -> Batches<In, Out> {
    let pool = pool.clone();
    Batches::start(
        Share {
            name,
            threads: 1,
            queue: 4096,
            patience: PATIENCE,
        },
        256,
        move |inputs| {
            pool.with(|conn| statement(conn, &inputs))
                .unwrap_or_else(|error| vec![Err(error); inputs.len()])
        },
    )
}
