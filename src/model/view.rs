//! A match and its events as one viewer may see them. Nothing else lets a hidden card or the secret out of a log.

use std::sync::Arc;

use super::{AccountId, InviteCode, Log, MatchId, Player, RatingStep};
use crate::rules::{
    BySeat, Card, Cards, Ending, Event, Outage, Seat, SeatView, Secret, State, Status, Table, Time,
    Trick,
};

pub struct MatchView {
    log: Arc<Log>,
    /// The game at the version that was asked for, if one was.
    past: Option<State>,
    viewer: Option<AccountId>,
    /// In the order of [`Log::accounts`].
    accounts: Vec<Arc<Player>>,
    outages: Arc<[Outage]>,
}

impl MatchView {
    pub fn new(
        log: Arc<Log>,
        viewer: Option<AccountId>,
        accounts: Vec<Arc<Player>>,
        outages: Arc<[Outage]>,
    ) -> Self {
        Self {
            log,
            past: None,
            viewer,
            accounts,
            outages,
        }
    }

    pub fn rewind(self, version: u32) -> Self {
        Self {
            past: Some(self.log.replay(version, |_, _| ())),
            ..self
        }
    }

    pub fn id(&self) -> MatchId {
        self.log.id
    }

    pub fn table(&self) -> &Table {
        self.state().table()
    }

    /// Those who are seated.
    pub fn players(&self) -> impl Iterator<Item = (Seat, &Player)> {
        let seated = if self.table().started_at.is_some() {
            2
        } else {
            1
        };
        Seat::BOTH
            .into_iter()
            .zip(self.accounts.iter().map(Arc::as_ref))
            .take(seated)
    }

    pub fn invited(&self) -> Option<&Player> {
        self.accounts
            .get(1)
            .filter(|_| self.is_waiting() && self.log.origin.invited.is_some())
            .map(Arc::as_ref)
    }

    /// The viewer's own cards and `auto_play`, if the viewer is seated.
    pub fn you(&self) -> Option<(SeatView<'_>, bool)> {
        let (seat, _) = self
            .players()
            .find(|(_, player)| Some(player.id) == self.viewer)?;
        Some((self.state().view(seat), self.log.aside.auto_play[seat]))
    }

    pub fn secret(&self) -> Option<Secret> {
        self.state().revealed_secret()
    }

    pub fn ratings(&self) -> Option<BySeat<RatingStep>> {
        self.log.ratings.filter(|_| self.table().ending.is_some())
    }

    pub fn deadline(&self) -> Option<Time> {
        self.table()
            .deadline(&self.outages)
            .filter(|_| self.past.is_none())
    }

    pub fn expires_at(&self) -> Option<Time> {
        self.table()
            .deadline(&self.outages)
            .filter(|_| self.is_waiting())
    }

    pub fn invite_code(&self) -> Option<&InviteCode> {
        let shown = self.past.is_none()
            && self.is_waiting()
            && self.viewer == Some(self.log.origin.creator);
        self.log.aside.invite_code.as_ref().filter(|_| shown)
    }

    pub fn rematch_of(&self) -> Option<MatchId> {
        self.log.origin.rematch_of
    }

    pub fn rematch_id(&self) -> Option<MatchId> {
        self.log.aside.rematch_id.filter(|_| self.past.is_none())
    }

    fn state(&self) -> &State {
        self.past.as_ref().unwrap_or(self.log.state())
    }

    fn is_waiting(&self) -> bool {
        self.table().status() == Status::Waiting
    }
}

pub struct EventView {
    pub version: u32,
    pub at: Time,
    pub kind: EventKind,
    /// On the event that ends the match.
    pub result: Option<Ending>,
}

pub enum EventKind {
    Created,
    Joined,
    Dealt {
        hand_number: u8,
        dealer: Seat,
        cards: BySeat<Option<Cards>>,
    },
    Played {
        hand_number: u8,
        seat: Seat,
        card: Card,
        trick_winner: Option<Seat>,
        points: Option<BySeat<i16>>,
    },
    Resigned(Seat),
    TimedOut(Seat),
    Cancelled,
}

impl EventView {
    /// The events of `log` that follow version `after`, and at most `limit` of them.
    pub fn list(log: &Log, viewer: Option<AccountId>, after: u32, limit: u32) -> Vec<Self> {
        let own_seat = viewer.and_then(|viewer| log.seat_of(viewer));
        let finished = log.table().status() == Status::Finished;
        let mut events = Vec::new();
        log.replay(after.saturating_add(limit), |entry, state| {
            let table = state.table();
            if table.version > after {
                let kind = EventKind::new(&entry.event, table, |seat| {
                    finished || own_seat == Some(seat)
                });
                events.push(Self {
                    version: table.version,
                    at: entry.at,
                    kind,
                    result: table.ending,
                });
            }
        });
        events
    }
}

impl EventKind {
    /// `table` is as the event left it.
    fn new(event: &Event, table: &Table, may_see_cards: impl Fn(Seat) -> bool) -> Self {
        let hand_number = table.completed_hands.len() as u8 + u8::from(table.hand.is_some());
        match *event {
            Event::Created(_) => Self::Created,
            Event::Joined { .. } => Self::Joined,
            Event::Dealt { dealer, cards } => {
                let cards = BySeat::from_fn(|seat| may_see_cards(seat).then_some(cards[seat]));
                Self::Dealt {
                    hand_number,
                    dealer,
                    cards,
                }
            }
            Event::Played { seat, card, .. } => {
                let was_lead = table.hand.as_ref().is_some_and(|hand| hand.led.is_some());
                let trick_winner = table.last_trick.filter(|_| !was_lead).map(Trick::winner);
                let points = table
                    .completed_hands
                    .last()
                    .filter(|_| table.hand.is_none())
                    .map(|hand| hand.points());
                Self::Played {
                    hand_number,
                    seat,
                    card,
                    trick_winner,
                    points,
                }
            }
            Event::Resigned { seat } => Self::Resigned(seat),
            Event::TimedOut { seat } => Self::TimedOut(seat),
            Event::Cancelled { .. } => Self::Cancelled,
        }
    }
}
