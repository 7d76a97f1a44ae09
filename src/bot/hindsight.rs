//! Judges every card of a log with both hands known. It takes one lookup in the solver for each.

use strum::IntoStaticStr;

use super::solver::SOLVER;
use crate::rules::{BySeat, Card, Cards, Event, Seat, TRICKS, legal_cards};

#[derive(Clone, Copy, Debug, PartialEq, Eq, IntoStaticStr)]
#[strum(serialize_all = "snake_case", const_into_str)]
pub enum PlayKind {
    Lead,
    Follow,
    Discard,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Play {
    pub version: u32,
    /// It counts from 1 within the hand.
    pub trick: u8,
    pub seat: Seat,
    pub kind: PlayKind,
    pub card: Card,
    pub legal_cards: Cards,
    /// Whether the card took its trick. It is `None` for a lead that was never answered.
    pub won: Option<bool>,
    /// How many tricks fewer the card takes than the best one, if both then play perfectly.
    pub tricks_lost: u8,
}

pub struct PlayedHand {
    pub number: u8,
    pub dealer: Seat,
    pub cards: BySeat<Cards>,
    pub par: BySeat<u8>,
    pub plays: Vec<Play>,
}

impl PlayedHand {
    pub fn is_complete(&self) -> bool {
        self.plays.len() == 2 * TRICKS
    }
}

/// The tricks that each seat takes from a deal if both see all cards and play perfectly.
pub fn par(cards: BySeat<Cards>, dealer: Seat) -> BySeat<u8> {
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

/// The hands of a whole log, which must be one that the rules accept. The last may be cut short.
pub fn played_hands<'a>(events: impl Iterator<Item = &'a Event>) -> Vec<PlayedHand> {
    let mut hands: Vec<PlayedHand> = Vec::new();
    let mut table = Table::default();
    for (version, event) in (1..).zip(events) {
        match (event, hands.last_mut()) {
            (&Event::Dealt { dealer, cards }, _) => {
                let par = par(cards, dealer);
                table = Table {
                    held: cards,
                    to_take: par,
                    led: None,
                };
                let number = hands.len() as u8 + 1;
                hands.push(PlayedHand {
                    number,
                    dealer,
                    cards,
                    par,
                    plays: Vec::with_capacity(2 * TRICKS),
                });
            }
            (&Event::Played { seat, card, .. }, Some(hand)) => {
                let play = table.play(version, seat, card);
                if let (Some(lead), Some(won)) = (hand.plays.last_mut(), play.won) {
                    lead.won = Some(!won);
                }
                hand.plays.push(play);
            }
            _ => {}
        }
    }
    hands
}

#[derive(Default)]
struct Table {
    held: BySeat<Cards>,
    /// The tricks that each seat takes with perfect play, from the current one on.
    to_take: BySeat<u8>,
    led: Option<Card>,
}

impl Table {
    fn play(&mut self, version: u32, seat: Seat, card: Card) -> Play {
        let held = self.held[seat];
        let tricks_left = held.len() as u8;
        let tricks = SOLVER.tricks_with(card, held, self.held[seat.other()], self.led);
        let play = Play {
            version,
            trick: TRICKS as u8 + 1 - tricks_left,
            seat,
            kind: match self.led {
                None => PlayKind::Lead,
                Some(led) if led.suit() == card.suit() => PlayKind::Follow,
                Some(_) => PlayKind::Discard,
            },
            card,
            legal_cards: legal_cards(held, self.led),
            won: self.led.map(|led| card.beats(led)),
            tricks_lost: self.to_take[seat] - tricks,
        };
        self.held[seat] = held.without(card);
        self.to_take[seat] = tricks;
        self.to_take[seat.other()] = tricks_left - tricks;
        if let Some(won) = play.won {
            self.to_take[if won { seat } else { seat.other() }] -= 1;
        }
        self.led = play.won.is_none().then_some(card);
        play
    }
}
