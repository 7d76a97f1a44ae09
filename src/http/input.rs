//! The types of request fields. Each reads its value as people type it, and describes itself to
//! OpenAPI.

use std::{borrow::Cow, convert::Infallible, fmt, time::Duration};

use chrono::{DateTime, Datelike, NaiveDate, NaiveTime};
use serde::{Deserialize, Deserializer, de};
use serde_json::{Value, json};
use strum::VariantArray;
use utoipa::{
    IntoParams, PartialSchema, ToSchema,
    openapi::{RefOr, Schema},
};
use uuid::Uuid;

use crate::{
    model::{
        Discard, Error, Follow, Invitation, Language, Order, Outcome, Paging, Password, PlayerRef,
        PushService, Username, WebhookFormat,
    },
    rules::{Card, Entropy, FirstDealer, Reason, Status, Time},
};

pub(super) fn schema(description: Value) -> RefOr<Schema> {
    serde_json::from_value(description).expect("these descriptions are JSON Schema")
}

/// Declares a field that is sent as a string, with its JSON Schema and the function that parses it.
macro_rules! text_field {
    ($name:ident($inner:ty), $schema:tt, $parse:expr) => {
        pub struct $name(pub $inner);

        impl<'de> serde::Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                let text = <String as serde::Deserialize>::deserialize(deserializer)?;
                $parse(text.as_str())
                    .map(Self)
                    .map_err(serde::de::Error::custom)
            }
        }

        impl utoipa::PartialSchema for $name {
            fn schema() -> utoipa::openapi::RefOr<utoipa::openapi::Schema> {
                let mut description = serde_json::json!($schema);
                description["type"] = description.get("type").cloned().unwrap_or("string".into());
                $crate::http::input::schema(description)
            }
        }

        impl utoipa::ToSchema for $name {}
    };
}
pub(super) use text_field;

/// Declares a field that holds the name of one of an enum's variants, in upper or lower case.
macro_rules! choice_field {
    ($name:ident($inner:ty)) => {
        $crate::http::input::text_field!(
            $name($inner),
            {"enum": $crate::http::input::names_of::<$inner>()},
            $crate::http::input::choose::<$inner>
        );
    };
}
pub(super) use choice_field;

pub(super) fn names_of<T: VariantArray + Copy + Into<&'static str>>() -> Vec<&'static str> {
    T::VARIANTS.iter().map(|&variant| variant.into()).collect()
}

pub(super) fn choose<T: VariantArray + Copy + Into<&'static str>>(text: &str) -> Result<T, String> {
    let names = names_of::<T>();
    match names
        .iter()
        .position(|name| name.eq_ignore_ascii_case(text.trim()))
    {
        Some(index) => Ok(T::VARIANTS[index]),
        None => Err(format!("use {}", names.join(" or "))),
    }
}

text_field!(CardName(Card), {}, str::parse);
text_field!(EntropyText(Entropy), {"pattern": "^[A-Za-z0-9_-]{0,64}$"}, str::parse);
text_field!(NewUsername(String), {"minLength": 2, "maxLength": 32}, any_text);
text_field!(NewPassword(Password), {"format": "password", "minLength": 8, "maxLength": 256}, str::parse);
text_field!(PlayerName(PlayerRef), {}, str::parse);
text_field!(Flag(bool), {"type": "boolean"}, flag);
text_field!(Label(String), {"minLength": 1, "maxLength": 100}, label);
text_field!(InviteText(Option<Invitation>), {"maxLength": 500}, invitation);
text_field!(GivenId(Uuid), {"format": "uuid"}, id);
text_field!(PushLanguage(Language), {}, Language::for_tag);
text_field!(DateOrTime(Time), {}, date_or_time);

choice_field!(Dealer(FirstDealer));
choice_field!(FollowRule(Follow));
choice_field!(DiscardRule(Discard));
choice_field!(MatchStatus(Status));
choice_field!(PlayerOutcome(Outcome));
choice_field!(EndReason(Reason));
choice_field!(Direction(Order));
choice_field!(NoticeFormat(WebhookFormat));
choice_field!(PushProvider(PushService));

impl NewUsername {
    /// A name is checked after deserialising, because Serde's errors cannot carry a `reason`.
    pub fn check(&self) -> Result<Username, Error> {
        Username::read(&self.0)
    }
}

fn invitation(text: &str) -> Result<Option<Invitation>, &'static str> {
    if text.chars().count() > 500 {
        return Err(
            "give an invite code, a league's id or the link to either, of at most 500 characters",
        );
    }
    Ok(Invitation::read(text))
}

fn any_text(text: &str) -> Result<String, Infallible> {
    Ok(text.to_owned())
}

fn id(text: &str) -> Result<Uuid, &'static str> {
    text.trim()
        .parse()
        .map_err(|_| "give an id, such as 0193f6c2-7d1e-7b6a-9c55-2f1a8e0b4d77")
}

fn flag(text: &str) -> Result<bool, &'static str> {
    text.trim()
        .to_ascii_lowercase()
        .parse()
        .map_err(|_| "use true or false")
}

