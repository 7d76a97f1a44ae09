//! A change to a match, as a value that is ready to be stored.

use std::sync::Arc;

use chrono::TimeDelta;

use super::{AccountId, Log, NewNotice, RequestKey, Revision};
use crate::rules::{Status, Time};

/// Everything that one request or job writes to one match.
#[derive(Clone)]
pub struct Change {
    /// The match after the change, with its new events, metadata and revision.
    pub log: Arc<Log>,
    /// The revision that the change was based on. The write succeeds only if the match still has
    /// it.
    pub base_revision: Revision,
    /// The version that the change was based on, or 0 for a new match. Later events are new.
    pub base_version: u32,
    /// Decides the write path.
    pub transition: Transition,
    pub notices: Vec<NewNotice>,
    /// The request's idempotency key. It is not stored for [`Transition::Continue`]: a move keeps
    /// its key in its event, and an edit is safe to repeat.
    pub key: Option<RequestKey>,
    /// When the match's clock should next be checked.
    pub check_at: Option<Time>,
    /// Whether the metadata differs from the stored one.
    pub edits_metadata: bool,
    /// The only account that may learn of the change, if it edits nothing but that player's plan or
    /// `auto_play`.
    pub visible_only_to: Option<AccountId>,
}

impl Change {
    /// The change as it should be stored at the time `now`.
    ///
    /// A turn begins at the time of the last event. If the change has waited for a bot, a queue or
    /// a lock, its events get the current time, so that the wait does not come off the next turn.
    /// The mover pays nothing for it, since a card's event holds what it took from the bank.
    pub fn stamped(&self, now: Time) -> Self {
        let has_waited = now - self.log.public().updated_at > TimeDelta::milliseconds(100);
        let begins_turn =
            self.log.version() > self.base_version && self.log.public().turn().is_some();
        let mut change = self.clone();
        if has_waited && begins_turn {
            change.log = Arc::new(self.log.restamped(self.base_version, now));
        }
        change
    }
}

/// What a change does to the status of its match.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Transition {
    /// The match is new. It may be waiting, or already active against a bot.
    Create,
    /// An opponent has joined, and the first hand is dealt.
    Start,
    /// The status stays the same, as after most moves or an edit of the metadata.
    Continue,
    /// The match has just finished or been cancelled.
    End,
}

impl Transition {
    /// The transition from the status `before`, which is `None` for a new match, to `after`.
    pub fn between(before: Option<Status>, after: Status) -> Self {
        match (before, after) {
            (None, _) => Self::Create,
            (Some(Status::Waiting), Status::Active) => Self::Start,
            (Some(Status::Waiting | Status::Active), Status::Finished | Status::Cancelled) => {
                Self::End
            }
            _ => Self::Continue,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_match_that_is_already_over_never_ends_again() {
        for over in [Status::Finished, Status::Cancelled] {
            assert_eq!(Transition::between(Some(over), over), Transition::Continue);
        }
    }
}
