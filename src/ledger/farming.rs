//! Reports a player who gains rating from new accounts that give their matches away.

use chrono::TimeDelta;

use crate::{
    model::{AccountId, Complaint, Evidence, Log, Report, ReportId, ReportReason, Result},
    rules::Time,
    store::{
        Conn, Tx,
        accounts::{self, StoredAccount},
        moderation::{farming, reports},
    },
};

/// This many unplayed wins within [`WINDOW`] are reported.
const MAX_WINS: usize = 5;
const WINDOW: TimeDelta = TimeDelta::days(1);
/// For how long an account counts as new.
const NEW_FOR: TimeDelta = TimeDelta::days(7);

/// Looks at matches that have just ended, while their players' standings are locked.
pub fn watch(tx: &mut Tx, logs: &[Log], now: Time) -> Result<()> {
    for log in logs {
        let Some((winner, loser)) = unplayed_win(log) else {
            continue;
        };
        let ended_at = log.public().updated_at;
        // A banned or erased account did not choose to lose.
        let is_new = |loser: StoredAccount| {
            loser.account.require_active().is_ok() && loser.account.created_at > now - NEW_FOR
        };
        if !accounts::find(tx, loser)?.is_some_and(is_new) {
            continue;
        }
        farming::insert(tx, log.id, winner, ended_at)?;
        let wins = farming::times(tx, winner, now - WINDOW)?;
        if wins.len() >= MAX_WINS {
            farming::delete_of(tx, winner)?;
            reports::insert(tx, &report(winner, log, wins[0], now))?;
        }
    }
    Ok(())
}

/// The winner and the loser of a match that moved ratings outside any league, if it ended within its first hand.
fn unplayed_win(log: &Log) -> Option<(AccountId, AccountId)> {
    let public = log.public();
    if log.ratings.is_none() || log.origin.league.is_some() || !public.completed_hands.is_empty() {
        return None;
    }
    let seat = public.ending?.winner?;
    log.player(seat).zip(log.player(seat.other()))
}

fn report(player: AccountId, log: &Log, since: Time, now: Time) -> Report {
    Report {
        id: ReportId::generate(),
        reporter: None,
        player,
        complaint: Complaint {
            reason: ReportReason::Farming,
            match_id: Some(log.id),
            message_id: None,
            league_id: None,
            text: None,
        },
        evidence: Evidence::default(),
        since: Some(since),
        created_at: now,
        resolved_at: None,
    }
}

/// Forgets the wins that are too old to count.
pub fn forget_lapsed(conn: &mut Conn, now: Time) -> Result<()> {
    farming::delete_before(conn, now - WINDOW)
}
