//! Judges every card of a finished match, in hindsight and on what its player could see.

use super::{
    dice::Dice,
    outlook::{Outlook, Shown},
    solver::SOLVER,
};
use crate::rules::{BySeat, Card, Cards, Event, Seat};

/// Opposing hands behind each `expected_loss`, where more than this many were possible.
const SAMPLE: usize = 1000;

#[derive(Clone, Debug, PartialEq)]
pub struct HandReview {
    pub number: u8,
    /// Each seat's tricks with open hands and best play.
    pub par: BySeat<u8>,
    pub plays: Vec<PlayReview>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PlayReview {
    pub version: u32,
    pub seat: Seat,
    pub card: Card,
    /// The cards that take the most tricks with open hands.
    pub best_cards: Cards,
    pub tricks_lost: u8,
    /// The card with the most tricks on average, over the opposing hands that were still possible.
    /// It is the card that was played unless another was better.
    pub expected_best: Card,
    /// The mean tricks by which the card trails the best one, over the opposing hands that were
    /// still possible. Rounded to three decimals.
    pub expected_loss: f64,
}

/// Reviews a match's whole log, from its first event. The log must be one that the rules accept.
pub fn review<'a>(events: impl Iterator<Item = &'a Event>) -> Vec<HandReview> {
    let mut reviews: Vec<HandReview> = Vec::new();
    let mut in_play = None;
    for (version, event) in (1..).zip(events) {
        match (event, &mut in_play, reviews.last_mut()) {
            (&Event::Dealt { dealer, cards }, ..) => {
                let number = reviews.len() as u8 + 1;
                reviews.push(HandReview {
                    number,
                    par: par(cards, dealer),
                    plays: Vec::new(),
                });
                in_play = Some((Shown::new(dealer), cards));
            }
            (&Event::Played { seat, card, .. }, Some((shown, held)), Some(review)) => {
                review.plays.push(judge(version, card, shown, *held));
                held[seat] = held[seat].without(card);
                shown.play(card);
            }
            _ => {}
        }
    }
    reviews
}

fn par(cards: BySeat<Cards>, dealer: Seat) -> BySeat<u8> {
    let leads = SOLVER.values(cards[dealer.other()], cards[dealer], None);
    let tricks = leads.map(|(_, tricks)| tricks).max().unwrap_or(0);
    BySeat::from_fn(|seat| {
        if seat == dealer {
            cards[seat].len() as u8 - tricks
        } else {
            tricks
        }
    })
}

fn judge(version: u32, card: Card, shown: &Shown, held: BySeat<Cards>) -> PlayReview {
    let seat = shown.turn;
    let outlook = shown.outlook(held[seat]);
    let values: Vec<_> = SOLVER
        .values(held[seat], held[seat.other()], outlook.led)
        .collect();
    let best = values.iter().map(|&(_, tricks)| tricks).max().unwrap_or(0);
    let (expected_best, expected_loss) = best_unseen(card, outlook);
    PlayReview {
        version,
        seat,
        card,
        best_cards: values
            .iter()
            .filter(|&&(_, tricks)| tricks == best)
            .map(|&(card, _)| card)
            .collect(),
        tricks_lost: values
            .iter()
            .find(|&&(other, _)| other == card)
            .map_or(0, |&(_, tricks)| best - tricks),
        expected_best,
        expected_loss,
    }
}

/// The best card on what its player could see, and the mean tricks by which `card` trails it.
fn best_unseen(card: Card, outlook: Outlook) -> (Card, f64) {
    let choices = outlook.choices();
    if choices.len() == 1 {
        return (card, 0.0);
    }
    // Seeded by what the player saw, so that hidden cards cannot sway the verdict even through the
    // sample.
    let mut dice = Dice(u64::from(outlook.held.bits()) << 32 | u64::from(outlook.unseen.bits()));
    let hands = outlook.opposing_hands(SAMPLE, &mut dice);
    let total = |card| -> u32 {
        hands
            .iter()
            .map(|&opposing| {
                u32::from(SOLVER.tricks_with(card, outlook.held, opposing, outlook.led))
            })
            .sum()
    };
    let played = total(card);
    let mut best_card = card;
    let mut best = played;
    for other in (choices - outlook.run(card)).iter() {
        let tricks = total(other);
        if tricks > best {
            best_card = other;
            best = tricks;
        }
    }
    let loss = f64::from(best - played) * 1000.0 / hands.len() as f64;
    (best_card, loss.round() / 1000.0)
}
