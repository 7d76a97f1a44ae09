//! One run of Postgres's main process, and clearing up after the run before it.

use std::io::{self, Seek, SeekFrom, Write};
use std::process::{Child, Stdio};
use std::thread;

use anyhow::{Context, Result, bail};
use nix::sys::signal::kill;
use nix::unistd::Pid;

use super::cluster::Cluster;
use super::pid_file::{FAST_SHUTDOWN, POLL, is_ready, recorded_pid, vacate};
use super::socket;

/// Given on the command line, where no configuration file overrides them.
const SETTINGS: [&str; 9] = [
    "listen_addresses=",
    // Relative to the data directory, so that the length of its path does not matter.
    "unix_socket_directories=.",
    "unix_socket_permissions=0700",
    "fsync=on",
    "synchronous_commit=on",
    "max_connections=300",
    "logging_collector=off",
    // systemd deletes a user's other kinds of shared memory when that user logs out.
    "dynamic_shared_memory_type=mmap",
    // These would be most of its log, which nothing rotates.
    "log_checkpoints=off",
];
/// Nothing is ever written to the watchdog, so `read` returns when our process ends, however it
/// ends.
const WATCHDOG: &str = r#"read -r _; kill -INT "$1""#;

/// Dropping it stops Postgres, and waits for that.
#[derive(Debug)]
pub struct Postmaster {
    process: Child,
    watchdog: Option<Child>,
}

impl Postmaster {
    /// Returns once Postgres takes connections. That has no deadline, since recovery takes as long
    /// as it must.
    pub fn start(cluster: &Cluster) -> Result<Self> {
        let Cluster {
            folder,
            run_as,
            bin,
            ..
        } = cluster;
        let mut lock = vacate(&cluster.folder, &cluster.socket)?;
        let mut log = folder.file("postgres.log")?;
        let log_start = log.seek(SeekFrom::End(0))?;

        let mut command = run_as.command(bin.join("postgres"));
        command
            .arg("-D")
            .arg(folder.cluster())
            .args(["-p", socket::PORT]);
        command.args(SETTINGS.iter().flat_map(|setting| ["-c", setting]));
        command
            .stdin(lock.try_clone()?)
            .stdout(log.try_clone()?)
            .stderr(log.try_clone()?);
        let mut postmaster = Self {
            process: command.spawn().context("cannot run Postgres")?,
            watchdog: None,
        };

        let pid = postmaster.pid();
        let mut watchdog = run_as.shell(WATCHDOG);
        watchdog
            .arg(pid.to_string())
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null());
        postmaster.watchdog = Some(watchdog.spawn().context("cannot run Postgres's watchdog")?);
        // Tells the next start that a pid file with this number is ours, even after a power cut.
        lock.set_len(0)?;
        write!(lock, "{pid}")?;
        lock.sync_all()?;

        while !(recorded_pid(folder) == Some(pid) && is_ready(folder)) {
            if postmaster.has_ended() {
                log.seek(SeekFrom::Start(log_start))?;
                let mut said = Vec::new();
                io::copy(&mut log, &mut said)?;
                bail!(
                    "Postgres did not start in {folder}. It said:\n{}",
                    String::from_utf8_lossy(&said).trim()
                );
            }
            thread::sleep(POLL);
        }
        Ok(postmaster)
    }

    pub fn has_ended(&mut self) -> bool {
        !matches!(self.process.try_wait(), Ok(None))
    }

    fn pid(&self) -> Pid {
        Pid::from_raw(self.process.id().cast_signed())
    }
}

impl Drop for Postmaster {
    fn drop(&mut self) {
        // Once a process is reaped, its id may be another's.
        if !self.has_ended() {
            let _ = kill(self.pid(), FAST_SHUTDOWN);
            let _ = self.process.wait();
        }
        if let Some(watchdog) = &mut self.watchdog {
            let _ = watchdog.kill();
            let _ = watchdog.wait();
        }
    }
}
