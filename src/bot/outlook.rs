//! What both players know of a hand, and what the one on turn can tell of the other's cards.

use super::{dice::Dice, runs};
use crate::rules::{BySeat, Card, Cards, Hand, Seat, legal_cards};

/// What the face-up cards have shown. Unlike a [`Hand`] it is `Copy`, since a bot plays thousands of them out.
#[derive(Clone, Copy)]
pub struct Shown {
    pub turn: Seat,
    pub tricks_won: BySeat<u8>,
    led: Option<Card>,
    /// The unplayed cards, less the suits in which that seat failed to follow.
    possible: BySeat<Cards>,
}

impl Shown {
    pub fn new(dealer: Seat) -> Self {
        Self {
            turn: dealer.other(),
            tricks_won: BySeat([0; 2]),
            led: None,
            possible: BySeat([Cards::ALL; 2]),
        }
    }

    /// Each card played in `hand` with what was known before it, and then what is known now.
    pub fn replay(hand: &Hand) -> (Vec<(Self, Card)>, Self) {
        let mut now = Self::new(hand.dealer);
        let cards = hand
            .tricks
            .iter()
            .flat_map(|trick| [trick.led, trick.reply])
            .chain(hand.led);
        let plays = cards.map(|card| {
            let before = now;
            now.play(card);
            (before, card)
        });
        (plays.collect(), now)
    }

    pub fn play(&mut self, card: Card) {
        let [first, second] = self.possible.0;
        self.possible = BySeat([first.without(card), second.without(card)]);
        let Some(led) = self.led.take() else {
            (self.led, self.turn) = (Some(card), self.turn.other());
            return;
        };
        if card.suit() != led.suit() {
            self.possible[self.turn] = self.possible[self.turn] - Cards::ALL.of_suit(led.suit());
        }
        if !card.beats(led) {
            self.turn = self.turn.other();
        }
        self.tricks_won[self.turn] += 1;
    }

    /// For the player on turn, who holds `held`.
    pub fn outlook(&self, held: Cards) -> Outlook {
        Outlook {
            held,
            unseen: self.possible[self.turn.other()] - held,
            led: self.led,
        }
    }
}

/// All that a choice of card rests on.
#[derive(Clone, Copy)]
pub struct Outlook {
    pub held: Cards,
    /// The cards that the opponent may hold.
    pub unseen: Cards,
    pub led: Option<Card>,
}

impl Outlook {
    pub fn legal_cards(self) -> Cards {
        legal_cards(self.held, self.led)
    }

    /// One legal card for each choice that differs.
    pub fn choices(self) -> Cards {
        runs::lowest_of_each(self.legal_cards(), self.rivals())
    }

    /// The held cards that play just as `card` does.
    pub fn run(self, card: Card) -> Cards {
        runs::around(card, self.held, self.rivals())
    }

    /// Every hand that the opponent may hold if there are no more than `most`, and otherwise that many at random.
    pub fn opposing_hands(self, most: usize, dice: &mut Dice) -> Vec<Cards> {
        let size = self.held.len() - usize::from(self.led.is_some());
        let mut deck: Vec<u32> = self
            .unseen
            .iter()
            .map(|card| Cards::from(card).bits())
            .collect();
        let possible = (0..size).fold(1, |ways, taken| ways * (deck.len() - taken) / (taken + 1));
        let mut hands = Vec::with_capacity(possible.min(most));
        if possible <= most {
            complete_in_every_way(0, &deck, size, &mut hands);
        } else {
            hands.resize_with(most, || draw(&mut deck, size, dice));
        }
        hands
    }

    fn rivals(self) -> Cards {
        self.led.map_or(self.unseen, |led| self.unseen.with(led))
    }
}

fn complete_in_every_way(hand: u32, deck: &[u32], missing: usize, hands: &mut Vec<Cards>) {
    if missing == 0 {
        return hands.push(Cards::from_bits(hand));
    }
    for next in 0..=deck.len() - missing {
        complete_in_every_way(hand | deck[next], &deck[next + 1..], missing - 1, hands);
    }
}

fn draw(deck: &mut [u32], size: usize, dice: &mut Dice) -> Cards {
    let mut hand = 0;
    for place in 0..size {
        deck.swap(place, place + dice.roll(deck.len() - place));
        hand |= deck[place];
    }
    Cards::from_bits(hand)
}
