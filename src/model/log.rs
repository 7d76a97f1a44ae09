//! A match as the server holds it: its events, their state, and the accounts in its seats.

use std::sync::Arc;

use super::{AccountId, Error, Fingerprint, InviteCode, MatchId, RatingStep, Result};
use crate::rules::{BadEvent, BySeat, Event, Seat, Setup, State, Table, Time};

/// Names one write to a match. A write lands only on the revision that it read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Revision(pub i64);

impl Revision {
    pub fn random() -> Self {
        Self(rand::random())
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    pub at: Time,
    pub event: Event,
    /// The idempotency key of the request that played this card.
    pub request: Option<Fingerprint>,
}

/// What the first event records beside the rules' own setup.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Origin {
    pub creator: AccountId,
    pub invited: Option<AccountId>,
    pub rematch_of: Option<MatchId>,
}

/// What a match has that is no game event, and so does not show in its version.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Aside {
    pub auto_play: BySeat<bool>,
    pub invite_code: Option<InviteCode>,
    pub rematch_id: Option<MatchId>,
}

/// Holds the secret and both hands. It reaches a client only through a [`MatchView`](super::MatchView) or an
/// [`EventView`](super::EventView), each made for one viewer.
#[derive(Clone)]
pub struct Log {
    pub id: MatchId,
    pub revision: Revision,
    pub origin: Origin,
    pub joiner: Option<AccountId>,
    pub aside: Aside,
    /// Once a rated match has finished.
    pub ratings: Option<BySeat<RatingStep>>,
    /// Every move copies its log, and the copies share these.
    sealed: Vec<Arc<[Entry]>>,
    recent: Vec<Entry>,
    state: State,
}

/// How many entries are sealed together.
const CHUNK: usize = 16;

impl Log {
    pub fn new(id: MatchId, origin: Origin, setup: Setup, at: Time) -> Self {
        Self {
            id,
            revision: Revision::random(),
            origin,
            joiner: None,
            aside: Aside::default(),
            ratings: None,
            state: State::new(&setup, at),
            sealed: Vec::new(),
            recent: vec![Entry {
                at,
                event: Event::Created(Box::new(setup)),
                request: None,
            }],
        }
    }

    pub fn push(&mut self, entry: Entry) -> Result<(), BadEvent> {
        self.state.evolve(&entry.event, entry.at)?;
        self.recent.push(entry);
        if self.recent.len() == CHUNK {
            self.sealed.push(self.recent.drain(..).collect());
        }
        Ok(())
    }

    /// From version 1 on.
    pub fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.sealed
            .iter()
            .flat_map(|chunk| chunk.iter())
            .chain(&self.recent)
    }

    /// Roughly, in memory.
    pub fn bytes(&self) -> usize {
        size_of::<Self>() + size_of::<Entry>() * (self.version() as usize + CHUNK)
    }

    pub fn state(&self) -> &State {
        &self.state
    }

    pub fn table(&self) -> &Table {
        self.state.table()
    }

    pub fn version(&self) -> u32 {
        self.table().version
    }

    /// Shows `visit` each entry up to `version` with the state after it, and returns the last of those states.
    pub fn replay(&self, version: u32, mut visit: impl FnMut(&Entry, &State)) -> State {
        let first = self.entries().next().expect("`new` writes the first entry");
        let Event::Created(setup) = &first.event else {
            unreachable!("`new` writes the first entry")
        };
        let mut state = State::new(setup, first.at);
        visit(first, &state);
        for entry in self.entries().take(version as usize).skip(1) {
            state
                .evolve(&entry.event, entry.at)
                .expect("`push` checked this entry");
            visit(entry, &state);
        }
        state
    }

    /// The version of the first event that is not the deal that the secret gives at that point.
    pub fn first_misdeal(&self) -> Option<u32> {
        let (mut due, mut first) = (None, None);
        self.replay(self.version(), |entry, state| {
            if due.take().is_some_and(|deal| deal != entry.event) {
                first.get_or_insert(state.table().version);
            }
            due = state.next_deal();
        });
        first
    }

    /// Who holds a seat. Somebody who is only invited holds none.
    pub fn player(&self, seat: Seat) -> Option<AccountId> {
        BySeat([Some(self.origin.creator), self.joiner])[seat]
    }

    /// Who joined, or else who was invited.
    pub fn opponent(&self) -> Option<AccountId> {
        self.joiner.or(self.origin.invited)
    }

    /// The creator, then the opponent if there is one.
    pub fn accounts(&self) -> impl Iterator<Item = AccountId> + use<> {
        [self.origin.creator].into_iter().chain(self.opponent())
    }

    pub fn has_bot(&self) -> bool {
        self.opponent()
            .is_some_and(|opponent| opponent.bot().is_some())
    }

    pub fn seat_of(&self, account: AccountId) -> Option<Seat> {
        Seat::BOTH
            .into_iter()
            .find(|&seat| self.player(seat) == Some(account))
    }

    /// The seat that an account holds or is invited to.
    pub fn side_of(&self, account: AccountId) -> Option<Seat> {
        Seat::BOTH
            .into_iter()
            .zip(self.accounts())
            .find_map(|(seat, holder)| (holder == account).then_some(seat))
    }

    /// A private match does not exist for outsiders.
    pub fn require_visible(&self, viewer: Option<AccountId>) -> Result<()> {
        let visible = !self.table().settings.private
            || self.accounts().any(|account| Some(account) == viewer);
        visible.then_some(()).ok_or(Error::NO_MATCH)
    }

    pub fn require_seat(&self, account: AccountId) -> Result<Seat> {
        self.require_visible(Some(account))?;
        self.seat_of(account).ok_or(Error::NotAPlayer)
    }

    /// Whether this very request has played its card already.
    pub fn has_played(&self, request: Fingerprint) -> Result<bool> {
        match self
            .entries()
            .filter_map(|entry| entry.request)
            .find(|earlier| earlier.key == request.key)
        {
            Some(earlier) if earlier != request => Err(Error::KeyReused),
            earlier => Ok(earlier.is_some()),
        }
    }
}
