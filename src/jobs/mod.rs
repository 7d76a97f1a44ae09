//! What a node does with no request: each job is one step, repeated.

mod dispatch;
mod poll;
mod relay;
mod upkeep;

use std::time::Duration;

use tokio::{task::JoinSet, time::Instant};

use self::relay::Relay;
use crate::{
    model::Result,
    node::App,
    service::{clocks, closing},
    store::Target,
};

pub struct Jobs {
    tasks: JoinSet<()>,
    relay: Relay,
}

impl Jobs {
    /// `direct` bypasses any pooler. This must be called within a `LocalSet`.
    pub fn start(app: &App, direct: Target) -> Self {
        let relay = Relay::start(app.clone(), direct);
        let mut jobs = Self {
            tasks: JoinSet::new(),
            relay,
        };
        let (mut pulse, mut poll) = (
            upkeep::Pulse::default(),
            poll::Poll::new(jobs.relay.is_listening.clone()),
        );
        jobs.repeat(app, "heartbeat", Duration::from_secs(1), async move |app| {
            pulse.step(app).await.map(|()| false)
        });
        jobs.repeat(app, "poll", Duration::from_secs(1), async move |app| {
            poll.step(app).await.map(|()| false)
        });
        jobs.repeat(app, "clocks", Duration::from_millis(500), clocks::check_due);
        let mut dispatch = dispatch::Dispatch::default();
        jobs.repeat(
            app,
            "outbox",
            Duration::from_millis(200),
            async move |app| dispatch.step(app).await,
        );
        jobs.repeat(app, "closing", Duration::from_secs(5), async |app| {
            closing::resume(app).await.map(|()| false)
        });
        jobs.repeat(app, "tidy", Duration::from_secs(10), upkeep::tidy);
        jobs
    }

    /// Starts `step` once a period, and again at once when it returns that there is more to do.
    fn repeat(
        &mut self,
        app: &App,
        job: &'static str,
        period: Duration,
        mut step: impl AsyncFnMut(&App) -> Result<bool> + 'static,
    ) {
        let app = app.clone();
        self.tasks.spawn_local(async move {
            let mut was_failing = false;
            loop {
                let started = Instant::now();
                let outcome = step(&app).await;
                match (&outcome, was_failing) {
                    (Err(error), false) => {
                        tracing::warn!(job, cause = error.cause(), "a job fails, and keeps trying")
                    }
                    (Ok(_), true) => tracing::info!(job, "a job works again"),
                    _ => {}
                }
                was_failing = outcome.is_err();
                if !matches!(outcome, Ok(true)) {
                    tokio::time::sleep_until(started + period).await;
                }
            }
        });
    }

    /// A node that takes no more requests must not beat, or players would lose on time with nowhere to move. The relay
    /// goes on until it is stopped, for the writes in flight.
    pub async fn stop(mut self) -> Relay {
        self.tasks.shutdown().await;
        self.relay
    }
}
