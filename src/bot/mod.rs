//! The open-hand solver, the bots, and the review of a finished match. It has no I/O and no clock.
//!
//! `docs/bots.md` tells how they work and how well.

mod dice;
mod easy;
mod habits;
mod hard;
mod index;
mod outlook;
mod position;
mod review;
mod runs;
mod solver;
#[cfg(test)]
mod tests;
mod thumb;

pub use position::{BadPosition, Position};
use rand::Rng;
pub use review::{HandReview, PlayReview, review};

use self::{dice::Dice, habits::HABITS, outlook::Shown, solver::SOLVER};
use crate::rules::{Card, SeatView, TRICKS};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Level {
    Easy,
    Medium,
    Hard,
}

/// Fills every table now, so that no later answer has to, and returns their size in bytes. Other
/// threads may use them meanwhile, and all answers are the same without it.
pub fn warm_up() -> usize {
    SOLVER.fill();
    SOLVER.bytes() + HABITS.bytes()
}

/// The card that a bot plays.
///
/// # Panics
///
/// If it is not this seat's turn.
pub fn choose(level: Level, view: SeatView, rng: &mut impl Rng) -> Card {
    think(level, view, &mut Dice(rng.next_u64())).expect("a player on turn has a legal card")
}

fn think(level: Level, view: SeatView, dice: &mut Dice) -> Option<Card> {
    let hand = view
        .public
        .hand
        .as_ref()
        .filter(|hand| hand.turn() == view.seat)?;
    let outlook = Shown::replay(hand).1.outlook(view.cards);
    let card = match level {
        Level::Easy => return easy::choose(outlook.legal_cards(), outlook.led, dice),
        Level::Medium => HABITS.draw(outlook, dice),
        Level::Hard => outlook
            .choices()
            .single()
            .or_else(|| hard::choose(view, hand, dice)),
    };
    // Always playing the lowest of equal cards would tell the opponent which cards are not held.
    dice.pick(outlook.run(card?))
}
