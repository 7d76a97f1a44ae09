//! Loads logs that have no rows in `events`.

use std::{collections::HashMap, sync::Arc};

use super::{archives, results};
use crate::{
    model::{Error, Log, MatchId, Result, Revision},
    store::{
        Conn,
        matches::load::{self, Found, Wanted},
        sql::sql,
        types::row,
    },
};

row! {
    struct StateRow {
        revision: Revision,
        rematch_id: Option<MatchId>,
        is_hot: bool,
        is_set_aside: bool,
        is_annulled: bool,
        is_exposed: bool,
    }
}

/// Loads these matches, whether they are packed or not.
pub fn any(conn: &mut Conn, ids: &[MatchId]) -> Result<Vec<Result<Arc<Log>>>> {
    let wanted: Vec<Wanted> = ids.iter().map(|&id| id.into()).collect();
    let mut loaded = load::logs(conn, &wanted)?;
    let is_missing = |(_, log): &(Wanted, &mut Result<_>)| matches!(log, Err(Error::NotFound(_)));
    let (missing, places): (Vec<_>, Vec<_>) = wanted
        .into_iter()
        .zip(&mut loaded)
        .filter(is_missing)
        .unzip();
    if !missing.is_empty() {
        places
            .into_iter()
            .zip(packed(conn, &missing)?)
            .for_each(|(place, log)| *place = log);
    }
    Ok(loaded)
}

/// Loads matches that [`load::logs`] has not found. A cached copy that is still current needs no cold table.
pub fn packed(conn: &mut Conn, wanted: &[Wanted]) -> Result<Vec<Result<Arc<Log>>>> {
    let states: Vec<StateRow> = sql(include_str!("packed_state.sql"))
        .column("ids", wanted, |one| one.id)
        .rows(conn)?;
    let mut loaded = HashMap::new();
    let mut unread = HashMap::new();
    for (one, state) in wanted.iter().zip(states) {
        let is_current = |log: &&Arc<Log>| {
            log.is_packed
                && !state.is_hot
                && (log.revision, log.is_annulled) == (state.revision, state.is_annulled)
        };
        match one.cached.as_ref().filter(is_current) {
            _ if state.is_set_aside => {}
            Some(cached) => drop(loaded.insert(one.id, Ok(cached.clone()))),
            None => drop(unread.insert(one.id, state)),
        }
    }
    if !unread.is_empty() {
        loaded.extend(from_archives(conn, unread)?);
    }
    let result = |one: &Wanted| loaded.get(&one.id).cloned().unwrap_or(Err(Error::NO_MATCH));
    Ok(wanted.iter().map(result).collect())
}

fn from_archives(
    conn: &mut Conn,
    states: HashMap<MatchId, StateRow>,
) -> Result<HashMap<MatchId, Result<Arc<Log>>>> {
    // A match keeps its other hot rows until the next pass if it changed while it was being packed, or if release 0.2 packed it.
    let hot: Vec<Wanted> = states
        .iter()
        .filter(|(_, state)| state.is_hot)
        .map(|(&id, _)| id.into())
        .collect();
    let found = if hot.is_empty() {
        Vec::new()
    } else {
        load::find(conn, &hot)?
    };
    let mut found: HashMap<_, _> = hot.iter().map(|one| one.id).zip(found).collect();

    let ids: Vec<_> = states.keys().copied().collect();
    let mut archived = conn.cold(|cold| {
        let mut archived = archives::read(cold, &ids)?;
        results::add_ratings(cold, archived.values_mut().flatten().collect())?;
        Ok(archived)
    })?;
    let load = |(id, state): (MatchId, StateRow)| {
        let log = match (
            found.remove(&id).unwrap_or(Found::Nothing),
            archived.remove(&id),
        ) {
            (Found::Log(log), _) => log,
            (Found::RowAlone(_), None) => Err(Error::damaged_log(
                id,
                "it has neither events nor an archive",
            )),
            (Found::RowAlone(row), Some(log)) => {
                log.and_then(|log| row.complete(log)).map(Arc::new)
            }
            (Found::Nothing, None) => Err(Error::NO_MATCH),
            (Found::Nothing, Some(log)) => log.map(|log| Arc::new(state.complete(log))),
        };
        (id, log)
    };
    Ok(states.into_iter().map(load).collect())
}

impl StateRow {
    fn complete(self, mut log: Log) -> Log {
        log.is_packed = true;
        log.revision = self.revision;
        log.is_annulled = self.is_annulled;
        log.is_exposed = self.is_exposed;
        log.metadata.rematch_id = self.rematch_id.or(log.metadata.rematch_id);
        log
    }
}
