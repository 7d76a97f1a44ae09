//! A player who goes by rules of thumb and never looks ahead. It is the medium bot, and the hard bot's idea of how
//! anybody plays.

use std::sync::LazyLock;

use super::{dice::Dice, outlook::Outlook, thumb::Facts};
use crate::rules::{Card, Cards};

pub static HABITS: LazyLock<Habits> = LazyLock::new(Habits::new);

/// The rules of thumb, worked out for each way in which a suit's cards can be held, unseen or gone.
pub struct Habits {
    /// A suit's byte read in base 3.
    ternary: [usize; 256],
    /// By suit, then by rank, the odds of a lead and of a discard.
    odds: Vec<[[f32; 2]; 8]>,
}

impl Habits {
    fn new() -> Self {
        let ternary = std::array::from_fn(|byte| {
            (0..8)
                .rev()
                .fold(0, |sum, rank| sum * 3 + (byte >> rank & 1))
        });
        let mut habits = Self {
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
                    let suit = habits.suit(outlook, card);
                    habits.odds[suit][usize::from(card.rank())] = Facts::new(outlook, card).odds();
                }
            }
        }
        habits
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.odds)
    }

    /// How likely the player is to choose this very card.
    pub fn chance(&self, outlook: Outlook, card: Card) -> f32 {
        let run = outlook.run(card);
        let of_run = match plain_reply(outlook) {
            Some(reply) => run.contains(reply).into(),
            None => self.odds(outlook, card) / self.total_odds(outlook),
        };
        of_run / run.len() as f32
    }

    /// One of the player's choices, each as often as the player makes it.
    pub fn draw(&self, outlook: Outlook, dice: &mut Dice) -> Option<Card> {
        plain_reply(outlook).or_else(|| {
            let (mut drawn, mut total) = (None, 0.0);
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

    /// The player's likeliest choice.
    pub fn favourite(&self, outlook: Outlook) -> Option<Card> {
        // Positive floats are ordered as their bits are.
        plain_reply(outlook).or_else(|| {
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
        self.odds[self.suit(outlook, card)][card.rank() as usize][outlook.led.is_some() as usize]
    }

    fn suit(&self, outlook: Outlook, card: Card) -> usize {
        let shift = card.suit() as u32 * 8;
        let ternary = |cards: Cards| self.ternary[(cards.bits() >> shift & 0xff) as usize];
        ternary(outlook.held) + 2 * ternary(outlook.unseen)
    }
}

/// For a player who must follow suit: the cheapest card that wins, or else the lowest.
pub fn plain_reply(outlook: Outlook) -> Option<Card> {
    let led = outlook.led?;
    let suited = outlook.held.of_suit(led.suit());
    let winners = suited - Cards::from_bits(Cards::from(led).bits() - 1);
    if winners.is_empty() { suited } else { winners }
        .iter()
        .next()
}
