//! Sends topics between nodes with Postgres's `LISTEN` and `NOTIFY`.

use diesel::connection::SimpleConnection;
use uuid::Uuid;

use crate::{
    model::Result,
    store::{Conn, sql::sql},
};

pub fn listen(conn: &mut Conn) -> Result<()> {
    Ok(conn
        .pg
        .batch_execute("SET application_name = 'preference wake-ups'; LISTEN preference")?)
}

/// Tells the other nodes that these topics have changed. Never call this within a transaction:
/// there, `NOTIFY` takes a lock that serialises all commits.
pub fn send(conn: &mut Conn, node: Uuid, topics: &[Uuid]) -> Result<()> {
    // A payload must be shorter than 8,000 bytes. Each starts with the id of the sending node.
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
