//! Keeps Postgres running. A thread restarts it whenever it stops, and rotates its log.

use std::{
    sync::mpsc::{self, Receiver, RecvTimeoutError, Sender},
    thread::{self, JoinHandle},
    time::{Duration, Instant},
};

use anyhow::Result;

use super::{
    cluster::Cluster,
    log_file::{self, LogFile},
    pid_file,
    postmaster::Postmaster,
};

const CHECK_INTERVAL: Duration = Duration::from_millis(200);
const RETRY_INTERVAL: Duration = Duration::from_secs(2);

/// How long Postgres may take over a shutdown that somebody else asked for.
///
/// SIGTERM starts a "smart" shutdown, which refuses new connections and waits for the open ones to
/// end. The server's pool never ends them, so the shutdown must be forced. The delay lets the
/// server finish its requests if it got the same signal, as it does from a service manager.
const SHUTDOWN_GRACE: Duration = Duration::from_secs(3);

/// The supervising thread. Dropping this value stops Postgres, and waits until it has stopped.
#[derive(Debug)]
pub struct Supervisor {
    stop: Sender<()>,
    thread: Option<JoinHandle<()>>,
}

impl Supervisor {
    /// Starts Postgres, and returns once it accepts connections.
    pub fn start(cluster: Cluster) -> Result<Self> {
        let mut log = LogFile::open(&cluster.folder)?;
        let postmaster = Postmaster::start(&cluster, &mut log)?;
        let (stop, stopped) = mpsc::channel();
        let thread = thread::Builder::new()
            .name("postgres".into())
            .spawn(move || supervise(&cluster, log, postmaster, &stopped))?;
        Ok(Self {
            stop,
            thread: Some(thread),
        })
    }
}

impl Drop for Supervisor {
    fn drop(&mut self) {
        let _ = self.stop.send(());
        if let Some(thread) = self.thread.take() {
            let _ = thread.join();
        }
    }
}

fn supervise(cluster: &Cluster, mut log: LogFile, mut postmaster: Postmaster, stop: &Receiver<()>) {
    let mut stopping_since = None;
    while pause(stop, CHECK_INTERVAL) {
        log.rotate_if_full();
        if stopping_since.is_none() && pid_file::is_stopping(&cluster.folder) {
            stopping_since = Some(Instant::now());
        }
        let is_stuck = stopping_since.is_some_and(|since| since.elapsed() > SHUTDOWN_GRACE);
        if !is_stuck && !postmaster.has_ended() {
            continue;
        }

        tracing::warn!(
            "Postgres has stopped, so it is started again; see {}/{}",
            cluster.folder,
            log_file::NAME
        );
        // Dropping a postmaster that still runs forces its shutdown.
        drop(postmaster);
        stopping_since = None;
        postmaster = loop {
            match Postmaster::start(cluster, &mut log) {
                Ok(postmaster) => break postmaster,
                Err(error) => tracing::error!("{error:#}"),
            }
            if !pause(stop, RETRY_INTERVAL) {
                return;
            }
        };
    }
}

/// Sleeps, unless the supervisor is told to stop. Returns whether it should go on.
fn pause(stop: &Receiver<()>, duration: Duration) -> bool {
    stop.recv_timeout(duration) == Err(RecvTimeoutError::Timeout)
}
