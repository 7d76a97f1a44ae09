//! Polls the database for changes that this node's subscribers were not woken for.

use std::{
    collections::HashMap,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    time::Instant,
};

use uuid::Uuid;

use crate::{app::App, model::Result, store::live::changes};

pub struct FallbackPoll {
    is_listening: Arc<AtomicBool>,
    polled_at: Instant,
    /// Each topic's digest at the last poll.
    digests: HashMap<Uuid, i64>,
}

impl FallbackPoll {
    pub fn new(is_listening: Arc<AtomicBool>) -> Self {
        Self {
            is_listening,
            polled_at: Instant::now(),
            digests: HashMap::new(),
        }
    }

    /// Wakes the subscribers of each topic that is new or has changed.
    ///
    /// While the relay is listening, a change is missed only if its node died right after the
    /// commit, so most steps are skipped.
    pub async fn step(&mut self, app: &App) -> Result<()> {
        if self.is_listening.load(Relaxed)
            && self.polled_at.elapsed() < app.config.timeouts.fallback_poll
        {
            return Ok(());
        }
        self.polled_at = Instant::now();
        let mut digests = HashMap::new();
        for topics in app.pubsub.topics().chunks(500).map(<[_]>::to_vec) {
            for digest in app
                .db
                .run(move |conn| changes::digests(conn, &topics))
                .await?
            {
                if self.digests.get(&digest.topic) != Some(&digest.value) {
                    app.pubsub.wake([digest.topic]);
                }
                digests.insert(digest.topic, digest.value);
            }
        }
        self.digests = digests;
        Ok(())
    }
}
