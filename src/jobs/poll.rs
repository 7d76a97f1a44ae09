//! Finds the changes that no notification told of.

use std::{
    collections::HashMap,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
};

use uuid::Uuid;

use crate::{model::Result, node::App, store::wakeups};

pub struct Poll {
    is_listening: Arc<AtomicBool>,
    steps: u64,
    digests: HashMap<Uuid, i64>,
}

impl Poll {
    pub fn new(is_listening: Arc<AtomicBool>) -> Self {
        Self {
            is_listening,
            steps: 0,
            digests: HashMap::new(),
        }
    }

    /// Wakes the waiters of each topic that is new or has changed. While notifications arrive, the only ones lost are
    /// those of a node that died after a commit, so most steps are skipped.
    pub async fn step(&mut self, app: &App) -> Result<()> {
        self.steps += 1;
        if self.is_listening.load(Relaxed) && !self.steps.is_multiple_of(5) {
            return Ok(());
        }
        let mut digests = HashMap::new();
        for topics in app.wakeups.topics().chunks(500).map(<[_]>::to_vec) {
            let found = app
                .db
                .run(move |conn| wakeups::digests(conn, &topics))
                .await?;
            let changed = found
                .iter()
                .filter(|(topic, digest)| self.digests.get(topic) != Some(digest));
            app.wakeups.wake(changed.map(|&(topic, _)| topic));
            digests.extend(found);
        }
        self.digests = digests;
        Ok(())
    }
}
