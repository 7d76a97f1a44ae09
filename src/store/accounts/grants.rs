//! Apple's refresh tokens. Each belongs to an identity and an app, and to no account.

use uuid::Uuid;

use crate::{
    model::{Grant, Identity, Result},
    rules::Time,
    store::{Conn, sql::sql, types::row},
};

/// Stores a grant in place of the last one for the same identity and app, and returns its id.
pub fn upsert(tx: &mut Conn, identity: &Identity, grant: &Grant) -> Result<Uuid> {
    sql(
        "INSERT INTO grants (provider, subject, client_id, refresh_token) VALUES ($1, $2, $3, $4)
         ON CONFLICT (provider, subject, client_id) DO UPDATE
         SET refresh_token = excluded.refresh_token, orphaned_at = NULL
         RETURNING id",
    )
    .bind(identity.provider.as_str())
    .bind(identity.subject.as_str())
    .bind(grant.client_id.as_str())
    .bind(grant.refresh_token.as_str())
    .row(tx)
}

pub fn ids(conn: &mut Conn, identity: &Identity) -> Result<Vec<Uuid>> {
    sql("SELECT id FROM grants WHERE provider = $1 AND subject = $2")
        .bind(identity.provider.as_str())
        .bind(identity.subject.as_str())
        .rows(conn)
}

row! {
    struct GrantRow {
        provider: String,
        client_id: String,
        refresh_token: String,
        orphaned_at: Option<Time>,
    }
}

/// A grant whose identity no account has.
pub struct Orphan {
    pub provider: String,
    pub grant: Grant,
    /// When it was first found so.
    pub since: Time,
}

/// Records whether a grant is an orphan, and returns it if so.
pub fn mark_if_orphan(conn: &mut Conn, id: Uuid, now: Time) -> Result<Option<Orphan>> {
    let row: Option<GrantRow> = sql("UPDATE grants g SET orphaned_at = CASE
             WHEN NOT EXISTS (SELECT FROM identities WHERE provider = g.provider AND subject = g.subject)
             THEN coalesce(orphaned_at, $2)
         END
         WHERE id = $1 RETURNING provider, client_id, refresh_token, orphaned_at")
    .bind(id)
    .bind(now)
    .optional(conn)?;
    Ok(row.and_then(|row| {
        Some(Orphan {
            since: row.orphaned_at?,
            provider: row.provider,
            grant: Grant {
                client_id: row.client_id,
                refresh_token: row.refresh_token,
            },
        })
    }))
}

/// Deletes an orphan, unless a new sign-in has replaced its token meanwhile.
pub fn delete_orphan(conn: &mut Conn, id: Uuid) -> Result<()> {
    sql("DELETE FROM grants WHERE id = $1 AND orphaned_at IS NOT NULL")
        .bind(id)
        .run(conn)?;
    Ok(())
}
