//! A notice tells a player who is away that something has happened. It never contains a card.

use base64::{Engine, engine::general_purpose::STANDARD};
use strum::{EnumString, IntoStaticStr, VariantArray};
use uuid::Uuid;

use super::{AccountId, MatchId, random_secret};
use crate::rules::{Ending, Seat, Time};

/// The `type` of a notice. The names are sent and stored, so they never change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, EnumString, IntoStaticStr)]
#[strum(const_into_str)]
pub enum NoticeKind {
    #[strum(serialize = "match.challenged")]
    Challenged,
    #[strum(serialize = "match.started")]
    Started,
    #[strum(serialize = "match.your_turn")]
    YourTurn,
    #[strum(serialize = "match.reminder")]
    Reminder,
    #[strum(serialize = "match.ended")]
    Ended,
    #[strum(serialize = "ping")]
    Ping,
}

/// A notice that is ready to be delivered.
#[derive(Clone, Debug)]
pub struct Notice {
    /// Every retry has the same id, so that a receiver can drop duplicates.
    pub id: Uuid,
    pub kind: NoticeKind,
    pub timestamp: Time,
    /// The match that the notice is about. A ping has none.
    pub about: Option<MatchDetails>,
    /// The number of matches that wait for the recipient.
    pub badge: u32,
}

#[derive(Clone, Debug)]
pub struct MatchDetails {
    pub match_id: MatchId,
    pub version: u32,
    /// The recipient's seat.
    pub seat: Seat,
    pub opponent: Option<(AccountId, String)>,
    pub deadline: Option<Time>,
    pub url: String,
    pub result: Option<Ending>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumString, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case", const_into_str)]
pub enum WebhookFormat {
    Standard,
    Discord,
    Slack,
}

/// A push service.
#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumString, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case", const_into_str)]
pub enum Provider {
    Fcm,
    Apns,
    ApnsSandbox,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumString, IntoStaticStr, VariantArray)]
#[strum(const_into_str)]
pub enum Language {
    #[strum(serialize = "en")]
    English,
    #[strum(serialize = "vi")]
    Vietnamese,
}

/// Where an endpoint's notices are sent. It has no `Debug`, so that it cannot be logged: even the
/// URL of a chat webhook is a credential.
#[derive(Clone)]
pub enum Destination {
    Webhook {
        url: String,
        format: WebhookFormat,
        secret: String,
    },
    Device {
        provider: Provider,
        token: String,
        is_fid: bool,
        language: Language,
    },
}

/// A new signing secret, in the form that the Standard Webhooks libraries read.
pub fn webhook_secret() -> String {
    format!("whsec_{}", STANDARD.encode(random_secret()))
}
