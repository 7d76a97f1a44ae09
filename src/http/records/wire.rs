//! The JSON of records, totals, ratings and ranks.

use serde::Serialize;
use utoipa::ToSchema;
use uuid::Uuid;

use crate::{
    http::{
        accounts::wire::Player,
        matches::wire::{events::Event, state::Match},
        wire::{Timestamp, list},
    },
    model::{self, Ranked, Totals},
};

/// Over finished matches and their completed hands.
#[derive(Serialize, ToSchema)]
pub struct PlayerStats {
    matches: i64,
    wins: i64,
    losses: i64,
    draws: i64,
    /// The losses in which this player resigned.
    resignations: i64,
    /// The losses in which this player ran out of time.
    timeouts: i64,
    hands: i64,
    tricks: i64,
    points: i64,
    sweeps_made: i64,
    sweeps_suffered: i64,
    current_win_streak: i64,
    best_win_streak: i64,
}

impl From<Totals> for PlayerStats {
    fn from(totals: Totals) -> Self {
        Self {
            matches: totals.wins + totals.losses + totals.draws,
            wins: totals.wins,
            losses: totals.losses,
            draws: totals.draws,
            resignations: totals.resignations,
            timeouts: totals.timeouts,
            hands: totals.hands,
            tricks: totals.tricks,
            points: totals.points,
            sweeps_made: totals.sweeps_made,
            sweeps_suffered: totals.sweeps_suffered,
            current_win_streak: totals.current_win_streak,
            best_win_streak: totals.best_win_streak,
        }
    }
}

#[serde_with::skip_serializing_none]
#[derive(Serialize, ToSchema)]
pub struct RatingChange {
    match_id: Uuid,
    at: Timestamp,
    before: i32,
    after: i32,
    /// `true` if this entry takes back the match's earlier one.
    annulment: Option<bool>,
}

list!(RatingChangeList of RatingChange);

impl From<model::RatingChange> for RatingChange {
    fn from(
        model::RatingChange {
            id,
            at,
            change,
            is_annulment,
        }: model::RatingChange,
    ) -> Self {
        Self {
            match_id: id.0,
            at: Timestamp(at),
            before: change.before,
            after: change.after,
            annulment: is_annulment.then_some(true),
        }
    }
}

#[derive(Serialize, ToSchema)]
pub struct HeadToHead {
    matches: i64,
    wins: i64,
    losses: i64,
    draws: i64,
}

impl From<model::HeadToHead> for HeadToHead {
    fn from(
        model::HeadToHead {
            wins,
            losses,
            draws,
        }: model::HeadToHead,
    ) -> Self {
        Self {
            matches: wins + losses + draws,
            wins,
            losses,
            draws,
        }
    }
}

#[derive(Serialize, ToSchema)]
pub struct Rank {
    rank: i64,
    player: Player,
}

list!(Leaderboard of Rank);

impl From<Ranked> for Rank {
    fn from(Ranked { rank, player }: Ranked) -> Self {
        Self {
            rank,
            player: player.into(),
        }
    }
}

#[derive(Serialize, ToSchema)]
pub struct ServerStats {
    /// People, including guests who can still sign in, and without erased accounts.
    players: i64,
    active_matches: i64,
    finished_matches: i64,
    /// The completed hands of finished matches.
    hands: i64,
    sweeps: i64,
}

impl From<model::ServerStats> for ServerStats {
    fn from(
        model::ServerStats {
            players,
            active_matches,
            finished_matches,
            hands,
            sweeps,
        }: model::ServerStats,
    ) -> Self {
        Self {
            players,
            active_matches,
            finished_matches,
            hands,
            sweeps,
        }
    }
}

/// A finished match, whole. `preference check` proves one without the server.
#[derive(Serialize, ToSchema)]
pub struct Record {
    /// Grows in the order in which matches finish, with gaps.
    sequence: i64,
    r#match: Match,
    events: Vec<Event>,
}

impl From<model::Record> for Record {
    fn from(record: model::Record) -> Self {
        let events = record.events().into_iter().map(Event::from).collect();
        Self {
            sequence: record.sequence,
            r#match: (&record.view).into(),
            events,
        }
    }
}
