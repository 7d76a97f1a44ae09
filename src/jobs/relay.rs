//! Carries wake-ups between nodes by `NOTIFY`, after the commit and in batches, on a connection of its own.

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
    model::Result,
    node::App,
    store::{Target, wakeups},
};

/// Diesel cannot block on a notification, so this is how often the connection is looked at.
const TICK: Duration = Duration::from_millis(10);

pub struct Relay {
    pub is_listening: Arc<AtomicBool>,
    running: Sender<()>,
    thread: JoinHandle<()>,
}

impl Relay {
    pub fn start(app: App, direct: Target) -> Self {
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

    /// Sends what is still unsent first.
    pub fn stop(self) {
        drop(self.running);
        self.thread.join().ok();
    }
}

fn relay(app: &App, direct: &Target, listening: &AtomicBool, stop: &Receiver<()>) -> Result<()> {
    let conn = &mut direct.connect()?;
    wakeups::listen(conn)?;
    listening.store(true, Relaxed);
    // A node that thinks itself alone sends nothing, and this tells it otherwise.
    wakeups::notify(conn, app.id, &[app.id])?;
    loop {
        let running = pause(stop, TICK);
        let received = wakeups::received(conn, app.id)?;
        if !received.is_empty() {
            app.heartbeat.heard_other_node();
            app.wakeups.wake(received);
        }
        let unsent = app.wakeups.take_unsent();
        if !unsent.is_empty() && app.heartbeat.has_other_nodes() {
            wakeups::notify(conn, app.id, &unsent)?;
        }
        if !running {
            return Ok(());
        }
    }
}

/// Returns false, at once, when the relay is to stop.
fn pause(stop: &Receiver<()>, duration: Duration) -> bool {
    stop.recv_timeout(duration) == Err(RecvTimeoutError::Timeout)
}
