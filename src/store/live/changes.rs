//! Queries that detect which matches have changed.

use uuid::Uuid;

use crate::{
    model::{AccountId, MatchId, Result, Revision, Topic},
    rules::Time,
    store::{Conn, sql::sql, types::row},
};

row! {
    /// Where one of an account's matches stands.
    #[derive(Clone, Copy)]
    pub struct Marker {
        pub id: MatchId,
        pub revision: Revision,
        pub version: i32,
        /// When the match ended, or else when it was created.
        pub listed_at: Time,
    }
}

/// The markers of an account's open matches, oldest first.
pub fn open(conn: &mut Conn, account: AccountId) -> Result<Vec<Marker>> {
    sql("SELECT match_id, m.revision, m.version, s.listed_at
         FROM open_seats s
         CROSS JOIN LATERAL (SELECT * FROM matches WHERE id = match_id LIMIT 1) m
         WHERE account_id = $1
         ORDER BY s.listed_at, match_id")
    .bind(account)
    .rows(conn)
}

/// The markers of the next `limit` of an account's ended matches, by the time of their end and
/// their id.
pub fn ended_after(
    conn: &mut Conn,
    account: AccountId,
    (time, id): (Time, MatchId),
    limit: usize,
) -> Result<Vec<Marker>> {
    sql("SELECT match_id, m.revision, m.version, s.listed_at
         FROM unnest(ARRAY['finished', 'cancelled']) AS ended (status)
         CROSS JOIN LATERAL (
             SELECT match_id, listed_at FROM seats
             WHERE account_id = $1 AND status = ended.status AND (listed_at, match_id) > ($2, $3)
             ORDER BY listed_at, match_id LIMIT $4
         ) s
         CROSS JOIN LATERAL (SELECT * FROM matches WHERE id = match_id LIMIT 1) m
         ORDER BY s.listed_at, match_id LIMIT $4")
    .bind(account)
    .bind(time)
    .bind(id)
    .bind(limit as i64)
    .rows(conn)
}

const DIGESTS: &str = "
    SELECT CASE
        WHEN is_match THEN coalesce((SELECT version FROM matches WHERE id = topic), 0)
        ELSE hashtextextended(concat(
            (SELECT sum(hashint8((SELECT revision FROM matches WHERE id = match_id)))
             FROM open_seats WHERE account_id = topic),
            (SELECT max(listed_at) FROM seats WHERE account_id = topic AND status = 'finished'),
            (SELECT max(listed_at) FROM seats WHERE account_id = topic AND status = 'cancelled'),
            (SELECT id FROM messages WHERE recipient = topic AND NOT is_read ORDER BY id DESC LIMIT 1)
        ), 0)
    END
    FROM unnest($1, $2) WITH ORDINALITY AS wanted (topic, is_match, position)
    ORDER BY position";

/// For each topic, a number that changes whenever its subscribers have something new to read.
pub fn digests(conn: &mut Conn, topics: &[Topic]) -> Result<Vec<i64>> {
    let id = |topic: &Topic| -> Uuid {
        match *topic {
            Topic::Match(id) => id.0,
            Topic::Account(id) => id.0,
        }
    };
    sql(DIGESTS)
        .column(topics, id)
        .column(topics, |topic| matches!(topic, Topic::Match(_)))
        .rows(conn)
}
