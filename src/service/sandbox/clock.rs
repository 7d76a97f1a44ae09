//! Moves the sandbox's clock, and does the work that falls due on the way.

use chrono::{Datelike, TimeDelta};
use futures_util::future::try_join_all;

use crate::{
    app::App,
    model::{Error, JobLane, Result},
    rules::Time,
    service::{
        cleanup, jobs,
        live::feed,
        matches::clocks,
        notifications::{deliveries, mails},
    },
    store::{notifications::outbox::Wanted, sandbox::next_due},
};

/// Well before dates stop having four digits.
const LAST_YEAR: i32 = 8999;

/// Stops at each time at which something falls due, so that it all happens in order and is stamped
/// as on a real server. Returns the new time.
pub async fn advance(app: &App, by: TimeDelta) -> Result<Time> {
    let _guard = app.sandbox()?.due_work.lock().await;
    let target = app.clock.now() + by;
    if target.year() > LAST_YEAR {
        let advice = format!("the clock cannot go past the year {LAST_YEAR}");
        return Err(Error::invalid("seconds", advice));
    }
    loop {
        let done_until = do_due_work(app).await?;
        if done_until > target {
            break;
        }
        let due = app.db.run(move |conn| next_due(conn, done_until)).await?;
        let stop = due.map_or(target, |due| due.min(target));
        // A deadline has passed only once the time is later.
        let step = stop - app.clock.now() + TimeDelta::milliseconds(1);
        app.clock.advance(step.max(TimeDelta::zero()));
        // A cached player may be on a vacation that has now ended.
        app.cache.players.clear();
    }
    while cleanup::step(app).await? {}
    Ok(app.clock.now())
}

/// Does all that is due now.
pub async fn keep_up(app: &App) -> Result<()> {
    let _guard = app.sandbox()?.due_work.lock().await;
    do_due_work(app).await.map(drop)
}

/// Works until nothing is due, and returns the time up to which that holds.
async fn do_due_work(app: &App) -> Result<Time> {
    loop {
        let began = app.clock.now();
        let may_have_more = [
            clocks::check_due(app).await?,
            jobs::run_due(app, &JobLane::ALL).await?,
            deliver_due(app).await?,
            mails::send_due(app).await?,
            feed::number(app).await?.may_have_more(),
        ];
        if !may_have_more.contains(&true) {
            return Ok(began);
        }
    }
}

/// Makes an attempt for some of the endpoints that have a notice due, and returns whether there was any.
async fn deliver_due(app: &App) -> Result<bool> {
    let leases = deliveries::lease_due(app, Wanted::Any, 16).await?.leases;
    let attempts = leases
        .into_iter()
        .map(|lease| deliveries::deliver(app, lease));
    Ok(!try_join_all(attempts).await?.is_empty())
}
