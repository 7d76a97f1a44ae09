//! What the JSON of all features has in common. A field without a value is left out, and is never
//! `null`.

use serde::{Serialize, Serializer};
use utoipa::ToSchema;

use crate::rules::{Card, Cards, Time};

#[derive(Clone, Copy, ToSchema)]
#[schema(value_type = String, format = DateTime, description = "")]
pub struct Timestamp(pub Time);

impl Timestamp {
    pub fn text(self) -> String {
        crate::model::timestamp(self.0)
    }
}

impl Serialize for Timestamp {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.text())
    }
}

pub fn to_json(value: &impl Serialize) -> Vec<u8> {
    // This fits most matches, which saves growing the buffer four times.
    let mut json = Vec::with_capacity(2048);
    serde_json::to_writer(&mut json, value).expect("wire types always serialise");
    json
}

/// The names of a set of cards, in sorted order.
pub fn names(cards: Cards) -> Vec<&'static str> {
    cards.iter().map(Card::name).collect()
}

/// Declares the type of one page of a list. With a generic type, client generators would get an
/// unnamed copy of the item's schema.
macro_rules! list {
    ($list:ident of $item:ident) => {
        #[serde_with::skip_serializing_none]
        #[derive(serde::Serialize, utoipa::ToSchema)]
        pub struct $list {
            items: Vec<$item>,
            /// Pass it as `cursor` for the next page. Left out on the last.
            next_cursor: Option<String>,
        }

        impl From<$crate::model::Page<$item>> for $list {
            fn from(page: $crate::model::Page<$item>) -> Self {
                Self {
                    items: page.items,
                    next_cursor: page.next_cursor,
                }
            }
        }
    };
}
pub(super) use list;
