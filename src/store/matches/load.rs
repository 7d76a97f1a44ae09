//! Loads logs, many in one statement.

use std::sync::Arc;

use serde_json::Value;

use super::{encoding, plans};
use crate::{
    model::{Error, InviteCode, Log, MatchId, Metadata, RatingStep, Result, Revision},
    rules::{BySeat, Time, Vacation},
    store::{Conn, sql::sql, types::row},
};

/// A match to load.
pub struct Wanted {
    pub id: MatchId,
    /// A copy from the cache. If its revision is still the current one, no events are read.
    pub cached: Option<Arc<Log>>,
}

impl From<MatchId> for Wanted {
    fn from(id: MatchId) -> Self {
        Self { id, cached: None }
    }
}

/// `LIMIT 1` stops the planner from turning the lookups by id into a join over the whole table.
const LOAD: &str = "
    SELECT wanted.position, m.revision, m.auto_play, m.creator_plan, m.joiner_plan,
           m.invite_code, m.rematch_id,
           CASE WHEN m.status = 'active' AND NOT m.bots AND log.last IS NOT NULL THEN ARRAY(
               SELECT unnest(ARRAY[started_at, ends_at]) FROM vacations
               WHERE account_id = m.creator AND ends_at > m.listed_at ORDER BY number
           ) END,
           CASE WHEN m.status = 'active' AND NOT m.bots AND log.last IS NOT NULL THEN ARRAY(
               SELECT unnest(ARRAY[started_at, ends_at]) FROM vacations
               WHERE account_id = m.opponent AND ends_at > m.listed_at ORDER BY number
           ) END,
           CASE WHEN m.rated AND m.status = 'finished' AND log.last IS NOT NULL THEN ARRAY(
               SELECT unnest(ARRAY[rating_before, rating_after]) FROM seats
               WHERE match_id = m.id AND rating_after IS NOT NULL ORDER BY seat
           ) END,
           log.last, log.times, log.lines
    FROM unnest($1, $2) WITH ORDINALITY AS wanted (id, revision, position)
    CROSS JOIN LATERAL (SELECT * FROM matches WHERE id = wanted.id LIMIT 1) m
    CROSS JOIN LATERAL (
        SELECT max(version) AS last,
               array_agg(at) AS times,
               string_agg(concat(kind, ' ', data), E'\\n') AS lines
        FROM (
            SELECT * FROM events
            WHERE match_id = m.id AND m.revision IS DISTINCT FROM wanted.revision ORDER BY version
        ) AS in_order
    ) log";

row! {
    struct LogRow {
        /// Which of the wanted matches this is, counting from 1.
        position: i64,
        revision: Revision,
        auto_play: Vec<bool>,
        creator_plan: Option<Value>,
        joiner_plan: Option<Value>,
        invite_code: Option<String>,
        rematch_id: Option<MatchId>,
        /// The start and then the end of each vacation.
        creator_vacations: Option<Vec<Time>>,
        joiner_vacations: Option<Vec<Time>>,
        /// Seat 0's rating before and after the match, and then seat 1's.
        ratings: Option<Vec<i32>>,
        last_version: Option<i32>,
        times: Option<Vec<Time>>,
        /// One line for each event: its kind, a space, and its JSON.
        lines: Option<String>,
    }
}

/// Loads the current state of each match. A log that is missing or damaged fails alone.
pub fn logs(conn: &mut Conn, wanted: &[Wanted]) -> Result<Vec<Result<Arc<Log>>>> {
    let rows: Vec<LogRow> = sql(LOAD)
        .column(wanted, |wanted| wanted.id)
        .column(wanted, |wanted| {
            wanted.cached.as_ref().map(|log| log.revision)
        })
        .rows(conn)?;

    let mut logs = vec![Err(Error::NO_MATCH); wanted.len()];
    for row in rows {
        let index = row.position as usize - 1;
        logs[index] = match &wanted[index].cached {
            Some(cached) if cached.revision == row.revision => Ok(cached.clone()),
            _ => assemble(wanted[index].id, row).map(Arc::new),
        };
    }
    Ok(logs)
}

fn assemble(id: MatchId, row: LogRow) -> Result<Log> {
    let times = row.times.unwrap_or_default();
    if row.last_version != Some(times.len() as i32) {
        return Err(Error::damaged_log(id, "events are missing from its log"));
    }
    let lines = row.lines.unwrap_or_default();
    let events = times.into_iter().zip(lines.lines()).map(|(at, line)| {
        let (kind, data) = line.split_once(' ').unwrap_or_default();
        encoding::StoredEvent { at, kind, data }
    });

    let mut log = encoding::decode(id, events)?;
    log.revision = row.revision;
    let plan = |stored: Option<Value>| {
        plans::decode(stored.as_ref()).map_err(|_| Error::damaged_log(id, "a plan is damaged"))
    };
    log.vacations = BySeat([row.creator_vacations, row.joiner_vacations].map(vacations));
    log.metadata = Metadata {
        plans: BySeat([plan(row.creator_plan)?, plan(row.joiner_plan)?]),
        auto_play: BySeat(row.auto_play.try_into().unwrap_or_default()),
        invite_code: row.invite_code.as_deref().map(InviteCode::read),
        rematch_id: row.rematch_id,
    };
    if let Some(&[before_0, after_0, before_1, after_1]) = row.ratings.as_deref() {
        let step = |before, after| RatingStep { before, after };
        log.ratings = Some(BySeat([step(before_0, after_0), step(before_1, after_1)]));
    }
    Ok(log)
}

fn vacations(times: Option<Vec<Time>>) -> Vec<Vacation> {
    let times = times.unwrap_or_default();
    times
        .as_chunks()
        .0
        .iter()
        .map(|&[start, end]| Vacation { start, end })
        .collect()
}
