//! Webhooks and devices, and the row that every kind of endpoint has.

use diesel::prelude::*;

use crate::{
    model::{
        AccountId, Destination, EmailAddress, Endpoint, EndpointId, Error, Health, LoginId,
        Mailbox, Page, Paging, PushKeys, PushService, Recipient, Result, TokenId,
    },
    rules::Time,
    store::{Conn, Tx, locks::Advisory, schema::endpoints},
};

#[derive(Default, Queryable, QueryableByName, Selectable, Insertable)]
#[diesel(table_name = endpoints, treat_none_as_default_value = false)]
pub(super) struct EndpointRow {
    id: EndpointId,
    account_id: AccountId,
    token_id: Option<TokenId>,
    kind: String,
    address: String,
    secret: Option<String>,
    is_fid: bool,
    all_notices: bool,
    push_keys: Option<Vec<u8>>,
    language: Option<String>,
    created_at: Time,
    enabled: bool,
    last_attempt_at: Option<Time>,
    last_error: Option<String>,
    failing_since: Option<Time>,
    address_key: Option<String>,
    last_digest_at: Option<Time>,
}

impl EndpointRow {
    pub fn new(endpoint: Endpoint) -> Self {
        let common = Self {
            id: endpoint.id,
            account_id: endpoint.account,
            token_id: endpoint.token,
            all_notices: endpoint.all_notices,
            created_at: endpoint.created_at,
            enabled: endpoint.health.enabled,
            last_attempt_at: endpoint.health.last_attempt_at,
            last_error: endpoint.health.last_error,
            failing_since: endpoint.health.failing_since,
            ..Self::default()
        };
        match endpoint.destination {
            Destination::Webhook {
                url,
                format,
                secret,
            } => Self {
                kind: format.into_str().to_owned(),
                address: url,
                secret: Some(secret),
                ..common
            },
            Destination::Device {
                service,
                token,
                is_fid,
                language,
            } => Self {
                kind: service.into_str().to_owned(),
                address: token,
                is_fid,
                language: Some(language.into_str().to_owned()),
                ..common
            },
            Destination::Browser {
                url,
                keys,
                language,
            } => Self {
                kind: PushService::WebPush.into_str().to_owned(),
                address: url,
                push_keys: Some([&keys.public_key[..], &keys.auth].concat()),
                language: Some(language.into_str().to_owned()),
                ..common
            },
            Destination::Email(mailbox) => Self {
                kind: "email".to_owned(),
                address: mailbox.to.address.as_str().to_owned(),
                address_key: Some(mailbox.to.address.key()),
                language: Some(mailbox.to.language.into_str().to_owned()),
                secret: Some(mailbox.unsubscribe_token),
                last_digest_at: mailbox.last_digest_at,
                ..common
            },
        }
    }

    pub fn read_all(rows: Vec<Self>) -> Result<Vec<Endpoint>> {
        let endpoints: Option<_> = rows.into_iter().map(Self::read).collect();
        endpoints.ok_or_else(|| Error::internal("a stored endpoint is damaged"))
    }

    fn read(self) -> Option<Endpoint> {
        let destination = match self.secret {
            Some(unsubscribe_token) if self.address_key.is_some() => Destination::Email(Mailbox {
                to: Recipient {
                    address: EmailAddress::stored(self.address),
                    language: self.language?.parse().ok()?,
                },
                unsubscribe_token,
                last_digest_at: self.last_digest_at,
            }),
            Some(secret) => Destination::Webhook {
                url: self.address,
                format: self.kind.parse().ok()?,
                secret,
            },
            None if self.kind == PushService::WebPush.into_str() => {
                let (public_key, &auth) = self.push_keys.as_ref()?.split_last_chunk()?;
                let keys = PushKeys {
                    public_key: public_key.to_vec(),
                    auth,
                };
                Destination::Browser {
                    url: self.address,
                    keys,
                    language: self.language?.parse().ok()?,
                }
            }
            None => Destination::Device {
                service: self.kind.parse().ok()?,
                language: self.language?.parse().ok()?,
                token: self.address,
                is_fid: self.is_fid,
            },
        };
        let health = Health {
            enabled: self.enabled,
            last_attempt_at: self.last_attempt_at,
            last_error: self.last_error,
            failing_since: self.failing_since,
        };
        Some(Endpoint {
            id: self.id,
            account: self.account_id,
            token: self.token_id,
            destination,
            all_notices: self.all_notices,
            created_at: self.created_at,
            health,
        })
    }
}

