//! Publish and subscribe, for streams and long polls.
//!
//! New events are handed to subscribers as the log that has them, so they need no query. Two such
//! logs can arrive out of order, and their versions tell which is older. An edit that adds no event
//! has no such order, so its subscribers are only told to read the match again.

use std::{
    collections::{HashMap, HashSet, VecDeque},
    mem,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::SeqCst},
    },
    time::{Duration, Instant},
};

use parking_lot::{Mutex, RwLock};
use tokio::sync::Notify;

use super::update::Update;
use crate::model::{AccountId, CredentialId, Log, MatchId, MessageId, NodeMessage, Topic};

/// The most node messages that are kept for other nodes while they cannot be sent. Those nodes'
/// fallback poll finds the changes of any that are dropped.
const MAX_UNSENT: usize = 10_000;

/// The most signals that wait for a slow client. One more replaces them all with a `Resync`.
const MAX_UNREAD: usize = 64;

/// What a subscriber is told.
#[derive(Clone)]
pub enum Signal {
    /// A match has new events. The subscriber may have seen them, or later ones, already.
    Events(Arc<Update>),
    /// A match has changed at the same version. Only an account's subscribers get this.
    Edit(MatchId),
    /// The account has written or received the message with this id.
    Message(MessageId),
    /// The subscriber may have missed something, and must ask the database.
    Resync,
}

struct Subscriber {
    unread: Mutex<VecDeque<Signal>>,
    wake_up: Notify,
    /// The login or personal token that the subscriber's request came with.
    credential: Option<CredentialId>,
}

impl Subscriber {
    fn send(&self, signal: Signal) {
        let mut unread = self.unread.lock();
        if unread.len() < MAX_UNREAD {
            unread.push_back(signal);
        } else {
            *unread = VecDeque::from([Signal::Resync]);
        }
        drop(unread);
        self.wake_up.notify_one();
    }
}

#[derive(Clone)]
pub struct PubSub(Arc<Shared>);

struct Shared {
    subscribers: RwLock<HashMap<Topic, Vec<Arc<Subscriber>>>>,
    /// What the relay has yet to send to other nodes.
    unsent: Mutex<Vec<NodeMessage>>,
    /// The matches that have changed elsewhere, and have yet to be loaded for subscribers here.
    unloaded: Mutex<HashSet<MatchId>>,
    has_unloaded: Notify,
    /// Subscribers have had a signal for every change that was committed before this.
    complete_until: Mutex<Instant>,
    closed: AtomicBool,
}

impl PubSub {
    pub(in crate::app) fn new() -> Self {
        Self(Arc::new(Shared {
            subscribers: RwLock::default(),
            unsent: Mutex::default(),
            unloaded: Mutex::default(),
            has_unloaded: Notify::new(),
            complete_until: Mutex::new(Instant::now()),
            closed: AtomicBool::new(false),
        }))
    }
    /// Subscribe before reading the current state, so that no change can fall between the two.
    pub fn subscribe(&self, topic: Topic, credential: Option<CredentialId>) -> Subscription {
        let subscriber = Arc::new(Subscriber {
            unread: Mutex::default(),
            wake_up: Notify::new(),
            credential,
        });
        let mut subscribers = self.0.subscribers.write();
        subscribers
            .entry(topic)
            .or_default()
            .push(subscriber.clone());
        Subscription {
            pubsub: self.clone(),
            topic,
            subscriber,
        }
    }

    /// Tells the subscribers on all nodes of events that this node has committed.
    pub fn publish_events(&self, log: &Arc<Log>) {
        self.deliver(log);
        self.tell_other_nodes(NodeMessage::events_of(log));
    }

    /// Tells an account's subscribers on all nodes that a match has changed at the same version.
    pub fn publish_edit(&self, id: MatchId, account: AccountId) {
        self.signal(Topic::Account(account), Signal::Edit(id));
        self.tell_other_nodes(NodeMessage::Edit { id, account });
    }

    /// Tells an account's subscribers on all nodes of a message that it has written or received.
    pub fn publish_message(&self, id: MessageId, account: AccountId) {
        self.signal(Topic::Account(account), Signal::Message(id));
        self.tell_other_nodes(NodeMessage::Message { id, account });
    }

    fn tell_other_nodes(&self, message: NodeMessage) {
        let mut unsent = self.0.unsent.lock();
        if unsent.len() < MAX_UNSENT {
            unsent.push(message);
        }
    }

    pub fn take_unsent(&self) -> Vec<NodeMessage> {
        mem::take(&mut self.0.unsent.lock())
    }

