//! What follows when matches change their status: seats, and for a finish also ratings, totals and a sequence.

use std::sync::Arc;

use super::{
    Conn,
    logs::{self, Append},
    matches, outbox, standings,
};
use crate::{
    model::{Error, Log, Result, settle},
    rules::{BySeat, Seat, Status},
};

/// Appends the events that end these matches, in one transaction, and returns each log that landed. Finishes commit one
/// at a time, so sharing a commit is what lets many end at once.
pub fn end(conn: &mut Conn, appends: &[Append]) -> Result<Vec<Option<Arc<Log>>>> {
    conn.transaction(|tx| {
        let landed = logs::append(tx, appends)?;
        let ended = || {
            appends
                .iter()
                .zip(&landed)
                .filter_map(|(append, &landed)| landed.then_some(append))
        };
        let mut logs: Vec<_> = ended().map(|append| Log::clone(&append.log)).collect();
        matches::write_derived(tx, &logs)?;
        outbox::push(
            tx,
            &ended()
                .flat_map(|append| append.notices.clone())
                .collect::<Vec<_>>(),
        )?;
        record(tx, &mut logs)?;
        let mut logs = logs.into_iter().map(Arc::new);
        Ok(landed
            .iter()
            .map(|&landed| if landed { logs.next() } else { None })
            .collect())
    })
}

/// For matches whose rows this transaction has written. A rated one that has finished gains its ratings.
pub fn record(tx: &mut Conn, logs: &mut [Log]) -> Result<()> {
    count(tx, logs)?;
    let finished: Vec<_> = logs
        .iter()
        .filter(|log| is_finished(log))
        .map(|log| log.id)
        .collect();
    let mut sequences = standings::number(tx, &finished)?;
    let numbered: Vec<_> = logs
        .iter()
        .map(|log| {
            (
                log,
                if is_finished(log) {
                    sequences.next()
                } else {
                    None
                },
            )
        })
        .collect();
    matches::write_seats(tx, &numbered)
}

/// Adds the finished matches, in order, to ratings and totals. A private match counts in none.
pub fn count(tx: &mut Conn, logs: &mut [Log]) -> Result<()> {
    let public: Vec<_> = logs
        .iter_mut()
        .filter(|log| is_finished(log) && !log.table().settings.private)
        .collect();
    if public.is_empty() {
        return Ok(());
    }
    let mut standings = standings::lock(
        tx,
        &public
            .iter()
            .flat_map(|log| log.accounts())
            .collect::<Vec<_>>(),
    )?;
    let mut counted = Vec::new();
    for log in public {
        let players = Seat::BOTH.map(|seat| log.player(seat).unwrap_or(log.origin.creator));
        let [Some(creator), Some(joiner)] = players.map(|player| standings.remove(&player)) else {
            return Err(Error::internal(format_args!(
                "match {}: a player has no standing",
                log.id
            )));
        };
        let mut pair = BySeat([creator, joiner]);
        log.ratings = settle(log, &mut pair);
        standings.extend(players.into_iter().zip(pair.0));
        counted.push(&*log);
    }
    standings::write(tx, &standings, &counted)
}

fn is_finished(log: &Log) -> bool {
    log.table().status() == Status::Finished
}
