//! Personal tokens.

use diesel::prelude::*;
use uuid::Uuid;

use crate::{
    model::{AccountId, Caller, Credential, Hash, Page, Paging, Result, TokenInfo},
    rules::Time,
    store::{Conn, schema::personal_tokens as tokens},
};

pub fn insert(tx: &mut Conn, account: AccountId, token: &TokenInfo, hash: Hash) -> Result<()> {
    let row = (
        tokens::id.eq(token.id),
        tokens::account_id.eq(account.0),
        tokens::name.eq(&token.name),
        tokens::token_hash.eq(hash),
        tokens::created_at.eq(token.created_at),
    );
    diesel::insert_into(tokens::table)
        .values(row)
        .execute(&mut tx.pg)?;
    Ok(())
}

pub fn holder(conn: &mut Conn, hash: Hash) -> Result<Option<Caller>> {
    let query = tokens::table
        .filter(tokens::token_hash.eq(hash))
        .select((tokens::account_id, tokens::id));
    let caller = |(account, id)| Caller {
        account: AccountId(account),
        credential: Credential::PersonalToken(id),
    };
    Ok(query.first(&mut conn.pg).optional()?.map(caller))
}

#[derive(Queryable, Selectable)]
#[diesel(table_name = tokens)]
struct TokenRow {
    id: Uuid,
    name: String,
    created_at: Time,
}

/// Lists an account's personal tokens, newest first.
pub fn list(conn: &mut Conn, account: AccountId, paging: &Paging) -> Result<Page<TokenInfo>> {
    let rows = tokens::table
        .filter(tokens::account_id.eq(account.0))
        .filter(tokens::id.lt(paging.after()?.unwrap_or(Uuid::max())))
        .select(TokenRow::as_select())
        .order(tokens::id.desc())
        .limit(paging.rows().into())
        .load(&mut conn.pg)?;
    Ok(paging.page(rows, |row| row.id).map(|row| TokenInfo {
        id: row.id,
        name: row.name,
        created_at: row.created_at,
    }))
}

pub fn ids(conn: &mut Conn, account: AccountId) -> Result<Vec<Uuid>> {
    Ok(tokens::table
        .filter(tokens::account_id.eq(account.0))
        .select(tokens::id)
        .load(&mut conn.pg)?)
}

/// Deletes those of `ids` that are the account's, and returns them.
pub fn delete(tx: &mut Conn, account: AccountId, ids: &[Uuid]) -> Result<Vec<Uuid>> {
    let own = tokens::table.filter(tokens::account_id.eq(account.0).and(tokens::id.eq_any(ids)));
    Ok(diesel::delete(own).returning(tokens::id).load(&mut tx.pg)?)
}
