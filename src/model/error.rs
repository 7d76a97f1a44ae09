//! The errors that use cases return. `http::problem` gives each its status and code.

use std::{borrow::Cow, fmt::Display};

use super::{BadName, Closure, Denial, Limit, MatchId, timestamp};
use crate::rules::{Card, Cards, Refusal, Time};

pub type Result<T, E = Error> = std::result::Result<T, E>;

const TRY_AGAIN: &str = "The server cannot answer right now. Try again shortly; repeat a move with its expected_version or key.";

/// An error's `Display` text goes to the client, and says what to do. A `cause` goes only to the
/// operator's log.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Error {
    #[error("{0}")]
    Malformed(String),
    #[error("{detail}")]
    InvalidField {
        field: Cow<'static, str>,
        detail: String,
    },
    /// A name or other text that users see was refused.
    #[error("{field}: {problem}.")]
    InvalidName {
        field: &'static str,
        problem: BadName,
    },
    #[error("Send a body of at most 16 KiB.")]
    TooLarge,
    #[error("This path takes {allowed}.")]
    MethodNotAllowed { allowed: String },

    #[error(
        "The token is missing, is not valid, or has been revoked. Sign in, and send `Authorization: Bearer <token>`."
    )]
    Unauthenticated,
    #[error("The access token has expired. Get a new one from POST /v1/auth/refresh.")]
    TokenExpired,
    #[error("{0}")]
    InvalidCredentials(&'static str),
    /// A provider is set up to give tokens of a kind that cannot be checked.
    #[error("{0}")]
    UnsupportedToken(String),
    #[error("{0}")]
    AccountBanned(Box<super::Ban>),
    #[error("That is not this account's password. Type it again.")]
    WrongPassword,
    #[error("{0}")]
    RegistrationClosed(#[from] Closure),
    #[error("That username is taken. Choose another.")]
    UsernameTaken,
    #[error("Another account has this identity. Sign in with it, and unlink it there first.")]
    IdentityTaken,
    #[error("The sign-in provider cannot be reached right now. Try again shortly.")]
    ProviderUnavailable { cause: String },
    #[error("{1}")]
    Forbidden(Denial, &'static str),
    #[error(
        "This name stays until {}. A moderator gave it, for this reason: “{reason}”",
        timestamp(*until)
    )]
    NameLocked { until: Time, reason: String },
    #[error("There is no such {0}.")]
    NotFound(&'static str),
    #[error(
        "This server has no email. Its operator turns that on with PREFERENCE_SMTP_URL and PREFERENCE_EMAIL_FROM."
    )]
    NoEmail,

    #[error("Only a player of this match can do that. Check which account you are signed in as.")]
    NotAPlayer,
    #[error("You cannot play against yourself. Let somebody else take the other seat.")]
    OwnMatch,
    #[error("The match has not finished. Ask again once its status is `finished`.")]
    MatchNotFinished,
    #[error("The match is not rated, so it has no change of rating to take back.")]
    MatchNotRated,
    #[error("Messages can be written from a match's start until 7 days after its end.")]
    MessagesClosed,
    #[error("The league has started or was cancelled. Fetch it to see its status.")]
    LeagueNotOpen,
    #[error(
        "A league needs at least 3 players. Share its url, and start it once they have joined."
    )]
    LeagueTooSmall,
    #[error("The league has not finished. Ask again once its status is `finished`.")]
    LeagueNotFinished,
    #[error(
        "Some changes after that sequence are over 90 days old, and gone. Export everything again, and read the feed without `after`."
    )]
    ChangesExpired,
    #[error("The match is now at version {version}. Fetch it, and decide again.")]
    StaleVersion { version: u32 },
    #[error("hand_number is not that of the hand in play. Fetch the match, and plan again.")]
    PlanForOtherHand { version: u32 },
    #[error("{}", advice(*.0))]
    Refused(#[from] Refusal),
    #[error("{field}: you do not hold {card}. Plan only with the cards in legal_cards.")]
    PlannedCardNotHeld {
        field: &'static str,
        card: Card,
        held: Cards,
    },
    #[error(
        "This Idempotency-Key was used for a different request. Use a new key for each new request."
    )]
    KeyReused,
    #[error("{1}")]
    LimitReached(Limit, Cow<'static, str>),

    #[error("Too many requests of this kind. Try again in {seconds} s.")]
    RateLimited { seconds: u64 },
    /// Another writer changed the match first. Use cases retry, so a client sees this only if that
    /// keeps happening.
    #[error("The match kept changing while this request ran. Try again.")]
    Raced,
    /// A temporary failure. If it interrupted a commit, that commit may or may not have happened.
    #[error("{TRY_AGAIN}")]
    Unavailable { cause: String },
    #[error("{TRY_AGAIN}")]
    DiskFull,
    #[error(
        "Something went wrong on the server. Give its operator the X-Request-Id of this answer."
    )]
    Internal { cause: String },
    /// One match's stored log cannot be read. Lists leave such a match out.
    #[error(
        "A stored match is damaged. Give the server's operator the X-Request-Id of this answer."
    )]
    UnreadableLog { cause: String },
    /// The node has as many streams and long polls open as its file descriptors allow.
    #[error("This server has no room for another stream or wait. Try again shortly.")]
    NoRoomForStream,
}

