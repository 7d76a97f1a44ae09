//! A match as the server holds it: its events, their state, and the accounts in its seats.

use std::{
    hash::{DefaultHasher, Hash, Hasher},
    sync::Arc,
};

use crate::{
    model::{
        AccountId, Error, Fingerprint, InviteCode, LeagueId, LeagueTerm, MatchId, Plan, RatingStep,
        Reader, Result,
    },
    rules::{
        BadEvent, BySeat, Card, Event, Pauses, PublicState, Seat, Setup, State, Status, Time,
        Timeline, Vacation, Visibility,
    },
};

/// The compare-and-swap token of a match's row. Every write draws a new one at random, because a
/// counter could repeat after a failover or a restore.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Revision(pub i64);

impl Revision {
    pub fn random() -> Self {
        Self(rand::random())
    }
}

/// An event with its time, as the log stores it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    pub at: Time,
    pub event: Event,
    /// The idempotency key of the request that played this card.
    pub request: Option<Fingerprint>,
    /// Whether a plan or `auto_play` played this card. It is hidden until the match has finished.
    pub automatic: bool,
}

impl Entry {
    pub fn new(at: Time, event: Event) -> Self {
        Self {
            at,
            event,
            request: None,
            automatic: false,
        }
    }
}

/// Who created a match, and for whom. The first event stores this beside the rules' [`Setup`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Origin {
    pub creator: AccountId,
    pub invited: Option<AccountId>,
    pub rematch_of: Option<MatchId>,
    pub league: Option<LeagueId>,
}

/// The mutable state of a match that is not a game event. Changing it draws a new revision, and
/// leaves the version as it is.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Metadata {
    pub auto_play: BySeat<bool>,
    pub plans: BySeat<Plan>,
    pub invite_code: Option<InviteCode>,
    pub rematch_id: Option<MatchId>,
}

/// A match's events, and the state that they lead to.
///
/// A log holds the secret and both hands, so it reaches a client only through a
/// [`MatchView`](crate::model::MatchView) or an [`EventView`](crate::model::EventView), each made for one viewer.
#[derive(Clone)]
pub struct Log {
    pub id: MatchId,
    pub revision: Revision,
    pub origin: Origin,
    pub joiner: Option<AccountId>,
    /// Which seats were taken by bots that people wrote. The events `created` and `joined` store this.
    pub bot_accounts: BySeat<bool>,
    pub metadata: Metadata,
    /// The players' changes of rating, once a rated match has finished.
    pub ratings: Option<BySeat<RatingStep>>,
    /// Whether a moderator has taken those changes back.
    pub is_annulled: bool,
    /// Whether the database went back in time while the match was open. It may have finished in the
    /// lost time, which revealed its secret.
    pub is_exposed: bool,
    /// The term of its league, while the match is active and its fixture is not decided.
    pub league_term: Option<LeagueTerm>,
    /// Whether the match has left the hot tables, and its plans and invite code have lapsed.
    pub is_packed: bool,
    /// A finished match's place in the order of finishes.
    pub sequence: Option<i64>,
    /// The players' vacations since the match was created, while it is active and has no built-in bot. A
    /// change to them draws a new revision.
    pub vacations: BySeat<Vec<Vacation>>,
    /// The older entries, in immutable chunks. Every move clones its log, and clones share these.
    sealed: Vec<Arc<[Entry]>>,
    recent: Vec<Entry>,
    state: State,
}

/// How many entries each chunk of [`Log::sealed`] holds.
const CHUNK: usize = 16;

impl Log {
    pub fn new(id: MatchId, origin: Origin, setup: Setup, at: Time) -> Self {
        Self {
            id,
            revision: Revision::random(),
            origin,
            joiner: None,
            bot_accounts: BySeat::default(),
            metadata: Metadata::default(),
            ratings: None,
            is_annulled: false,
            is_exposed: false,
            league_term: None,
            is_packed: false,
            sequence: None,
            vacations: BySeat::default(),
            state: State::new(&setup, at),
            sealed: Vec::new(),
            recent: vec![Entry::new(at, Event::Created(Box::new(setup)))],
        }
    }

    /// Appends an entry, unless the rules reject it.
    pub fn push(&mut self, entry: Entry) -> Result<(), BadEvent> {
        self.state.evolve(&entry.event, entry.at)?;
        self.recent.push(entry);
        if self.recent.len() == CHUNK {
            self.sealed.push(self.recent.drain(..).collect());
        }
        Ok(())
    }

