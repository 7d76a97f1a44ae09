//! Relays published topics between nodes with `LISTEN` and `NOTIFY`. It sends them in batches after
//! their commit, on a connection of its own.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
        mpsc::{self, Receiver, RecvTimeoutError, Sender},
    },
    thread::{self, JoinHandle},
    time::Duration,
};

use crate::{
    app::App,
    model::Result,
    store::{Target, live::notify},
};

/// Diesel cannot block until a notification arrives, so the connection is polled this often.
const TICK: Duration = Duration::from_millis(10);

pub struct Relay {
    pub is_listening: Arc<AtomicBool>,
    running: Sender<()>,
    thread: JoinHandle<()>,
}

impl Relay {
    pub fn start(app: Arc<App>, direct: Target) -> Self {
        let is_listening = Arc::new(AtomicBool::new(false));
        let (running, stop) = mpsc::channel();
        let listening = is_listening.clone();
        let thread = thread::spawn(move || {
            while let Err(error) = relay(&app, &direct, &listening, &stop) {
                if listening.swap(false, Relaxed) {
                    tracing::warn!(
                        cause = error.cause(),
                        "notifications are cut off; polling until they are back"
                    );
                }
                if !pause(&stop, Duration::from_secs(1)) {
                    break;
                }
            }
        });
        Self {
            is_listening,
            running,
            thread,
        }
    }

    /// Sends the topics that are still queued, and stops.
    pub fn stop(self) {
        drop(self.running);
        self.thread.join().ok();
    }
}

fn relay(app: &App, direct: &Target, listening: &AtomicBool, stop: &Receiver<()>) -> Result<()> {
    let conn = &mut direct.connect()?;
    notify::listen(conn)?;
    listening.store(true, Relaxed);
    // A node that believes it is alone sends nothing. This greeting tells it otherwise.
    notify::send(conn, app.node_id, &[app.node_id])?;
    loop {
        let running = pause(stop, TICK);
        let received = notify::received(conn, app.node_id)?;
        if !received.is_empty() {
            app.heartbeat.heard_other_node();
            app.pubsub.wake(received);
        }
        let unsent = app.pubsub.take_unsent();
        if !unsent.is_empty() && app.heartbeat.has_other_nodes() {
            notify::send(conn, app.node_id, &unsent)?;
        }
        if !running {
            return Ok(());
        }
    }
}

/// Sleeps, unless the relay is told to stop. Returns whether it should go on.
fn pause(stop: &Receiver<()>, duration: Duration) -> bool {
    stop.recv_timeout(duration) == Err(RecvTimeoutError::Timeout)
}
