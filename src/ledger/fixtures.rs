//! Decides fixtures, and finishes a league when none is left.

use crate::{
    model::{
        Error, FixtureResult, FixtureTerms, LeagueId, Log, Margins, MatchId, Membership, NewNotice,
        NoticeKind, Result, unless_unreadable,
    },
    rules::{BySeat, Pauses, Time, Timeline},
    store::{
        Tx,
        accounts::vacations,
        history::load,
        leagues::{self, fixtures, players},
        liveness::heartbeat,
        notifications::outbox,
    },
};

/// Decides those of these matches' fixtures that can be decided. One that has been stays as it is, and
/// only its sums are taken from the log again, which is how `verify` checks them.
pub fn judge(tx: &mut Tx, logs: &[Log], now: Time) -> Result<()> {
    let mut of_leagues = logs
        .iter()
        .filter(|log| log.origin.league.is_some())
        .peekable();
    if of_leagues.peek().is_none() {
        return Ok(());
    }
    let outages = heartbeat::outages_so_far(tx)?;
    let timeline = Timeline {
        now,
        outages: &outages,
    };
    for log in of_leagues {
        let (terms, stored) = fixtures::get(tx, log.id)?;
        let result = match stored {
            Some(result) => result.verdict.map(|verdict| FixtureResult {
                margins: Margins::of(log, verdict.hands_counted),
                ..result
            }),
            None => decide(tx, terms, log, timeline)?,
        };
        if let Some(result) = result.filter(|&result| Some(result) != stored) {
            fixtures::write_result(tx, log.id, result)?;
        }
    }
    Ok(())
}

fn decide(
    tx: &mut Tx,
    terms: FixtureTerms,
    log: &Log,
    timeline: Timeline,
) -> Result<Option<FixtureResult>> {
    let mut away: BySeat<Vec<_>> = BySeat::default();
    if log.public().settings.allow_vacation {
        for (seat, account) in log.sides() {
            away[seat] = vacations::list(tx, account, terms.term.started_at)?;
        }
    }
    let vacations = BySeat::from_fn(|seat| &away[seat][..]);
    Ok(terms.judge(
        log,
        Pauses {
            timeline,
            vacations,
        },
    ))
}

/// Adds the reason to a fixture that release 0.2 decided. Its rules were today's without outages and
/// vacations, and its result stays.
pub fn explain_old(tx: &mut Tx, id: MatchId) -> Result<()> {
    let loaded = match load::any(tx, &[id])?.remove(0) {
        Err(Error::NotFound(_)) => None,
        loaded => unless_unreadable(loaded)?,
    };
    let (Some(log), (terms, Some(stored))) = (loaded, fixtures::get(tx, id)?) else {
        return Ok(());
    };
    let verdict = terms
        .judge(&log, Pauses::default())
        .and_then(|result| result.verdict);
    fixtures::write_result(tx, id, FixtureResult { verdict, ..stored })
}

/// Finishes those of these leagues that have nothing left to decide, and tells their people.
pub fn finish_decided(tx: &mut Tx, ids: &[LeagueId], now: Time) -> Result<()> {
    for &id in ids {
        let Some(mut league) = leagues::finish_if_decided(tx, id)? else {
            continue;
        };
        let outages = heartbeat::outages_so_far(tx)?;
        league.final_ends_at = league.ends_at(Timeline {
            now,
            outages: &outages,
        });
        leagues::update(tx, &league)?;
        let members = players::list(tx, id)?;
        let mut recipients: Vec<_> = members
            .iter()
            .filter(|member| member.membership == Membership::Playing)
            .map(|member| member.account)
            .collect();
        let organiser = league.organiser;
        if !recipients.contains(&organiser) {
            recipients.push(organiser);
        }
        let notices = NewNotice::of_league(recipients, NoticeKind::LeagueFinished, id, now);
        outbox::enqueue(tx, &notices)?;
    }
    Ok(())
}
