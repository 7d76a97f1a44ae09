//! What can happen in a match. An event holds only what cannot be derived from those before it.

use strum::{EnumString, IntoStaticStr, VariantArray};

use super::{BySeat, Card, Cards, Entropy, Seat, Secret, Settings};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Event {
    Created(Box<Setup>),
    Joined {
        entropy: Entropy,
    },
    Dealt {
        dealer: Seat,
        cards: BySeat<Cards>,
    },
    Played {
        seat: Seat,
        card: Card,
        bank_spent_ms: u32,
    },
    Resigned {
        seat: Seat,
    },
    TimedOut {
        seat: Seat,
    },
    Cancelled {
        reason: Reason,
    },
}

/// The contents of a match's first event.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Setup {
    pub settings: Settings,
    /// How many seconds the match waits for an opponent.
    pub expires_in: u32,
    pub secret: Secret,
    pub entropy: Entropy,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ending {
    pub reason: Reason,
    /// It is `None` for a draw or a cancelled match.
    pub winner: Option<Seat>,
}

/// Why a match ended. The names are sent to clients and stored in events, so they never change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumString, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case", const_into_str)]
pub enum Reason {
    Score,
    Resignation,
    Timeout,
    Withdrawn,
    Declined,
    Expired,
}

impl Reason {
    /// Whether the match ended before any card was dealt.
    pub fn cancels(self) -> bool {
        matches!(self, Self::Withdrawn | Self::Declined | Self::Expired)
    }
}
