//! Durable jobs: work that spans many matches or is due later, and must be finished even if its
//! node dies.

use strum::{EnumDiscriminants, EnumIter, EnumString, IntoStaticStr};
use uuid::Uuid;

use super::{AccountId, GrantId, LeagueId, MatchId};
use crate::rules::Time;

/// The queue holds each job at most once. The variants' names are stored, so they never change.
#[derive(Clone, Copy, Debug, EnumDiscriminants)]
#[strum_discriminants(
    name(JobKind),
    derive(EnumIter, EnumString, IntoStaticStr),
    strum(serialize_all = "snake_case")
)]
pub enum Job {
    /// Resigns and cancels the open matches of an account that is banned, erased or abandoned.
    LeaveMatches(AccountId),
    /// Tells a player that their vacation ends in a day.
    VacationEnding(AccountId),
    /// Revokes a refresh token of Apple's, unless an account has its identity.
    RevokeGrant(GrantId),
    /// Deletes a match's messages once they are old enough.
    DeleteMessages(MatchId),
    /// Finishes a league whose time is up.
    CloseLeague(LeagueId),
    /// Resigns the open matches of the players who have left a running league.
    ResignLeavers(LeagueId),
    /// Lifts a ban whose term is over.
    EndBan(AccountId),
    /// Makes all that was scheduled before the clock was set back due now.
    Reschedule,
    /// Packs the logs that are due. It is always queued.
    PackLogs,
    /// Adds the matches that the first release finished to the insights.
    FillInsights,
}

/// What a job may have to wait for. Each lane runs by itself, so that its waits delay no other.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum JobLane {
    /// Only the hot tables.
    Players,
    /// An identity provider.
    Providers,
    /// The cold tables.
    History,
}

impl JobLane {
    pub const ALL: [Self; 3] = [Self::Players, Self::Providers, Self::History];
}

impl JobKind {
    pub fn lane(self) -> JobLane {
        match self {
            Self::LeaveMatches
            | Self::VacationEnding
            | Self::CloseLeague
            | Self::ResignLeavers
            | Self::EndBan
            | Self::Reschedule => JobLane::Players,
            Self::RevokeGrant => JobLane::Providers,
            Self::DeleteMessages | Self::PackLogs | Self::FillInsights => JobLane::History,
        }
    }
}

#[derive(Clone, Copy)]
pub struct QueuedJob {
    pub job: Job,
    /// Changes each time that the job is queued. A worker updates the job only if this still
    /// matches, so it cannot delete a job that was queued again while it ran.
    pub generation: Uuid,
    /// How far a job that goes through all matches has got.
    pub cursor: MatchId,
}

/// What one step of a job leaves to do.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum JobStep {
    Done,
    AgainAt(Time),
}
