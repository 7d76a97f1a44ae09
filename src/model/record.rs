//! Finished matches, whole, and the questions that are asked of them.

use std::sync::Arc;

use super::{AccountId, EventView, Log, MatchId, MatchView, Outcome, Player, RatingStep};
use crate::rules::{Status, Time};

/// The same for every reader, since a finished match hides nothing.
pub struct Record {
    pub sequence: i64,
    pub view: MatchView,
    pub events: Vec<EventView>,
}

impl Record {
    pub fn new(sequence: i64, log: Arc<Log>, players: Vec<Arc<Player>>) -> Self {
        let events = EventView::list(&log, None, 0, log.version());
        Self {
            sequence,
            view: MatchView::new(log, None, players, Arc::default()),
            events,
        }
    }
}

/// Which matches to list. `Who` is a player as the request names one, and then as an id.
#[derive(Clone)]
pub struct Filter<Who = AccountId> {
    /// Sees their own private matches too.
    pub viewer: Option<AccountId>,
    pub status: Status,
    pub player: Option<Who>,
    /// Only with `player`.
    pub opponent: Option<Who>,
    /// For `player`.
    pub outcome: Option<Outcome>,
    pub rated: Option<bool>,
    pub bots: Option<bool>,
    pub since: Option<Time>,
    pub until: Option<Time>,
}

impl<Who> Filter<Who> {
    /// Every finished match that the viewer may see.
    pub fn finished(viewer: Option<AccountId>) -> Self {
        let status = Status::Finished;
        Self {
            viewer,
            status,
            player: None,
            opponent: None,
            outcome: None,
            rated: None,
            bots: None,
            since: None,
            until: None,
        }
    }

    pub fn between<Other>(self, player: Option<Other>, opponent: Option<Other>) -> Filter<Other> {
        let Self {
            viewer,
            status,
            outcome,
            rated,
            bots,
            since,
            until,
            ..
        } = self;
        Filter {
            viewer,
            status,
            player,
            opponent,
            outcome,
            rated,
            bots,
            since,
            until,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Order {
    OldestFirst,
    NewestFirst,
}

pub struct RatingChange {
    pub id: MatchId,
    pub at: Time,
    pub change: RatingStep,
}

pub struct Ranked {
    pub rank: i64,
    pub player: Arc<Player>,
}

/// One player's results against another.
#[derive(Default)]
pub struct HeadToHead {
    pub wins: i64,
    pub losses: i64,
    pub draws: i64,
}

#[derive(Clone, Copy)]
pub struct ServerStats {
    pub players: i64,
    pub active_matches: i64,
    pub finished_matches: i64,
    pub hands: i64,
    pub sweeps: i64,
}
