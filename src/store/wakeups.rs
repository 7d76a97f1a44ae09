//! How a node learns that another has changed a match or an account's matches.

use diesel::connection::SimpleConnection;
use uuid::Uuid;

use super::{Conn, sql::sql};
use crate::model::Result;

pub fn listen(conn: &mut Conn) -> Result<()> {
    Ok(conn
        .pg
        .batch_execute("SET application_name = 'preference wake-ups'; LISTEN preference")?)
}

/// Tells the other nodes. Never call this within a transaction, where it takes a lock that serialises all commits.
pub fn notify(conn: &mut Conn, node: Uuid, topics: &[Uuid]) -> Result<()> {
    // A payload holds less than 8000 bytes.
    let payloads: Vec<_> = (topics.chunks(200))
        .map(|topics| {
            [node]
                .iter()
                .chain(topics)
                .map(|id| id.simple().to_string())
                .collect::<Vec<_>>()
                .join(" ")
        })
        .collect();
    sql("SELECT pg_notify('preference', payload) FROM unnest($1) AS payload")
        .bind(payloads)
        .run(conn)?;
    Ok(())
}

/// The topics that other nodes have sent since the last call. It does not block.
pub fn received(conn: &mut Conn, node: Uuid) -> Result<Vec<Uuid>> {
    let mut topics = Vec::new();
    for notification in conn.pg.notifications_iter() {
        let payload = notification?.payload;
        let mut ids = payload.split(' ').filter_map(|id| id.parse().ok());
        if ids.next() != Some(node) {
            topics.extend(ids);
        }
    }
    Ok(topics)
}

/// For each match or account, a number that changes when its waiters have something to read.
pub fn digests(conn: &mut Conn, topics: &[Uuid]) -> Result<Vec<(Uuid, i64)>> {
    sql("SELECT topic, coalesce((SELECT version FROM matches WHERE id = topic), hashtextextended(concat(
             (SELECT sum(hashtext(concat(match_id, (SELECT version FROM matches WHERE id = match_id))))
              FROM open_seats WHERE account_id = topic),
             (SELECT max(listed_at) FROM seats WHERE account_id = topic AND status = 'finished'),
             (SELECT max(listed_at) FROM seats WHERE account_id = topic AND status = 'cancelled')
         ), 0))
         FROM unnest($1) AS topic")
    .bind(topics.to_vec())
    .rows(conn)
}
