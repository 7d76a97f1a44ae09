//! Adds finished matches and annulments to ratings and totals. Play, `verify` and `rebuild` all count through it.

use std::collections::HashMap;

use crate::{
    model::{AccountId, Error, Log, PlayerTotals, Rating, Result, settle},
    rules::{BySeat, Seat, Status},
    store::{
        Tx,
        records::{
            annulments::{self, Annulment, Gain, Reversal},
            standings::{self, ServerSums},
        },
    },
};

/// This bounds a tally at about 30 MiB.
const MAX_PLAYERS: usize = 20_000;

/// What has been counted and is yet to be stored. A long transaction stores as seldom as it can,
/// because every version of a row that it writes stays until it ends, and slows the later lookups.
#[derive(Default)]
#[must_use]
pub struct Tally {
    standings: HashMap<AccountId, PlayerTotals>,
    reversals: Vec<Reversal>,
    server: ServerSums,
}

impl Tally {
    /// The players of the matches that count, which are the finished public ones.
    pub fn players_of(logs: &[Log]) -> impl Iterator<Item = AccountId> {
        logs.iter()
            .filter(|log| counts(log))
            .flat_map(Log::accounts)
    }

    /// Locks the standings of the players whose matches or annulments are to be counted.
    pub fn lock(&mut self, tx: &mut Tx, accounts: impl Iterator<Item = AccountId>) -> Result<()> {
        let unknown: Vec<_> = accounts
            .filter(|account| !self.standings.contains_key(account))
            .collect();
        self.standings.extend(standings::lock(tx, &unknown)?);
        Ok(())
    }

    /// Counts a match, if it has finished. The log of a rated one gains its changes of rating.
    pub fn add(&mut self, log: &mut Log) -> Result<()> {
        if !counts(log) {
            return Ok(());
        }
        let players = Seat::BOTH.map(|seat| log.player(seat).unwrap_or(log.origin.creator));
        let [Some(creator), Some(joiner)] = players.map(|id| self.standings.remove(&id)) else {
            return Err(Error::internal(format_args!(
                "match {}: a player has no standing",
                log.id
            )));
        };
        let mut pair = BySeat([creator, joiner]);
        log.ratings = settle(log, &mut pair);
        self.standings.extend(players.into_iter().zip(pair.0));
        self.server.add(log);
        Ok(())
    }

    pub fn rating_of(&mut self, account: AccountId) -> Result<&mut Rating> {
        let rating = self
            .standings
            .get_mut(&account)
            .map(|standing| &mut standing.rating);
        rating.ok_or_else(|| Error::internal("a player has no standing"))
    }

    /// Takes back what a match gave its players.
    pub fn reverse(&mut self, annulment: Annulment, gains: BySeat<Gain>) -> Result<()> {
        for gain in gains.0 {
            let step = self.rating_of(gain.account)?.annul(annulment.change(&gain));
            self.reversals.push(Reversal {
                annulment,
                gain,
                step,
            });
        }
        Ok(())
    }

    pub fn is_full(&self) -> bool {
        self.standings.len().max(self.reversals.len()) >= MAX_PLAYERS
    }

    /// Writes what has been counted, and starts afresh.
    pub fn store(&mut self, tx: &mut Tx) -> Result<()> {
        let tally = std::mem::take(self);
        let server = tally.server;
        tally.store_standings(tx)?;
        standings::add_to_server_totals(tx, server)
    }

    /// Writes a tally of annulments alone. It takes no new lock, so it may follow the drawing of sequences.
    pub(super) fn store_standings(self, tx: &mut Tx) -> Result<()> {
        standings::write(tx, &self.standings)?;
        let mut chunks = self.reversals.chunks(1000);
        chunks.try_for_each(|reversals| annulments::write_reversals(tx, reversals))
    }
}

fn counts(log: &Log) -> bool {
    log.public().status() == Status::Finished && !log.public().settings.is_private()
}
