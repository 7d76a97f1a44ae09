//! The leaderboard, read from the view `ranked`.

use serde::{Deserialize, Serialize};
use uuid::Uuid;

use crate::{
    model::{AccountId, Page, Paging, Result},
    store::{Conn, sql::sql, types::row},
};

row! {
    /// What the leaderboard is sorted by, ascending.
    #[derive(Clone, Copy)]
    struct SortKey {
        provisional: bool,
        minus_rating: f64,
        account: Uuid,
    }
}

/// A player's place on the leaderboard. It is also the cursor, so ranks need no counting.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(from = "Cursor", into = "Cursor")]
pub struct Place {
    pub rank: u32,
    key: SortKey,
}

/// The form in which clients hold a [`Place`].
type Cursor = (u32, bool, f64, Uuid);

impl From<Cursor> for Place {
    fn from((rank, provisional, minus_rating, account): Cursor) -> Self {
        Self {
            rank,
            key: SortKey {
                provisional,
                minus_rating,
                account,
            },
        }
    }
}

impl From<Place> for Cursor {
    fn from(Place { rank, key }: Place) -> Self {
        (rank, key.provisional, key.minus_rating, key.account)
    }
}

impl Place {
    const ABOVE_THE_TOP: Self = Self {
        rank: 0,
        key: SortKey {
            provisional: false,
            minus_rating: f64::MIN,
            account: Uuid::nil(),
        },
    };

    pub fn account(&self) -> AccountId {
        AccountId(self.key.account)
    }
}

/// A page of the leaderboard. With `around`, the first page has that player in its middle, or is
/// empty if they have no rank.
pub fn page(conn: &mut Conn, around: Option<AccountId>, paging: &Paging) -> Result<Page<Place>> {
    let start = match (paging.after()?, around) {
        (None, Some(account)) => place_above(conn, account, (paging.limit - 1) / 2)?,
        (after, _) => Some(after.unwrap_or(Place::ABOVE_THE_TOP)),
    };
    let Some(start) = start else {
        return Ok(Page {
            items: Vec::new(),
            next_cursor: None,
        });
    };
    let query = sql("SELECT provisional, minus_rating, account_id FROM ranked
         WHERE (provisional, minus_rating, account_id) > ($1, $2, $3) ORDER BY 1, 2, 3 LIMIT $4")
    .bind(start.key.provisional)
    .bind(start.key.minus_rating)
    .bind(start.key.account)
    .bind(i64::from(paging.rows()));
    let keys: Vec<SortKey> = conn.in_index_order(|tx| query.rows(tx))?;
    let places = keys.into_iter().zip(1..).map(|(key, step)| Place {
        rank: start.rank.saturating_add(step),
        key,
    });
    Ok(paging.page(places.collect(), |&place| place))
}

row! {
    struct PlaceRow {
        rank: i64,
        provisional: bool,
        minus_rating: f64,
        account: Uuid,
    }
}

/// The place after which a page must start so that `between` other players come before `account`.
/// Returns `None` if the account has no rank.
fn place_above(conn: &mut Conn, account: AccountId, between: u32) -> Result<Option<Place>> {
    let own = sql("SELECT provisional, minus_rating, account_id FROM ranked WHERE account_id = $1")
        .bind(account);
    let Some(own) = own.optional::<SortKey>(conn)? else {
        return Ok(None);
    };
    let query = sql("WITH ahead AS NOT MATERIALIZED (
             SELECT provisional, minus_rating, account_id FROM ranked
             WHERE (provisional, minus_rating, account_id) < ($1, $2, $3)
         )
         SELECT (SELECT count(*) FROM ahead) - $4, * FROM ahead
         ORDER BY 2 DESC, 3 DESC, 4 DESC OFFSET $4 LIMIT 1")
    .bind(own.provisional)
    .bind(own.minus_rating)
    .bind(own.account)
    .bind(i64::from(between));
    let above: Option<PlaceRow> = conn.in_index_order(|tx| query.optional(tx))?;
    Ok(Some(match above {
        Some(row) => (
            row.rank as u32,
            row.provisional,
            row.minus_rating,
            row.account,
        )
            .into(),
        None => Place::ABOVE_THE_TOP,
    }))
}
