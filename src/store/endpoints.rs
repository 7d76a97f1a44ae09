//! Webhooks and devices.

use diesel::prelude::*;
use uuid::Uuid;

use super::{Conn, schema::endpoints, sql::sql};
use crate::{
    model::{
        AccountId, Destination, Endpoint, Health, Language, Page, Paging, Provider, Result,
        WebhookFormat,
    },
    rules::Time,
};

#[derive(Queryable, Selectable, Insertable)]
#[diesel(table_name = endpoints, treat_none_as_default_value = false)]
pub(super) struct Row {
    id: Uuid,
    account_id: Uuid,
    kind: String,
    address: String,
    secret: Option<String>,
    is_fid: bool,
    language: Option<String>,
    created_at: Time,
    enabled: bool,
    last_attempt_at: Option<Time>,
    last_error: Option<String>,
    failing_since: Option<Time>,
}

impl Row {
    fn new(endpoint: Endpoint) -> Self {
        let (kind, address, secret, is_fid, language) = match endpoint.destination {
            Destination::Webhook {
                url,
                format,
                secret,
            } => (format.name(), url, Some(secret), false, None),
            Destination::Device {
                provider,
                token,
                is_fid,
                language,
            } => (
                provider.name(),
                token,
                None,
                is_fid,
                Some(language.name().to_owned()),
            ),
        };
        let Health {
            enabled,
            last_attempt_at,
            last_error,
            failing_since,
        } = endpoint.health;
        let (id, account_id, kind, created_at) = (
            endpoint.id,
            endpoint.account.0,
            kind.to_owned(),
            endpoint.created_at,
        );
        Self {
            id,
            account_id,
            kind,
            address,
            secret,
            is_fid,
            language,
            created_at,
            enabled,
            last_attempt_at,
            last_error,
            failing_since,
        }
    }

    /// None for a kind that only a newer node knows.
    pub fn read(self) -> Option<Endpoint> {
        let destination = match self.secret {
            Some(secret) => {
                let format = WebhookFormat::ALL
                    .into_iter()
                    .find(|format| format.name() == self.kind)?;
                Destination::Webhook {
                    url: self.address,
                    format,
                    secret,
                }
            }
            None => Destination::Device {
                provider: Provider::ALL
                    .into_iter()
                    .find(|provider| provider.name() == self.kind)?,
                language: Language::ALL
                    .into_iter()
                    .find(|language| Some(language.name()) == self.language.as_deref())?,
                token: self.address,
                is_fid: self.is_fid,
            },
        };
        let Self {
            enabled,
            last_attempt_at,
            last_error,
            failing_since,
            ..
        } = self;
        let health = Health {
            enabled,
            last_attempt_at,
            last_error,
            failing_since,
        };
        Some(Endpoint {
            id: self.id,
            account: AccountId(self.account_id),
            destination,
            created_at: self.created_at,
            health,
        })
    }
}

#[diesel::dsl::auto_type(no_type_alias)]
fn webhooks_of(account: Uuid) -> _ {
    endpoints::table
        .filter(endpoints::account_id.eq(account))
        .filter(endpoints::login_id.is_null())
}

pub fn insert_webhook(tx: &mut Conn, webhook: Endpoint) -> Result<()> {
    diesel::insert_into(endpoints::table)
        .values(Row::new(webhook))
        .execute(&mut tx.pg)?;
    Ok(())
}

/// Newest first.
pub fn list_webhooks(
    conn: &mut Conn,
    account: AccountId,
    paging: &Paging,
) -> Result<Page<Endpoint>> {
    let query =
        webhooks_of(account.0).filter(endpoints::id.lt(paging.after()?.unwrap_or(Uuid::max())));
    let rows = query
        .select(Row::as_select())
        .order(endpoints::id.desc())
        .limit(paging.rows().into())
        .load(&mut conn.pg)?;
    Ok(paging.page(
        rows.into_iter().filter_map(Row::read).collect(),
        |webhook| webhook.id,
    ))
}

pub fn webhook_ids(conn: &mut Conn, account: AccountId) -> Result<Vec<Uuid>> {
    Ok(webhooks_of(account.0)
        .select(endpoints::id)
        .load(&mut conn.pg)?)
}

/// Deletes those of `ids` that are the account's webhooks, and returns how many that was.
pub fn delete_webhooks(conn: &mut Conn, account: AccountId, ids: &[Uuid]) -> Result<usize> {
    Ok(
        diesel::delete(webhooks_of(account.0).filter(endpoints::id.eq_any(ids)))
            .execute(&mut conn.pg)?,
    )
}

/// Takes the token from any other login. This login's own notices stay queued, since apps register at each launch.
pub fn put_device(tx: &mut Conn, login: Uuid, device: Endpoint) -> Result<()> {
    let row = Row::new(device);
    sql("SELECT pg_advisory_xact_lock(hashtext('preference device'), hashtext($1))")
        .bind(row.address.as_str())
        .run(tx)?;
    sql("DELETE FROM endpoints WHERE address = $1 AND login_id <> $2")
        .bind(row.address.as_str())
        .bind(login)
        .run(tx)?;
    let changes = (
        endpoints::kind.eq(&row.kind),
        endpoints::address.eq(&row.address),
        endpoints::is_fid.eq(row.is_fid),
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

pub fn delete_device(conn: &mut Conn, login: Uuid) -> Result<()> {
    diesel::delete(endpoints::table.filter(endpoints::login_id.eq(login))).execute(&mut conn.pg)?;
    Ok(())
}
