//! A log with changes that are not stored yet.

use std::sync::Arc;

use crate::{
    bot,
    model::{AccountId, Entry, Error, Fingerprint, Log, Preferences, Result},
    node::Moment,
    rules::{Command, Seat, decide},
};

pub struct Draft {
    /// Shared with the log that was read, until it is first edited.
    pub log: Arc<Log>,
    pub moment: Moment,
}

impl Draft {
    pub fn edit(&mut self) -> &mut Log {
        Arc::make_mut(&mut self.log)
    }

    pub fn run(&mut self, command: Command) -> Result<()> {
        self.run_keyed(command, None)
    }

    /// The first event keeps the fingerprint of its request.
    pub fn run_keyed(&mut self, command: Command, mut request: Option<Fingerprint>) -> Result<()> {
        // Nodes' clocks differ a little, and a log's times never go back.
        let at = self.moment.now.max(self.log.table().updated_at);
        for event in decide(self.log.state(), command, at, &self.moment.outages)? {
            self.edit()
                .push(Entry {
                    at,
                    event,
                    request: request.take(),
                })
                .map_err(Error::internal)?;
        }
        Ok(())
    }

    pub fn join(&mut self, account: AccountId, preferences: &Preferences) -> Result<()> {
        self.run(Command::Join {
            entropy: preferences.entropy.clone(),
        })?;
        let log = self.edit();
        log.joiner = Some(account);
        log.aside.auto_play[Seat::Joiner] = preferences.auto_play;
        Ok(())
    }

    /// Plays for a bot, and forced cards for a player who asked for that, until a person has a choice to make.
    pub fn reply(&mut self) -> Result<()> {
        while let Some(seat) = self.log.table().turn() {
            let view = self.log.state().view(seat);
            let card = match (
                self.log.player(seat).and_then(AccountId::bot),
                view.legal_cards().single(),
            ) {
                (Some(level), _) => bot::choose(level, view, &mut rand::rng()),
                (None, Some(forced)) if self.log.aside.auto_play[seat] => forced,
                (None, _) => break,
            };
            self.run(Command::Play { seat, card })?;
        }
        Ok(())
    }

    pub fn awaits_bot(&self) -> bool {
        // A forced card can pass the turn to a bot.
        let passes = |seat| {
            self.log.aside.auto_play[seat]
                || self.log.player(seat).and_then(AccountId::bot).is_some()
        };
        self.log.has_bot() && self.log.table().turn().is_some_and(passes)
    }
}