impl Error {
    /// A private match gets the same answer as one that does not exist, so that outsiders cannot
    /// tell them apart.
    pub const NO_MATCH: Self = Self::NotFound("match that you may see");

    /// For the operator, with the cause that API clients are not shown.
    pub fn for_operator(self) -> anyhow::Error {
        anyhow::anyhow!(self.cause())
    }

    pub fn invalid(field: impl Into<Cow<'static, str>>, advice: impl Display) -> Self {
        let field = field.into();
        Self::InvalidField {
            detail: format!("{field}: {advice}."),
            field,
        }
    }

    pub fn unavailable(cause: impl Display) -> Self {
        Self::Unavailable {
            cause: cause.to_string(),
        }
    }

    pub fn internal(cause: impl Display) -> Self {
        Self::Internal {
            cause: cause.to_string(),
        }
    }

    pub fn damaged_log(id: MatchId, fault: impl Display) -> Self {
        Self::UnreadableLog {
            cause: format!("match {id}: {fault}"),
        }
    }

    pub fn is_servers_fault(&self) -> bool {
        self.is_temporary() || matches!(self, Self::Internal { .. })
    }

    /// Whether the same request may well succeed a little later.
    pub fn is_temporary(&self) -> bool {
        matches!(
            self,
            Self::Unavailable { .. }
                | Self::ProviderUnavailable { .. }
                | Self::DiskFull
                | Self::Raced
                | Self::NoRoomForStream
        )
    }

    /// What went wrong, in words for the operator.
    pub fn cause(&self) -> String {
        match self {
            Self::Unavailable { cause }
            | Self::ProviderUnavailable { cause }
            | Self::Internal { cause }
            | Self::UnreadableLog { cause } => cause.clone(),
            Self::NoRoomForStream => {
                "streams are at the most that the limit on open files allows".to_owned()
            }
            Self::DiskFull => "the database's disk is full".to_owned(),
            refusal => refusal.to_string(),
        }
    }
}

/// Turns the failure to read one match's log into `None`, so that work on many matches can go on.
pub fn unless_unreadable<T>(result: Result<T>) -> Result<Option<T>> {
    match result {
        Err(Error::UnreadableLog { .. }) => Ok(None),
        result => result.map(Some),
    }
}

/// The same for a match that was known to exist, and may since have been set aside.
pub fn unless_gone<T>(result: Result<T>) -> Result<Option<T>> {
    match result {
        Err(Error::NotFound(_)) => Ok(None),
        result => unless_unreadable(result),
    }
}

fn advice(refusal: Refusal) -> &'static str {
    match refusal {
        Refusal::NotWaiting => {
            "The match has started or is over. Find another in GET /v1/lobby, or resign if you play in it and want to leave."
        }
        Refusal::NotActive => "The match is not being played. Fetch it to see its status.",
        Refusal::NotYourTurn => {
            "It is your opponent's turn. Wait for it with GET /v1/matches/{id}?after=V&wait=50."
        }
        Refusal::CardNotHeld { .. } => "You do not hold that card. Play one of legal_cards.",
        Refusal::MustFollowSuit { .. } => {
            "You must follow the suit that was led. Play one of legal_cards."
        }
    }
}
