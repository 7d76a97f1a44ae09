//! Publish and subscribe, for streams and long polls.
//!
//! A topic is the id of a match or of an account. A wake-up carries no data: it only tells the
//! subscriber to read the database again, so a duplicate is harmless.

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

/// The most topics that are kept for other nodes while they cannot be sent. Those nodes' fallback
/// poll finds any that are dropped.
const MAX_UNSENT: usize = 10_000;

struct Subscriber {
    wake_up: Notify,
    /// The login or personal token that the subscriber's request came with.
    credential: Option<Uuid>,
}

#[derive(Clone, Default)]
pub struct PubSub(Arc<Shared>);

#[derive(Default)]
struct Shared {
    subscribers: Mutex<HashMap<Uuid, Vec<Arc<Subscriber>>>>,
    /// The topics that the relay has yet to send to other nodes.
    unsent: Mutex<HashSet<Uuid>>,
    closed: AtomicBool,
}

impl PubSub {
    /// Subscribe before reading the current state, so that no change can fall between the two.
    pub fn subscribe(&self, topic: Uuid, credential: Option<Uuid>) -> Subscription {
        let subscriber = Arc::new(Subscriber {
            wake_up: Notify::new(),
            credential,
        });
        self.0
            .subscribers
            .lock()
            .entry(topic)
            .or_default()
            .push(subscriber.clone());
        Subscription {
            pubsub: self.clone(),
            topic,
            subscriber,
        }
    }

    /// Wakes this node's subscribers to topics that have changed, and queues the topics for the
    /// other nodes.
    pub fn publish(&self, topics: impl IntoIterator<Item = Uuid>) {
        let topics: Vec<_> = topics.into_iter().collect();
        let topics = || topics.iter().copied();
        self.wake(topics());
        let mut unsent = self.0.unsent.lock();
        if unsent.len() < MAX_UNSENT {
            unsent.extend(topics());
        }
    }

    /// Wakes this node's subscribers to these topics.
    pub fn wake(&self, topics: impl IntoIterator<Item = Uuid>) {
        let subscribers = self.0.subscribers.lock();
        for topic in topics {
            for subscriber in subscribers.get(&topic).into_iter().flatten() {
                subscriber.wake_up.notify_one();
            }
        }
    }

    /// Wakes the subscribers that use one of these logins or personal tokens, so that they notice
    /// its revocation.
    pub fn wake_holders(&self, credentials: &[Uuid]) {
        if credentials.is_empty() {
            return;
        }
        let credentials: HashSet<_> = credentials.iter().collect();
        for subscriber in self.0.subscribers.lock().values().flatten() {
            if subscriber
                .credential
                .is_some_and(|held| credentials.contains(&held))
            {
                subscriber.wake_up.notify_one();
            }
        }
    }

    /// The topics that have a subscriber.
    pub fn topics(&self) -> Vec<Uuid> {
        self.0.subscribers.lock().keys().copied().collect()
    }

    pub fn subscriber_count(&self) -> usize {
        self.0.subscribers.lock().values().map(Vec::len).sum()
    }

    pub fn take_unsent(&self) -> Vec<Uuid> {
        self.0.unsent.lock().drain().collect()
    }

    /// Ends all subscriptions, including later ones, because the node is stopping.
    pub fn close(&self) {
        self.0.closed.store(true, SeqCst);
        self.wake(self.topics());
    }

    pub fn is_closed(&self) -> bool {
        self.0.closed.load(SeqCst)
    }
}

/// A subscription to one topic. It holds no thread and no connection.
pub struct Subscription {
    pubsub: PubSub,
    topic: Uuid,
    subscriber: Arc<Subscriber>,
}

impl Subscription {
    /// Waits for a wake-up, unless one has come since the last call. Returns false if the node is
    /// stopping.
    pub async fn woken(&self) -> bool {
        if !self.pubsub.is_closed() {
            self.subscriber.wake_up.notified().await;
        }
        !self.pubsub.is_closed()
    }
}

impl Drop for Subscription {
    fn drop(&mut self) {
        let mut subscribers = self.pubsub.0.subscribers.lock();
        if let Some(of_topic) = subscribers.get_mut(&self.topic) {
            of_topic.retain(|other| !Arc::ptr_eq(other, &self.subscriber));
            if of_topic.is_empty() {
                subscribers.remove(&self.topic);
            }
        }
    }
}
