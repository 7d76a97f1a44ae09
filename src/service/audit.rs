//! `verify` and `rebuild`. Both replay every log through the code that wrote the derived tables in the first place.

use std::{cell::RefCell, sync::Arc};

use serde_json::Value;
use uuid::Uuid;

use crate::{
    model::{Error, Log, MatchId, Result},
    rules::Status,
    store::{self, Conn, audit},
};

/// Told how many matches are done, and how many there are.
pub type Progress<'a> = &'a dyn Fn(u64, u64);

/// Reports each difference in a line, and returns the number of matches. It works on one snapshot, so nodes may serve.
pub fn verify(mut conn: Conn, progress: Progress, report: impl FnMut(String)) -> Result<u64> {
    let report = RefCell::new(report);
    let say = |line| report.borrow_mut()(line);
    let fault = |error: Error| {
        say(error.cause());
        Ok(())
    };
    audit::on_copies(
        &mut conn,
        |tx| derive(tx, progress, &fault),
        |row| compare(&row.row, &row.stored, &row.expected, &say),
    )
}

/// Changes nothing unless every log is sound. Returns the number of matches.
pub fn rebuild(mut conn: Conn, progress: Progress) -> Result<u64> {
    audit::in_place(&mut conn, |tx| derive(tx, progress, &Err))
}

type Fault<'a> = &'a dyn Fn(Error) -> Result<()>;

fn derive(tx: &mut Conn, progress: Progress, fault: Fault) -> Result<u64> {
    let (mut done, total) = (0, audit::count_matches(tx)? as u64);
    let mut derive_page = |tx: &mut Conn, page: &[(MatchId, Option<i64>)]| {
        write(tx, page, fault)?;
        done += page.len() as u64;
        progress(done, total);
        Result::<()>::Ok(())
    };

    // Ratings and streaks depend on the order in which matches finished.
    let mut page = audit::finished_after(tx, 0)?;
    while let Some(&(_, Some(last))) = page.last() {
        derive_page(tx, &page)?;
        page = audit::finished_after(tx, last)?;
    }
    let mut page = audit::any_after(tx, MatchId(Uuid::nil()))?;
    while let Some(&(last, _)) = page.last() {
        page.retain(|(_, sequence)| sequence.is_none());
        derive_page(tx, &page)?;
        page = audit::any_after(tx, last)?;
    }
    Ok(total)
}

fn write(tx: &mut Conn, page: &[(MatchId, Option<i64>)], fault: Fault) -> Result<()> {
    let loaded = store::logs::load(
        tx,
        &page.iter().map(|&(id, _)| (id, None)).collect::<Vec<_>>(),
    )?;
    let (mut logs, mut sequences) = (Vec::new(), Vec::new());
    for (log, &(id, sequence)) in loaded.into_iter().zip(page) {
        match sound(id, log, sequence) {
            Ok(log) => {
                logs.push(log);
                sequences.push(sequence);
            }
            Err(error) => fault(error)?,
        }
    }
    store::statuses::count(tx, &mut logs)?;
    store::matches::write_derived(tx, &logs)?;
    store::matches::write_seats(tx, &logs.iter().zip(sequences).collect::<Vec<_>>())
}

fn sound(id: MatchId, log: Result<Arc<Log>>, sequence: Option<i64>) -> Result<Log> {
    let wrong = |what: &dyn std::fmt::Display| Error::internal(format_args!("match {id}: {what}"));
    let mut log = match log {
        Err(Error::NotFound(_)) => return Err(wrong(&"it has a sequence and no log")),
        log => Arc::unwrap_or_clone(log?),
    };
    if let Some(version) = log.first_misdeal() {
        return Err(wrong(&format_args!(
            "event {version} is not the deal that the secret gives"
        )));
    }
    if (log.table().status() == Status::Finished) != sequence.is_some() {
        return Err(wrong(
            &"its log and the table of finishes disagree on whether it has finished",
        ));
    }
    log.ratings = None;
    Ok(log)
}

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
        // Platforms differ in the last bits of `exp` and `ln`.
        _ if stored
            .as_f64()
            .zip(expected.as_f64())
            .is_some_and(|(one, other)| (one - other).abs() < 1e-6) => {}
        _ if stored != expected => say(format!("{name}: is {stored}, and should be {expected}")),
        _ => {}
    }
}
