//! The state of a match, in the part that everyone may see and the part that is hidden, and how events change it.

use std::cmp::Ordering;

use super::{
    BySeat, Card, Cards, Commitment, Ending, Entropy, Event, FirstDealer, Hand, HandScore, Reason,
    Refusal, Seat, Secret, Settings, Setup, Time, Trick, hand::TRICKS, legal_cards,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Waiting,
    Active,
    Finished,
    Cancelled,
}

impl Status {
    pub fn name(self) -> &'static str {
        match self {
            Self::Waiting => "waiting",
            Self::Active => "active",
            Self::Finished => "finished",
            Self::Cancelled => "cancelled",
        }
    }
}

/// All of a match that a spectator may see.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Table {
    /// The number of events so far.
    pub version: u32,
    pub settings: Settings,
    pub expires_in: u32,
    pub commitment: Commitment,
    pub entropy: BySeat<Entropy>,
    /// None between a hand's last card and the next deal, and while the match is not active.
    pub hand: Option<Hand>,
    pub last_trick: Option<Trick>,
    pub completed_hands: Vec<HandScore>,
    pub bank_left_ms: BySeat<u32>,
    pub ending: Option<Ending>,
    pub created_at: Time,
    pub started_at: Option<Time>,
    /// The last event's time, and so the start of the current turn.
    pub updated_at: Time,
}

impl Table {
    pub fn status(&self) -> Status {
        match (self.ending, self.started_at) {
            (None, None) => Status::Waiting,
            (None, Some(_)) => Status::Active,
            (Some(_), None) => Status::Cancelled,
            (Some(_), Some(_)) => Status::Finished,
        }
    }

    pub fn turn(&self) -> Option<Seat> {
        self.hand.as_ref().map(Hand::turn)
    }

    pub fn scores(&self) -> BySeat<i16> {
        BySeat::from_fn(|seat| {
            self.completed_hands
                .iter()
                .map(|hand| hand.points()[seat])
                .sum()
        })
    }

    pub fn ended_at(&self) -> Option<Time> {
        self.ending.map(|_| self.updated_at)
    }
}

/// All of a match that one player may see.
#[derive(Clone, Copy, Debug)]
pub struct SeatView<'a> {
    pub table: &'a Table,
    pub seat: Seat,
    pub cards: Cards,
}

impl SeatView<'_> {
    /// Empty when it is not this seat's turn.
    pub fn legal_cards(&self) -> Cards {
        match &self.table.hand {
            Some(hand) if hand.turn() == self.seat => legal_cards(self.cards, hand.led),
            _ => Cards::NONE,
        }
    }
}

/// Why a log is not one that the rules could have written. It names no card, since it is logged.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum BadEvent {
    #[error("this kind of event cannot happen at this point")]
    OutOfPlace,
    #[error("the deal is not ten different cards each from the right dealer")]
    Misdeal,
    #[error("more bank time is spent than was left")]
    Overdrawn,
    #[error(transparent)]
    Refused(#[from] Refusal),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct State {
    table: Table,
    secret: Secret,
    held: BySeat<Cards>,
}

impl State {
    /// The state after a match's first event.
    pub fn new(setup: &Setup, at: Time) -> Self {
        let table = Table {
            version: 1,
            settings: setup.settings,
            expires_in: setup.expires_in,
            commitment: setup.secret.commitment(),
            entropy: BySeat([setup.entropy.clone(), Entropy::default()]),
            hand: None,
            last_trick: None,
            completed_hands: Vec::new(),
            bank_left_ms: BySeat([setup.settings.bank_seconds.saturating_mul(1000); 2]),
            ending: None,
            created_at: at,
            started_at: None,
            updated_at: at,
        };
        Self {
            table,
            secret: setup.secret,
            held: BySeat::default(),
        }
    }

    pub fn table(&self) -> &Table {
        &self.table
    }

