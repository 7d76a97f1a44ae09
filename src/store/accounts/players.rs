//! Accounts as other people see them.

use serde::{Deserialize, Serialize};
use uuid::Uuid;

use crate::{
    model::{AccountId, AccountKind, Page, Paging, Player, Rating, Result},
    rules::Time,
    store::{Conn, sql::sql, types::row},
};

row! {
    struct PlayerRow {
        id: AccountId,
        username: String,
        kind: AccountKind,
        created_at: Time,
        rating: f64,
        deviation: f64,
        volatility: f64,
        rated_matches: i32,
        is_moderator: bool,
        is_banned: bool,
        away_until: Option<Time>,
    }
}

impl From<PlayerRow> for Player {
    fn from(row: PlayerRow) -> Self {
        let rating = Rating {
            value: row.rating,
            deviation: row.deviation,
            volatility: row.volatility,
            matches: row.rated_matches as u32,
        };
        Self {
            id: row.id,
            username: row.username,
            kind: row.kind,
            created_at: row.created_at,
            rating,
            is_moderator: row.is_moderator,
            is_banned: row.is_banned,
            away_until: row.away_until,
        }
    }
}

/// Loads those of these players that exist, in no particular order.
pub fn load(conn: &mut Conn, ids: &[AccountId], now: Time) -> Result<Vec<Player>> {
    let rows: Vec<PlayerRow> = sql(
        "SELECT id, username, kind, created_at, rating, deviation, volatility, rated_matches,
                moderator, status = 'banned', CASE WHEN away_until > $2 THEN away_until END
         FROM accounts JOIN standings ON account_id = id
         WHERE id = ANY($1) AND account_id = ANY($1)",
    )
    .bind(ids.to_vec())
    .bind(now)
    .rows(conn)?;
    Ok(rows.into_iter().map(Player::from).collect())
}

/// A search's cursor: the last search key and id.
#[derive(Default, Serialize, Deserialize)]
struct SearchCursor(String, Uuid);

row! {
    struct Found {
        search_key: String,
        id: AccountId,
    }
}

/// The players whose search key contains `key`, in the order of their search keys.
pub fn search(conn: &mut Conn, key: &str, paging: &Paging) -> Result<Page<AccountId>> {
    let SearchCursor(after_key, after_id) = paging.after()?.unwrap_or_default();
    let rows: Vec<Found> = sql("SELECT search_key, id FROM accounts
         WHERE status = 'active' AND NOT abandoned AND strpos(search_key, $1) > 0
           AND (search_key, id) > ($2, $3)
         ORDER BY search_key, id LIMIT $4")
    .bind(key)
    .bind(after_key.replace('\0', ""))
    .bind(after_id)
    .bind(i64::from(paging.rows()))
    .rows(conn)?;
    let page = paging.page(rows, |row| SearchCursor(row.search_key.clone(), row.id.0));
    Ok(page.map(|row| row.id))
}