#[diesel::dsl::auto_type(no_type_alias)]
fn webhooks_of(account: AccountId) -> _ {
    endpoints::table
        .filter(endpoints::account_id.eq(account))
        .filter(endpoints::login_id.is_null())
        .filter(endpoints::address_key.is_null())
}

/// Stores a webhook or a mailbox.
pub fn insert(tx: &mut Tx, endpoint: Endpoint) -> Result<()> {
    diesel::insert_into(endpoints::table)
        .values(EndpointRow::new(endpoint))
        .execute(&mut tx.pg)?;
    Ok(())
}

/// Lists an account's webhooks, newest first.
pub fn list_webhooks(
    conn: &mut Conn,
    account: AccountId,
    paging: &Paging,
) -> Result<Page<Endpoint>> {
    let query =
        webhooks_of(account).filter(endpoints::id.lt(paging.after()?.unwrap_or(EndpointId::MAX)));
    let rows = query
        .select(EndpointRow::as_select())
        .order(endpoints::id.desc())
        .limit(paging.rows().into())
        .load(&mut conn.pg)?;
    Ok(paging.page(EndpointRow::read_all(rows)?, |webhook| webhook.id))
}

pub fn webhook_ids(conn: &mut Conn, account: AccountId) -> Result<Vec<EndpointId>> {
    Ok(webhooks_of(account)
        .select(endpoints::id)
        .load(&mut conn.pg)?)
}

/// Deletes those of `ids` that are the account's webhooks, and returns how many that was.
pub fn delete_webhooks(conn: &mut Conn, account: AccountId, ids: &[EndpointId]) -> Result<usize> {
    Ok(
        diesel::delete(webhooks_of(account).filter(endpoints::id.eq_any(ids)))
            .execute(&mut conn.pg)?,
    )
}

/// Sets a login's device, and removes the same token from any other login. An existing row is
/// updated in place so that its queued notices survive, since apps register at every launch.
pub fn put_device(tx: &mut Tx, login: LoginId, device: Endpoint) -> Result<()> {
    let row = EndpointRow::new(device);
    Advisory::Device.lock(tx, &row.address)?;
    let same_token = endpoints::table.filter(endpoints::address.eq(&row.address));
    diesel::delete(same_token.filter(endpoints::login_id.ne(login))).execute(&mut tx.pg)?;
    let changes = (
        endpoints::kind.eq(&row.kind),
        endpoints::address.eq(&row.address),
        endpoints::is_fid.eq(row.is_fid),
        endpoints::all_notices.eq(row.all_notices),
        endpoints::push_keys.eq(&row.push_keys),
        endpoints::language.eq(&row.language),
    );
    let insert =
        diesel::insert_into(endpoints::table).values((&row, endpoints::login_id.eq(login)));
    insert
        .on_conflict(endpoints::login_id)
        .do_update()
        .set(changes)
        .execute(&mut tx.pg)?;
    Ok(())
}

/// The devices of these logins.
pub fn devices(conn: &mut Conn, logins: &[LoginId]) -> Result<Vec<Endpoint>> {
    let query = endpoints::table.filter(endpoints::login_id.eq_any(logins));
    let rows = query.select(EndpointRow::as_select()).load(&mut conn.pg)?;
    EndpointRow::read_all(rows)
}

pub fn delete_device(conn: &mut Conn, login: LoginId) -> Result<()> {
    diesel::delete(endpoints::table.filter(endpoints::login_id.eq(login))).execute(&mut conn.pg)?;
    Ok(())
}
