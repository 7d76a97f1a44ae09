//! Runs durable jobs: work that spans many matches, and so cannot be one transaction.
//!
//! A use case queues a job in [`store::jobs`], in the transaction that makes it
//! necessary. Any node then runs it, a bounded step at a time. A step must be idempotent, since it
//! is repeated if its node dies, and two nodes may run it at once.

use futures_util::future::join_all;

use super::{
    accounts::{bans, grants, vacation},
    leagues::{members, results},
    matches::{leave, messages},
    records::{insights, packing},
};
use crate::{
    app::App,
    model::{Job, JobLane, JobStep, QueuedJob, Result},
    store,
};

/// How many jobs of a lane one node runs at a time.
const MAX_CONCURRENT: i64 = 8;

async fn step(app: &App, queued: QueuedJob) -> Result<JobStep> {
    match queued.job {
        Job::LeaveMatches(account) => leave::leave_some(app, account).await,
        Job::RevokeGrant(grant) => grants::revoke_if_orphan(app, grant).await,
        Job::PackLogs => packing::pack_some(app, queued.cursor).await,
        Job::FillInsights => insights::fill_some(app).await,
        Job::EndBan(account) => bans::end_if_due(app, account).await,
        Job::DeleteMessages(id) => messages::delete_if_due(app, id).await,
        Job::CloseLeague(league) => results::close_if_due(app, league).await,
        Job::ResignLeavers(league) => members::resign_leavers(app, league).await,
        Job::VacationEnding(account) => vacation::announce_end(app, account, queued).await,
        Job::Reschedule => {
            let now = app.read_clock().await?.now;
            let made_due = app
                .executors
                .bulk
                .run(move |conn| store::liveness::reschedule::make_all_due(conn, now));
            made_due.await.map(|()| JobStep::Done)
        }
    }
}

/// Runs a job that the caller has just queued, for as long as it has a step due. If this fails, the
/// job stays in the queue.
pub async fn run_now(app: &App, queued: QueuedJob) -> Result<()> {
    loop {
        match step(app, queued).await? {
            JobStep::AgainAt(due) if due <= app.clock.now() => {}
            next => return record(app, queued, next).await,
        }
    }
}

/// Runs one step of each of the jobs that are due in these lanes, and returns whether there were any. A job whose
/// step fails is tried again when its lease runs out.
pub async fn run_due(app: &App, lanes: &'static [JobLane]) -> Result<bool> {
    let now = app.clock.now();
    let jobs = app
        .db
        .run(move |conn| store::jobs::lease_due(conn, lanes, now, MAX_CONCURRENT))
        .await?;
    let run = async |&queued: &QueuedJob| {
        let outcome = async { record(app, queued, step(app, queued).await?).await };
        if let Err(error) = outcome.await {
            tracing::warn!(job = ?queued.job, cause = error.cause(), "a job failed");
        }
    };
    join_all(jobs.iter().map(run)).await;
    Ok(!jobs.is_empty())
}

async fn record(app: &App, queued: QueuedJob, next: JobStep) -> Result<()> {
    let recorded = app.db.run(move |conn| match next {
        JobStep::AgainAt(due_at) => store::jobs::reschedule(conn, queued, due_at),
        JobStep::Done => store::jobs::finish(conn, queued).map(drop),
    });
    recorded.await
}
