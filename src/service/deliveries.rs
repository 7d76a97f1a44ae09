//! Empties the outbox, an endpoint at a time. No transaction stays open during a delivery.

use std::time::{Duration, Instant};

use chrono::TimeDelta;
use uuid::Uuid;

use crate::{
    delivery::Attempt,
    model::{About, Endpoint, Error, Notice, NoticeKind, Result},
    node::App,
    rules::Time,
    store::{
        self,
        outbox::{self, Lease, Queued, Report},
    },
};

/// Leases up to `most` endpoints whose ids follow `after`. If there may be more, it also returns the id to go on from.
pub async fn claim(app: &App, after: Uuid, most: usize) -> Result<(Vec<Lease>, Option<Uuid>)> {
    let now = app.clock.now();
    let claimed = app.outbox.run(move |conn| {
        let due = outbox::due_after(conn, after, now, most)?;
        let leases = if due.is_empty() {
            Vec::new()
        } else {
            outbox::lease(conn, &due, now, now + TimeDelta::seconds(30))?
        };
        Ok((leases, due.get(most - 1).copied()))
    });
    claimed.await
}

/// Delivers a lease's notices until one fails, and gives the endpoint back.
pub async fn work_off(
    app: &App,
    Lease {
        mut endpoint,
        until,
        notices,
    }: Lease,
) -> Result<()> {
    // No attempt starts later than this, so the last ends within the lease, and soon after its endpoint is deleted.
    let last_start = Instant::now() + Duration::from_secs(1);
    let mut report = Report::default();
    for queued in notices {
        if Instant::now() > last_start || report.retry.is_some() || report.pause_until.is_some() {
            break;
        }
        match compose(app, &endpoint, &queued).await {
            Ok(Some(notice)) => {
                let attempt = app
                    .courier
                    .deliver(&endpoint.destination, &notice, app.clock.now())
                    .await;
                note(
                    attempt,
                    &queued,
                    &mut endpoint,
                    &mut report,
                    app.clock.now(),
                );
            }
            Ok(None) => report.done.push(queued.id),
            Err(error) => {
                tracing::warn!(cause = error.cause(), "a notice could not be written");
                try_again(&queued, &mut report, app.clock.now());
            }
        }
    }
    app.outbox
        .run(move |conn| outbox::release(conn, endpoint, until, report))
        .await
}

/// None if the notice is no longer true, or no longer wanted.
async fn compose(app: &App, endpoint: &Endpoint, queued: &Queued) -> Result<Option<Notice>> {
    let (account, kind) = (endpoint.account, queued.kind);
    let is_about_a_turn = matches!(kind, NoticeKind::YourTurn | NoticeKind::Reminder);
    if !endpoint.health.enabled && kind != NoticeKind::Ping
        || is_about_a_turn && queued.is_overtaken
    {
        return Ok(None);
    }

    let mut about = None;
    if let Some(id) = queued.match_id {
        let log = app.logs.load(id).await?;
        let is_current = log.version() == queued.version;
        if is_about_a_turn && !is_current {
            return Ok(None);
        }
        let opponent = app
            .players
            .get(log.accounts().filter(|&other| other != account))
            .await?
            .pop();
        about = Some(About {
            match_id: id,
            version: queued.version,
            seat: log.side_of(account).ok_or(Error::NotAPlayer)?,
            opponent: opponent.map(|player| (player.id, player.username.clone())),
            deadline: log
                .table()
                .deadline(&app.heartbeat.latest().outages)
                .filter(|_| is_current),
            url: app.config.link(&format!("/match/{id}")),
            result: log.table().ending.filter(|_| is_current),
        });
    }
    let mut badge = 0;
    if endpoint.is_device() {
        badge = app
            .outbox
            .run(move |conn| store::lists::awaiting_card(conn, account))
            .await?
            .len() as u32;
    }
    Ok(Some(Notice {
        id: queued.id,
        kind,
        timestamp: queued.created_at,
        about,
        badge,
    }))
}

fn note(
    attempt: Attempt,
    queued: &Queued,
    endpoint: &mut Endpoint,
    report: &mut Report,
    now: Time,
) {
    let is_gone = matches!(attempt, Attempt::Gone { .. });
    let (error, pause) = match attempt {
        Attempt::Delivered { pause } => {
            report.done.push(queued.id);
            (None, Some(pause))
        }
        Attempt::Rejected { error } | Attempt::Gone { error } => {
            report.done.push(queued.id);
            (Some(error), None)
        }
        Attempt::Postponed { error, by } => {
            try_again(queued, report, now + by);
            (Some(error), None)
        }
        Attempt::Failed { error, retry_after } => {
            try_again(queued, report, now);
            (Some(error), retry_after)
        }
    };
    report.pause_until = pause
        .filter(|pause| !pause.is_zero())
        .map(|pause| now + pause);

    let Some(error) = error else {
        return endpoint.succeeded(now);
    };
    // A webhook's owner sees its errors. A device's are seen by nobody else, and are often the operator's to mend.
    if endpoint.is_device() && !is_gone && endpoint.health.last_error.as_ref() != Some(&error) {
        tracing::warn!(account = %endpoint.account.0, error, "a push failed");
    }
    endpoint.failed(error, is_gone, now);
}

/// First after 4 to 8 seconds, then after twice as long each time, up to 1 to 2 hours, for a day.
fn try_again(queued: &Queued, report: &mut Report, now: Time) {
    if now - queued.created_at >= TimeDelta::days(1) {
        return report.done.push(queued.id);
    }
    let least_millis = (4000 << queued.attempts.min(10)).min(3_600_000);
    report.retry = Some((
        queued.id,
        now + TimeDelta::milliseconds(rand::random_range(least_millis..2 * least_millis)),
    ));
}
