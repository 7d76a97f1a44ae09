//! Validates and solves a position that a caller gives, with both hands known.

use super::{TRICKS, solver::SOLVER};
use crate::rules::{Card, Cards};

#[derive(Clone, Copy, Debug)]
pub struct Position {
    /// The cards of the player on turn.
    held: Cards,
    opposing: Cards,
    led: Option<Card>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum BadPosition {
    #[error("{card} is given twice; a card can be in one hand or be the led card, and only once")]
    Repeated { field: &'static str, card: Card },
    #[error(
        "a hand has at most ten cards, counting a led card as the leader's, \
         and this one has {count}"
    )]
    TooMany { field: &'static str, count: usize },
    #[error(
        "the hands must be equally long, counting a led card as the leader's, \
         but the leader has {leader} and the follower {follower}"
    )]
    Unequal { leader: usize, follower: usize },
    #[error("there is nothing to play; give each player at least one card")]
    Empty,
}

impl BadPosition {
    pub fn field(&self) -> &'static str {
        match self {
            Self::Repeated { field, .. } | Self::TooMany { field, .. } => field,
            Self::Unequal { .. } => "follower_cards",
            Self::Empty => "leader_cards",
        }
    }
}

impl Position {
    /// Checks a position. If a card has been led, `leader` must not include it.
    pub fn new(leader: &[Card], follower: &[Card], led: Option<Card>) -> Result<Self, BadPosition> {
        let mut seen = Cards::NONE;
        let mut gather = |field, cards: &[Card]| {
            let before = seen;
            for &card in cards {
                if seen.contains(card) {
                    return Err(BadPosition::Repeated { field, card });
                }
                seen = seen.with(card);
            }
            Ok(seen - before)
        };
        let leading = gather("leader_cards", leader)?;
        let following = gather("follower_cards", follower)?;
        let leader = leading.len() + gather("led", led.as_slice())?.len();
        let follower = following.len();
        for (field, count) in [("leader_cards", leader), ("follower_cards", follower)] {
            if count > TRICKS {
                return Err(BadPosition::TooMany { field, count });
            }
        }
        if leader != follower {
            return Err(BadPosition::Unequal { leader, follower });
        }
        if leader == 0 {
            return Err(BadPosition::Empty);
        }
        Ok(match led {
            Some(_) => Self {
                held: following,
                opposing: leading,
                led,
            },
            None => Self {
                held: leading,
                opposing: following,
                led,
            },
        })
    }

    /// Lists each legal card of the player on turn, in order, with how many of the remaining tricks
    /// that player takes after playing it.
    pub fn solve(&self) -> Vec<(Card, u8)> {
        let mut values = Vec::with_capacity(TRICKS);
        values.extend(SOLVER.values(self.held, self.opposing, self.led));
        values
    }
}
