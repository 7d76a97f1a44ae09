//! The ids of accounts and matches.

use std::fmt;

use uuid::Uuid;

use crate::bot::Level;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct AccountId(pub Uuid);

impl AccountId {
    /// The level of the bot that plays for this account, or `None` for a person. The first
    /// migration creates the three bots' accounts.
    pub fn bot(self) -> Option<Level> {
        match self.0.as_u128() {
            0x00000000_0000_4000_8000_00000000b071 => Some(Level::Easy),
            0x00000000_0000_4000_8000_00000000b072 => Some(Level::Medium),
            0x00000000_0000_4000_8000_00000000b073 => Some(Level::Hard),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct MatchId(pub Uuid);

impl fmt::Display for MatchId {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(f)
    }
}
