//! What one process keeps in memory. None of it is the truth: any node may serve any request, or die at any time.

mod clock;
mod heartbeat;
mod lanes;
mod logs;
mod metrics;
mod players;
mod rates;
mod revocations;
mod slots;
mod wakeups;
mod workers;

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

pub use clock::Clock;
pub use heartbeat::{Heartbeat, Moment};
pub use lanes::Lane;
pub use metrics::{Metrics, RequestLabels};
use quick_cache::sync::Cache;
pub use rates::{Allowance, Spent};
pub use slots::Slot;
use tokio::sync::{Mutex, Semaphore};
use uuid::Uuid;
pub use wakeups::Waiter;

use self::{
    logs::Logs,
    players::Players,
    rates::Rates,
    revocations::Revocations,
    slots::Slots,
    wakeups::Wakeups,
    workers::{Share, Workers},
};
use crate::{
    config::Config,
    delivery::Courier,
    model::{Caller, Hash, ServerStats, Signer},
    rules::Time,
    store::{Pool, Target},
};

pub type App = Arc<Node>;

pub struct Node {
    pub id: Uuid,
    pub config: Config,
    pub clock: Clock,
    pub signer: Signer,
    pub courier: Courier,
    pub db: Lane,
    /// For exports and other reads that may scan.
    pub bulk: Lane,
    pub outbox: Lane,
    pub exports: Arc<Semaphore>,
    /// Moves under way. More than four full statements of them would only make every one late.
    pub moves: Semaphore,
    pub logs: Logs,
    pub players: Players,
    pub heartbeat: Heartbeat,
    pub revocations: Revocations,
    /// Whose each was, and when the database was asked.
    pub personal_tokens: Cache<Hash, (Instant, Caller)>,
    pub server_stats: Mutex<Option<(Time, ServerStats)>>,
    /// Quick-match callers on this node take turns, since all who look at once would find the same match.
    pub pairing: Mutex<()>,
    pub metrics: Metrics,
    pub rates: Rates,
    pub wakeups: Wakeups,
    pub streams: Slots,
    /// Each caller's share of `exports`.
    pub export_shares: Slots,
    /// Argon2. Each thread takes 19 MiB.
    pub hashing: Workers,
    /// Bots choosing a card.
    pub thinking: Workers,
    /// The solver and reviews.
    pub reviewing: Workers,
}

impl Node {
    pub fn new(
        config: Config,
        target: &Target,
        signer: Signer,
        courier: Courier,
        clock: Clock,
    ) -> App {
        let (id, metrics) = (Uuid::new_v4(), Metrics::default());
        let pool = Pool::new(target.clone(), config.pool_size);
        // Bulk work and the outbox have their own, and four are left to the shared statements, so nothing starves a move.
        let spare = if config.pool_size >= 12 { 2 } else { 1 };
        let threads = (config.pool_size as usize)
            .saturating_sub(4 + 2 * spare)
            .max(1);
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let slow = |name, threads| {
            Workers::start(Share {
                name,
                threads,
                queue: 64,
                patience: Duration::from_secs(5),
            })
        };
        Arc::new(Self {
            id,
            signer,
            courier,
            db: Lane::start("database", pool.clone(), threads),
            bulk: Lane::start("bulk", pool.clone(), spare),
            outbox: Lane::start("outbox", pool.clone(), spare),
            exports: Arc::new(Semaphore::new(16)),
            moves: Semaphore::new(1024),
            logs: Logs::start(&pool, metrics.batch_size.clone()),
            players: Players::start(&pool),
            heartbeat: Heartbeat::new(
                id,
                clock.clone(),
                Lane::start("heartbeat", Pool::new(target.clone(), 1), 1),
            ),
            revocations: Revocations::default(),
            personal_tokens: Cache::new(10_000),
            server_stats: Mutex::default(),
            rates: Rates::new(config.has_limits(), clock.clone()),
            wakeups: Wakeups::default(),
            streams: Slots::of_streams(),
            export_shares: Slots::of_exports(),
            hashing: slow("hashing", (cores / 2).clamp(1, 4)),
            thinking: slow("thinking", (cores / 2).max(1)),
            reviewing: slow("reviewing", (cores / 2).max(1)),
            pairing: Mutex::default(),
            metrics,
            config,
            clock,
        })
    }
}
