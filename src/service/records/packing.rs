//! Moves ended matches from the hot tables to the cold ones.
//!
//! It takes two transactions, because Citus has no snapshot across machines. The first writes the
//! cold rows. Only when they have been read back and found equal does the second delete the hot ones.

use std::sync::Arc;

use chrono::TimeDelta;

use super::{audit::check_sequence, pace::paced};
use crate::{
    app::App,
    model::{Error, Job, JobStep, KEY_RETENTION, Log, MatchId, Result},
    rules::Time,
    store::{
        Cold, Conn, Tx,
        history::{archives, load, packing, results},
        jobs,
    },
};

/// How many events one step packs, unless one match has more.
const STEP_EVENTS: i32 = 10_000;

/// Why packing cannot go on for now.
#[derive(Clone, Copy, Debug, thiserror::Error)]
#[error("a backup, `verify` or `rebuild` is running: try again afterwards")]
struct ReaderRunning;

#[derive(Default)]
pub struct Step {
    pub packed: u64,
    /// What is wrong with each log that had to stay as it is.
    pub faults: Vec<String>,
    /// The match to go on after, or `None` if all have been looked at.
    next: Option<MatchId>,
}

/// The job, which goes through the hot matches once an hour.
pub(in crate::service) async fn pack_some(app: &App, after: MatchId) -> Result<JobStep> {
    let clock = app.read_clock().await?;
    let ended_by = clock.timeline().ago(KEY_RETENTION);
    let step = app.executors.exports.run(move |conn| {
        let Ok(step) = pack_next(conn, after, ended_by)? else {
            return Ok(TimeDelta::minutes(1));
        };
        for fault in step.faults {
            tracing::error!(fault, "a log cannot be packed");
        }
        jobs::set_cursor(conn, Job::PackLogs, step.next.unwrap_or(MatchId::MIN))?;
        Ok(TimeDelta::hours(step.next.is_none().into()))
    });
    // The pause counts from before the step, so a match that came due meanwhile is not overlooked for longer.
    Ok(JobStep::AgainAt(clock.now + paced(step).await?))
}

/// Packs every match that ended by a time, without pausing, and reports each step.
pub fn pack_all(mut conn: Conn, ended_by: Time, mut report: impl FnMut(Step)) -> Result<()> {
    let mut next = Some(MatchId::MIN);
    while let Some(after) = next {
        let step = pack_next(&mut conn, after, ended_by)?.map_err(Error::internal)?;
        next = step.next;
        report(step);
    }
    Ok(())
}

fn pack_next(
    conn: &mut Conn,
    after: MatchId,
    ended_by: Time,
) -> Result<Result<Step, ReaderRunning>> {
    let mut step = Step::default();
    let mut wanted = Vec::new();
    let mut events = 0;
    for candidate in packing::candidates_after(conn, after)? {
        step.next = Some(candidate.id);
        if candidate.is_due(ended_by) {
            wanted.push(candidate.id);
            events += candidate.events;
        }
        if events >= STEP_EVENTS {
            break;
        }
    }
    if wanted.is_empty() {
        return Ok(Ok(step));
    }

    let written = conn.transaction(|tx| {
        packing::lock(tx)?
            .then(|| write_cold(tx, &wanted, &mut step.faults))
            .transpose()
    })?;
    let Some(logs) = written else {
        return Ok(Err(ReaderRunning));
    };
    let proved = conn.cold(|cold| read_back(cold, &logs, &mut step.faults))?;
    let deleted = conn.transaction(|tx| {
        packing::lock(tx)?
            .then(|| packing::delete_hot(tx, &proved))
            .transpose()
    })?;
    Ok(deleted.ok_or(ReaderRunning).map(|packed| Step {
        packed: packed as u64,
        ..step
    }))
}

/// The logs are loaded under the packers' lock, so that no packer writes an older state over a newer.
fn write_cold(tx: &mut Tx, ids: &[MatchId], faults: &mut Vec<String>) -> Result<Vec<Arc<Log>>> {
    let mut logs = Vec::new();
    for loaded in load::any(tx, ids)? {
        match loaded {
            // Another packer got there first, or the match has just been set aside.
            Ok(log) if log.is_packed => {}
            Err(Error::NotFound(_)) => {}
            Ok(log) if log.public().ending.is_none() => {
                faults.push(Error::damaged_log(log.id, "its log stops before its end").cause())
            }
            Err(Error::UnreadableLog { cause, .. }) => faults.push(cause),
            Ok(log) => match check_sequence(&log) {
                Ok(()) => logs.push(log),
                Err(fault) => faults.push(fault.cause()),
            },
            Err(error) => return Err(error),
        }
    }
    let sound: Vec<&Log> = logs.iter().map(AsRef::as_ref).collect();
    tx.cold(|cold| archives::insert(cold, &sound).and_then(|()| results::insert(cold, &sound)))?;
    Ok(logs)
}

/// Returns the logs that the cold tables give again.
fn read_back<'a>(
    cold: &mut Cold,
    logs: &'a [Arc<Log>],
    faults: &mut Vec<String>,
) -> Result<Vec<&'a Log>> {
    let logs: Vec<&Log> = logs.iter().map(AsRef::as_ref).collect();
    let stored = archives::read(cold, &Vec::from_iter(logs.iter().map(|log| log.id)))?;
    let mut proved = Vec::new();
    for (&log, has_results) in logs.iter().zip(results::are_stored(cold, &logs)?) {
        match stored.get(&log.id) {
            Some(Ok(unpacked))
                if has_results
                    && unpacked.has_same_events(log)
                    && unpacked.sequence == log.sequence =>
            {
                proved.push(log)
            }
            _ if !has_results => faults.push(
                Error::damaged_log(
                    log.id,
                    "its results differ from its log, which `rebuild` repairs",
                )
                .cause(),
            ),
            _ => faults
                .push(Error::damaged_log(log.id, "its archive differs from its events").cause()),
        }
    }
    Ok(proved)
}
