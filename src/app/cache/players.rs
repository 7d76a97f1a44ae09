//! The cache of players' current names and ratings, which every view of a match shows.

use std::{
    collections::HashMap,
    sync::Arc,
    time::{Duration, Instant},
};

use futures_util::future::try_join_all;
use quick_cache::sync::Cache;

use crate::{
    app::executor::BatchedStatement,
    clock::Clock,
    model::{AccountId, Error, Log, Player, Result},
    store::{Pool, accounts::players},
};

/// The API promises that a name or rating is at most 5 seconds old.
const MAX_AGE: Duration = Duration::from_secs(4);

#[derive(Clone)]
struct Cached {
    player: Arc<Player>,
    /// When the query was sent.
    asked_at: Instant,
}

pub struct PlayerCache {
    cache: Cache<AccountId, Cached>,
    loads: BatchedStatement<AccountId, Arc<Player>>,
}

impl PlayerCache {
    pub fn start(pool: &Pool, clock: Clock) -> Self {
        let loads = BatchedStatement::start("players", pool, move |conn, ids: &[AccountId]| {
            let found: HashMap<_, _> = players::load(conn, ids, clock.now())?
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

    /// These players, from the cache where it is recent enough.
    pub async fn get(&self, ids: impl Iterator<Item = AccountId>) -> Result<Vec<Arc<Player>>> {
        try_join_all(ids.map(async |id| match self.cache.get(&id) {
            Some(cached) if cached.asked_at.elapsed() < MAX_AGE => Ok(cached.player),
            _ => self.load(id).await,
        }))
        .await
    }

    /// These players, from the database.
    pub async fn load_all(&self, ids: impl Iterator<Item = AccountId>) -> Result<Vec<Arc<Player>>> {
        try_join_all(ids.map(|id| self.load(id))).await
    }

    pub async fn load(&self, id: AccountId) -> Result<Arc<Player>> {
        let asked_at = Instant::now();
        let player = self.loads.run(id).await?;
        self.cache.insert(
            id,
            Cached {
                player: player.clone(),
                asked_at,
            },
        );
        Ok(player)
    }

    pub async fn probe(&self) -> Result<()> {
        self.loads.probe().await
    }

    pub fn clear(&self) {
        self.cache.clear();
    }

    pub fn forget_changed_ratings(&self, log: &Log) {
        if log.ratings.is_some() {
            log.accounts().for_each(|id| self.invalidate(id));
        }
    }

    pub fn invalidate(&self, id: AccountId) {
        self.cache.remove(&id);
    }
}
