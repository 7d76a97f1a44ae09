//! The features by which the policy scores a lead or a discard, and their weights. Each feature
//! looks only at the card's own suit.

use super::outlook::Outlook;
use crate::rules::{Card, Cards};

/// What a player knows about one of their cards. All counts are within its suit.
pub struct CardFacts {
    held: usize,
    /// How many cards the opponent may hold.
    unseen: usize,
    /// The length of this card's [run](super::runs).
    run: usize,
    /// How many unseen cards beat this one.
    unseen_above: usize,
    /// How many unseen cards beat the highest card that is held.
    unseen_above_best: usize,
    in_top_run: bool,
    in_bottom_run: bool,
}

impl CardFacts {
    pub fn new(outlook: Outlook, card: Card) -> Self {
        let held = outlook.held.of_suit(card.suit());
        let unseen = outlook.unseen.of_suit(card.suit());
        let above = |cards: Cards, card| cards.iter().filter(|&other| other > card).count();
        let run = outlook.run(card);
        let best = held.iter().last().unwrap_or(card);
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

    /// The odds of leading the card and of discarding it, relative to those of the other cards.
    pub fn odds(&self) -> [f32; 2] {
        let mut lead = 0.0;
        let mut discard = 0.0;
        for feature in &FEATURES {
            let value = (feature.value)(self);
            lead += feature.lead * value;
            discard += feature.discard * value;
        }
        [lead.exp(), discard.exp()]
    }

    fn is_winner(&self) -> bool {
        self.unseen_above == 0
    }

    /// The highest held card needs one lower card, a guard, for each unseen card above it. This
    /// returns how many guards are left over, which is negative if some are missing.
    fn spare_guards(&self) -> isize {
        self.held as isize - 1 - self.unseen_above_best as isize
    }
}

/// One term of the policy's log-linear model.
pub struct Feature {
    /// What one unit of the value adds to the log-odds of leading the card.
    lead: f32,
    /// What one unit of the value adds to the log-odds of discarding the card.
    discard: f32,
    pub value: fn(&CardFacts) -> f32,
}

const fn feature([lead, discard]: [f32; 2], value: fn(&CardFacts) -> f32) -> Feature {
    Feature {
        lead,
        discard,
        value,
    }
}

/// The weights are fitted to the hard bot's own play by `tests/fit.rs`, which prints them as
/// `[lead, discard]`.
pub const FEATURES: [Feature; 16] = [
    feature([0.7, -0.1], |card| card.held as f32),
    feature([-0.9, -0.7], |card| card.unseen as f32),
    feature([1.7, 1.7], |card| (card.run as f32).ln()),
    feature([-0.3, 0.8], |card| card.unseen_above as f32),
    feature([0.2, 0.3], |card| (card.held == 1).into()),
    // The opponent has none of the suit, so the card wins a trick only if it is led.
    feature([0.0, 0.2], |card| (card.unseen == 0).into()),
    // No unseen card beats this one.
    feature([1.4, -1.8], |card| card.is_winner().into()),
    // The card is in the top run of several, in a middle run, or in the suit's only run.
    feature([4.0, -2.4], |card| {
        (card.in_top_run && !card.in_bottom_run).into()
    }),
    feature([1.0, -0.6], |card| {
        (!card.in_top_run && !card.in_bottom_run).into()
    }),
    feature([4.2, -0.1], |card| {
        (card.in_top_run && card.in_bottom_run).into()
    }),
    // These two describe holdings such as ace and queen, which gain if the opponent leads the suit.
    feature([-1.4, 2.0], |card| {
        (card.is_winner() && !card.in_bottom_run).into()
    }),
    feature([-1.1, 0.0], |card| {
        (!card.is_winner() && card.unseen_above_best == 0).into()
    }),
    // The highest held card is second best, has just enough guards, or has too few.
    feature([-0.1, -0.5], |card| (card.unseen_above_best == 1).into()),
    feature([0.0, -1.8], |card| {
        (card.unseen_above_best > 0 && card.spare_guards() == 0).into()
    }),
    feature([0.0, -2.7], |card| (card.spare_guards() < 0).into()),
    feature([-1.3, -0.9], |card| (card.held > card.unseen).into()),
];
