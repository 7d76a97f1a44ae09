//! Keeps Postgres running: a thread starts it again whenever it dies.

use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use anyhow::Result;

use super::cluster::Cluster;
use super::postmaster::Postmaster;

const CHECK: Duration = Duration::from_millis(200);
const RETRY: Duration = Duration::from_secs(2);

/// Dropping it stops Postgres, and waits for that.
#[derive(Debug)]
pub struct Supervisor {
    stop: Sender<()>,
    thread: Option<JoinHandle<()>>,
}

impl Supervisor {
    pub fn start(cluster: Cluster) -> Result<Self> {
        let postmaster = Postmaster::start(&cluster)?;
        let (stop, stopped) = mpsc::channel();
        let thread = thread::Builder::new()
            .name("postgres".into())
            .spawn(move || watch(&cluster, postmaster, &stopped))?;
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

fn watch(cluster: &Cluster, postmaster: Postmaster, stopped: &Receiver<()>) {
    let mut running = Some(postmaster);
    while stopped.recv_timeout(if running.is_some() { CHECK } else { RETRY })
        == Err(RecvTimeoutError::Timeout)
    {
        if running
            .take_if(|postmaster| postmaster.has_ended())
            .is_some()
        {
            tracing::warn!(
                "Postgres has stopped, so it is started again; see {}/postgres.log",
                cluster.folder
            );
        }
        if running.is_none() {
            running = Postmaster::start(cluster)
                .inspect_err(|error| tracing::error!("{error:#}"))
                .ok();
        }
    }
}
