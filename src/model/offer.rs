//! What somebody asks for in a new match, and the settings that follow from it.

use super::{Error, PlayerRef, Result};
use crate::rules::{Entropy, FirstDealer, Length, Settings};

const DAY: u32 = 24 * 60 * 60;

/// What each player chooses alone.
#[derive(Clone, Debug, Default)]
pub struct Preferences {
    pub entropy: Entropy,
    pub auto_play: bool,
}

impl Preferences {
    /// The form that idempotency keys hash.
    pub fn canonical(&self) -> String {
        format!("{} {}", self.entropy.as_str(), self.auto_play)
    }
}

#[derive(Clone, Debug)]
pub struct Offer {
    pub opponent: Option<PlayerRef>,
    /// With no clock if `turn_seconds` was left out, since the default depends on the opponent.
    pub settings: Settings,
    pub default_clock: bool,
    pub expires_in: Option<u32>,
    pub preferences: Preferences,
}

impl Offer {
    /// The settings with their defaults filled in, unless they contradict each other.
    pub fn settings(&self, against_bot: bool) -> Result<Settings> {
        let mut settings = self.settings;
        if self.default_clock && !against_bot {
            settings.turn_seconds = 3 * DAY;
        }
        if settings.bank_seconds > 0 && settings.turn_seconds == 0 {
            return Err(Error::invalid(
                "bank_seconds",
                "a bank needs a clock, so set turn_seconds too",
            ));
        }
        let needs = [
            (!against_bot, "two people, so it cannot be against a bot"),
            (
                settings.turn_seconds > 0,
                "a clock, so set turn_seconds above 0",
            ),
            (
                !matches!(settings.length, Length::Hands(hands) if hands % 2 == 1),
                "even hands or a target_score",
            ),
            (
                settings.first_dealer == FirstDealer::Drawn,
                "a random first_dealer",
            ),
            (!settings.private, "to be public, so leave out private"),
        ];
        match needs.iter().find(|(met, _)| settings.rated && !met) {
            Some((_, need)) => Err(Error::invalid(
                "rated",
                format_args!("a rated match needs {need}"),
            )),
            None => Ok(settings),
        }
    }

    /// One turn, so that nobody joins a fast match at night to win on time.
    pub fn default_expiry(settings: Settings) -> u32 {
        if settings.turn_seconds == 0 {
            14 * DAY
        } else {
            settings.turn_seconds.max(120)
        }
    }

    /// Equal for equal settings. Quick match pairs by it and idempotency keys hash it, so its form is stored.
    pub fn terms(settings: Settings) -> String {
        let Settings {
            length,
            turn_seconds,
            bank_seconds,
            first_dealer,
            rated,
            private,
        } = settings;
        let length = match length {
            Length::Hands(hands) => format!("hands={hands}"),
            Length::TargetScore(target) => format!("target={target}"),
        };
        let dealer = match first_dealer {
            FirstDealer::Drawn => "drawn".to_owned(),
            FirstDealer::Chosen(seat) => seat.number().to_string(),
        };
        format!(
            "{length} turn={turn_seconds} bank={bank_seconds} dealer={dealer} rated={rated} private={private}"
        )
    }

    /// The form that idempotency keys hash.
    pub fn canonical(&self) -> String {
        let opponent = match &self.opponent {
            None => String::new(),
            Some(PlayerRef::Me) => "me".to_owned(),
            Some(PlayerRef::Id(id)) => id.0.to_string(),
            Some(PlayerRef::NameKey(key)) => key.clone(),
        };
        let (terms, expires_in) = (Self::terms(self.settings), self.expires_in.unwrap_or(0));
        format!(
            "{terms} {} {expires_in} {} {opponent}",
            self.default_clock,
            self.preferences.canonical()
        )
    }
}
