//! What can happen in a match. An event holds only what cannot be derived from those before it.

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

/// All that a match starts from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Setup {
    pub settings: Settings,
    /// Seconds that the match waits for an opponent.
    pub expires_in: u32,
    pub secret: Secret,
    pub entropy: Entropy,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ending {
    pub reason: Reason,
    /// None for a draw or a cancelled match.
    pub winner: Option<Seat>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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

    pub fn name(self) -> &'static str {
        match self {
            Self::Score => "score",
            Self::Resignation => "resignation",
            Self::Timeout => "timeout",
            Self::Withdrawn => "withdrawn",
            Self::Declined => "declined",
            Self::Expired => "expired",
        }
    }
}