    pub fn view(&self, seat: Seat) -> SeatView<'_> {
        SeatView {
            table: &self.table,
            seat,
            cards: self.held[seat],
        }
    }

    /// The secret of a finished match. That of a cancelled one is never revealed.
    pub fn revealed_secret(&self) -> Option<Secret> {
        (self.table.status() == Status::Finished).then_some(self.secret)
    }

    /// The deal that the secret gives, if one is due.
    pub fn next_deal(&self) -> Option<Event> {
        self.awaits_deal().then(|| {
            let dealer = self
                .required_dealer()
                .unwrap_or_else(|| self.secret.draw_dealer(&self.table.entropy));
            Event::Dealt {
                dealer,
                cards: self
                    .secret
                    .deal(&self.table.entropy, self.next_hand_number(), dealer),
            }
        })
    }

    /// Folds in one event, or leaves the state as it was. It checks the cards, but neither the time nor the shuffle,
    /// so an old log replays the same whatever has changed about those.
    pub fn evolve(&mut self, event: &Event, at: Time) -> Result<(), BadEvent> {
        match (self.table.status(), event) {
            (Status::Waiting, Event::Joined { entropy }) => {
                self.table.entropy[Seat::Joiner] = entropy.clone();
                self.table.started_at = Some(at);
            }
            (Status::Waiting, &Event::Cancelled { reason }) if reason.cancels() => {
                self.end(reason, None)
            }
            (Status::Active, &Event::Dealt { dealer, cards }) if self.awaits_deal() => {
                self.deal(dealer, cards)?
            }
            (
                Status::Active,
                &Event::Played {
                    seat,
                    card,
                    bank_spent_ms,
                },
            ) => {
                self.check_play(seat, card)?;
                let bank = &mut self.table.bank_left_ms[seat];
                *bank = bank.checked_sub(bank_spent_ms).ok_or(BadEvent::Overdrawn)?;
                self.play(seat, card);
            }
            (Status::Active, &Event::Resigned { seat }) => {
                self.end(Reason::Resignation, Some(seat.other()))
            }
            (Status::Active, &Event::TimedOut { seat }) if self.table.turn() == Some(seat) => {
                self.table.bank_left_ms[seat] = 0;
                self.end(Reason::Timeout, Some(seat.other()));
            }
            _ => return Err(BadEvent::OutOfPlace),
        }
        self.table.version += 1;
        self.table.updated_at = at;
        Ok(())
    }

    pub(super) fn check_play(&self, seat: Seat, card: Card) -> Result<(), Refusal> {
        if self.table.turn().ok_or(Refusal::NotActive)? != seat {
            return Err(Refusal::NotYourTurn);
        }
        match self.view(seat).legal_cards() {
            legal if legal.contains(card) => Ok(()),
            legal if self.held[seat].contains(card) => Err(Refusal::MustFollowSuit { legal }),
            legal => Err(Refusal::CardNotHeld { legal }),
        }
    }

    fn awaits_deal(&self) -> bool {
        self.table.status() == Status::Active && self.table.hand.is_none()
    }

    fn next_hand_number(&self) -> u8 {
        self.table.completed_hands.len() as u8 + 1
    }

    fn required_dealer(&self) -> Option<Seat> {
        match (
            self.table.completed_hands.last(),
            self.table.settings.first_dealer,
        ) {
            (Some(last), _) => Some(last.dealer.other()),
            (None, FirstDealer::Chosen(seat)) => Some(seat),
            (None, FirstDealer::Drawn) => None,
        }
    }

    fn deal(&mut self, dealer: Seat, cards: BySeat<Cards>) -> Result<(), BadEvent> {
        let [first, second] = cards.0;
        let ten_each =
            first.len() == TRICKS && second.len() == TRICKS && (first & second).is_empty();
        if !ten_each || self.required_dealer() == Some(dealer.other()) {
            return Err(BadEvent::Misdeal);
        }
        self.table.hand = Some(Hand::new(self.next_hand_number(), dealer));
        self.held = cards;
        Ok(())
    }

    fn play(&mut self, seat: Seat, card: Card) {
        let table = &mut self.table;
        let Some(hand) = &mut table.hand else { return };
        self.held[seat] = self.held[seat].without(card);
        table.last_trick = hand.play(card).or(table.last_trick);
        let Some(score) = hand.score() else { return };

        table.hand = None;
        table.completed_hands.push(score);
        let scores = table.scores();
        if table.settings.length.is_reached(score.number, scores) {
            let winner = match scores[Seat::Creator].cmp(&scores[Seat::Joiner]) {
                Ordering::Greater => Some(Seat::Creator),
                Ordering::Less => Some(Seat::Joiner),
                Ordering::Equal => None,
            };
            self.end(Reason::Score, winner);
        }
    }

    fn end(&mut self, reason: Reason, winner: Option<Seat>) {
        self.table.ending = Some(Ending { reason, winner });
        self.table.hand = None;
        self.held = BySeat::default();
    }
}
