//! Rules of thumb: how much a good player likes to lead or discard a card, going by its own suit alone.

use super::outlook::Outlook;
use crate::rules::{Card, Cards};

/// A card as its holder sees it. All counts are within its suit.
pub struct Facts {
    held: usize,
    unseen: usize,
    /// The cards that play as this one does, itself included.
    run: usize,
    unseen_above: usize,
    unseen_above_best: usize,
    in_top_run: bool,
    in_bottom_run: bool,
}

impl Facts {
    pub fn new(outlook: Outlook, card: Card) -> Self {
        let (held, unseen) = (
            outlook.held.of_suit(card.suit()),
            outlook.unseen.of_suit(card.suit()),
        );
        let above = |cards: Cards, card| cards.iter().filter(|&other| other > card).count();
        let (run, best) = (outlook.run(card), held.iter().last().unwrap_or(card));
        Self {
            held: held.len(),
            unseen: unseen.len(),
            run: run.len(),
            unseen_above: above(unseen, card),
            unseen_above_best: above(unseen, best),
            in_top_run: run.contains(best),
            in_bottom_run: held
                .iter()
                .next()
                .is_some_and(|lowest| run.contains(lowest)),
        }
    }

    /// The odds of leading the card and of discarding it, against those of the other choices.
    pub fn odds(&self) -> [f32; 2] {
        [0, 1].map(|use_| {
            RULES
                .iter()
                .map(|(weights, measure)| weights[use_] * measure(self))
                .sum::<f32>()
                .exp()
        })
    }

    fn is_winner(&self) -> bool {
        self.unseen_above == 0
    }

    /// The small cards beyond those that the best one needs in order to outlast the cards above it.
    fn spare_guards(&self) -> isize {
        self.held as isize - 1 - self.unseen_above_best as isize
    }
}

/// What one unit of a measure adds to the log-odds of a lead and of a discard.
pub type Rule = ([f32; 2], fn(&Facts) -> f32);

/// The weights are fitted to the hard bot's own play, by `tests/fit.rs`.
pub const RULES: [Rule; 16] = [
    ([0.7, -0.1], |card| card.held as f32),
    ([-0.9, -0.7], |card| card.unseen as f32),
    ([1.7, 1.7], |card| (card.run as f32).ln()),
    ([-0.3, 0.8], |card| card.unseen_above as f32),
    ([0.2, 0.3], |card| (card.held == 1).into()),
    // A card that only the lead can make a trick of, and one that wins whoever leads its suit.
    ([0.0, 0.2], |card| (card.unseen == 0).into()),
    ([1.4, -1.8], |card| card.is_winner().into()),
    // Where the card lies in its holding.
    ([4.0, -2.4], |card| {
        (card.in_top_run && !card.in_bottom_run).into()
    }),
    ([1.0, -0.6], |card| {
        (!card.in_top_run && !card.in_bottom_run).into()
    }),
    ([4.2, -0.1], |card| {
        (card.in_top_run && card.in_bottom_run).into()
    }),
    // Holdings such as ace and queen, which gain when the opponent leads the suit.
    ([-1.4, 2.0], |card| {
        (card.is_winner() && !card.in_bottom_run).into()
    }),
    ([-1.1, 0.0], |card| {
        (!card.is_winner() && card.unseen_above_best == 0).into()
    }),
    // A high card that is not the highest: second best, only just guarded, or sure to fall.
    ([-0.1, -0.5], |card| (card.unseen_above_best == 1).into()),
    ([0.0, -1.8], |card| {
        (card.unseen_above_best > 0 && card.spare_guards() == 0).into()
    }),
    ([0.0, -2.7], |card| (card.spare_guards() < 0).into()),
    ([-1.3, -0.9], |card| (card.held > card.unseen).into()),
];
