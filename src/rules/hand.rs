//! One hand: ten tricks and their score.

use super::{BySeat, Card, Cards, Seat};

/// The number of tricks in a hand, which is also the number of cards dealt to each player.
pub const TRICKS: usize = 10;

/// The cards of `held` that may be played. A player follows the led suit if able, and may otherwise
/// play anything.
pub fn legal_cards(held: Cards, led: Option<Card>) -> Cards {
    let Some(led) = led else { return held };
    let same_suit = held.of_suit(led.suit());
    if same_suit.is_empty() {
        held
    } else {
        same_suit
    }
}

/// The points that a player scores for taking this many tricks in a hand.
pub fn points(tricks: u8) -> i16 {
    if tricks == 0 { -10 } else { tricks.into() }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Trick {
    pub leader: Seat,
    pub led: Card,
    pub reply: Card,
}

impl Trick {
    pub fn winner(self) -> Seat {
        if self.reply.beats(self.led) {
            self.leader.other()
        } else {
            self.leader
        }
    }
}

/// The public part of a hand in play: the cards that have been played so far.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hand {
    pub number: u8,
    pub dealer: Seat,
    pub tricks: Vec<Trick>,
    pub led: Option<Card>,
}

impl Hand {
    pub fn new(number: u8, dealer: Seat) -> Self {
        Self {
            number,
            dealer,
            tricks: Vec::with_capacity(TRICKS),
            led: None,
        }
    }

    /// Who leads, or has led, the current trick.
    pub fn leader(&self) -> Seat {
        self.tricks
            .last()
            .map_or(self.dealer.other(), |trick| trick.winner())
    }

    pub fn turn(&self) -> Seat {
        if self.led.is_some() {
            self.leader().other()
        } else {
            self.leader()
        }
    }

    pub fn tricks_won(&self) -> BySeat<u8> {
        BySeat::from_fn(|seat| {
            self.tricks
                .iter()
                .filter(|trick| trick.winner() == seat)
                .count() as u8
        })
    }

    pub fn cards_left(&self) -> BySeat<u8> {
        let has_led = |seat| self.led.is_some() && seat == self.leader();
        BySeat::from_fn(|seat| (TRICKS - self.tricks.len()) as u8 - u8::from(has_led(seat)))
    }

    /// Plays a card for the seat on turn, and returns the trick if that completes one.
    pub fn play(&mut self, card: Card) -> Option<Trick> {
        let Some(led) = self.led.take() else {
            self.led = Some(card);
            return None;
        };
        let trick = Trick {
            leader: self.leader(),
            led,
            reply: card,
        };
        self.tricks.push(trick);
        Some(trick)
    }

    /// The score, once the last trick is taken.
    pub fn score(&self) -> Option<HandScore> {
        (self.tricks.len() == TRICKS).then(|| HandScore {
            number: self.number,
            dealer: self.dealer,
            tricks_won: self.tricks_won(),
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct HandScore {
    pub number: u8,
    pub dealer: Seat,
    pub tricks_won: BySeat<u8>,
}

impl HandScore {
    pub fn points(self) -> BySeat<i16> {
        BySeat(self.tricks_won.0.map(points))
    }
}
