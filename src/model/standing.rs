//! Ratings and totals, and what a finished match adds to them.

use std::collections::BTreeMap;

use skillratings::{
    Outcomes,
    glicko2::{Glicko2Config, Glicko2Rating, glicko2_rating_period},
};

use super::Log;
use crate::rules::{BySeat, Reason, Seat, Status, Table};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Win,
    Loss,
    Draw,
}

impl Outcome {
    /// None until the match has finished.
    pub fn of(table: &Table, seat: Seat) -> Option<Self> {
        let ending = table
            .ending
            .filter(|_| table.status() == Status::Finished)?;
        Some(ending.winner.map_or(Self::Draw, |winner| {
            if winner == seat {
                Self::Win
            } else {
                Self::Loss
            }
        }))
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Win => "win",
            Self::Loss => "loss",
            Self::Draw => "draw",
        }
    }
}

/// Glicko-2.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rating {
    pub value: f64,
    pub deviation: f64,
    pub volatility: f64,
    pub matches: u32,
}

impl Rating {
    pub fn shown(self) -> i32 {
        self.value.round() as i32
    }

    pub fn is_provisional(self) -> bool {
        self.matches < 10
    }

    /// The rating after one period with these results.
    fn after(self, results: &[(Self, Outcome)]) -> Self {
        let glicko = |of: Self| Glicko2Rating {
            rating: of.value,
            deviation: of.deviation,
            volatility: of.volatility,
        };
        let results: Vec<_> = (results.iter())
            .map(|&(opponent, outcome)| match outcome {
                Outcome::Win => (glicko(opponent), Outcomes::WIN),
                Outcome::Loss => (glicko(opponent), Outcomes::LOSS),
                Outcome::Draw => (glicko(opponent), Outcomes::DRAW),
            })
            .collect();
        let config = Glicko2Config {
            tau: 0.5,
            convergence_tolerance: 1e-6,
        };
        let Glicko2Rating {
            rating,
            deviation,
            volatility,
        } = glicko2_rating_period(&glicko(self), &results, &config);
        Self {
            value: rating,
            deviation,
            volatility,
            matches: self.matches + results.len() as u32,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RatingStep {
    pub before: i32,
    pub after: i32,
}

/// The matches that a set of totals covers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Scope {
    All,
    Rated,
    Unrated,
    WithBots,
    WithPeople,
    UnratedWithPeople,
}

impl Scope {
    /// None for rated matches with bots, which do not exist.
    pub fn new(rated: Option<bool>, bots: Option<bool>) -> Option<Self> {
        match (rated, bots) {
            (Some(true), Some(true)) => None,
            (Some(true), _) => Some(Self::Rated),
            (_, Some(true)) => Some(Self::WithBots),
            (None, None) => Some(Self::All),
            (Some(false), None) => Some(Self::Unrated),
            (None, Some(false)) => Some(Self::WithPeople),
            (Some(false), Some(false)) => Some(Self::UnratedWithPeople),
        }
    }

    fn all_of(rated: bool, bots: bool) -> &'static [Self] {
        match (rated, bots) {
            (true, _) => &[Self::All, Self::Rated, Self::WithPeople],
            (false, true) => &[Self::All, Self::Unrated, Self::WithBots],
            (false, false) => &[
                Self::All,
                Self::Unrated,
                Self::WithPeople,
                Self::UnratedWithPeople,
            ],
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Totals {
    pub wins: i64,
    pub losses: i64,
    pub draws: i64,
    /// Of the losses.
    pub resignations: i64,
    /// Of the losses.
    pub timeouts: i64,
    pub hands: i64,
    pub tricks: i64,
    pub points: i64,
    pub sweeps_made: i64,
    pub sweeps_suffered: i64,
    pub current_win_streak: i64,
    pub best_win_streak: i64,
}

impl Totals {
    fn add(&mut self, table: &Table, seat: Seat, outcome: Outcome) {
        let lost_by = |reason| {
            outcome == Outcome::Loss && table.ending.is_some_and(|ending| ending.reason == reason)
        };
        self.wins += i64::from(outcome == Outcome::Win);
        self.losses += i64::from(outcome == Outcome::Loss);
        self.draws += i64::from(outcome == Outcome::Draw);
        self.resignations += i64::from(lost_by(Reason::Resignation));
        self.timeouts += i64::from(lost_by(Reason::Timeout));
        self.current_win_streak = if outcome == Outcome::Win {
            self.current_win_streak + 1
        } else {
            0
        };
        self.best_win_streak = self.best_win_streak.max(self.current_win_streak);
        for hand in &table.completed_hands {
            self.hands += 1;
            self.tricks += i64::from(hand.tricks_won[seat]);
            self.points += i64::from(hand.points()[seat]);
            self.sweeps_made += i64::from(hand.tricks_won[seat.other()] == 0);
            self.sweeps_suffered += i64::from(hand.tricks_won[seat] == 0);
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Standing {
    pub rating: Rating,
    pub totals: BTreeMap<Scope, Totals>,
}

/// Adds a finished match to its players' standings, and returns how their ratings changed if it was rated.
pub fn settle(log: &Log, standings: &mut BySeat<Standing>) -> Option<BySeat<RatingStep>> {
    let (table, rated) = (log.table(), log.table().settings.rated);
    let before = BySeat::from_fn(|seat| standings[seat].rating);
    for seat in Seat::BOTH {
        let (standing, outcome) = (&mut standings[seat], Outcome::of(table, seat)?);
        for &scope in Scope::all_of(rated, log.has_bot()) {
            standing
                .totals
                .entry(scope)
                .or_default()
                .add(table, seat, outcome);
        }
        if rated {
            standing.rating = before[seat].after(&[(before[seat.other()], outcome)]);
        }
    }
    let change = |seat| RatingStep {
        before: before[seat].shown(),
        after: standings[seat].rating.shown(),
    };
    rated.then(|| BySeat::from_fn(change))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_example_in_glickmans_paper_comes_out_right() {
        let rating = |value, deviation| Rating {
            value,
            deviation,
            volatility: 0.06,
            matches: 0,
        };
        let after = rating(1500.0, 200.0).after(&[
            (rating(1400.0, 30.0), Outcome::Win),
            (rating(1550.0, 100.0), Outcome::Loss),
            (rating(1700.0, 300.0), Outcome::Loss),
        ]);
        // The paper rounds as it goes, to 1464.06, 151.52 and 0.05999.
        assert!((after.value - 1464.06).abs() < 0.02, "{after:?}");
        assert!((after.deviation - 151.52).abs() < 0.01, "{after:?}");
        assert!((after.volatility - 0.05999).abs() < 0.00001, "{after:?}");
    }
}
