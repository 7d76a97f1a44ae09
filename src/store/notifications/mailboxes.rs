//! Verified email addresses, which are endpoints. An account has at most one.

use diesel::prelude::*;

use super::endpoints::EndpointRow;
use crate::{
    model::{AccountId, EmailAddress, Endpoint, EndpointId, Result},
    rules::Time,
    store::{Conn, Tx, locks::Advisory, schema::endpoints},
};

#[diesel::dsl::auto_type(no_type_alias)]
fn mailboxes() -> _ {
    endpoints::table.filter(endpoints::address_key.is_not_null())
}

/// Makes others who would verify this address, sign in with it or count against it wait until the transaction ends.
pub fn lock(tx: &mut Tx, address: &EmailAddress) -> Result<()> {
    Advisory::Email.lock(tx, &address.inbox())
}

pub fn find(conn: &mut Conn, account: AccountId) -> Result<Option<Endpoint>> {
    let own = mailboxes().filter(endpoints::account_id.eq(account));
    let rows = own.select(EndpointRow::as_select()).load(&mut conn.pg)?;
    Ok(EndpointRow::read_all(rows)?.pop())
}

/// The account that has verified an address.
pub fn holder(conn: &mut Conn, address: &EmailAddress) -> Result<Option<AccountId>> {
    let same = mailboxes().filter(endpoints::address_key.eq(address.key()));
    Ok(same
        .select(endpoints::account_id)
        .first(&mut conn.pg)
        .optional()?)
}

pub fn holder_of_token(conn: &mut Conn, token: &str) -> Result<Option<AccountId>> {
    let same = mailboxes().filter(endpoints::secret.eq(token));
    Ok(same
        .select(endpoints::account_id)
        .first(&mut conn.pg)
        .optional()?)
}

pub fn delete(tx: &mut Tx, id: EndpointId) -> Result<()> {
    diesel::delete(mailboxes().filter(endpoints::id.eq(id))).execute(&mut tx.pg)?;
    Ok(())
}

pub fn note_digest(conn: &mut Conn, id: EndpointId, at: Time) -> Result<()> {
    diesel::update(endpoints::table.find(id))
        .set(endpoints::last_digest_at.eq(at))
        .execute(&mut conn.pg)?;
    Ok(())
}

/// Stores whether the mail server took an account's mail for its own address, or refused that for good. Anybody
/// can have a mail sent to another spelling of it, so what becomes of those does not count.
pub fn note_answer(
    conn: &mut Conn,
    account: AccountId,
    address: &EmailAddress,
    is_accepted: bool,
    at: Time,
) -> Result<()> {
    let own = mailboxes().filter(endpoints::account_id.eq(account));
    diesel::update(own.filter(endpoints::address.eq(address.as_str())))
        .set((
            endpoints::enabled.eq(is_accepted),
            endpoints::last_attempt_at.eq(at),
        ))
        .execute(&mut conn.pg)?;
    Ok(())
}
