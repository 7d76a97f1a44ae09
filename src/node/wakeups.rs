//! Wakes those who wait on a match, or on any match of an account. A wake-up is only a hint to read the log again.

use std::{
    collections::{HashMap, HashSet},
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::SeqCst},
    },
};

use parking_lot::Mutex;
use tokio::sync::Notify;
use uuid::Uuid;

use crate::model::Log;

/// Topics kept for other nodes while they cannot be sent. The poll finds what is dropped past this.
const MOST_UNSENT: usize = 10_000;

struct Bell {
    ring: Notify,
    credential: Option<Uuid>,
}

/// A topic is the id of a match or of an account.
#[derive(Clone, Default)]
pub struct Wakeups(Arc<Shared>);

#[derive(Default)]
struct Shared {
    bells: Mutex<HashMap<Uuid, Vec<Arc<Bell>>>>,
    unsent: Mutex<HashSet<Uuid>>,
    closed: AtomicBool,
}

impl Wakeups {
    /// Subscribe first and read second, so that no change falls between the two.
    pub fn subscribe(&self, topic: Uuid, credential: Option<Uuid>) -> Waiter {
        let bell = Arc::new(Bell {
            ring: Notify::new(),
            credential,
        });
        self.0
            .bells
            .lock()
            .entry(topic)
            .or_default()
            .push(bell.clone());
        Waiter {
            wakeups: self.clone(),
            topic,
            bell,
        }
    }

    /// Wakes this node's waiters for a committed change, and notes it for the other nodes.
    pub fn publish(&self, log: &Log) {
        let topics = || log.accounts().map(|account| account.0).chain([log.id.0]);
        self.wake(topics());
        let mut unsent = self.0.unsent.lock();
        if unsent.len() < MOST_UNSENT {
            unsent.extend(topics());
        }
    }

    pub fn wake(&self, topics: impl IntoIterator<Item = Uuid>) {
        let bells = self.0.bells.lock();
        topics
            .into_iter()
            .filter_map(|topic| bells.get(&topic))
            .flatten()
            .for_each(|bell| bell.ring.notify_one());
    }

    /// Wakes those who came with one of these logins or personal tokens.
    pub fn wake_holders(&self, credentials: &[Uuid]) {
        let credentials: HashSet<_> = credentials.iter().collect();
        if !credentials.is_empty() {
            let holds = |bell: &&Arc<Bell>| {
                bell.credential
                    .is_some_and(|held| credentials.contains(&held))
            };
            self.0
                .bells
                .lock()
                .values()
                .flatten()
                .filter(holds)
                .for_each(|bell| bell.ring.notify_one());
        }
    }

    pub fn topics(&self) -> Vec<Uuid> {
        self.0.bells.lock().keys().copied().collect()
    }

    pub fn waiters(&self) -> usize {
        self.0.bells.lock().values().map(Vec::len).sum()
    }

    pub fn take_unsent(&self) -> Vec<Uuid> {
        self.0.unsent.lock().drain().collect()
    }

    /// Ends every wait, now and to come.
    pub fn close(&self) {
        self.0.closed.store(true, SeqCst);
        self.wake(self.topics());
    }

    pub fn is_closed(&self) -> bool {
        self.0.closed.load(SeqCst)
    }
}

/// Holds no thread and no connection.
pub struct Waiter {
    wakeups: Wakeups,
    topic: Uuid,
    bell: Arc<Bell>,
}

impl Waiter {
    /// Waits for a wake-up, unless one came since the last call. Returns false if the node is stopping.
    pub async fn woken(&self) -> bool {
        if !self.wakeups.is_closed() {
            self.bell.ring.notified().await;
        }
        !self.wakeups.is_closed()
    }
}

impl Drop for Waiter {
    fn drop(&mut self) {
        let mut bells = self.wakeups.0.bells.lock();
        if let Some(of_topic) = bells.get_mut(&self.topic) {
            of_topic.retain(|bell| !Arc::ptr_eq(bell, &self.bell));
            if of_topic.is_empty() {
                bells.remove(&self.topic);
            }
        }
    }
}
