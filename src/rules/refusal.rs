//! Why the rules reject a command or a stored event.

use super::Cards;

/// Why a command is not allowed in the current state.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Refusal {
    #[error("the match is not waiting for an opponent")]
    NotWaiting,
    #[error("the match is not being played")]
    NotActive,
    #[error("it is the other player's turn")]
    NotYourTurn,
    #[error("the player does not hold the card")]
    CardNotHeld { legal: Cards },
    #[error("the player could have followed suit")]
    MustFollowSuit { legal: Cards },
}

/// Why an event is not one that the rules could have produced. The messages name no card, because
/// they are logged.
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
