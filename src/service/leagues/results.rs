//! Decides fixtures, and finishes a league when its last match ends or its time is up.

use std::sync::Arc;

use crate::{
    app::App,
    model::{LeagueId, LeagueStatus, Log, Membership, NewNotice, NoticeKind, Result},
    rules::Time,
    store::{
        Conn,
        leagues::{self, fixtures, players},
        matches::load,
        notifications::outbox,
    },
};

/// How many logs are loaded at a time when a league is closed.
const PAGE: usize = 20;

/// Stores the results of those of these matches that are decided fixtures. `verify` and `rebuild`
/// replay history through this same function.
pub fn judge(tx: &mut Conn, logs: &[Log]) -> Result<()> {
    let of_leagues = || logs.iter().filter(|log| log.origin.league.is_some());
    let ids: Vec<_> = of_leagues().map(|log| log.id).collect();
    if ids.is_empty() {
        return Ok(());
    }
    let terms = fixtures::terms(tx, &ids)?;
    let results: Vec<_> = of_leagues()
        .filter_map(|log| Some((log.id, terms.get(&log.id)?.judge(log)?)))
        .collect();
    fixtures::write_results(tx, &results)
}

/// Finishes those of these leagues that have nothing left to decide, and tells their people.
pub fn finish_decided(tx: &mut Conn, ids: &[LeagueId], now: Time) -> Result<()> {
    for id in leagues::finish_decided(tx, ids)? {
        let members = players::list(tx, id)?;
        let mut recipients: Vec<_> = members
            .iter()
            .filter(|member| member.membership == Membership::Playing)
            .map(|member| member.account)
            .collect();
        let organiser = leagues::get(tx, id)?.organiser;
        if !recipients.contains(&organiser) {
            recipients.push(organiser);
        }
        let notices = NewNotice::of_league(recipients, NoticeKind::LeagueFinished, id, now);
        outbox::enqueue(tx, &notices)?;
    }
    Ok(())
}

/// Finishes a league whose time is up, and decides its open matches as they stand. This is a job,
/// and returns when it is due if that is still ahead.
pub async fn close_if_due(app: &App, id: LeagueId) -> Result<Option<Time>> {
    let now = app.clock.now();
    let closed = app.db.transaction(move |tx| {
        let league = leagues::get(tx, id)?;
        if league.status != LeagueStatus::Running {
            return Ok(None);
        }
        if !league.is_overdue(now) {
            return Ok(league.ends_at());
        }
        for ids in fixtures::cut(tx, id)?.chunks(PAGE) {
            let wanted: Vec<_> = ids.iter().map(|&id| id.into()).collect();
            // A match that cannot be read counts for nothing, and must not hold up the league.
            let loaded = load::logs(tx, &wanted)?.into_iter().flatten();
            judge(tx, &loaded.map(Arc::unwrap_or_clone).collect::<Vec<_>>())?;
        }
        finish_decided(tx, &[id], now)?;
        Ok(None)
    });
    closed.await
}
