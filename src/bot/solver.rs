//! A double-dummy solver, which finds perfect play when both hands are known. It is a minimax
//! search that memoises every position in one table.

use std::sync::{
    LazyLock,
    atomic::{AtomicU8, Ordering::Relaxed},
};

use super::{index::Index, runs};
use crate::rules::{Card, Cards, legal_cards};

pub static SOLVER: LazyLock<Solver> = LazyLock::new(Solver::new);

pub struct Solver {
    index: Index,
    /// Each position's tricks for the leader plus one, or 0 if it is not solved yet. Threads that
    /// race write the same value, so no lock is needed.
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

    /// Solves every position.
    pub fn fill(&self) {
        for number in 0..self.table.len() {
            let (leader, follower) = self.index.position(number);
            self.tricks(leader, follower);
        }
    }

    pub fn bytes(&self) -> usize {
        self.table.len() + self.index.bytes()
    }

    /// Lists each legal card of the player on turn, in order, with how many of the remaining tricks
    /// that player takes after playing it. `opposing` must not include `led`.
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

    /// Like [`Self::values`], for one card.
    pub fn tricks_with(&self, card: Card, held: Cards, opposing: Cards, led: Option<Card>) -> u8 {
        let kept = held.without(card);
        let tricks = held.len() as u8;
        match led {
            Some(led) => tricks - self.after_trick(opposing, kept, card.beats(led), tricks),
            None => self.after_lead(card, kept, opposing, tricks, 0),
        }
    }

    /// Returns the leader's tricks from the start of a trick. Each hand has at most nine cards.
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

    /// Returns the leader's tricks against the best reply to `led`. The search stops at a reply
    /// that holds the leader to `floor` or less, since another lead is then at least as good.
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

    /// Returns how many of `tricks` the leader takes, counting the trick that was just played.
    fn after_trick(&self, leader: Cards, follower: Cards, beaten: bool, tricks: u8) -> u8 {
        if beaten {
            tricks - 1 - self.tricks(follower, leader)
        } else {
            1 + self.tricks(leader, follower)
        }
    }
}