fn label(text: &str) -> Result<String, &'static str> {
    let text = text.trim();
    if !(1..=100).contains(&text.chars().count()) || text.contains(char::is_control) {
        return Err("use 1 to 100 characters, on one line");
    }
    Ok(text.to_owned())
}

/// Reads an RFC 3339 time, or a date, which means its start in UTC.
pub fn date_or_time(text: &str) -> Result<Time, &'static str> {
    let mut text = text.trim().to_owned();
    // In a query string, the `+` of an offset arrives as a space.
    if let Some(space) = text.rfind(' ').filter(|&space| space > "2026-12-25".len()) {
        text.replace_range(space..=space, "+");
    }
    let time = match NaiveDate::parse_from_str(&text, "%Y-%m-%d") {
        Ok(date) => Some(date.and_time(NaiveTime::MIN).and_utc()),
        Err(_) => text
            .parse::<DateTime<chrono::FixedOffset>>()
            .ok()
            .map(|time| time.to_utc()),
    };
    // A year of two digits is refused, since it could just as well be a day.
    let has_full_year = text.bytes().take_while(u8::is_ascii_digit).count() == 4;
    (time.filter(|time| has_full_year && (0..=9999).contains(&time.year()))).ok_or(
        "write a date such as 2026-12-25, or a time with its zone such as 2026-12-25T09:30:00Z",
    )
}

/// A whole number in a range.
#[derive(Clone, Copy)]
pub struct Within<const LEAST: u64, const MOST: u64>(pub u64);

impl<const LEAST: u64, const MOST: u64> Within<LEAST, MOST> {
    pub fn get(self) -> u32 {
        const { assert!(MOST <= u32::MAX as u64) };
        self.0 as u32
    }
}

impl<'de, const LEAST: u64, const MOST: u64> Deserialize<'de> for Within<LEAST, MOST> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Number;
        impl de::Visitor<'_> for Number {
            type Value = u64;

            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str("a whole number")
            }

            fn visit_u64<E>(self, number: u64) -> Result<u64, E> {
                Ok(number)
            }

            // Some languages write every number as 4.0.
            fn visit_f64<E: de::Error>(self, number: f64) -> Result<u64, E> {
                (number >= 0.0 && number.fract() == 0.0)
                    .then_some(number as u64)
                    .ok_or(E::custom("not whole"))
            }
        }
        let number = deserializer
            .deserialize_u64(Number)
            .ok()
            .filter(|number| (LEAST..=MOST).contains(number));
        number.map(Self).ok_or_else(|| {
            de::Error::custom(format_args!("use a whole number from {LEAST} to {MOST}"))
        })
    }
}

impl<const LEAST: u64, const MOST: u64> PartialSchema for Within<LEAST, MOST> {
    fn schema() -> RefOr<Schema> {
        let format = if MOST <= i32::MAX as u64 {
            "int32"
        } else {
            "int64"
        };
        schema(json!({"type": "integer", "format": format, "minimum": LEAST, "maximum": MOST}))
    }
}

impl<const LEAST: u64, const MOST: u64> ToSchema for Within<LEAST, MOST> {
    fn name() -> Cow<'static, str> {
        format!("From{LEAST}To{MOST}").into()
    }
}

pub type Version = Within<0, { i32::MAX as u64 }>;
pub type Limit = Within<1, 100>;
pub type Sequence = Within<0, { (1 << 53) - 1 }>;
pub type Wait = Within<0, 50>;

pub fn duration(wait: Option<Wait>) -> Duration {
    Duration::from_secs(wait.map_or(0, |wait| wait.0))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct PageQuery {
    /// The most items in a page: by default 20, or 100 for a match's events.
    #[param(inline)]
    pub limit: Option<Limit>,
    /// The `next_cursor` of the page before.
    cursor: Option<String>,
}

impl PageQuery {
    pub fn of(self, list: &str) -> Paging {
        Paging {
            list: list.to_owned(),
            limit: self.limit.map_or(20, Limit::get),
            cursor: self.cursor,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dates_and_times_are_read_in_every_unambiguous_form() {
        for (text, utc) in [
            ("2026-03-04", "2026-03-04 00:00:00 UTC"),
            (" 2026-03-04T05:06:07Z", "2026-03-04 05:06:07 UTC"),
            ("2026-03-04t05:06:07.25z", "2026-03-04 05:06:07.250 UTC"),
            ("2026-03-04T07:00:00+07:00", "2026-03-04 00:00:00 UTC"),
            ("2026-03-04T07:00:00 07:00", "2026-03-04 00:00:00 UTC"),
            ("2026-03-04 07:00:00 0700", "2026-03-04 00:00:00 UTC"),
            ("2026-03-04T00:00:00-05:00", "2026-03-04 05:00:00 UTC"),
        ] {
            assert_eq!(date_or_time(text).unwrap().to_string(), utc, "{text}");
        }
        for text in [
            "03/04/2026",
            "1772582400",
            "2026",
            "03-04-26",
            "2026-02-30",
            "2026-03-04T05:06:07",
            "+262000-01-01",
        ] {
            assert!(date_or_time(text).is_err(), "{text}");
        }
    }
}
