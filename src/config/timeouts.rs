//! How long a node waits for things. These are not settings: only tests change them, so that a test
//! never races a real limit.

use std::time::Duration;

#[derive(Clone, Copy)]
pub struct Timeouts {
    /// How long database work may wait in its queue before it is refused.
    pub queue: Duration,
    /// How long a statement may wait for a lock.
    pub lock: Duration,
    /// How long a transaction may sit idle before Postgres ends it.
    pub idle_in_transaction: Duration,
    /// How often a node polls for changes that it was not notified of, while `LISTEN` works.
    pub fallback_poll: Duration,
}

impl Timeouts {
    /// How long a request's database work may take before its connection counts as dead. It is
    /// longer than the wait for a lock, which Postgres ends by itself.
    pub fn short_work(&self) -> Duration {
        self.lock + Duration::from_secs(2)
    }

    /// The same for work that may scan. Postgres cancels any statement of a request after this.
    pub fn long_work(&self) -> Duration {
        self.lock + Duration::from_secs(16)
    }
}

impl Default for Timeouts {
    fn default() -> Self {
        Self {
            queue: Duration::from_secs(2),
            lock: Duration::from_secs(4),
            idle_in_transaction: Duration::from_secs(3),
            fallback_poll: Duration::from_secs(5),
        }
    }
}
