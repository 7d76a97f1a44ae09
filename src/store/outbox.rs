//! The queue of notices. A node leases an endpoint and not a notice, so that each gets one delivery at a time.

use diesel::prelude::*;
use uuid::Uuid;

use super::{Conn, endpoints::Row, schema::endpoints, sql::sql};
use crate::{
    model::{AccountId, Destination, Endpoint, Log, MatchId, NoticeKind, Result},
    rules::Time,
};

/// A notice to be queued for every endpoint of an account.
#[derive(Clone, Copy)]
pub struct News {
    pub account: AccountId,
    pub kind: NoticeKind,
    match_id: MatchId,
    version: u32,
    at: Time,
}

impl News {
    pub fn new(account: AccountId, kind: NoticeKind, log: &Log, at: Time) -> Self {
        Self {
            account,
            kind,
            match_id: log.id,
            version: log.version(),
            at,
        }
    }
}

pub fn push(tx: &mut Conn, news: &[News]) -> Result<()> {
    if news.is_empty() {
        return Ok(());
    }
    sql("INSERT INTO outbox (endpoint_id, kind, match_id, version, created_at, due_at)
         SELECT endpoint.id, kind, match_id, version, at, at
         FROM unnest($1, $2, $3, $4, $5) AS news (account, kind, match_id, version, at)
         CROSS JOIN LATERAL (SELECT id FROM endpoints WHERE account_id = account AND enabled OFFSET 0) endpoint")
    .column(news, |news| news.account.0)
    .column(news, |news| news.kind.name())
    .column(news, |news| news.match_id.0)
    .column(news, |news| news.version as i32)
    .column(news, |news| news.at)
    .run(tx)?;
    Ok(())
}

pub fn push_ping(conn: &mut Conn, endpoint: Uuid, now: Time) -> Result<()> {
    sql("INSERT INTO outbox (endpoint_id, kind, version, created_at, due_at) VALUES ($1, 'ping', 0, $2, $2)")
        .bind(endpoint)
        .bind(now)
        .run(conn)?;
    Ok(())
}

/// The next endpoints that have a notice due, in the order of their ids, so that none is always last.
pub fn due_after(conn: &mut Conn, endpoint: Uuid, now: Time, most: usize) -> Result<Vec<Uuid>> {
    sql("WITH due AS (
             SELECT DISTINCT endpoint_id FROM outbox WHERE endpoint_id > $1 AND due_at <= $2 ORDER BY 1 LIMIT $3
         ), swept AS (
             DELETE FROM outbox WHERE id = ANY(ARRAY(
                 SELECT id FROM outbox WHERE endpoint_id = ANY(ARRAY(
                     SELECT endpoint_id FROM due WHERE NOT EXISTS (SELECT FROM endpoints WHERE id = endpoint_id OFFSET 0)
                 )) FOR UPDATE SKIP LOCKED
             ))
         )
         SELECT endpoint_id FROM due ORDER BY 1")
    .bind(endpoint)
    .bind(now)
    .bind(most as i64)
    .rows(conn)
}

pub struct Queued {
    pub id: Uuid,
    pub kind: NoticeKind,
    pub match_id: Option<MatchId>,
    pub version: u32,
    pub created_at: Time,
    pub attempts: u32,
    /// Whether its match has moved on since.
    pub is_overtaken: bool,
}

/// An endpoint that no other node will send to before `until`, with the first of its notices that are due.
pub struct Lease {
    pub endpoint: Endpoint,
    pub until: Time,
    pub notices: Vec<Queued>,
}

/// Leases those of the endpoints that are free.
pub fn lease(conn: &mut Conn, ids: &[Uuid], now: Time, until: Time) -> Result<Vec<Lease>> {
    let is_free = endpoints::busy_until
        .is_null()
        .or(endpoints::busy_until.le(now));
    let free = endpoints::table
        .filter(endpoints::id.eq_any(ids))
        .filter(is_free)
        .select(Row::as_select());
    let endpoints = conn.transaction(|tx| {
        let rows: Vec<Row> = free.for_no_key_update().skip_locked().load(&mut tx.pg)?;
        let endpoints: Vec<_> = rows.into_iter().filter_map(Row::read).collect();
        let leased = endpoints::table
            .filter(endpoints::id.eq_any(endpoints.iter().map(|endpoint| endpoint.id)));
        diesel::update(leased)
            .set(endpoints::busy_until.eq(until))
            .execute(&mut tx.pg)?;
        Ok(endpoints)
    })?;

    type Due = (i64, Uuid, String, Option<Uuid>, i32, Time, i32, bool);
    let rows: Vec<Due> = sql("SELECT leased.position, o.id, o.kind, o.match_id, o.version, o.created_at, o.attempts,
                o.version IS DISTINCT FROM (SELECT version FROM matches WHERE id = o.match_id)
         FROM unnest($1) WITH ORDINALITY AS leased (id, position) CROSS JOIN LATERAL (
             SELECT * FROM outbox WHERE endpoint_id = leased.id AND due_at <= $2 ORDER BY due_at, version LIMIT 250
         ) o")
    .column(&endpoints, |endpoint| endpoint.id)
    .bind(now)
    .rows(conn)?;
    let mut leases: Vec<_> = endpoints
        .into_iter()
        .map(|endpoint| Lease {
            endpoint,
            until,
            notices: Vec::new(),
        })
        .collect();
    for (position, id, kind, match_id, version, created_at, attempts, is_overtaken) in rows {
        let Some(kind) = NoticeKind::ALL
            .into_iter()
            .find(|known| known.name() == kind)
        else {
            continue;
        };
        let (match_id, version, attempts) =
            (match_id.map(MatchId), version as u32, attempts as u32);
        leases[position as usize - 1].notices.push(Queued {
            id,
            kind,
            match_id,
            version,
            created_at,
            attempts,
            is_overtaken,
        });
    }
    Ok(leases)
}

/// What became of a lease's notices. Any that it does not name stay due.
#[derive(Default)]
pub struct Report {
    pub done: Vec<Uuid>,
    pub retry: Option<(Uuid, Time)>,
    pub pause_until: Option<Time>,
}

/// Stores the report and the endpoint's health, and ends the lease if this node still holds it.
pub fn release(
    conn: &mut Conn,
    endpoint: Endpoint,
    lease_until: Time,
    report: Report,
) -> Result<()> {
    let (id, health) = (endpoint.id, endpoint.health);
    if let (Destination::Device { token, .. }, false) = (endpoint.destination, health.enabled) {
        // The login may have registered another token meanwhile.
        let query = "DELETE FROM endpoints WHERE id = $1 AND address = $2";
        sql(query).bind(id).bind(token).run(conn)?;
    }
    sql("WITH done AS (
             DELETE FROM outbox WHERE id = ANY($1)
         ), retried AS (
             UPDATE outbox SET due_at = $3, attempts = attempts + 1 WHERE id = $2
         )
         UPDATE endpoints
         SET busy_until = $6, enabled = $7 OR login_id IS NOT NULL, last_attempt_at = $8, last_error = $9, failing_since = $10
         WHERE id = $4 AND busy_until = $5")
    .bind(report.done)
    .bind(report.retry.map(|(id, _)| id))
    .bind(report.retry.map(|(_, due_at)| due_at))
    .bind(id)
    .bind(lease_until)
    .bind(report.pause_until)
    .bind(health.enabled)
    .bind(health.last_attempt_at)
    .bind(health.last_error)
    .bind(health.failing_since)
    .run(conn)?;
    Ok(())
}
