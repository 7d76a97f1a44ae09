//! Relays messages between nodes with `LISTEN` and `NOTIFY`. It sends them in batches after
//! their commit, on a connection of its own.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    thread,
    time::{Duration, Instant},
};

use tokio::{
    task::{JoinHandle, spawn_local},
    time::{sleep, timeout},
};

use crate::{
    app::{App, QueueLimits, Workers},
    model::{NodeMessage, Result},
    store::{Conn, Target, live::notify},
};

/// Diesel cannot block until a notification arrives, so the connection is polled this often.
const IDLE_TICK: Duration = Duration::from_millis(10);

/// It is polled more often for as long as node messages have come or gone within an `IDLE_TICK`.
const BUSY_TICK: Duration = Duration::from_millis(1);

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

    /// Sends the node messages that are still queued, if the database answers soon, and stops.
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
        self.thread.replace_stuck(None);
        let direct = self.direct.clone();
        let connected = self.thread.run(move || {
            let mut conn = direct.connect()?;
            notify::listen(&mut conn)?;
            Ok(conn)
        });
        let mut conn = connected.await?;
        self.is_listening.store(true, Relaxed);

        loop {
            let app = self.app.clone();
            let must_stop = self.must_stop.clone();
            let round = move || Ok((relay_one_round(&app, &mut conn, &must_stop)?, conn));
            let has_stopped;
            (has_stopped, conn) = self.thread.run(round).await?;
            if has_stopped {
                return Ok(());
            }
        }
    }
}

/// Greets the other nodes, and relays until the next greeting is due. Returns whether it was told
/// to stop.
fn relay_one_round(app: &App, conn: &mut Conn, must_stop: &AtomicBool) -> Result<bool> {
    let began = Instant::now();
    notify::send(conn, app.node_id, &[NodeMessage::Greeting])?;
    let mut busy_at: Option<Instant> = None;
    while began.elapsed() < GREETING_PERIOD {
        let is_last = must_stop.load(Relaxed);
        if exchange(app, conn)? {
            busy_at = Some(Instant::now());
        }
        if is_last {
            return Ok(true);
        }
        let is_busy = busy_at.is_some_and(|at| at.elapsed() < IDLE_TICK);
        thread::sleep(if is_busy { BUSY_TICK } else { IDLE_TICK });
    }
    Ok(false)
}

/// Returns whether anything was sent or received.
fn exchange(app: &App, conn: &mut Conn) -> Result<bool> {
    let unsent = app.pubsub.take_unsent();
    let sends = !unsent.is_empty() && app.liveness.roll_call.has_other_nodes();
    if sends {
        notify::send(conn, app.node_id, &unsent)?;
    }
    let received = notify::received(conn, app.node_id)?;
    if !received.is_empty() {
        app.liveness.roll_call.heard_other_node();
    }
    for &message in &received {
        app.pubsub.receive(message);
    }
    Ok(sends || !received.is_empty())
}
