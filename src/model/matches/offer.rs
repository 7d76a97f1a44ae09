//! A request for a new match, and the settings that follow from it.

use crate::{
    model::{AccountId, AccountSettings, Discard, Error, Follow, Plan, PlayerRef, Result},
    rules::{Entropy, FirstDealer, Length, Settings, TimeControl, Visibility},
};

const DAY: u32 = 24 * 60 * 60;

/// What a request asks for the caller's own seat. What it leaves out comes from the account's
/// settings.
#[derive(Clone, Debug, Default)]
pub struct Preferences {
    pub entropy: Entropy,
    pub auto_play: Option<bool>,
    pub follow: Option<Follow>,
    pub discard: Option<Discard>,
}

/// What a seat starts with.
#[derive(Clone, Default)]
pub struct SeatChoices {
    pub entropy: Entropy,
    pub auto_play: bool,
    pub plan: Plan,
}

impl Preferences {
    pub fn or(&self, settings: &AccountSettings) -> SeatChoices {
        SeatChoices {
            entropy: self.entropy.clone(),
            auto_play: self.auto_play.unwrap_or(settings.auto_play),
            plan: Plan {
                follow: self.follow.unwrap_or(settings.follow),
                discard: self.discard.unwrap_or(settings.discard),
                hand: None,
            },
        }
    }

    /// The text that stands for this value in an idempotency key's hash. It must never change, so a
    /// later field is added only where it is given.
    pub fn canonical(&self) -> String {
        let mut text = format!(
            "{} {}",
            self.entropy.as_str(),
            self.auto_play.unwrap_or(false)
        );
        if let Some(follow) = self.follow {
            text += &format!(" follow={}", follow.into_str());
        }
        if let Some(discard) = self.discard {
            text += &format!(" discard={}", discard.into_str());
        }
        text
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ClockSource {
    Caller,
    /// The request left it out. The settings have the usual clock, which a match against a bot drops.
    Default,
}

#[derive(Clone, Debug)]
pub struct Offer {
    pub opponent: Option<PlayerRef>,
    pub settings: Settings,
    pub clock_source: ClockSource,
    pub expires_in: Option<u32>,
    pub preferences: Preferences,
}

impl Offer {
    pub const USUAL_TURN_SECONDS: u32 = 3 * DAY;

    pub fn time_control(turn_seconds: u32, bank_seconds: u32) -> Result<Option<TimeControl>> {
        match (turn_seconds, bank_seconds) {
            (1..5, _) => Err(Error::invalid(
                "turn_seconds",
                "use at least 5, or 0 for no clock",
            )),
            (0, 1..) => Err(Error::invalid(
                "bank_seconds",
                "a bank needs a clock, so set turn_seconds too",
            )),
            _ => Ok(TimeControl::unless_zero(turn_seconds, bank_seconds)),
        }
    }

    /// Settles the default clock, and checks that the settings do not contradict each other.
    pub fn checked_settings(&self, invited: Option<AccountId>) -> Result<Settings> {
        let against_bot = invited.and_then(AccountId::bot).is_some();
        let mut settings = self.settings;
        if self.clock_source == ClockSource::Default && against_bot {
            settings.clock =
                Self::time_control(0, settings.clock.unwrap_or_default().bank_seconds)?;
        }
        let needs = [
            (!against_bot, "two people, so it cannot be against a bot"),
            (
                settings.clock.is_some(),
                "a clock, so set turn_seconds above 0",
            ),
            (
                !matches!(settings.length, Length::Hands(hands) if hands % 2 == 1),
                "even hands or a target_score",
            ),
            (
                settings.first_dealer == FirstDealer::Random,
                "a random first_dealer",
            ),
            (!settings.is_private(), "to be public, so leave out private"),
        ];
        match needs.iter().find(|(met, _)| settings.rated && !met) {
            Some((_, need)) => Err(Error::invalid(
                "rated",
                format_args!("a rated match needs {need}"),
            )),
            None => Ok(settings),
        }
    }

    /// How many seconds a match waits for an opponent by default. It is about one turn, so that
    /// nobody can join a fast match hours later and win on time.
    pub fn default_expiry(settings: Settings) -> u32 {
        settings
            .clock
            .map_or(14 * DAY, |clock| clock.turn_seconds.max(120))
    }

    /// The settings as one string, which is equal for equal settings. Quick match pairs players by
    /// it, and idempotency keys hash it. Both store it, so a setting
    /// keeps its text, and a new one adds none at its default.
    pub fn terms(settings: Settings) -> String {
        let Settings {
            length,
            clock,
            first_dealer,
            allow_vacation,
            rated,
            visibility,
        } = settings;
        let TimeControl {
            turn_seconds,
            bank_seconds,
        } = clock.unwrap_or_default();
        let private = visibility == Visibility::Private;
        let unlisted = if visibility == Visibility::Unlisted {
            " unlisted=true"
        } else {
            ""
        };
        let vacation = if allow_vacation {
            ""
        } else {
            " vacation=false"
        };
        let length = match length {
            Length::Hands(hands) => format!("hands={hands}"),
            Length::TargetScore(target) => format!("target={target}"),
        };
        let dealer = match first_dealer.seat() {
            None => "drawn".to_owned(),
            Some(seat) => seat.number().to_string(),
        };
        format!(
            "{length} turn={turn_seconds} bank={bank_seconds} dealer={dealer} rated={rated} \
             private={private}{vacation}{unlisted}"
        )
    }

    /// The text that stands for this value in an idempotency key's hash. It must never change.
    pub fn canonical(&self) -> String {
        let opponent = match &self.opponent {
            None => String::new(),
            Some(PlayerRef::Me) => "me".to_owned(),
            Some(PlayerRef::Id(id)) => id.0.to_string(),
            Some(PlayerRef::NameKey(key)) => key.clone(),
        };
        let is_default = self.clock_source == ClockSource::Default;
        let mut asked = self.settings;
        if let Some(clock) = asked.clock.as_mut().filter(|_| is_default) {
            clock.turn_seconds = 0;
        }
        let terms = Self::terms(asked);
        let expires_in = self.expires_in.unwrap_or(0);
        format!(
            "{terms} {is_default} {expires_in} {} {opponent}",
            self.preferences.canonical()
        )
    }
}
