//! `verify` and `rebuild`. Both replay every log through the code that wrote the derived tables in
//! the first place.

use std::{cell::RefCell, collections::HashMap, sync::Arc};

use serde_json::Value;

use crate::{
    clock::Clock,
    ledger::{Tally, fixtures, insights},
    model::{Error, Log, MatchId, Result},
    rules::{BySeat, Status},
    store::{
        Conn, Tx,
        history::{days, load, packing, results},
        matches::{derived, revisions},
        records::{
            self,
            annulments::{self, Annulment, Gain},
            audit::{self, Audited},
        },
    },
};

/// Is called with the number of matches that are done, and the total.
pub type OnProgress<'a> = &'a dyn Fn(u64, u64);

/// Is called for each log that is not sound. Returning the error stops the audit.
type OnBadLog<'a> = &'a dyn Fn(Error) -> Result<()>;

/// Reports each difference as a line, and returns the number of matches. It works on one snapshot,
/// so nodes may keep serving.
pub fn verify(mut conn: Conn, on_progress: OnProgress, report: impl FnMut(String)) -> Result<u64> {
    let report = RefCell::new(report);
    let say = |line| report.borrow_mut()(line);
    let on_bad_log = |error: Error| {
        say(error.cause());
        Ok(())
    };
    audit::on_copies(
        &mut conn,
        |tx| derive_all(tx, on_progress, &on_bad_log),
        |row| {
            compare(
                &row.name,
                &row.stored.unwrap_or_default(),
                &row.expected.unwrap_or_default(),
                &say,
            )
        },
    )
}

/// Rewrites all derived data, and returns the number of matches. Changes nothing unless every log
/// is sound.
pub fn rebuild(mut conn: Conn, on_progress: OnProgress) -> Result<u64> {
    audit::in_place(&mut conn, |tx| derive_all(tx, on_progress, &Err))
}

/// Takes a match whose log is not sound out of service, and returns what is wrong with it. The log
/// itself is not touched.
pub fn set_aside(mut conn: Conn, id: MatchId) -> Result<String> {
    packing::hold(&mut conn)?;
    conn.transaction(|tx| {
        revisions::lock(tx, &[id])?;
        let loaded = load::any(tx, &[id])?.remove(0);
        if matches!(loaded, Err(Error::NotFound(_))) {
            return Err(Error::internal(format_args!(
                "there is no match {id}, or it is set aside already"
            )));
        }
        let Err(fault) = require_sound(loaded) else {
            return Err(Error::internal(format_args!(
                "match {id} has a sound log, so it stays"
            )));
        };
        audit::set_aside(tx, id, &fault.cause())?;
        Ok(fault.cause())
    })
}

/// Undoes [`set_aside`]. The match is back after the next `rebuild`.
pub fn take_back(mut conn: Conn, id: MatchId) -> Result<()> {
    if !audit::take_back(&mut conn, id)? {
        return Err(Error::internal(format_args!("match {id} is not set aside")));
    }
    Ok(())
}

fn derive_all(tx: &mut Tx, on_progress: OnProgress, on_bad_log: OnBadLog) -> Result<u64> {
    let total = audit::count_matches(tx)? as u64;
    let mut done = 0;
    let mut replay = Replay {
        on_bad_log,
        tally: Tally::default(),
        annulled: HashMap::new(),
    };
    let mut derive = |tx: &mut Tx, page: &[Audited], annulments: &[Annulment]| {
        replay.derive(tx, page, annulments)?;
        done += page.len() as u64;
        on_progress(done, total);
        Ok::<_, Error>(())
    };

    // Finishes and annulments come first and in order, since ratings and streaks depend on that order.
    let mut sequence = 0;
    while sequence < i64::MAX {
        let page = audit::finished_after(tx, sequence)?;
        let last = page
            .last()
            .and_then(|last| last.sequence)
            .unwrap_or(i64::MAX);
        let annulments = annulments::between(tx, sequence, last)?;
        derive(tx, &page, &annulments)?;
        sequence = last;
    }
    let mut page = audit::unfinished_after(tx, MatchId::MIN)?;
    while let Some(&last) = page.last() {
        derive(tx, &page, &[])?;
        page = audit::unfinished_after(tx, last.match_id)?;
    }
    replay.tally.store(tx)?;
    Ok(total)
}