    /// Passes on what another node has sent.
    pub fn receive(&self, message: NodeMessage) {
        match message {
            NodeMessage::Events {
                id,
                creator,
                opponent,
            } => {
                if self.has_subscriber(topics_of(id, creator, opponent)) {
                    self.load_later(id);
                }
            }
            NodeMessage::Edit { id, account } => {
                self.signal(Topic::Account(account), Signal::Edit(id));
            }
            NodeMessage::Message { id, account } => {
                self.signal(Topic::Account(account), Signal::Message(id));
            }
            NodeMessage::Greeting => {}
        }
    }

    fn has_subscriber(&self, topics: impl IntoIterator<Item = Topic>) -> bool {
        let subscribers = self.0.subscribers.read();
        topics
            .into_iter()
            .any(|topic| subscribers.contains_key(&topic))
    }

    /// Has a background task load a match, once for all subscribers, and [`deliver`](Self::deliver)
    /// it.
    pub fn load_later(&self, id: MatchId) {
        self.0.unloaded.lock().insert(id);
        self.0.has_unloaded.notify_one();
    }

    /// Waits for matches to load, and takes them all.
    pub async fn take_unloaded(&self) -> Vec<MatchId> {
        self.0.has_unloaded.notified().await;
        mem::take(&mut *self.0.unloaded.lock())
            .into_iter()
            .collect()
    }

    /// Hands a committed log to this node's subscribers to its match and its players.
    pub fn deliver(&self, log: &Arc<Log>) {
        let subscribers = self.0.subscribers.read();
        let mut update = None;
        for topic in topics_of(log.id, log.origin.creator, log.opponent()) {
            for subscriber in subscribers.get(&topic).into_iter().flatten() {
                let update = update.get_or_insert_with(|| Update::new(log.clone()));
                subscriber.send(Signal::Events(update.clone()));
            }
        }
    }

    /// Makes this node's subscribers to a topic ask the database.
    pub fn resync(&self, topic: Topic) {
        self.signal(topic, Signal::Resync);
    }

    fn signal(&self, topic: Topic, signal: Signal) {
        for subscriber in self.0.subscribers.read().get(&topic).into_iter().flatten() {
            subscriber.send(signal.clone());
        }
    }

    /// Wakes the subscribers that use one of these logins or personal tokens, so that they notice
    /// its revocation.
    pub fn wake_holders(&self, credentials: &[CredentialId]) {
        if credentials.is_empty() {
            return;
        }
        let credentials: HashSet<_> = credentials.iter().collect();
        for subscriber in self.0.subscribers.read().values().flatten() {
            if subscriber
                .credential
                .is_some_and(|held| credentials.contains(&held))
            {
                subscriber.wake_up.notify_one();
            }
        }
    }

    /// The topics that have a subscriber.
    pub fn topics(&self) -> Vec<Topic> {
        self.0.subscribers.read().keys().copied().collect()
    }

    /// Records that subscribers have had a signal for every change from before `time`.
    pub fn mark_complete_until(&self, time: Instant) {
        *self.0.complete_until.lock() = time;
    }

    /// How old a change can be that subscribers have had no signal for.
    pub fn max_lag(&self) -> Duration {
        self.0.complete_until.lock().elapsed()
    }

    /// Ends all subscriptions, including later ones, because the node is stopping.
    pub fn close(&self) {
        self.0.closed.store(true, SeqCst);
        for subscriber in self.0.subscribers.read().values().flatten() {
            subscriber.wake_up.notify_one();
        }
    }

    pub fn is_closed(&self) -> bool {
        self.0.closed.load(SeqCst)
    }
}

fn topics_of(
    id: MatchId,
    creator: AccountId,
    opponent: Option<AccountId>,
) -> impl Iterator<Item = Topic> {
    [Topic::Match(id), Topic::Account(creator)]
        .into_iter()
        .chain(opponent.map(Topic::Account))
}

/// A subscription to one topic. It holds no thread and no connection.
pub struct Subscription {
    pubsub: PubSub,
    topic: Topic,
    subscriber: Arc<Subscriber>,
}

impl Subscription {
    /// The oldest signal that has not been taken yet.
    pub fn take(&self) -> Option<Signal> {
        self.subscriber.unread.lock().pop_front()
    }

    pub fn has_unread(&self) -> bool {
        !self.subscriber.unread.lock().is_empty()
    }

    /// Waits for a signal or a revocation, unless one has come since the last call. Returns false
    /// if the node is stopping.
    pub async fn woken(&self) -> bool {
        if !self.pubsub.is_closed() {
            self.subscriber.wake_up.notified().await;
        }
        !self.pubsub.is_closed()
    }
}

impl Drop for Subscription {
    fn drop(&mut self) {
        let mut subscribers = self.pubsub.0.subscribers.write();
        if let Some(of_topic) = subscribers.get_mut(&self.topic) {
            of_topic.retain(|other| !Arc::ptr_eq(other, &self.subscriber));
            if of_topic.is_empty() {
                subscribers.remove(&self.topic);
            }
        }
    }
}
