//! How much the server is used, by days in UTC.

use crate::{
    model::{DayOfUse, Result, Usage},
    rules::Time,
    store::{Conn, sql::sql, types::row},
};

/// Stores how many accounts have signed in or refreshed a login today and yesterday. A login
/// remembers only its last use, so this must be counted before the next day's uses replace it.
pub fn count_players(conn: &mut Conn, now: Time) -> Result<()> {
    sql("INSERT INTO daily_usage AS old (day, players)
         SELECT date_trunc('day', last_used_at, 'UTC'), count(DISTINCT account_id) FROM logins
         WHERE last_used_at >= date_trunc('day', $1, 'UTC') - interval '24 hours'
         GROUP BY 1 ORDER BY 1
         ON CONFLICT (day) DO UPDATE SET players = excluded.players WHERE old.players < excluded.players")
    .bind(now)
    .run(conn)?;
    Ok(())
}

pub fn add_failed_deliveries(conn: &mut Conn, count: i64, now: Time) -> Result<()> {
    sql("INSERT INTO daily_usage AS old (day, failed_deliveries) VALUES (date_trunc('day', $1, 'UTC'), $2)
         ON CONFLICT (day) DO UPDATE SET failed_deliveries = old.failed_deliveries + $2")
    .bind(now)
    .bind(count)
    .run(conn)?;
    Ok(())
}

row! {
    struct DayRow {
        day: Time,
        players: i64,
        sign_ups: i64,
        matches: i64,
        failed_deliveries: i64,
    }
}

const DAYS: &str = "
    WITH days AS (
        SELECT date_trunc('day', $1, 'UTC') - ago * interval '24 hours' AS day FROM generate_series(0, $2 - 1) ago
    ), sign_ups AS MATERIALIZED (
        SELECT date_trunc('day', created_at, 'UTC') AS day, count(*) FROM accounts
        WHERE kind <> 'bot' AND created_at >= (SELECT min(day) FROM days) GROUP BY 1
    )
    SELECT day, coalesce(players, 0), coalesce(sign_ups.count, 0),
        (SELECT count(*) FROM matches
         WHERE status = 'finished' AND listed_at >= day AND listed_at < day + interval '24 hours'),
        coalesce(failed_deliveries, 0)
    FROM days LEFT JOIN sign_ups USING (day) LEFT JOIN daily_usage USING (day)
    ORDER BY day DESC";

/// The last so many days, starting with today.
pub fn read(conn: &mut Conn, days: u32, now: Time) -> Result<Usage> {
    let rows: Vec<DayRow> = sql(DAYS).bind(now).bind(days as i32).rows(conn)?;
    let day = |row: DayRow| DayOfUse {
        day: row.day,
        players: row.players,
        sign_ups: row.sign_ups,
        matches: row.matches,
        failed_deliveries: row.failed_deliveries,
    };
    Ok(Usage {
        days: rows.into_iter().map(day).collect(),
        database_bytes: sql("SELECT pg_database_size(current_database())").row(conn)?,
    })
}
