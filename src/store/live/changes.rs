//! Queries that detect which matches have changed.

use uuid::Uuid;

use crate::{
    model::{AccountId, MatchId, Result},
    rules::Time,
    store::{Conn, sql::sql, types::row},
};

row! {
    /// The fields that differ whenever a match looks different to one of its players. The
    /// opponent's plan and `auto_play` are not among them, since they are hidden.
    #[derive(PartialEq, Eq)]
    pub struct MatchMarker {
        pub id: MatchId,
        version: i32,
        pub is_over: bool,
        auto_play: bool,
        plan_hash: Option<i32>,
        rematch_id: Option<MatchId>,
        away_until: Option<Vec<Time>>,
    }
}

/// The markers of an account's open matches, of those that ended since a time, and of those in
/// `also`.
pub fn markers(
    conn: &mut Conn,
    account: AccountId,
    ended_since: Time,
    also: &[MatchId],
) -> Result<Vec<MatchMarker>> {
    sql(
        "SELECT m.id, m.version, m.status IN ('finished', 'cancelled'), m.auto_play[mine.seat + 1],
                hashtext(CASE WHEN mine.seat = 0 THEN creator_plan ELSE joiner_plan END::text),
                m.rematch_id,
                CASE WHEN m.status = 'active' THEN ARRAY(
                    SELECT away_until FROM accounts
                    WHERE id IN (m.creator, m.opponent) AND away_until IS NOT NULL ORDER BY id
                ) END
         FROM (
             SELECT match_id, seat FROM open_seats WHERE account_id = $1
             UNION SELECT match_id, seat FROM ended_seats WHERE account_id = $1 AND listed_at >= $2
             UNION SELECT match_id, seat FROM seats
                   WHERE match_id = ANY($3) AND (account_id = $1) IS TRUE
         ) AS mine
         CROSS JOIN LATERAL (SELECT * FROM matches WHERE id = mine.match_id LIMIT 1) m
         ORDER BY m.listed_at, m.id",
    )
    .bind(account)
    .bind(ended_since)
    .bind(also.to_vec())
    .rows(conn)
}

row! {
    /// A number that changes whenever a topic's subscribers have something new to read.
    pub struct Digest {
        pub topic: Uuid,
        pub value: i64,
    }
}

const DIGESTS: &str = "
    SELECT topic, coalesce((SELECT version FROM matches WHERE id = topic), hashtextextended(concat(
        (SELECT sum(hashtext(concat(match_id, (SELECT version FROM matches WHERE id = match_id))))
         FROM open_seats WHERE account_id = topic),
        (SELECT max(listed_at) FROM seats WHERE account_id = topic AND status = 'finished'),
        (SELECT max(listed_at) FROM seats WHERE account_id = topic AND status = 'cancelled')
    ), 0))
    FROM unnest($1) AS topic";

/// The digest of each topic, which is the id of a match or of an account.
pub fn digests(conn: &mut Conn, topics: &[Uuid]) -> Result<Vec<Digest>> {
    sql(DIGESTS).bind(topics.to_vec()).rows(conn)
}
