//! What a player is told while away, and where it goes. A notice holds no cards.

use base64::{Engine, engine::general_purpose::STANDARD};
use uuid::Uuid;

use super::{AccountId, MatchId, random_secret};
use crate::rules::{Ending, Seat, Time};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum NoticeKind {
    Challenged,
    Started,
    YourTurn,
    Reminder,
    Ended,
    Ping,
}

impl NoticeKind {
    pub const ALL: [Self; 6] = [
        Self::Challenged,
        Self::Started,
        Self::YourTurn,
        Self::Reminder,
        Self::Ended,
        Self::Ping,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Challenged => "match.challenged",
            Self::Started => "match.started",
            Self::YourTurn => "match.your_turn",
            Self::Reminder => "match.reminder",
            Self::Ended => "match.ended",
            Self::Ping => "ping",
        }
    }
}

#[derive(Clone, Debug)]
pub struct Notice {
    /// The same on every retry, so that a receiver can drop repeats.
    pub id: Uuid,
    pub kind: NoticeKind,
    pub timestamp: Time,
    /// None for a ping.
    pub about: Option<About>,
    /// The number of matches that wait for the recipient.
    pub badge: u32,
}

#[derive(Clone, Debug)]
pub struct About {
    pub match_id: MatchId,
    pub version: u32,
    /// The recipient's.
    pub seat: Seat,
    pub opponent: Option<(AccountId, String)>,
    pub deadline: Option<Time>,
    pub url: String,
    pub result: Option<Ending>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WebhookFormat {
    Standard,
    Discord,
    Slack,
}

impl WebhookFormat {
    pub const ALL: [Self; 3] = [Self::Standard, Self::Discord, Self::Slack];

    pub fn name(self) -> &'static str {
        match self {
            Self::Standard => "standard",
            Self::Discord => "discord",
            Self::Slack => "slack",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Provider {
    Fcm,
    Apns,
    ApnsSandbox,
}

impl Provider {
    pub const ALL: [Self; 3] = [Self::Fcm, Self::Apns, Self::ApnsSandbox];

    pub fn name(self) -> &'static str {
        match self {
            Self::Fcm => "fcm",
            Self::Apns => "apns",
            Self::ApnsSandbox => "apns_sandbox",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    English,
    Vietnamese,
}

impl Language {
    pub const ALL: [Self; 2] = [Self::English, Self::Vietnamese];

    pub fn name(self) -> &'static str {
        match self {
            Self::English => "en",
            Self::Vietnamese => "vi",
        }
    }
}

/// It has no `Debug`, so that it cannot be logged: a chat webhook's URL is a credential too.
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

/// In the form that the Standard Webhooks libraries read.
pub fn webhook_secret() -> String {
    format!("whsec_{}", STANDARD.encode(random_secret()))
}
