//! A match with edits that are not stored yet.

use std::sync::Arc;

use super::notices;
use crate::{
    app::ClockReading,
    bot::{self, Level},
    model::{
        AccountId, Change, Entry, Error, Fingerprint, Log, Metadata, Preferences, RequestKey,
        Result, Revision, Transition,
    },
    rules::{Command, Seat, decide},
};

pub struct Draft {
    /// The stored log that the edits are based on, or `None` for a new match.
    base: Option<Arc<Log>>,
    /// The log with the edits. It is shared with `base` until the first one.
    log: Arc<Log>,
    pub clock: ClockReading,
}

impl Draft {
    /// Starts editing a stored match.
    pub fn of(stored: Arc<Log>, clock: ClockReading) -> Self {
        Self {
            base: Some(stored.clone()),
            log: stored,
            clock,
        }
    }

    /// Starts a match that is not stored yet.
    pub fn of_new_match(log: Log, clock: ClockReading) -> Self {
        Self {
            base: None,
            log: Arc::new(log),
            clock,
        }
    }

    pub fn log(&self) -> &Log {
        &self.log
    }

    pub fn metadata_mut(&mut self) -> &mut Metadata {
        &mut self.log_mut().metadata
    }

    fn log_mut(&mut self) -> &mut Log {
        Arc::make_mut(&mut self.log)
    }

    /// Appends the events that the rules give for a command, or fails with their refusal.
    pub fn run(&mut self, command: Command) -> Result<()> {
        self.run_keyed(command, None)
    }

    /// Like [`run`](Self::run), and stores a request's idempotency key in the first new event.
    pub fn run_keyed(&mut self, command: Command, mut request: Option<Fingerprint>) -> Result<()> {
        // Nodes' clocks differ a little, and the times in a log must never go backwards.
        let at = self.clock.now.max(self.log.public().updated_at);
        for event in decide(self.log.state(), command, at, &self.clock.outages)? {
            let entry = Entry {
                at,
                event,
                request: request.take(),
            };
            self.log_mut().push(entry).map_err(Error::internal)?;
        }
        Ok(())
    }

    /// Seats an opponent, and deals.
    pub fn join(&mut self, account: AccountId, preferences: &Preferences) -> Result<()> {
        self.run(Command::Join {
            entropy: preferences.entropy.clone(),
        })?;
        let log = self.log_mut();
        log.joiner = Some(account);
        log.metadata.auto_play[Seat::Joiner] = preferences.auto_play;
        Ok(())
    }

    /// Plays a bot's cards, and the forced cards of a player with `auto_play`, until a person has a
    /// choice to make.
    pub fn play_automatic_cards(&mut self) -> Result<()> {
        while let Some(seat) = self.log.public().turn() {
            let view = self.log.state().view(seat);
            let card = match (self.bot_at(seat), view.legal_cards().single()) {
                (Some(level), _) => bot::choose(level, view, &mut rand::rng()),
                (None, Some(forced)) if self.log.metadata.auto_play[seat] => forced,
                (None, _) => break,
            };
            self.run(Command::Play { seat, card })?;
        }
        Ok(())
    }

    /// Whether [`play_automatic_cards`](Self::play_automatic_cards) may have a bot think, which is
    /// too slow for an async thread.
    pub fn may_need_bot(&self) -> bool {
        let Some(seat) = self.log.public().turn() else {
            return false;
        };
        // A person's automatic card can pass the turn to the bot.
        self.log.has_bot() && (self.bot_at(seat).is_some() || self.log.metadata.auto_play[seat])
    }

    fn bot_at(&self, seat: Seat) -> Option<Level> {
        self.log.player(seat).and_then(AccountId::bot)
    }

    pub fn has_new_events(&self) -> bool {
        self.log.version() > self.base.as_ref().map_or(0, |base| base.version())
    }

    /// Whether there is anything to store.
    pub fn is_changed(&self) -> bool {
        self.has_new_events()
            || self
                .base
                .as_ref()
                .is_some_and(|base| base.metadata != self.log.metadata)
    }

    /// Turns the edits into a value that can be committed. `actor` is the account whose request
    /// made them, and `key` is that request's idempotency key.
    pub fn into_change(mut self, actor: Option<AccountId>, key: Option<RequestKey>) -> Change {
        self.log_mut().revision = Revision::random();
        let public = self.log.public();
        let base = self.base.as_deref();
        let transition =
            Transition::between(base.map(|base| base.public().status()), public.status());
        let notices = if self.has_new_events() {
            notices::for_change(transition, &self.log, actor)
        } else {
            Vec::new()
        };
        let outages = &self.clock.outages;
        Change {
            base_revision: base.map_or(self.log.revision, |base| base.revision),
            base_version: base.map_or(0, Log::version),
            transition,
            notices,
            key,
            check_at: public.reminder_time(outages).or(public.deadline(outages)),
            log: self.log.clone(),
        }
    }
}
