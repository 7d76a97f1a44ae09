//! Everything that follows from a match's end.

use crate::{
    model::{Error, Log, Result, settle},
    rules::{BySeat, Seat, Status, Time},
    service::{leagues::results, moderation::farming, records::insights},
    store::{
        Conn,
        matches::{derived, pairing},
        records::{self, finishes, standings},
    },
};

/// Records matches whose last event this transaction has just appended: their players' ratings,
/// totals and insights, their place in the order of finishes, their seats, and their leagues. The log
/// of a rated match gains its changes of rating.
///
/// This runs every statement even if no match counts, so that any success shows that matches can
/// finish.
pub fn record(tx: &mut Conn, logs: &mut [Log], now: Time, has_limits: bool) -> Result<()> {
    results::judge(tx, logs)?;
    // The solver runs before the standings are locked.
    let insights = insights::count(&*logs);
    add_to_standings(tx, logs)?;
    records::insights::add(tx, &insights)?;
    if has_limits {
        farming::watch(tx, logs, now)?;
    }
    let rated = logs.iter().filter(|log| log.ratings.is_some());
    pairing::refresh_ratings(tx, &rated.flat_map(Log::accounts).collect::<Vec<_>>())?;
    let finished: Vec<_> = logs
        .iter()
        .filter(|log| is_finished(log))
        .map(|log| log.id)
        .collect();
    let sequences = finishes::append(tx, &finished)?;
    // Finishes take turns from here on, so of a league's last two matches the later one sees both.
    let leagues: Vec<_> = logs.iter().filter_map(|log| log.origin.league).collect();
    results::finish_decided(tx, &leagues, now)?;
    derived::write_seats(tx, logs, |log| sequences.get(&log.id).copied())
}

/// Adds the finished matches among `logs`, in order, to their players' ratings and totals. Private
/// matches count in none. `verify` and `rebuild` replay history through this same function.
pub fn add_to_standings(tx: &mut Conn, logs: &mut [Log]) -> Result<()> {
    let public: Vec<_> = logs
        .iter_mut()
        .filter(|log| is_finished(log) && !log.public().settings.private)
        .collect();

    let accounts: Vec<_> = public.iter().flat_map(|log| log.accounts()).collect();
    let mut standings = standings::lock(tx, &accounts)?;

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
    standings::write(tx, &standings, &counted)?;
    standings::add_to_server_totals(tx, &counted)
}

fn is_finished(log: &Log) -> bool {
    log.public().status() == Status::Finished
}
