//! Best play with open hands, from a table of every position that fills as it is asked.

use std::sync::{
    LazyLock,
    atomic::{AtomicU8, Ordering::Relaxed},
};

use super::{index::Index, runs};
use crate::rules::{Card, Cards, legal_cards};

pub static SOLVER: LazyLock<Solver> = LazyLock::new(Solver::new);

pub struct Solver {
    index: Index,
    /// The leader's tricks plus one, or 0 while unknown. Threads that race write the same value, so none need wait.
    table: Box<[AtomicU8]>,
}

impl Solver {
    fn new() -> Self {
        let index = Index::new();
        Self {
            table: (0..index.positions()).map(|_| AtomicU8::new(0)).collect(),
            index,
        }
    }

    pub fn fill(&self) {
        for number in 0..self.table.len() {
            let (leader, follower) = self.index.position(number);
            self.tricks(leader, follower);
        }
    }

    pub fn bytes(&self) -> usize {
        self.table.len() + self.index.bytes()
    }

    /// Each legal card of the player on turn, in order, with the tricks that this player then takes from here on.
    /// The opponent no longer holds `led`.
    pub fn values(
        &self,
        held: Cards,
        opposing: Cards,
        led: Option<Card>,
    ) -> impl Iterator<Item = (Card, u8)> {
        let legal = legal_cards(held, led);
        let starts_run =
            runs::lowest_of_each(legal, led.map_or(opposing, |led| opposing.with(led)));
        let mut tricks = 0;
        legal.iter().map(move |card| {
            if starts_run.contains(card) {
                tricks = self.tricks_with(card, held, opposing, led);
            }
            (card, tricks)
        })
    }

    /// One of the [`values`](Self::values).
    pub fn tricks_with(&self, card: Card, held: Cards, opposing: Cards, led: Option<Card>) -> u8 {
        let (kept, tricks) = (held.without(card), held.len() as u8);
        match led {
            Some(led) => tricks - self.after_trick(opposing, kept, card.beats(led), tricks),
            None => self.after_lead(card, kept, opposing, tricks, 0),
        }
    }

    /// The leader's tricks, with nine cards each at most.
    fn tricks(&self, leader: Cards, follower: Cards) -> u8 {
        let known = &self.table[self.index.number(leader, follower)];
        match known.load(Relaxed) {
            0 => {
                let best = self.search(leader, follower);
                known.store(best + 1, Relaxed);
                best
            }
            stored => stored - 1,
        }
    }

    fn search(&self, leader: Cards, follower: Cards) -> u8 {
        let tricks = leader.len() as u8;
        let mut best = 0;
        for card in runs::lowest_of_each(leader, follower).iter() {
            best = best.max(self.after_lead(card, leader.without(card), follower, tricks, best));
        }
        best
    }

    /// The leader's tricks against the best reply. Once that is `floor` or less, the other replies are not tried.
    fn after_lead(&self, led: Card, kept: Cards, follower: Cards, tricks: u8, floor: u8) -> u8 {
        let mut least = tricks;
        for reply in runs::lowest_of_each(legal_cards(follower, Some(led)), kept.with(led)).iter() {
            least = least.min(self.after_trick(
                kept,
                follower.without(reply),
                reply.beats(led),
                tricks,
            ));
            if least <= floor {
                break;
            }
        }
        least
    }

    /// What the player who led takes of `tricks`, the one just played included.
    fn after_trick(&self, leader: Cards, follower: Cards, beaten: bool, tricks: u8) -> u8 {
        if beaten {
            tricks - 1 - self.tricks(follower, leader)
        } else {
            1 + self.tricks(leader, follower)
        }
    }
}
