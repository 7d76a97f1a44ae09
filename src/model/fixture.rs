//! What a league's matches count for, and the standings that follow from that.

use std::cmp::{Ordering, Reverse};

use chrono::TimeDelta;
use strum::{EnumString, IntoStaticStr, VariantArray};

use super::{AccountId, Log, MatchId};
use crate::{
    bot,
    rules::{BySeat, Event, Reason, Seat, Time},
};

/// What decides a fixture that was played out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumString, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case", const_into_str)]
pub enum Scoring {
    /// The match's result.
    Score,
    /// Who took more tricks than perfect play gives with their cards.
    Par,
}

/// The match between two of a league's players.
#[derive(Clone, Copy)]
pub struct Fixture {
    pub match_id: MatchId,
    pub players: BySeat<AccountId>,
    /// It is `None` until the match has finished or the league's time is up.
    pub result: Option<FixtureResult>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FixtureResult {
    /// It is `None` for a draw.
    pub winner: Option<Seat>,
    /// The creator's points less the joiner's, over the hands that count.
    pub spread: i32,
    /// The creator's tricks less par, over the same hands. The joiner's is its negative.
    pub over_par: i32,
}

/// All that a fixture's result depends on besides its log.
#[derive(Clone, Copy)]
pub struct FixtureTerms {
    pub scoring: Scoring,
    pub started_at: Time,
    pub ends_at: Time,
    /// The match's version when the league was closed, if it was still open then.
    pub cut_version: Option<u32>,
}

impl FixtureTerms {
    /// The result of a fixture, unless it is still to be decided. It never changes afterwards,
    /// however the match is played out.
    pub fn judge(self, log: &Log) -> Option<FixtureResult> {
        if log.public().ending.is_none() && self.cut_version.is_none() {
            return None;
        }
        let in_time = log
            .entries()
            .filter(|entry| entry.at < self.ends_at)
            .count() as u32;
        let version = in_time.min(self.cut_version.unwrap_or(u32::MAX));

        let mut pars = Vec::new();
        let mut time_on_turn = BySeat([TimeDelta::zero(); 2]);
        let mut turn: Option<(Seat, Time)> = None;
        let state = log.replay(version, |entry, state| {
            if let Event::Dealt { dealer, cards } = entry.event {
                pars.push(bot::par(cards, dealer));
            }
            if let Some((seat, since)) = turn {
                time_on_turn[seat] += entry.at - since;
            }
            turn = state.public().turn().map(|seat| (seat, entry.at));
        });
        if let Some((seat, since)) = turn {
            time_on_turn[seat] += self.ends_at - since;
        }

        let public = state.public();
        let mut hands = &public.completed_hands[..];
        if public.ending.is_none() {
            // Leading is an advantage, so a match that is cut short counts in pairs of hands.
            hands = &hands[..hands.len() / 2 * 2];
        }
        let mut spread = 0;
        let mut over_par = 0;
        for (hand, par) in hands.iter().zip(pars) {
            spread += i32::from(hand.points()[Seat::Creator] - hand.points()[Seat::Joiner]);
            over_par += i32::from(hand.tricks_won[Seat::Creator]) - i32::from(par[Seat::Creator]);
        }

        let has_stalled =
            |&seat: &Seat| time_on_turn[seat] * 3 > (self.ends_at - self.started_at) * 2;
        let winner = match (public.ending, Seat::BOTH.into_iter().find(has_stalled)) {
            (Some(ending), _) if ending.reason != Reason::Score => ending.winner,
            (None, Some(staller)) => Some(staller.other()),
            _ => self.scoring.winner(spread, over_par),
        };
        Some(FixtureResult {
            winner,
            spread,
            over_par,
        })
    }
}

impl Scoring {
    /// Who wins a fixture with these figures of the creator's, unless it is a draw.
    pub fn winner(self, spread: i32, over_par: i32) -> Option<Seat> {
        match self.margin(spread, over_par).cmp(&0) {
            Ordering::Greater => Some(Seat::Creator),
            Ordering::Less => Some(Seat::Joiner),
            Ordering::Equal => None,
        }
    }

    /// Which of the two figures decides a fixture, and breaks ties in the standings.
    fn margin(self, spread: i32, over_par: i32) -> i32 {
        match self {
            Self::Score => spread,
            Self::Par => over_par,
        }
    }
}

/// One player's line in a league's standings.
#[derive(Clone, Copy)]
pub struct LeagueRow {
    pub account: AccountId,
    pub has_left: bool,
    pub rank: u32,
    pub wins: u32,
    pub draws: u32,
    pub losses: u32,
    pub playing: u32,
    pub spread: i32,
    pub over_par: i32,
}

impl LeagueRow {
    /// Adds up a player's fixtures. [`rank`] fills in the rank.
    pub fn new(account: AccountId, has_left: bool, fixtures: &[Fixture]) -> Self {
        let mut row = Self {
            account,
            has_left,
            rank: 0,
            wins: 0,
            draws: 0,
            losses: 0,
            playing: 0,
            spread: 0,
            over_par: 0,
        };
        for fixture in fixtures {
            for seat in Seat::BOTH {
                if fixture.players[seat] == account {
                    row.add(seat, fixture.result);
                }
            }
        }
        row
    }

    fn add(&mut self, seat: Seat, result: Option<FixtureResult>) {
        let Some(result) = result else {
            self.playing += 1;
            return;
        };
        match result.winner {
            None => self.draws += 1,
            Some(winner) if winner == seat => self.wins += 1,
            Some(_) => self.losses += 1,
        }
        let sign = if seat == Seat::Creator { 1 } else { -1 };
        self.spread += sign * result.spread;
        self.over_par += sign * result.over_par;
    }

    pub fn points(&self) -> u32 {
        2 * self.wins + self.draws
    }
}

/// Sorts the standings, and gives players who are level the same rank. Those keep their order.
pub fn rank(rows: &mut [LeagueRow], scoring: Scoring) {
    let merit = |row: &LeagueRow| Reverse((row.points(), scoring.margin(row.spread, row.over_par)));
    rows.sort_by_key(merit);
    let mut rank = 1;
    for level in rows.chunk_by_mut(|one, next| merit(one) == merit(next)) {
        level.iter_mut().for_each(|row| row.rank = rank);
        rank += level.len() as u32;
    }
}

/// Every pair of this many players, as the indexes of creator and joiner. No player has one seat
/// more than once more often than the other.
pub fn round_robin(players: usize) -> impl Iterator<Item = BySeat<usize>> {
    (0..players).flat_map(move |one| {
        (one + 1..players).map(move |other| {
            BySeat(if (other - one) % 2 == 1 {
                [one, other]
            } else {
                [other, one]
            })
        })
    })
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn every_pair_meets_once_and_seats_are_balanced() {
        for players in 3..=20 {
            let pairs: Vec<_> = round_robin(players).map(|pair| pair.0).collect();
            let distinct: HashSet<_> = pairs.iter().map(|&[a, b]| (a.min(b), a.max(b))).collect();
            assert_eq!(pairs.len(), players * (players - 1) / 2);
            assert_eq!(distinct.len(), pairs.len());
            for player in 0..players {
                let count = |seat: usize| pairs.iter().filter(|pair| pair[seat] == player).count();
                assert!(count(0).abs_diff(count(1)) <= 1, "{player} of {players}");
            }
        }
    }
}
