//! The easy bot: a beginner, who looks at one trick at a time and remembers no card.

use super::dice::Dice;
use crate::rules::{Card, Cards};

/// Chooses a card, with a beginner's mistakes. It leads its highest card, wins one trick in three
/// with its highest card even if a lower one would do, and discards its lowest card even if that
/// guards a king.
pub fn choose(legal: Cards, led: Option<Card>, dice: &mut Dice) -> Option<Card> {
    let ranks = legal.iter().map(Card::rank);
    let of_rank = |rank| {
        legal
            .iter()
            .filter(|card| Some(card.rank()) == rank)
            .collect()
    };
    let Some(led) = led else {
        return dice.pick(of_rank(ranks.max()));
    };
    let mut winners = legal.iter().filter(|card| card.beats(led));
    let winner = if dice.roll(3) == 0 {
        winners.last()
    } else {
        winners.next()
    };
    winner.or_else(|| dice.pick(of_rank(ranks.min())))
}
