//! Rate limits, counted on this node in bounded memory.

use std::{
    hash::{BuildHasher, Hash, RandomState},
    sync::Arc,
};

use parking_lot::Mutex;
use quick_cache::sync::Cache;

use super::Clock;
use crate::model::{Error, Result, Visitor};

/// Each is spent on its own, so that no spent one stands in the way of a move.
#[derive(Clone, Copy, Hash)]
pub enum Allowance {
    Requests,
    Moves,
    SlowWork,
    Searches,
    DeadTokens,
    WrongInvites,
    Refreshes,
    SignUps,
    PasswordChecks,
    WrongPasswords,
    WebhookTests,
}

impl Allowance {
    /// How many may come at once, and the milliseconds in which one comes back.
    fn size(self) -> (i64, i64) {
        match self {
            Self::Requests => (600, 50),
            Self::Moves => (1000, 20),
            Self::SlowWork => (30, 2000),
            Self::Searches => (60, 1000),
            Self::DeadTokens => (200, 200),
            Self::WrongInvites => (20, 30_000),
            // These three have room for a class of 40 behind one address.
            Self::Refreshes => (400, 100),
            Self::SignUps => (120, 10_000),
            Self::PasswordChecks => (200, 500),
            Self::WrongPasswords => (10, 60_000),
            Self::WebhookTests => (10, 6000),
        }
    }
}

/// How many accounts' worth an address gets, since many people may be behind it.
const CROWD: i64 = 5;

pub struct Rates {
    /// For each allowance and holder, the microsecond by which it is whole again. None if limits are off.
    whole_at: Option<Cache<u64, Arc<Mutex<i64>>>>,
    hasher: RandomState,
    clock: Clock,
}

/// One use of an allowance.
pub struct Spent(Option<(Arc<Mutex<i64>>, i64)>);

impl Spent {
    /// Gives it back unless the attempt failed. Spending first keeps many guesses at once from all getting through.
    pub fn refund_unless(self, failed: bool) {
        if let Some((whole_at, cost)) = self.0.filter(|_| !failed) {
            *whole_at.lock() -= cost;
        }
    }
}

impl Rates {
    pub fn new(on: bool, clock: Clock) -> Self {
        Self {
            whole_at: on.then(|| Cache::new(100_000)),
            hasher: RandomState::new(),
            clock,
        }
    }

    /// Counts by account if the visitor is signed in, and otherwise by address.
    pub fn spend(&self, allowance: Allowance, visitor: Visitor) -> Result<Spent> {
        match visitor.account() {
            Some(account) => self.spend_by(allowance, account),
            None => self.spend_scaled(allowance, visitor.address, CROWD),
        }
    }

    pub fn spend_by(&self, allowance: Allowance, holder: impl Hash) -> Result<Spent> {
        self.spend_scaled(allowance, holder, 1)
    }

    fn spend_scaled(&self, allowance: Allowance, holder: impl Hash, scale: i64) -> Result<Spent> {
        let Some(cache) = &self.whole_at else {
            return Ok(Spent(None));
        };
        let (burst, millis) = allowance.size();
        let (now, cost) = (self.clock.now().timestamp_micros(), millis * 1000 / scale);
        let entry = cache.get_or_insert_with(&self.hasher.hash_one((allowance, holder)), || {
            Ok::<_, Error>(Arc::default())
        })?;

        let mut whole_at = entry.lock();
        let owed = (*whole_at - now).max(0) + cost;
        let excess = owed - burst * millis * 1000;
        if excess > 0 {
            return Err(Error::RateLimited {
                seconds: excess.unsigned_abs().div_ceil(1_000_000),
            });
        }
        *whole_at = now + owed;
        drop(whole_at);
        Ok(Spent(Some((entry, cost))))
    }
}
