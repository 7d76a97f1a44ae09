//! A probabilistic policy that scores each card by its [features](super::features), and never looks
//! ahead. The medium bot plays by it, and the hard bot uses it as its model of both players.

use std::sync::LazyLock;

use super::{dice::Dice, features::CardFacts, outlook::Outlook};
use crate::rules::{Card, Cards};

pub static POLICY: LazyLock<Policy> = LazyLock::new(Policy::new);

/// The policy as a lookup table. Each card of a suit is held, unseen or gone, so a suit has 3^8
/// states.
pub struct Policy {
    /// Maps a suit's 8 bits to the number that has those digits in base 3.
    ternary: [usize; 256],
    /// The odds of leading a card and of discarding it, by its suit's state and then by its rank.
    odds: Vec<[[f32; 2]; 8]>,
}

impl Policy {
    fn new() -> Self {
        let ternary = std::array::from_fn(|byte| {
            (0..8)
                .rev()
                .fold(0, |sum, rank| sum * 3 + (byte >> rank & 1))
        });
        let mut policy = Self {
            ternary,
            odds: vec![[[0.0; 2]; 8]; 3_usize.pow(8)],
        };
        for held in 0..256 {
            for unseen in (0..256).filter(|unseen| held & unseen == 0) {
                let outlook = Outlook {
                    held: Cards::from_bits(held),
                    unseen: Cards::from_bits(unseen),
                    led: None,
                };
                for card in outlook.held.iter() {
                    let state = policy.suit_state(outlook, card);
                    policy.odds[state][usize::from(card.rank())] =
                        CardFacts::new(outlook, card).odds();
                }
            }
        }
        policy
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.odds)
    }

    /// The probability of playing exactly this card. The cards of a run share their probability.
    pub fn chance(&self, outlook: Outlook, card: Card) -> f32 {
        let run = outlook.run(card);
        let of_run = match suited_reply(outlook) {
            Some(reply) => run.contains(reply).into(),
            None => self.odds(outlook, card) / self.total_odds(outlook),
        };
        of_run / run.len() as f32
    }

    /// Samples a card from the policy, by weighted reservoir sampling.
    pub fn draw(&self, outlook: Outlook, dice: &mut Dice) -> Option<Card> {
        suited_reply(outlook).or_else(|| {
            let mut drawn = None;
            let mut total = 0.0;
            for card in outlook.choices().iter() {
                let odds = self.odds(outlook, card);
                total += odds;
                if dice.fraction() * total <= odds {
                    drawn = Some(card);
                }
            }
            drawn
        })
    }

    /// Returns the most probable card.
    pub fn likeliest(&self, outlook: Outlook) -> Option<Card> {
        // `f32` is not `Ord`, but positive floats have the same order as their bits.
        suited_reply(outlook).or_else(|| {
            outlook
                .choices()
                .iter()
                .max_by_key(|&card| self.odds(outlook, card).to_bits())
        })
    }

    fn total_odds(&self, outlook: Outlook) -> f32 {
        outlook
            .choices()
            .iter()
            .map(|card| self.odds(outlook, card))
            .sum()
    }

    fn odds(&self, outlook: Outlook, card: Card) -> f32 {
        self.odds[self.suit_state(outlook, card)][card.rank() as usize]
            [outlook.led.is_some() as usize]
    }

    /// The index in `odds` of the state of this card's suit.
    fn suit_state(&self, outlook: Outlook, card: Card) -> usize {
        let shift = card.suit() as u32 * 8;
        let ternary = |cards: Cards| self.ternary[(cards.bits() >> shift & 0xff) as usize];
        ternary(outlook.held) + 2 * ternary(outlook.unseen)
    }
}

/// Returns the policy's reply if the player can follow suit: the lowest card that wins, or else the
/// lowest card. Returns `None` for a lead or a discard.
pub fn suited_reply(outlook: Outlook) -> Option<Card> {
    let led = outlook.led?;
    let suited = outlook.held.of_suit(led.suit());
    let winners = suited - Cards::from_bits(Cards::from(led).bits() - 1);
    if winners.is_empty() { suited } else { winners }
        .iter()
        .next()
}