    /// This log with a new time for the entries after `version`, which must not be stored yet.
    pub fn restamped(&self, version: u32, at: Time) -> Self {
        let mut entries = self.entries().zip(1..).map(|(entry, number)| Entry {
            at: if number > version { at } else { entry.at },
            ..entry.clone()
        });
        let first = entries.next().expect("`new` writes the first entry");
        let mut log = Self {
            state: initial_state(&first),
            sealed: Vec::new(),
            recent: vec![first],
            ..self.clone()
        };
        for entry in entries {
            log.push(entry).expect("`push` checked this entry");
        }
        log
    }

    /// All entries, starting with version 1.
    pub fn entries(&self) -> impl Iterator<Item = &Entry> + Clone {
        self.sealed
            .iter()
            .flat_map(|chunk| chunk.iter())
            .chain(&self.recent)
    }

    pub fn events(&self) -> impl Iterator<Item = &Event> + Clone {
        self.entries().map(|entry| &entry.event)
    }

    /// Whether a seat played a card within any of these spans, each of which includes its end and not its start.
    pub fn has_played_within(&self, seat: Seat, card: Card, spans: &[(Time, Time)]) -> bool {
        self.entries().any(|entry| {
            matches!(entry.event, Event::Played { seat: who, card: what, .. } if (who, what) == (seat, card))
                && spans.iter().any(|&(after, by)| after < entry.at && entry.at <= by)
        })
    }

    /// Whether another log has the same events, apart from their idempotency keys.
    pub fn has_same_events(&self, other: &Self) -> bool {
        let is_same = |(one, other): (&Entry, &Entry)| {
            (one.at, &one.event, one.automatic) == (other.at, &other.event, other.automatic)
        };
        (self.id, self.origin, self.joiner, self.version())
            == (other.id, other.origin, other.joiner, other.version())
            && self.bot_accounts == other.bot_accounts
            && self.entries().zip(other.entries()).all(is_same)
    }

    /// Roughly how much memory the log takes.
    pub fn bytes(&self) -> usize {
        size_of::<Self>() + size_of::<Entry>() * (self.version() as usize + CHUNK)
    }

    pub fn state(&self) -> &State {
        &self.state
    }

    pub fn public(&self) -> &PublicState {
        self.state.public()
    }

    pub fn version(&self) -> u32 {
        self.public().version
    }

    pub fn pauses<'a>(&'a self, timeline: Timeline<'a>) -> Pauses<'a> {
        Pauses {
            timeline,
            vacations: BySeat::from_fn(|seat| &self.vacations[seat][..]),
        }
    }

    pub fn deadline(&self, timeline: Timeline) -> Option<Time> {
        self.public().deadline(self.pauses(timeline))
    }

    /// The deadline if nothing extends it.
    pub fn deadline_floor(&self) -> Option<Time> {
        self.public().deadline(Pauses::default())
    }

    pub fn reminder_time(&self, timeline: Timeline) -> Option<Time> {
        self.public().reminder_time(self.pauses(timeline))
    }

    /// When the vacation ends that the player in `seat` is on, if any.
    pub fn away_until(&self, seat: Seat, now: Time) -> Option<Time> {
        self.vacations[seat]
            .last()
            .map(|last| last.end)
            .filter(|&end| now < end)
    }

    /// The end of the vacation that is stopping the clock of the player in `seat`, if one is.
    pub fn paused_until(&self, seat: Seat, now: Time) -> Option<Time> {
        self.away_until(seat, now)
            .filter(|_| self.public().settings.pauses_for_vacation())
    }

    /// Calls `visit` with each entry up to `version` and the state after it. Returns the last
    /// state.
    pub fn replay(&self, version: u32, mut visit: impl FnMut(&Entry, &State)) -> State {
        let first = self.entries().next().expect("`new` writes the first entry");
        let mut state = initial_state(first);
        visit(first, &state);
        for entry in self.entries().take(version as usize).skip(1) {
            state
                .evolve(&entry.event, entry.at)
                .expect("`push` checked this entry");
            visit(entry, &state);
        }
        state
    }

    /// The version of the first deal that differs from the one that the secret gives, if any does.
    pub fn first_misdeal(&self) -> Option<u32> {
        let mut due = None;
        let mut first = None;
        self.replay(self.version(), |entry, state| {
            if due.take().is_some_and(|deal| deal != entry.event) {
                first.get_or_insert(state.public().version);
            }
            due = state.next_deal();
        });
        first
    }

