//! Which logins and personal tokens may be taken on trust, without asking the database.

use std::{
    collections::HashMap,
    time::{Duration, Instant},
};

use parking_lot::RwLock;
use uuid::Uuid;

/// Longer than an access token lives, and than anything else remembers that a credential was good.
const KEPT_FOR: Duration = Duration::from_secs(20 * 60);
const TRUSTED_FOR: Duration = Duration::from_secs(5);

#[derive(Default)]
pub struct Revocations(RwLock<List>);

#[derive(Default)]
struct List {
    heard_at: HashMap<Uuid, Instant>,
    complete_at: Option<Instant>,
}

impl Revocations {
    pub fn trusts(&self, credential: Uuid) -> bool {
        let list = self.0.read();
        list.complete_at
            .is_some_and(|at| at.elapsed() < TRUSTED_FOR)
            && !list.heard_at.contains_key(&credential)
    }

    pub fn add(&self, credentials: &[Uuid]) {
        self.0.write().heard_at.extend(
            credentials
                .iter()
                .map(|&credential| (credential, Instant::now())),
        );
    }

    /// Notes that all that was revoked before `at` has been added.
    pub fn complete(&self, at: Instant) {
        let mut list = self.0.write();
        list.heard_at
            .retain(|_, heard_at| heard_at.elapsed() < KEPT_FOR);
        list.complete_at = Some(at);
    }
}
