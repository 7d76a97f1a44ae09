//! The cache of logs, and the batched statement that loads them.

use std::{sync::Arc, time::Duration};

use quick_cache::{Weighter, sync::Cache};

use super::{batcher::Batcher, db_executor::batched_statement};
use crate::{
    model::{Log, MatchId, Result},
    store::{
        Pool,
        matches::load::{self, Wanted},
    },
};

const CACHE_BYTES: u64 = 12 << 20;

#[derive(Clone)]
struct ByBytes;

impl Weighter<MatchId, Arc<Log>> for ByBytes {
    fn weight(&self, _: &MatchId, log: &Arc<Log>) -> u64 {
        log.bytes() as u64
    }
}

pub struct LogCache {
    cache: Cache<MatchId, Arc<Log>, ByBytes>,
    loads: Batcher<Wanted, Arc<Log>>,
}

impl LogCache {
    pub fn start(pool: &Pool, max_wait: Duration) -> Self {
        Self {
            cache: Cache::with_weighter(4096, CACHE_BYTES, ByBytes),
            loads: batched_statement("load", pool, max_wait, load::logs),
        }
    }

    /// A committed state of the match, which may be out of date.
    pub fn cached(&self, id: MatchId) -> Option<Arc<Log>> {
        self.cache.get(&id)
    }

    /// The match as it stood at some moment during this call. This always asks the database, but
    /// reads the events only if the cached copy is out of date.
    pub async fn load(&self, id: MatchId) -> Result<Arc<Log>> {
        let cached = self.cached(id);
        let cached_revision = cached.as_ref().map(|log| log.revision);
        let log = self.loads.submit(Wanted { id, cached }).await?;
        if cached_revision != Some(log.revision) {
            self.insert(log.clone());
        }
        Ok(log)
    }

    pub fn insert(&self, log: Arc<Log>) {
        self.cache.insert(log.id, log);
    }
}
