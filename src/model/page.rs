//! Lists, a page at a time. A cursor is the sort key of the last row, so rows do not shift under a reader.

use std::str::FromStr;

use base64::{Engine, engine::general_purpose::URL_SAFE_NO_PAD};
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use super::{Error, Result};
use crate::rules::Time;

pub struct Page<T> {
    pub items: Vec<T>,
    pub next_cursor: Option<String>,
}

impl<T> Page<T> {
    pub fn map<U>(self, convert: impl FnMut(T) -> U) -> Page<U> {
        Page {
            items: self.items.into_iter().map(convert).collect(),
            next_cursor: self.next_cursor,
        }
    }
}

#[derive(Clone)]
pub struct Paging {
    /// Names the list and its order, so that a cursor of another is refused.
    pub list: String,
    pub limit: u32,
    pub cursor: Option<String>,
}

impl Paging {
    /// The sort key that this page starts after.
    pub fn after<K: DeserializeOwned>(&self) -> Result<Option<K>> {
        let decode = |cursor: &String| {
            let json = URL_SAFE_NO_PAD.decode(cursor.trim()).ok()?;
            let (list, key): (String, K) = serde_json::from_slice(&json).ok()?;
            (list == self.list).then_some(key)
        };
        let refusal = || {
            Error::invalid(
                "cursor",
                "pass the next_cursor of this same list, unchanged",
            )
        };
        self.cursor
            .as_ref()
            .map(|cursor| decode(cursor).ok_or_else(refusal))
            .transpose()
    }

    /// One more than the limit, which shows whether another page follows.
    pub fn rows(&self) -> u32 {
        self.limit + 1
    }

    pub fn page<T, K: Serialize>(&self, mut rows: Vec<T>, key: impl Fn(&T) -> K) -> Page<T> {
        let more = rows.len() > self.limit as usize;
        rows.truncate(self.limit as usize);
        let next_cursor = (rows.last().filter(|_| more)).map(|last| {
            URL_SAFE_NO_PAD.encode(serde_json::json!([self.list, key(last)]).to_string())
        });
        Page {
            items: rows,
            next_cursor,
        }
    }
}

/// A time in a cursor: whole microseconds, in a range that Postgres takes.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(into = "i64", try_from = "i64")]
pub struct Stamp(pub Time);

impl From<Stamp> for i64 {
    fn from(stamp: Stamp) -> Self {
        stamp.0.timestamp_micros()
    }
}

impl TryFrom<i64> for Stamp {
    type Error = &'static str;

    fn try_from(micros: i64) -> Result<Self, &'static str> {
        Time::from_timestamp_micros(micros)
            .filter(|_| micros >= 0)
            .map(Self)
            .ok_or("not a time")
    }
}

impl FromStr for Stamp {
    type Err = &'static str;

    fn from_str(micros: &str) -> Result<Self, &'static str> {
        micros
            .parse::<i64>()
            .map_err(|_| "not a number")?
            .try_into()
    }
}
