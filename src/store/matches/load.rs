//! Loads logs, many in one statement.

use std::{collections::HashMap, sync::Arc};

use serde_json::Value;

use super::{encoding, plans};
use crate::{
    model::{
        AccountId, Asker, Error, InviteCode, LeagueTerm, Log, MatchId, Metadata, RatingStep,
        Result, Revision,
    },
    rules::{BySeat, Time, Vacation},
    store::{Conn, sql::sql, types::row},
};

/// A match to load.
pub struct Wanted {
    pub id: MatchId,
    /// A copy from the cache. If its revision is still the current one, no events are read. If the
    /// match has had more events, only those are read, and the copy's last one to compare.
    pub cached: Option<Arc<Log>>,
    /// With this, the match is found only if it is open, and the asker is the server or one of its players.
    pub in_play_for: Option<Asker>,
}

impl From<MatchId> for Wanted {
    fn from(id: MatchId) -> Self {
        Self {
            id,
            cached: None,
            in_play_for: None,
        }
    }
}

row! {
    #[derive(Clone)]
    pub(in crate::store) struct LogRow {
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
        sequence: Option<i64>,
        is_annulled: bool,
        is_exposed: bool,
        league_started_at: Option<Time>,
        league_days: Option<i32>,
        first_version: Option<i32>,
        last_version: Option<i32>,
        times: Option<Vec<Time>>,
        /// One line for each event: its kind, a space, and its JSON.
        lines: Option<String>,
    }
}

/// What the hot tables have of a match.
#[derive(Clone)]
pub(in crate::store) enum Found {
    Log(Result<Arc<Log>>),
    /// Its events are in an archive.
    RowAlone(Box<LogRow>),
    Nothing,
}

/// Loads the current state of each match that has its events in the hot tables. A log that is missing or damaged fails alone.
pub fn logs(conn: &mut Conn, wanted: &[Wanted]) -> Result<Vec<Result<Arc<Log>>>> {
    let log = |found| match found {
        Found::Log(log) => log,
        Found::RowAlone(_) | Found::Nothing => Err(Error::NO_MATCH),
    };
    Ok(find(conn, wanted)?.into_iter().map(log).collect())
}

pub(in crate::store) fn find(conn: &mut Conn, wanted: &[Wanted]) -> Result<Vec<Found>> {
    // A match that many want at once is read once.
    let mut distinct = Vec::new();
    let mut places = HashMap::new();
    for one in wanted {
        places.entry((one.id, one.in_play_for)).or_insert_with(|| {
            distinct.push(one);
            distinct.len() - 1
        });
    }
    let rows: Vec<LogRow> = sql(include_str!("load.sql"))
        .bind("built_in", AccountId::of_built_in_bots())
        .column("ids", &distinct, |one| one.id)
        .column("revisions", &distinct, |one| {
            Some(one.cached.as_ref()?.revision)
        })
        .column("versions", &distinct, |one| {
            Some(one.cached.as_ref()?.version().cast_signed())
        })
        .column("open_only", &distinct, |one| one.in_play_for.is_some())
        .column("players", &distinct, |one| one.in_play_for?.account())
        .rows(conn)?;

    let mut loaded = vec![Found::Nothing; distinct.len()];
    for row in rows {
        let place = row.position as usize - 1;
        let Wanted { id, cached, .. } = distinct[place];
        loaded[place] = match cached {
            Some(cached) if cached.revision == row.revision => Found::Log(Ok(cached.clone())),
            _ if row.last_version.is_none() => Found::RowAlone(Box::new(row)),
            _ => match replay(*id, cached.as_deref(), &row) {
                Some(log) => Found::Log(log.and_then(|log| row.complete(log)).map(Arc::new)),
                None => find(conn, &[(*id).into()])?.remove(0),
            },
        };
    }
    let result = |one: &Wanted| loaded[places[&(one.id, one.in_play_for)]].clone();
    Ok(wanted.iter().map(result).collect())
}

/// Replays a row's events. Returns `None` if they do not continue the cached copy that they were
/// read for.
fn replay(id: MatchId, cached: Option<&Log>, row: &LogRow) -> Option<Result<Log>> {
    let times = row.times.as_deref().unwrap_or_default();
    let lines = row.lines.as_deref().unwrap_or_default();
    let events = times.iter().zip(lines.lines()).map(|(&at, line)| {
        let (kind, data) = line.split_once(' ').unwrap_or_default();
        encoding::StoredEvent { at, kind, data }
    });
    let count = times.len() as i32;
    if row.last_version == Some(count) {
        return Some(encoding::decode(id, events));
    }
    let Some(cached) = cached else {
        return Some(Err(Error::damaged_log(
            id,
            "events are missing from its log",
        )));
    };
    let first = cached.version().cast_signed();
    if row.first_version != Some(first) || row.last_version != Some(first + count - 1) {
        return None;
    }
    encoding::decode_rest(cached, events)
}

impl LogRow {
    /// Adds what a match has besides its events.
    pub(in crate::store) fn complete(self, mut log: Log) -> Result<Log> {
        let id = log.id;
        log.revision = self.revision;
        log.is_packed = false;
        log.sequence = self.sequence;
        log.is_annulled = self.is_annulled;
        log.is_exposed = self.is_exposed;
        log.league_term =
            (self.league_started_at.zip(self.league_days)).map(|(started_at, days)| LeagueTerm {
                started_at,
                days: days.cast_unsigned(),
            });
        let plan = |stored: Option<Value>| {
            plans::decode(stored.as_ref())
                .ok_or_else(|| Error::damaged_log(id, "a plan is damaged"))
        };
        log.vacations = BySeat([self.creator_vacations, self.joiner_vacations].map(vacations));
        log.metadata = Metadata {
            plans: BySeat([plan(self.creator_plan)?, plan(self.joiner_plan)?]),
            auto_play: BySeat(self.auto_play.try_into().unwrap_or_default()),
            invite_code: self.invite_code.as_deref().map(InviteCode::read),
            rematch_id: self.rematch_id,
        };
        if let Some(&[before_0, after_0, before_1, after_1]) = self.ratings.as_deref() {
            let step = |before, after| RatingStep { before, after };
            log.ratings = Some(BySeat([step(before_0, after_0), step(before_1, after_1)]));
        }
        Ok(log)
    }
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
