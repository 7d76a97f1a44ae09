//! Each player's insights by month, and how far their back-fill has got.

use std::collections::BTreeMap;

use crate::{
    model::{AccountId, Insight, Insights, MatchId, Month, Result},
    store::{Conn, sql::sql, types::row},
};

/// What a row of `insights` sums over.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Key {
    pub account: AccountId,
    pub month: Month,
    pub rated: bool,
    pub bots: bool,
}

const ADD: &str = "
    INSERT INTO insights AS old SELECT * FROM unnest($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11)
    ON CONFLICT (account_id, month, rated, bots) DO UPDATE SET
        hands = old.hands + excluded.hands, hands_led = old.hands_led + excluded.hands_led,
        tricks = old.tricks + excluded.tricks, par = old.par + excluded.par,
        lost_leading = old.lost_leading + excluded.lost_leading,
        lost_following = old.lost_following + excluded.lost_following,
        lost_discarding = old.lost_discarding + excluded.lost_discarding";

/// Adds to the rows in the order of their keys, so that two transactions cannot deadlock.
pub fn add(tx: &mut Conn, additions: &BTreeMap<Key, Insight>) -> Result<()> {
    let rows: Vec<_> = additions.iter().collect();
    sql(ADD)
        .column(&rows, |(key, _)| key.account)
        .column(&rows, |(key, _)| key.month.0)
        .column(&rows, |(key, _)| key.rated)
        .column(&rows, |(key, _)| key.bots)
        .column(&rows, |(_, sums)| sums.hands)
        .column(&rows, |(_, sums)| sums.hands_led)
        .column(&rows, |(_, sums)| sums.tricks)
        .column(&rows, |(_, sums)| sums.par)
        .column(&rows, |(_, sums)| sums.lost_leading)
        .column(&rows, |(_, sums)| sums.lost_following)
        .column(&rows, |(_, sums)| sums.lost_discarding)
        .run(tx)?;
    Ok(())
}

row! {
    struct MonthRow {
        month: i32,
        hands: i64,
        hands_led: i64,
        tricks: i64,
        par: i64,
        lost_leading: i64,
        lost_following: i64,
        lost_discarding: i64,
    }
}

pub fn read(
    conn: &mut Conn,
    account: AccountId,
    rated: Option<bool>,
    bots: Option<bool>,
) -> Result<Insights> {
    // This comes first, so that an answer never claims to be more complete than it is.
    let is_incomplete = sql("SELECT (
             SELECT true FROM finishes WHERE sequence > (SELECT sequence FROM insights_backfill) AND NOT had_insights
             ORDER BY sequence LIMIT 1
         ) IS TRUE")
    .row(conn)?;
    let rows: Vec<MonthRow> = sql(
        "SELECT month, sum(hands), sum(hands_led), sum(tricks), sum(par),
             sum(lost_leading), sum(lost_following), sum(lost_discarding)
         FROM insights WHERE account_id = $1 AND (rated <> $2 OR bots <> $3) IS NOT TRUE
         GROUP BY month ORDER BY month",
    )
    .bind(account)
    .bind(rated)
    .bind(bots)
    .rows(conn)?;
    let month = |row: MonthRow| {
        let insight = Insight {
            hands: row.hands,
            hands_led: row.hands_led,
            tricks: row.tricks,
            par: row.par,
            lost_leading: row.lost_leading,
            lost_following: row.lost_following,
            lost_discarding: row.lost_discarding,
        };
        (Month(row.month), insight)
    };
    Ok(Insights {
        months: rows.into_iter().map(month).collect(),
        is_incomplete,
    })
}

row! {
    pub struct Finished {
        pub sequence: i64,
        /// The match, if it has yet to be counted.
        pub uncounted: Option<MatchId>,
        pub events: i32,
    }
}

/// Locks the back-fill, and returns the next finishes that it has not got to.
pub fn lock_backlog(tx: &mut Conn) -> Result<Vec<Finished>> {
    let done: i64 = sql("SELECT sequence FROM insights_backfill FOR UPDATE").row(tx)?;
    sql(
        "SELECT sequence, CASE WHEN NOT had_insights THEN match_id END,
             coalesce((SELECT version FROM matches WHERE id = match_id AND NOT had_insights), 0)
         FROM finishes WHERE sequence > $1 ORDER BY sequence LIMIT 500",
    )
    .bind(done)
    .rows(tx)
}

/// Records that every match up to this sequence is counted.
pub fn advance_backfill(tx: &mut Conn, sequence: i64) -> Result<()> {
    sql("UPDATE insights_backfill SET sequence = greatest(sequence, $1)")
        .bind(sequence)
        .run(tx)?;
    Ok(())
}
