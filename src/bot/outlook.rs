//! What is public knowledge in a hand, and what the player on turn can deduce from it.

use super::{dice::Dice, runs};
use crate::rules::{BySeat, Card, Cards, Hand, Seat, legal_cards};

/// What the cards played so far have shown to both players. Unlike a [`Hand`] it is `Copy`, since
/// the hard bot copies it for thousands of playouts.
#[derive(Clone, Copy)]
pub struct Shown {
    pub turn: Seat,
    pub tricks_won: BySeat<u8>,
    led: Option<Card>,
    /// The cards that each seat may hold: those not yet played, less any suit that it failed to
    /// follow.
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

    /// What is known after all the cards played in `hand`.
    pub fn of(hand: &Hand) -> Self {
        let mut shown = Self::new(hand.dealer);
        played_cards(hand).for_each(|card| shown.play(card));
        shown
    }

    /// Lists each card played in `hand`, with what was known before it.
    pub fn history(hand: &Hand) -> Vec<(Self, Card)> {
        let mut shown = Self::new(hand.dealer);
        let mut history = Vec::new();
        for card in played_cards(hand) {
            history.push((shown, card));
            shown.play(card);
        }
        history
    }

    pub fn play(&mut self, card: Card) {
        let [first, second] = self.possible.0;
        self.possible = BySeat([first.without(card), second.without(card)]);
        let Some(led) = self.led.take() else {
            self.led = Some(card);
            self.turn = self.turn.other();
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

    /// Returns the outlook of the player on turn, who holds `held`.
    pub fn outlook(&self, held: Cards) -> Outlook {
        Outlook {
            held,
            unseen: self.possible[self.turn.other()] - held,
            led: self.led,
        }
    }
}

fn played_cards(hand: &Hand) -> impl Iterator<Item = Card> {
    let in_tricks = hand
        .tricks
        .iter()
        .flat_map(|trick| [trick.led, trick.reply]);
    in_tricks.chain(hand.led)
}

/// Everything that the player on turn knows about the cards still in play.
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

    /// The legal cards that differ in effect: the lowest of each [run](runs).
    pub fn choices(self) -> Cards {
        runs::lowest_of_each(self.legal_cards(), self.rivals())
    }

    /// The held cards that are equivalent to `card`, including itself.
    pub fn run(self, card: Card) -> Cards {
        runs::around(card, self.held, self.rivals())
    }

    /// Returns every hand that the opponent may hold, or a random sample of `max` hands if there
    /// are more than that.
    pub fn opposing_hands(self, max: usize, dice: &mut Dice) -> Vec<Cards> {
        let size = self.held.len() - usize::from(self.led.is_some());
        let mut deck: Vec<u32> = self
            .unseen
            .iter()
            .map(|card| Cards::from(card).bits())
            .collect();
        // This is the binomial coefficient.
        let possible = (0..size).fold(1, |ways, taken| ways * (deck.len() - taken) / (taken + 1));
        let mut hands = Vec::with_capacity(possible.min(max));
        if possible <= max {
            push_combinations(0, &deck, size, &mut hands);
        } else {
            hands.resize_with(max, || draw(&mut deck, size, dice));
        }
        hands
    }

    /// The cards that the held ones may have to compete with.
    fn rivals(self) -> Cards {
        self.led.map_or(self.unseen, |led| self.unseen.with(led))
    }
}

/// Appends each hand that is made of `hand` and `missing` more cards of `deck`.
fn push_combinations(hand: u32, deck: &[u32], missing: usize, hands: &mut Vec<Cards>) {
    if missing == 0 {
        return hands.push(Cards::from_bits(hand));
    }
    for next in 0..=deck.len() - missing {
        push_combinations(hand | deck[next], &deck[next + 1..], missing - 1, hands);
    }
}

/// Draws a random hand by a partial Fisher-Yates shuffle.
fn draw(deck: &mut [u32], size: usize, dice: &mut Dice) -> Cards {
    let mut hand = 0;
    for place in 0..size {
        deck.swap(place, place + dice.roll(deck.len() - place));
        hand |= deck[place];
    }
    Cards::from_bits(hand)
}
