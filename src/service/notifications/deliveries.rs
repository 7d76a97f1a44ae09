//! Delivers the notices in the outbox, an endpoint at a time. No transaction stays open during a
//! delivery.

use std::time::{Duration, Instant};

use chrono::TimeDelta;

use super::{
    compose::{Verdict, compose},
    digest,
};
use crate::{
    app::App,
    delivery::{Attempt, Message},
    model::{CaughtNotice, Channel, Endpoint, Notice, Result},
    rules::Timeline,
    store::{
        accounts::settings,
        moderation::usage,
        notifications::outbox::{self, DeliveryOutcome, Lease, Leased, Queued, Wanted},
    },
};

const LEASE: TimeDelta = TimeDelta::seconds(30);

/// Deliveries start only this early in a lease. The last one then ends before the lease does, and
/// soon after a user deletes its endpoint.
const START_WINDOW: Duration = Duration::from_secs(1);

/// Leases the endpoints of up to `limit` notices that are due.
pub async fn lease_due(app: &App, wanted: Wanted, limit: usize) -> Result<Leased> {
    let now = app.clock.now();
    app.executors
        .outbox
        .run(move |conn| outbox::lease(conn, wanted, limit, now, now + LEASE))
        .await
}

/// Delivers a lease's notices, and then releases the endpoint.
pub async fn deliver(
    app: &App,
    Lease {
        mut endpoint,
        until,
        notices,
    }: Lease,
) -> Result<()> {
    let outcome = match endpoint.mailbox().cloned() {
        Some(mailbox) => digest::deliver(app, &mut endpoint, &mailbox, notices, until).await?,
        None => deliver_each(app, &mut endpoint, notices).await?,
    };
    let _permit = match outcome.failures {
        0 => app.limiters.recorded_deliveries.acquire().await,
        _ => app.limiters.recorded_failures.acquire().await,
    };
    app.executors
        .outbox
        .run(move |conn| {
            let failures = outcome.failures;
            outbox::finish_lease(conn, endpoint, until, outcome)?;
            if failures > 0 {
                usage::add_failed_deliveries(conn, failures, until - LEASE)?;
            }
            Ok(())
        })
        .await
}

/// Delivers notices in order, until one must be retried.
async fn deliver_each(
    app: &App,
    endpoint: &mut Endpoint,
    notices: Vec<Queued>,
) -> Result<DeliveryOutcome> {
    let started = Instant::now();
    // This stores any outage that has just ended, which must not count against a notice.
    app.read_clock().await?;
    let mut outcome = DeliveryOutcome::default();
    let mut settings = None;
    if endpoint.is_push() {
        let account = endpoint.account;
        settings = Some(
            app.executors
                .outbox
                .run(move |conn| settings::get(conn, account))
                .await?,
        );
    }
    for queued in notices {
        if started.elapsed() > START_WINDOW
            || outcome.retry.is_some()
            || outcome.pause_until.is_some()
        {
            break;
        }
        match compose(app, endpoint, settings.as_ref(), &queued).await {
            Ok(Verdict::Send(notice)) => {
                catch_push_in_sandbox(app, endpoint, &notice);
                let attempt = app
                    .courier
                    .deliver(&endpoint.destination, &notice, app.clock.now())
                    .await;
                let clock = app.liveness.heartbeat.peek_clock();
                record_attempt(attempt, &queued, endpoint, &mut outcome, clock.timeline());
            }
            Ok(Verdict::Hold(until)) => outcome.held.push((queued.id, until)),
            Ok(Verdict::Discard) => outcome.done.push(queued.id),
            Err(error) => {
                tracing::warn!(cause = error.cause(), "a notice could not be composed");
                let clock = app.liveness.heartbeat.peek_clock();
                schedule_retry(&queued, &mut outcome, clock.timeline(), Duration::ZERO);
            }
        }
    }
    Ok(outcome)
}

fn catch_push_in_sandbox(app: &App, endpoint: &Endpoint, notice: &Notice) {
    if let Some(sandbox) = &app.sandbox
        && let Some((_, language)) = endpoint.destination.push_service()
    {
        let now = app.clock.now();
        let message = Message::new(notice, language, now, str::to_owned);
        let push = CaughtNotice {
            channel: Channel::Push,
            kind: notice.kind.into_str(),
            title: message.title.to_owned(),
            body: message.line,
            at: now,
        };
        sandbox.catch(endpoint.account, push);
    }
}

fn record_attempt(
    attempt: Attempt,
    queued: &Queued,
    endpoint: &mut Endpoint,
    outcome: &mut DeliveryOutcome,
    timeline: Timeline,
) {
    let now = timeline.now;
    let is_gone = matches!(attempt, Attempt::Gone { .. });
    let (error, pause) = match attempt {
        Attempt::Delivered { pause } => {
            outcome.done.push(queued.id);
            (None, Some(pause))
        }
        Attempt::Rejected { error } | Attempt::Gone { error } => {
            outcome.done.push(queued.id);
            (Some(error), None)
        }
        Attempt::Postponed { error, by } => {
            schedule_retry(queued, outcome, timeline, by);
            (Some(error), None)
        }
        Attempt::Failed { error, retry_after } => {
            schedule_retry(queued, outcome, timeline, Duration::ZERO);
            (Some(error), retry_after)
        }
    };
    outcome.pause_until = pause
        .filter(|pause| !pause.is_zero())
        .map(|pause| now + pause);

    let Some(error) = error else {
        return endpoint.succeeded(now);
    };
    // A webhook's errors are shown to its owner. A device's are shown to nobody, and often need the
    // operator, so they are logged.
    if endpoint.is_push() && !is_gone && endpoint.health.last_error.as_ref() != Some(&error) {
        tracing::warn!(account = %endpoint.account.0, error, "a push failed");
    }
    outcome.failures += 1;
    endpoint.failed(error, is_gone, timeline);
}

/// Retries with exponential backoff and jitter: first after 4 to 8 seconds, and at most after 1 to
/// 2 hours. A notice is given up a day after it could first have been sent, not counting outages.
fn schedule_retry(
    queued: &Queued,
    outcome: &mut DeliveryOutcome,
    timeline: Timeline,
    wait: Duration,
) {
    if timeline.age(queued.held_until.unwrap_or(queued.created_at)) >= TimeDelta::days(1) {
        outcome.done.push(queued.id);
        return;
    }
    let min_millis = (4000 << queued.attempts.min(10)).min(3_600_000);
    let delay = TimeDelta::milliseconds(rand::random_range(min_millis..2 * min_millis));
    outcome.retry = Some((queued.id, timeline.now + wait + delay));
}
