//! The state that one process keeps in memory: caches, queues, limits and subscribers.
//!
//! None of it is authoritative. Any node may serve any request, and may die at any time.

mod batcher;
mod clock;
mod concurrency_limits;
mod db_executor;
mod group_commit;
mod heartbeat;
mod log_cache;
mod metrics;
mod player_cache;
mod pubsub;
mod rate_limits;
mod revocations;
mod workers;

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

pub use clock::Clock;
pub use concurrency_limits::Permit;
pub use group_commit::{GroupCommit, WriteChanges};
pub use heartbeat::ClockReading;
pub use metrics::{Gauge, RequestLabels};
pub use pubsub::Subscription;
use quick_cache::sync::Cache;
pub use rate_limits::{Charge, RateLimit};
use tokio::sync::{Mutex, Semaphore};
use uuid::Uuid;

use self::{
    batcher::QueueLimits, concurrency_limits::ConcurrencyLimit, db_executor::DbExecutor,
    heartbeat::Heartbeat, log_cache::LogCache, metrics::Metrics, player_cache::PlayerCache,
    pubsub::PubSub, rate_limits::RateLimiter, revocations::Revocations, workers::Workers,
};
use crate::{
    config::Config,
    delivery::Courier,
    model::{Caller, Hash, ServerStats, Signer},
    rules::Time,
    store::{Pool, Target},
};

/// Caps moves in flight at four batches of 256. Beyond that, queueing only adds latency.
const MAX_MOVES: usize = 1024;
const MAX_EXPORTS: usize = 16;
/// The pool's connections that are kept for the batched statements: loading logs, loading players,
/// continuing matches and ending them.
const BATCH_CONNECTIONS: usize = 4;

/// Everything that the requests and background tasks of one process share.
pub struct App {
    /// Identifies this process among the nodes of the cluster.
    pub node_id: Uuid,
    pub config: Config,
    pub clock: Clock,
    pub heartbeat: Heartbeat,
    pub signer: Signer,
    pub courier: Courier,
    pub metrics: Metrics,
    pub pubsub: PubSub,

    /// Runs the short queries and transactions of ordinary requests.
    pub db: DbExecutor,
    /// Runs exports and other reads that may scan, so that they cannot starve `db`.
    pub bulk_db: DbExecutor,
    /// Runs the queries of the outbox.
    pub outbox_db: DbExecutor,
    /// Writes changes after which a match goes on, such as most moves.
    pub continuations: GroupCommit,
    /// Writes changes that end a match.
    pub endings: GroupCommit,

    pub logs: LogCache,
    pub players: PlayerCache,
    pub revocations: Revocations,
    /// Maps a personal token's hash to its owner and the time it was last verified.
    pub personal_tokens: Cache<Hash, VerifiedToken>,
    /// The server's totals, and when they were counted.
    pub server_stats: Mutex<Option<(Time, ServerStats)>>,

    pub rate_limiter: RateLimiter,
    pub moves_in_flight: Semaphore,
    pub exports_in_flight: Arc<Semaphore>,
    pub exports_per_caller: ConcurrencyLimit,
    pub streams_per_caller: ConcurrencyLimit,
    /// Makes this node's quick-match callers take turns. If they looked at the same time, they
    /// would all find the same match.
    pub pairing: Mutex<()>,

    /// Hashes passwords with Argon2. Each thread holds 19 MiB.
    pub password_workers: Workers,
    /// Chooses the bots' cards.
    pub bot_workers: Workers,
    /// Runs the solver and reviews.
    pub review_workers: Workers,
}

#[derive(Clone, Copy)]
pub struct VerifiedToken {
    pub caller: Caller,
    pub verified_at: Instant,
}

/// The functions that the two group commits run. They belong to the `service` layer above, so they
/// are passed in.
pub struct Writers {
    pub continuations: WriteChanges,
    pub endings: WriteChanges,
}

impl App {
    pub fn new(
        config: Config,
        target: &Target,
        signer: Signer,
        courier: Courier,
        clock: Clock,
        writers: Writers,
    ) -> Self {
        let node_id = Uuid::new_v4();
        let metrics = Metrics::default();
        let target = target.clone().with_timeouts(config.timeouts);
        let pool = Pool::new(target.clone(), config.pool_size);
        let max_wait = config.timeouts.queue;

        // Each thread uses one connection at a time, so these numbers divide the pool. No kind of
        // work can then take the connections that moves need.
        let side_threads = if config.pool_size >= 12 { 2 } else { 1 };
        let db_threads = (config.pool_size as usize)
            .saturating_sub(BATCH_CONNECTIONS + 2 * side_threads)
            .max(1);
        let executor = |name, threads| DbExecutor::start(name, pool.clone(), threads, max_wait);
        let heartbeat_db = DbExecutor::start("heartbeat", Pool::new(target, 1), 1, max_wait);

        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let cpu_workers = |name, threads| {
            Workers::start(QueueLimits {
                name,
                threads,
                capacity: 64,
                max_wait: Duration::from_secs(5),
            })
        };

        let batch_sizes = metrics.batch_size.clone();
        Self {
            node_id,
            heartbeat: Heartbeat::new(node_id, clock.clone(), heartbeat_db),
            signer,
            courier,
            pubsub: PubSub::default(),
            db: executor("database", db_threads),
            bulk_db: executor("bulk", side_threads),
            outbox_db: executor("outbox", side_threads),
            continuations: GroupCommit::start("append", &pool, max_wait, move |conn, changes| {
                batch_sizes.observe(changes.len() as f64);
                // This is a single statement, which needs no explicit transaction.
                (writers.continuations)(conn, changes)
            }),
            endings: GroupCommit::start("end", &pool, max_wait, move |conn, changes| {
                conn.transaction(|tx| (writers.endings)(tx, changes))
            }),
            logs: LogCache::start(&pool, max_wait),
            players: PlayerCache::start(&pool, max_wait, clock.clone()),
            revocations: Revocations::default(),
            personal_tokens: Cache::new(10_000),
            server_stats: Mutex::default(),
            rate_limiter: RateLimiter::new(config.has_limits(), clock.clone()),
            moves_in_flight: Semaphore::new(MAX_MOVES),
            exports_in_flight: Arc::new(Semaphore::new(MAX_EXPORTS)),
            exports_per_caller: ConcurrencyLimit::of_exports(),
            streams_per_caller: ConcurrencyLimit::of_streams(),
            pairing: Mutex::default(),
            password_workers: cpu_workers("hashing", (cores / 2).clamp(1, 4)),
            bot_workers: cpu_workers("thinking", (cores / 2).max(1)),
            review_workers: cpu_workers("reviewing", (cores / 2).max(1)),
            metrics,
            config,
            clock,
        }
    }
}
