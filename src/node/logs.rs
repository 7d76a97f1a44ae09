//! The cache of logs, and the shared statements that load them and append to them.

use std::sync::Arc;

use prometheus_client::metrics::histogram::Histogram;
use quick_cache::{Weighter, sync::Cache};

use super::{lanes::shared_statement, workers::Batches};
use crate::{
    model::{Error, Log, MatchId, Result},
    store::{
        Pool,
        logs::{self, Append, Wanted},
        statuses,
    },
};

const CACHE_BYTES: u64 = 12 << 20;

#[derive(Clone)]
struct Bytes;

impl Weighter<MatchId, Arc<Log>> for Bytes {
    fn weight(&self, _: &MatchId, log: &Arc<Log>) -> u64 {
        log.bytes() as u64
    }
}

pub struct Logs {
    cache: Cache<MatchId, Arc<Log>, Bytes>,
    loads: Batches<Wanted, Arc<Log>>,
    appends: Batches<Append, bool>,
    endings: Batches<Append, Option<Arc<Log>>>,
}

impl Logs {
    pub fn start(pool: &Pool, batch_size: Histogram) -> Self {
        Self {
            cache: Cache::with_weighter(4096, CACHE_BYTES, Bytes),
            loads: shared_statement("load", pool, logs::load),
            appends: shared_statement("append", pool, move |conn, appends: &[Append]| {
                batch_size.observe(appends.len() as f64);
                each_or_none(logs::append(conn, appends), appends.len())
            }),
            endings: shared_statement("end", pool, |conn, appends: &[Append]| {
                each_or_none(statuses::end(conn, appends), appends.len())
            }),
        }
    }

    /// A committed state of the match, which may no longer be the current one.
    pub fn guess(&self, id: MatchId) -> Option<Arc<Log>> {
        self.cache.get(&id)
    }

    /// The match as it stood at some moment during this call.
    pub async fn load(&self, id: MatchId) -> Result<Arc<Log>> {
        let guess = self.guess(id);
        let log = self.loads.submit((id, guess.clone())).await?;
        if guess.is_none_or(|guess| guess.revision != log.revision) {
            self.remember(log.clone());
        }
        Ok(log)
    }

    /// Returns whether the move was committed. If not, it had no effect.
    pub async fn append(&self, append: Append) -> Result<bool> {
        self.appends.submit(append).await
    }

    /// Returns the log as committed. If there is none, the ending had no effect.
    pub async fn end(&self, append: Append) -> Result<Option<Arc<Log>>> {
        self.endings.submit(append).await
    }

    pub fn remember(&self, log: Arc<Log>) {
        self.cache.insert(log.id, log);
    }
}

/// If Postgres refused a shared write, nothing landed. Each is then tried alone, and only the one at fault fails.
fn each_or_none<T: Clone + Default>(
    outcome: Result<Vec<T>>,
    count: usize,
) -> Result<Vec<Result<T>>> {
    match outcome {
        Ok(landed) => Ok(landed.into_iter().map(Ok).collect()),
        Err(Error::Internal { .. }) => Ok(vec![Ok(T::default()); count]),
        Err(fate_unknown) => Err(fate_unknown),
    }
}
