//! What the creator of a match chooses.

use super::{BySeat, Seat};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Settings {
    pub length: Length,
    /// 0 for no clock.
    pub turn_seconds: u32,
    pub bank_seconds: u32,
    pub first_dealer: FirstDealer,
    pub rated: bool,
    pub private: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Length {
    Hands(u8),
    TargetScore(u16),
}

impl Length {
    pub const MOST_HANDS: u8 = 100;
    pub const LEAST_TARGET: u16 = 10;
    pub const MOST_TARGET: u16 = 500;

    /// Whether a match is over with these totals after this many hands.
    pub fn is_reached(self, hands: u8, scores: BySeat<i16>) -> bool {
        match self {
            Self::Hands(length) => hands >= length,
            Self::TargetScore(target) => {
                let [first, second] = scores.0;
                // Leading is an advantage, so a target counts only when both have led equally often.
                let won = hands.is_multiple_of(2)
                    && first != second
                    && i32::from(first.max(second)) >= target.into();
                won || hands >= Self::MOST_HANDS
            }
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FirstDealer {
    Drawn,
    Chosen(Seat),
}

impl FirstDealer {
    pub const ALL: [Self; 3] = [
        Self::Drawn,
        Self::Chosen(Seat::Creator),
        Self::Chosen(Seat::Joiner),
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Drawn => "random",
            Self::Chosen(Seat::Creator) => "creator",
            Self::Chosen(Seat::Joiner) => "opponent",
        }
    }
}
