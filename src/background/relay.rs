//! Relays published topics between nodes with `LISTEN` and `NOTIFY`. It sends them in batches after
//! their commit, on a connection of its own.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    time::{Duration, Instant},
};

use tokio::{
    task::{JoinHandle, spawn_local},
    time::{sleep, timeout},
};

use crate::{
    app::{App, QueueLimits, Workers},
    model::Result,
    store::{Conn, Target, live::notify},
};

/// Diesel cannot block until a notification arrives, so the connection is polled this often.
const TICK: Duration = Duration::from_millis(10);

/// A connection that has gone silent looks like one with no notifications. So the relay sends
/// something at least this often, and waits for the answer.
const GREETING_PERIOD: Duration = Duration::from_secs(2);

pub struct Relay {
    pub is_listening: Arc<AtomicBool>,
    must_stop: Arc<AtomicBool>,
    task: JoinHandle<()>,
}

struct RelayTask {
    app: Arc<App>,
    direct: Target,
    thread: Workers,
    is_listening: Arc<AtomicBool>,
    must_stop: Arc<AtomicBool>,
}

impl Relay {
    pub fn start(app: Arc<App>, direct: Target) -> Self {
        let thread = Workers::start(QueueLimits {
            name: "relay",
            threads: 1,
            capacity: 1,
            max_wait: app.config.timeouts.queue,
            max_work: app.config.timeouts.short_work(),
        });
        let task = RelayTask {
            app,
            direct,
            thread,
            is_listening: Arc::default(),
            must_stop: Arc::default(),
        };
        Self {
            is_listening: task.is_listening.clone(),
            must_stop: task.must_stop.clone(),
            task: spawn_local(task.run()),
        }
    }

    /// Sends the topics that are still queued, if the database answers soon, and stops.
    pub async fn stop(mut self) {
        self.must_stop.store(true, Relaxed);
        if self.is_listening.load(Relaxed) {
            timeout(Duration::from_secs(2), &mut self.task).await.ok();
        }
        self.task.abort();
    }
}

impl RelayTask {
    async fn run(self) {
        while let Err(error) = self.relay().await {
            if self.is_listening.swap(false, Relaxed) {
                tracing::warn!(
                    cause = error.cause(),
                    "notifications are cut off; polling until they are back"
                );
            }
            sleep(Duration::from_secs(1)).await;
        }
    }

    /// Connects, and relays until the connection fails or the relay is told to stop.
    async fn relay(&self) -> Result<()> {
        self.thread.replace_stuck(|_| ());
        let direct = self.direct.clone();
        let connected = self.thread.run(move || {
            let mut conn = direct.connect()?;
            notify::listen(&mut conn)?;
            Ok(conn)
        });
        let mut conn = connected.await?;
        self.is_listening.store(true, Relaxed);

        let mut greeted_at: Option<Instant> = None;
        loop {
            let is_last = self.must_stop.load(Relaxed);
            let greets = greeted_at.is_none_or(|at| at.elapsed() > GREETING_PERIOD);
            if greets {
                greeted_at = Some(Instant::now());
            }
            let app = self.app.clone();
            let exchange = move || exchange(&app, &mut conn, greets).map(|()| conn);
            conn = self.thread.run(exchange).await?;
            if is_last {
                return Ok(());
            }
            sleep(TICK).await;
        }
    }
}

fn exchange(app: &App, conn: &mut Conn, greets: bool) -> Result<()> {
    let received = notify::received(conn, app.node_id)?;
    if !received.is_empty() {
        app.heartbeat.heard_other_node();
        app.pubsub.wake(received);
    }
    let mut unsent = app.pubsub.take_unsent();
    if !app.heartbeat.has_other_nodes() {
        unsent.clear();
    }
    if greets {
        // A node that believes it is alone sends no topics. The greeting also tells it otherwise.
        unsent.push(app.node_id);
    }
    if !unsent.is_empty() {
        notify::send(conn, app.node_id, &unsent)?;
    }
    Ok(())
}
