//! A league: a round robin whose matches all start at once, so that it ends on a known day.

use std::sync::Arc;

use chrono::TimeDelta;
use strum::{EnumString, IntoStaticStr, VariantArray};

use crate::{
    model::{
        AccountId, ClockSource, Denial, Error, LeagueId, LeagueRow, LeagueTerm, Offer, Player,
        Preferences, Result, Scoring, SeatChoices,
    },
    rules::{Length, Settings, Time, TimeControl, Timeline},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumString, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case", const_into_str)]
pub enum LeagueStatus {
    Open,
    Running,
    Finished,
    Cancelled,
}

/// What is stored of one player in one league.
pub struct LeagueEntry {
    pub league: LeagueId,
    pub membership: Membership,
    pub joined_at: Time,
    /// They are cleared when the league starts.
    pub choices: SeatChoices,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumString, IntoStaticStr)]
#[strum(serialize_all = "snake_case", const_into_str)]
pub enum Membership {
    Playing,
    /// The player left after the start, and so stays in the standings.
    Left,
    /// The organiser removed the player, who cannot join again.
    Removed,
}

#[derive(Clone, Copy)]
pub struct LeagueSettings {
    pub days: u32,
    pub hands: u8,
    pub clock: Option<TimeControl>,
    pub allow_vacation: bool,
    pub rated: bool,
    pub unlisted: bool,
    pub scoring: Scoring,
}

impl LeagueSettings {
    /// The settings of the league's matches. Fails if they contradict each other.
    pub fn of_matches(self) -> Result<Settings> {
        if self.hands % 2 == 1 {
            return Err(Error::invalid(
                "hands",
                "use an even number, so that both players lead equally often",
            ));
        }
        let offer = Offer {
            opponent: None,
            settings: Settings {
                length: Length::Hands(self.hands),
                clock: self.clock,
                allow_vacation: self.allow_vacation,
                rated: self.rated,
                ..Settings::DEFAULT
            },
            clock_source: ClockSource::Caller,
            expires_in: None,
            preferences: Preferences::default(),
        };
        offer.checked_settings(None)
    }

    /// The text that stands for this value in an idempotency key's hash. It must never change.
    pub fn canonical(self) -> Result<String> {
        let terms = Offer::terms(self.of_matches()?);
        let scoring = self.scoring.into_str();
        Ok(format!("{terms} {} {} {scoring}", self.days, self.unlisted))
    }
}

#[derive(Clone)]
pub struct League {
    pub id: LeagueId,
    pub name: String,
    pub status: LeagueStatus,
    pub organiser: AccountId,
    pub settings: LeagueSettings,
    pub created_at: Time,
    pub started_at: Option<Time>,
    /// When it was to end, once it has finished.
    pub final_ends_at: Option<Time>,
    pub previous_id: Option<LeagueId>,
    pub next_id: Option<LeagueId>,
}

impl League {
    pub fn term(&self) -> Option<LeagueTerm> {
        Some(LeagueTerm {
            started_at: self.started_at?,
            days: self.settings.days,
        })
    }

    pub fn ends_at(&self, timeline: Timeline) -> Option<Time> {
        self.final_ends_at
            .or_else(|| Some(self.term()?.ends_at(timeline)))
    }

    /// When the first card of each match is due, if there is a clock and nothing stops it.
    pub fn first_deadline(&self) -> Option<Time> {
        let clock = self.settings.clock?;
        let seconds = clock.turn_seconds + clock.bank_seconds;
        Some(self.started_at? + TimeDelta::seconds(seconds.into()))
    }

    pub fn require_organiser(&self, caller: AccountId) -> Result<()> {
        if caller != self.organiser {
            return Err(Error::Forbidden(
                Denial::NotTheOrganiser,
                "Only the league's organiser can do that. Check which account you are signed in as.",
            ));
        }
        Ok(())
    }

    pub fn require_open(&self) -> Result<()> {
        if self.status != LeagueStatus::Open {
            return Err(Error::LeagueNotOpen);
        }
        Ok(())
    }
}

/// A league as one viewer may see it.
pub struct LeagueView {
    /// It has no `next_id` unless the viewer organises it or plays in it.
    pub league: League,
    pub ends_at: Option<Time>,
    pub organiser: Arc<Player>,
    pub standings: Vec<(LeagueRow, Arc<Player>)>,
}
