//! Today's names and ratings, which every view of a match shows.

use std::{
    collections::HashMap,
    sync::Arc,
    time::{Duration, Instant},
};

use futures_util::future::try_join_all;
use quick_cache::sync::Cache;

use super::{lanes::shared_statement, workers::Batches};
use crate::{
    model::{AccountId, Error, Player, Result},
    store::{Pool, accounts},
};

/// Clients are promised 5 seconds.
const FRESH_FOR: Duration = Duration::from_secs(4);

pub struct Players {
    cache: Cache<AccountId, (Instant, Arc<Player>)>,
    loads: Batches<AccountId, Arc<Player>>,
}

impl Players {
    pub fn start(pool: &Pool) -> Self {
        let loads = shared_statement("players", pool, |conn, ids: &[AccountId]| {
            let found: HashMap<_, _> = accounts::players(conn, ids)?
                .into_iter()
                .map(|player| (player.id, Arc::new(player)))
                .collect();
            Ok(ids
                .iter()
                .map(|id| found.get(id).cloned().ok_or(Error::NotFound("player")))
                .collect())
        });
        Self {
            cache: Cache::new(20_000),
            loads,
        }
    }

    pub async fn get(&self, ids: impl Iterator<Item = AccountId>) -> Result<Vec<Arc<Player>>> {
        let cached = |id| {
            self.cache
                .get(&id)
                .filter(|(asked_at, _)| asked_at.elapsed() < FRESH_FOR)
        };
        try_join_all(ids.map(async |id| match cached(id) {
            Some((_, player)) => Ok(player),
            None => self.load(id).await,
        }))
        .await
    }

    pub async fn fresh(&self, ids: impl Iterator<Item = AccountId>) -> Result<Vec<Arc<Player>>> {
        try_join_all(ids.map(|id| self.load(id))).await
    }

    pub async fn load(&self, id: AccountId) -> Result<Arc<Player>> {
        let asked_at = Instant::now();
        let player = self.loads.submit(id).await?;
        self.cache.insert(id, (asked_at, player.clone()));
        Ok(player)
    }

    pub fn forget(&self, id: AccountId) {
        self.cache.remove(&id);
    }
}
