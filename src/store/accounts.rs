//! Accounts.

use diesel::prelude::*;
use uuid::Uuid;

use super::{
    Conn,
    schema::{accounts, standings},
    sql::sql,
    standings::RatingRow,
};
use crate::{
    model::{
        Account, AccountId, AccountKind, AccountStatus, Error, Hash, Player, Result, Username,
        name_key, random_secret, search_key,
    },
    rules::{Secret, Time},
};

/// An account with what not even its owner may see.
pub struct Stored {
    pub account: Account,
    pub password_hash: Option<String>,
    pub recovery_hash: Option<Vec<u8>>,
    pub next_secret: Secret,
}

#[derive(Queryable, Selectable)]
#[diesel(table_name = accounts)]
struct Row {
    id: Uuid,
    username: String,
    kind: String,
    status: String,
    password_hash: Option<String>,
    recovery_hash: Option<Vec<u8>>,
    next_secret: Vec<u8>,
    created_at: Time,
}

impl From<Row> for Stored {
    fn from(row: Row) -> Self {
        let next_secret = Secret(
            row.next_secret
                .try_into()
                .expect("a constraint holds the length at 32"),
        );
        let account = Account {
            id: AccountId(row.id),
            username: row.username,
            kind: kind(&row.kind),
            status: status(&row.status),
            created_at: row.created_at,
            next_commitment: next_secret.commitment(),
        };
        Self {
            account,
            password_hash: row.password_hash,
            recovery_hash: row.recovery_hash,
            next_secret,
        }
    }
}

fn kind(stored: &str) -> AccountKind {
    match stored {
        "guest" => AccountKind::Guest,
        "bot" => AccountKind::Bot,
        _ => AccountKind::Registered,
    }
}

pub(super) fn status(stored: &str) -> AccountStatus {
    match stored {
        "active" => AccountStatus::Active,
        "erased" => AccountStatus::Erased,
        _ => AccountStatus::Banned,
    }
}

#[derive(Insertable, AsChangeset)]
#[diesel(table_name = accounts, treat_none_as_default_value = false)]
struct Name<'a> {
    username: &'a str,
    name_key: String,
    search_key: String,
}

impl<'a> From<&'a Username> for Name<'a> {
    fn from(name: &'a Username) -> Self {
        Self {
            username: name.as_str(),
            name_key: name_key(name.as_str()),
            search_key: search_key(name.as_str()),
        }
    }
}

/// Without a password, the account is a guest's.
pub fn insert(
    tx: &mut Conn,
    name: &Username,
    password_hash: Option<&str>,
    now: Time,
) -> Result<Account> {
    let id = Uuid::now_v7();
    let values = (
        accounts::id.eq(id),
        Name::from(name),
        accounts::kind.eq(if password_hash.is_some() {
            "registered"
        } else {
            "guest"
        }),
        accounts::password_hash.eq(password_hash),
        accounts::next_secret.eq(random_secret()),
        accounts::created_at.eq(now),
    );
    let row = diesel::insert_into(accounts::table)
        .values(values)
        .returning(Row::as_select())
        .get_result(&mut tx.pg)?;
    diesel::insert_into(standings::table)
        .values(standings::account_id.eq(id))
        .execute(&mut tx.pg)?;
    Ok(Stored::from(row).account)
}

pub fn find(conn: &mut Conn, id: AccountId) -> Result<Option<Stored>> {
    Ok(accounts::table
        .find(id.0)
        .select(Row::as_select())
        .first(&mut conn.pg)
        .optional()?
        .map(Stored::from))
}

pub fn find_by_name(conn: &mut Conn, key: &str) -> Result<Option<Stored>> {
    let query = accounts::table
        .filter(accounts::name_key.eq(key))
        .select(Row::as_select());
    Ok(query.first(&mut conn.pg).optional()?.map(Stored::from))
}

/// Locks these accounts, in the order of their ids, and returns them in the order given.
pub fn lock(tx: &mut Conn, ids: &[AccountId]) -> Result<Vec<Stored>> {
    let query = accounts::table
        .filter(accounts::id.eq_any(ids.iter().map(|id| id.0)))
        .select(Row::as_select());
    let mut rows: Vec<Row> = query
        .order(accounts::id)
        .for_no_key_update()
        .load(&mut tx.pg)?;
    if rows.len() != ids.len() {
        return Err(Error::NotFound("player"));
    }
    rows.sort_by_key(|row| ids.iter().position(|id| id.0 == row.id));
    Ok(rows.into_iter().map(Stored::from).collect())
}