    /// The account that sits in `seat`. A player who is invited and has not joined holds no seat.
    pub fn player(&self, seat: Seat) -> Option<AccountId> {
        BySeat([Some(self.origin.creator), self.joiner])[seat]
    }

    /// The account whose card the match waits for.
    pub fn on_turn(&self) -> Option<AccountId> {
        self.player(self.public().turn()?)
    }

    /// The account that joined, or else the one that was invited.
    pub fn opponent(&self) -> Option<AccountId> {
        self.joiner.or(self.origin.invited)
    }

    /// The creator, then the opponent if there is one.
    pub fn accounts(&self) -> impl Iterator<Item = AccountId> + use<> {
        [self.origin.creator].into_iter().chain(self.opponent())
    }

    /// The same, with their seats.
    pub fn sides(&self) -> impl Iterator<Item = (Seat, AccountId)> + use<> {
        Seat::BOTH.into_iter().zip(self.accounts())
    }

    /// Whether the match waits, and must be cancelled because its cards may be known.
    pub fn may_not_begin(&self) -> bool {
        self.is_exposed && self.public().status() == Status::Waiting
    }

    pub fn has_bot(&self) -> bool {
        self.has_built_in_bot() || self.bot_accounts.0.contains(&true)
    }

    pub fn has_built_in_bot(&self) -> bool {
        self.opponent()
            .is_some_and(|opponent| opponent.bot().is_some())
    }

    /// Whether the match's turns and its result are mailed. The players of a fast match are at the
    /// table, and a bot with no clock keeps nobody waiting.
    pub fn is_mailed(&self) -> bool {
        let settings = self.public().settings;
        settings.is_slow() || settings.clock.is_none() && !self.has_bot()
    }

    pub fn seat_of(&self, account: AccountId) -> Option<Seat> {
        Seat::BOTH
            .into_iter()
            .find(|&seat| self.player(seat) == Some(account))
    }

    /// The seat that an account holds or is invited to.
    pub fn side_of(&self, account: AccountId) -> Option<Seat> {
        self.sides()
            .find_map(|(seat, holder)| (holder == account).then_some(seat))
    }

    /// A hash of what `account` may see of the match. The opponent's plan and `auto_play` are not
    /// part of it.
    pub fn appearance(&self, account: AccountId) -> u64 {
        let mut hasher = DefaultHasher::new();
        let public = self.public();
        (
            public.version,
            public.updated_at,
            self.metadata.rematch_id,
            self.is_annulled,
            self.is_exposed,
            self.league_term.is_some(),
        )
            .hash(&mut hasher);
        for vacations in &self.vacations.0 {
            vacations.last().map(|last| last.end).hash(&mut hasher);
        }
        if let Some(seat) = self.seat_of(account) {
            self.metadata.auto_play[seat].hash(&mut hasher);
            self.metadata.plans[seat].hash(&mut hasher);
        }
        hasher.finish()
    }

    /// Whether only those who have a part in the match may see it. An unlisted match is hidden until
    /// it begins.
    pub fn is_hidden(&self) -> bool {
        let public = self.public();
        match public.settings.visibility {
            Visibility::Public => false,
            Visibility::Unlisted => public.started_at.is_none(),
            Visibility::Private => true,
        }
    }

    /// Fails as if the match did not exist when it is hidden from `reader`.
    pub fn require_visible(&self, reader: Reader) -> Result<()> {
        let finds_hidden = match reader {
            Reader::Public => false,
            Reader::Account(account) => self.side_of(account).is_some(),
            Reader::Service => self.public().status() == Status::Finished,
        };
        if self.is_hidden() && !finds_hidden {
            return Err(Error::NO_MATCH);
        }
        Ok(())
    }

    pub fn require_seat(&self, account: AccountId) -> Result<Seat> {
        self.require_visible(Reader::Account(account))?;
        self.seat_of(account).ok_or(Error::NotAPlayer)
    }

    /// Whether this request has already played its card. Fails if its key came with another
    /// request.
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

/// The state after a log's first entry.
fn initial_state(first: &Entry) -> State {
    let Event::Created(setup) = &first.event else {
        unreachable!("`Log::new` writes the first entry")
    };
    State::new(setup, first.at)
}
