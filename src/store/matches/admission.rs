//! The counts that the limits on starting matches go by.

use crate::{
    model::{AccountId, Result},
    rules::Time,
    store::{Conn, sql::sql, types::row},
};

row! {
    /// How many open matches an account has.
    pub struct OpenCounts {
        pub active: i64,
        /// The waiting matches that the account created.
        pub waiting: i64,
        /// Those waiting matches that challenge the given opponent.
        pub challenges: i64,
    }
}

pub fn count_open(
    conn: &mut Conn,
    account: AccountId,
    opponent: Option<AccountId>,
) -> Result<OpenCounts> {
    sql("SELECT count(*) FILTER (WHERE status = 'active'),
                count(*) FILTER (WHERE status = 'waiting' AND seat = 0),
                count(*) FILTER (WHERE status = 'waiting' AND seat = 0 AND opponent_id = $2)
         FROM open_seats WHERE account_id = $1")
    .bind(account)
    .bind(opponent)
    .row(conn)
}

/// How many of an account's challenges to an opponent were made since a time and still wait, or were
/// cancelled since then.
pub fn count_unaccepted(
    conn: &mut Conn,
    account: AccountId,
    opponent: AccountId,
    since: Time,
) -> Result<i64> {
    sql("SELECT count(*) FROM (
             SELECT * FROM seats WHERE status = 'waiting' UNION ALL SELECT * FROM seats WHERE status = 'cancelled'
         ) AS unaccepted
         WHERE account_id = $1 AND opponent_id = $2 AND listed_at > $3 AND seat = 0")
    .bind(account)
    .bind(opponent)
    .bind(since)
    .row(conn)
}

/// How many rated matches two accounts have started against each other since a time.
pub fn count_rated_starts(
    conn: &mut Conn,
    [account, opponent]: [AccountId; 2],
    since: Time,
) -> Result<i64> {
    // Such a match is either active or has finished since then. Saying so lets the index skip the
    // pair's older matches.
    sql("SELECT count(*) FROM (
             SELECT * FROM seats WHERE status = 'active'
             UNION ALL SELECT * FROM seats WHERE status = 'finished' AND listed_at > $3
         ) AS recent WHERE account_id = $1 AND opponent_id = $2 AND rated AND started_at > $3")
    .bind(account)
    .bind(opponent)
    .bind(since)
    .row(conn)
}
