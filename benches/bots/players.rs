//! The bots, and the players that they are measured against.

use preference::unstable::{
    bot::{self, Level, Position},
    rules::{Card, Cards, Hand, SeatView, points},
};
use rand::{
    rngs::StdRng,
    seq::{IteratorRandom, SliceRandom},
};

const SAMPLE: usize = 200;

#[derive(Clone, Copy)]
pub enum Player {
    Bot(Level),
    Random,
    /// Leads the highest card, wins as cheaply as possible, and otherwise plays the lowest.
    Simple,
    /// Solves 200 of the opposing hands that are still possible, and plays for the best mean
    /// margin.
    Sampling,
}

impl Player {
    pub fn name(self) -> &'static str {
        match self {
            Self::Bot(Level::Easy) => "easy",
            Self::Bot(Level::Medium) => "medium",
            Self::Bot(Level::Hard) => "hard",
            Self::Random => "random",
            Self::Simple => "simple",
            Self::Sampling => "sampling",
        }
    }

    pub fn choose(self, view: SeatView, rng: &mut StdRng) -> Card {
        let hand = view.public.hand.as_ref().unwrap();
        let legal = view.legal_cards();
        let card = legal.single().or_else(|| match (self, hand.led) {
            (Self::Bot(level), _) => Some(bot::choose(level, view, rng)),
            (Self::Random, _) => legal.iter().choose(rng),
            (Self::Simple, None) => legal.iter().max_by_key(|card| card.rank()),
            (Self::Simple, Some(led)) => legal
                .iter()
                .min_by_key(|card| (!card.beats(led), card.rank())),
            (Self::Sampling, _) => sample(view, hand, rng),
        });
        card.unwrap()
    }
}

fn sample(view: SeatView, hand: &Hand, rng: &mut StdRng) -> Option<Card> {
    let mut unseen = !view.cards - hand.led.into_iter().collect();
    for trick in &hand.tricks {
        unseen = unseen.without(trick.led).without(trick.reply);
        if trick.leader == view.seat && trick.reply.suit() != trick.led.suit() {
            unseen = unseen - Cards::ALL.of_suit(trick.led.suit());
        }
    }
    let own: Vec<_> = view.cards.iter().collect();
    let mut unseen: Vec<_> = unseen.iter().collect();
    let size = hand.cards_left()[view.seat.other()];
    let won = hand.tricks_won()[view.seat];

    let mut totals: Vec<_> = view.legal_cards().iter().map(|card| (card, 0)).collect();
    for _ in 0..SAMPLE {
        let opposing = &*unseen.partial_shuffle(rng, size.into()).0;
        let (leader, follower) = if hand.led.is_some() {
            (opposing, &*own)
        } else {
            (&*own, opposing)
        };
        let values = Position::new(leader, follower, hand.led).unwrap().solve();
        for ((_, total), (_, tricks)) in totals.iter_mut().zip(values) {
            *total += points(won + tricks) - points(10 - won - tricks);
        }
    }
    // Ties are broken at random. A fixed order would give away cards, and so flatter the hard bot.
    totals.shuffle(rng);
    totals
        .into_iter()
        .max_by_key(|&(_, total)| total)
        .map(|(card, _)| card)
}