struct Replay<'a> {
    on_bad_log: OnBadLog<'a>,
    tally: Tally,
    /// What the matches gave whose annulments are still to come.
    annulled: HashMap<MatchId, BySeat<Gain>>,
}

impl Replay<'_> {
    fn derive(&mut self, tx: &mut Tx, page: &[Audited], annulments: &[Annulment]) -> Result<()> {
        let ids: Vec<_> = page.iter().map(|audited| audited.match_id).collect();
        let mut logs = Vec::new();
        for loaded in load::any(tx, &ids)? {
            match require_sound(loaded) {
                Ok(log) => logs.push(log),
                Err(error) => (self.on_bad_log)(error)?,
            }
        }
        self.count(tx, &mut logs, annulments)?;
        fixtures::judge(tx, &logs, Clock::default().now())?;
        let has_insights = |log: &&Log| {
            page.iter()
                .any(|audited| audited.match_id == log.id && audited.has_insights == Some(true))
        };
        records::insights::add(tx, &insights::count(logs.iter().filter(has_insights)))?;

        let (packed, hot): (Vec<_>, Vec<_>) = logs.into_iter().partition(|log| log.is_packed);
        derived::rewrite_columns(tx, &hot)?;
        derived::write_seats(tx, &hot)?;
        let packed: Vec<_> = packed.iter().collect();
        days::add(tx, &packed)?;
        tx.cold(|cold| results::insert(cold, &packed))
    }

    fn count(&mut self, tx: &mut Tx, logs: &mut [Log], annulments: &[Annulment]) -> Result<()> {
        let earlier = annulments
            .iter()
            .filter_map(|annulment| self.annulled.get(&annulment.match_id));
        let players = Tally::players_of(logs)
            .chain(earlier.flat_map(|gains| gains.0.map(|gain| gain.account)));
        self.tally.lock(tx, players)?;
        let mut logs = logs.iter_mut().peekable();
        for annulment in annulments.iter().map(Some).chain([None]) {
            let comes_first =
                |log: &&mut Log| annulment.is_none_or(|next| log.sequence < Some(next.sequence));
            while let Some(log) = logs.next_if(comes_first) {
                self.tally.add(log)?;
                self.annulled.extend(
                    Gain::of(log)
                        .map(|gains| (log.id, gains))
                        .filter(|_| log.is_annulled),
                );
            }
            if let Some(&annulment) = annulment
                && let Some(gains) = self.annulled.remove(&annulment.match_id)
            {
                self.tally.reverse(annulment, gains)?;
            }
        }
        if self.tally.is_full() {
            self.tally.store(tx)?;
        }
        Ok(())
    }
}

pub(super) fn check_sequence(log: &Log) -> Result<()> {
    if (log.public().status() == Status::Finished) != log.sequence.is_some() {
        return Err(Error::damaged_log(
            log.id,
            "its log and the table of finishes disagree on whether it has finished",
        ));
    }
    Ok(())
}

/// Checks what a plain load does not: the deals, and that it has a sequence if it has finished. Returns
/// the log without its stored ratings, which are derived.
fn require_sound(loaded: Result<Arc<Log>>) -> Result<Log> {
    let mut log = Arc::unwrap_or_clone(loaded?);
    let id = log.id;
    if let Some(version) = log.first_misdeal() {
        return Err(Error::damaged_log(
            id,
            format_args!("event {version} is not the deal that the secret gives"),
        ));
    }
    check_sequence(&log)?;
    log.ratings = None;
    Ok(log)
}

/// Reports each field in which two JSON values differ.
fn compare(name: &str, stored: &Value, expected: &Value, say: &impl Fn(String)) {
    match (stored, expected) {
        (Value::Object(one), Value::Object(other)) => {
            for key in one
                .keys()
                .chain(other.keys().filter(|&key| !one.contains_key(key)))
            {
                compare(&format!("{name} {key}"), &stored[key], &expected[key], say);
            }
        }
        (Value::Object(_), Value::Null) => say(format!("{name}: is stored, and should not be")),
        (Value::Null, Value::Object(_)) => say(format!("{name}: is missing")),
        // Ratings are compared with a tolerance, because platforms differ in the last bits of `exp`
        // and `ln`.
        _ if stored
            .as_f64()
            .zip(expected.as_f64())
            .is_some_and(|(one, other)| (one - other).abs() < 1e-6) => {}
        _ if stored != expected => say(format!("{name}: is {stored}, and should be {expected}")),
        _ => {}
    }
}
