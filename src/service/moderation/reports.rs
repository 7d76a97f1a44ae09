//! Making a report, and resolving one.

use super::{
    history::{self, ReportView},
    role::Moderator,
};
use crate::{
    app::{App, RateLimit},
    model::{
        Account, AccountId, Action, ActionKind, Asker, Authority, Complaint, Error, Evidence,
        KeyedCaller, Page, Paging, PlayerRef, Reader, Report, ReportId, ReportStatus, Result,
    },
    service::accounts::players,
    store::{
        Tx, accounts, leagues,
        matches::messages,
        moderation::{
            log,
            reports::{self, Selection},
        },
        request_keys,
    },
};

pub struct Filed {
    pub report: ReportView,
    /// Whether this is the caller's earlier report of the same thing, which is still open.
    pub is_repeat: bool,
}

pub async fn make(
    app: &App,
    caller: KeyedCaller,
    player: &PlayerRef,
    complaint: Complaint,
) -> Result<Filed> {
    let reporter = caller.account;
    let player = players::named_in(app, Some(reporter), "player", player).await?;
    let player = players::require_other_person(reporter, player)?;
    require_match(app, reporter, player, &complaint).await?;

    let key = caller.key_for(
        "reports",
        &format!("{} {}", player.0, complaint.canonical()),
    );
    let mut report = Report {
        id: ReportId::generate(),
        reporter: Some(reporter),
        player,
        complaint,
        evidence: Evidence::default(),
        since: None,
        created_at: app.clock.now(),
        resolved_at: None,
    };
    let new_id = report.id;
    let charge = app.limiters.rates.charge(RateLimit::Reports, reporter)?;
    let stored = app.db.transaction(move |tx| {
        // The locks keep a copy of either one's text from outliving their erasure.
        let locked = accounts::lock(tx, &[reporter, player])?;
        locked[0].account.require_active()?;
        if let Some(key) = key
            && let Some(earlier) = request_keys::find(tx, key)?
        {
            return Ok((reports::get(tx, earlier)?, false));
        }
        report.evidence = gather_evidence(tx, reporter, &locked[1].account, &mut report.complaint)?;
        let open = reports::open_by(tx, reporter, player)?;
        if let Some(earlier) = open.into_iter().find(|earlier| report.repeats(earlier)) {
            return Ok((earlier, true));
        }
        request_keys::claim(tx, key, report.id, report.created_at)?;
        reports::insert(tx, &report)?;
        Ok((report, false))
    });
    let stored = stored.await;
    charge.refund_unless(stored.as_ref().is_ok_and(|(report, _)| report.id == new_id));
    let (report, is_repeat) = stored?;
    let report = history::report_view(app, report).await?;
    Ok(Filed { report, is_repeat })
}

/// Checks that the player has a part in the report's match, and that the reporter may see it.
async fn require_match(
    app: &App,
    reporter: AccountId,
    player: AccountId,
    complaint: &Complaint,
) -> Result<()> {
    let Some(id) = complaint.match_id else {
        return Ok(());
    };
    match app.cache.logs.load(id, Asker::Bystander).await {
        Ok(log)
            if log.require_visible(Reader::Account(reporter)).is_ok()
                && log.side_of(player).is_some() =>
        {
            Ok(())
        }
        Ok(_) | Err(Error::NotFound(_)) => Err(Error::invalid(
            "match_id",
            "give a match of this player's that you may see",
        )),
        Err(error) => Err(error),
    }
}

/// Copies the texts that a complaint is about. A message's match becomes the complaint's.
fn gather_evidence(
    tx: &mut Tx,
    reporter: AccountId,
    player: &Account,
    complaint: &mut Complaint,
) -> Result<Evidence> {
    let mut evidence = Evidence::default();
    if let Some(id) = complaint.message_id {
        let message = messages::find_from(tx, player.id, reporter, id)?.ok_or_else(|| {
            Error::invalid("message_id", "give a message that this player wrote to you")
        })?;
        complaint.match_id = Some(message.match_id);
        evidence.message = Some(message.text);
    }
    if let Some(id) = complaint.league_id {
        let league = leagues::find(tx, id)?
            .ok_or_else(|| Error::invalid("league_id", "give the id of a league that exists"))?;
        evidence.league_name = (league.organiser == player.id).then_some(league.name);
    }
    if player.status.is_erased() {
        return Ok(Evidence::default());
    }
    evidence.username = Some(player.username.clone());
    Ok(evidence)
}

pub async fn list(
    app: &App,
    moderator: Moderator,
    status: ReportStatus,
    paging: Paging,
) -> Result<Page<ReportView>> {
    history::reports(app, Selection::Queue(status, moderator.account()), paging).await
}

/// Closes a report, unless it is about the moderator. Doing so again changes nothing.
pub async fn resolve(app: &App, by: Authority, id: ReportId) -> Result<ReportView> {
    let action = Action::new(by, ActionKind::ResolveReport, app.clock.now()).about(id);
    let resolved = app.db.transaction(move |tx| {
        let was_open = reports::resolve(tx, id, action.at)?;
        let report = reports::get(tx, id)?;
        if action.by.actor.account() == Some(report.player) {
            return Err(Error::NotFound("report"));
        }
        if was_open {
            log::append(tx, action.on(report.player))?;
        }
        Ok(report)
    });
    history::report_view(app, resolved.await?).await
}