pub fn lock_one(tx: &mut Conn, id: AccountId) -> Result<Stored> {
    Ok(lock(tx, &[id])?.remove(0))
}

pub fn rename(tx: &mut Conn, id: AccountId, name: &Username) -> Result<Account> {
    let update = diesel::update(accounts::table.find(id.0)).set(Name::from(name));
    Ok(Stored::from(update.returning(Row::as_select()).get_result(&mut tx.pg)?).account)
}

/// An account with a password is no longer a guest's.
pub fn set_password(tx: &mut Conn, id: AccountId, hash: &str) -> Result<()> {
    let changes = (
        accounts::password_hash.eq(hash),
        accounts::kind.eq("registered"),
    );
    diesel::update(accounts::table.find(id.0))
        .set(changes)
        .execute(&mut tx.pg)?;
    Ok(())
}

pub fn set_recovery_hash(tx: &mut Conn, id: AccountId, hash: Option<Hash>) -> Result<()> {
    diesel::update(accounts::table.find(id.0))
        .set(accounts::recovery_hash.eq(hash))
        .execute(&mut tx.pg)?;
    Ok(())
}

/// Erasure drops the password, and is final. Any status but active leaves the account closing.
pub fn set_status(conn: &mut Conn, id: AccountId, status: AccountStatus) -> Result<()> {
    let status = match status {
        AccountStatus::Active => "active",
        AccountStatus::Banned => "banned",
        AccountStatus::Erased => "erased",
    };
    sql("UPDATE accounts
         SET status = $2, closing = $2 <> 'active', password_hash = CASE WHEN $2 <> 'erased' THEN password_hash END
         WHERE id = $1 AND status <> 'erased'")
    .bind(id.0)
    .bind(status)
    .run(conn)?;
    Ok(())
}

/// The banned or erased accounts that may still have open matches.
pub fn closing(conn: &mut Conn) -> Result<Vec<AccountId>> {
    let ids = accounts::table
        .filter(accounts::closing)
        .select(accounts::id)
        .load(&mut conn.pg)?;
    Ok(ids.into_iter().map(AccountId).collect())
}

pub fn set_closed(conn: &mut Conn, id: AccountId) -> Result<()> {
    diesel::update(accounts::table.find(id.0))
        .set(accounts::closing.eq(false))
        .execute(&mut conn.pg)?;
    Ok(())
}

/// Uses up a locked account's next secret.
pub fn replace_secret(tx: &mut Conn, id: AccountId) -> Result<()> {
    diesel::update(accounts::table.find(id.0))
        .set(accounts::next_secret.eq(random_secret()))
        .execute(&mut tx.pg)?;
    Ok(())
}

#[derive(Queryable, Selectable)]
#[diesel(table_name = accounts)]
pub(super) struct PlayerRow {
    id: Uuid,
    username: String,
    kind: String,
    created_at: Time,
    #[diesel(embed)]
    rating: RatingRow,
}

impl From<PlayerRow> for Player {
    fn from(row: PlayerRow) -> Self {
        let PlayerRow {
            id,
            username,
            created_at,
            ..
        } = row;
        Self {
            id: AccountId(id),
            username,
            kind: kind(&row.kind),
            created_at,
            rating: row.rating.into(),
        }
    }
}

/// Those of these players that exist, in no order.
pub fn players(conn: &mut Conn, ids: &[AccountId]) -> Result<Vec<Player>> {
    let ids: Vec<_> = ids.iter().map(|id| id.0).collect();
    let query = (accounts::table.inner_join(standings::table))
        .filter(
            accounts::id
                .eq_any(&ids)
                .and(standings::account_id.eq_any(&ids)),
        )
        .select(PlayerRow::as_select());
    Ok(query
        .load::<PlayerRow>(&mut conn.pg)?
        .into_iter()
        .map(Player::from)
        .collect())
}

/// The key that signs access tokens. The first node to ask makes it.
pub fn signing_key(conn: &mut Conn) -> Result<Vec<u8>> {
    sql("INSERT INTO secrets VALUES ('jwt', $1) ON CONFLICT DO NOTHING")
        .bind(random_secret().to_vec())
        .run(conn)?;
    sql("SELECT value FROM secrets WHERE name = 'jwt'").row(conn)
}
