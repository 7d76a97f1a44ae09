//! A seeded random number generator whose output is fixed, so that a review is the same on every
//! platform and in every release.

use crate::rules::{Card, Cards};

/// The SplitMix64 generator.
#[derive(Clone)]
pub struct Dice(pub u64);

impl Dice {
    /// Returns an integer in `0..sides`.
    pub fn roll(&mut self, sides: usize) -> usize {
        ((self.next() as u128 * sides as u128) >> 64) as usize
    }

    /// Returns a number in `0.0..1.0`.
    pub fn fraction(&mut self) -> f32 {
        (self.next() >> 40) as f32 / (1 << 24) as f32
    }

    pub fn pick(&mut self, cards: Cards) -> Option<Card> {
        cards.iter().nth(self.roll(cards.len()))
    }

    /// Returns a new generator that is seeded from this one.
    pub fn fork(&mut self) -> Self {
        Self(self.next())
    }

    fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ mixed >> 31
    }
}
