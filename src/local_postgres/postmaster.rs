//! Starts and stops the postmaster, which is Postgres's main process.

use std::{
    io::Write,
    process::{Child, Stdio},
    thread,
};

use anyhow::{Context, Result, bail};
use nix::{sys::signal::kill, unistd::Pid};

use super::{
    cluster::Cluster,
    log_file::LogFile,
    pid_file::{FAST_SHUTDOWN, POLL_INTERVAL, clear_previous_run, is_ready, recorded_pid},
    socket,
};

/// These settings go on the command line, where no configuration file can override them.
const SETTINGS: &[&str] = &[
    "listen_addresses=",
    // This is relative to the data directory, so that a long path cannot exceed a socket's limit.
    "unix_socket_directories=.",
    "unix_socket_permissions=0700",
    "fsync=on",
    "synchronous_commit=on",
    // On macOS, a plain `fsync` leaves data in the drive's cache, where a power cut loses it.
    #[cfg(target_os = "macos")]
    "wal_sync_method=fsync_writethrough",
    "max_connections=300",
    "logging_collector=off",
    // systemd deletes a user's other kinds of shared memory when that user logs out.
    "dynamic_shared_memory_type=mmap",
    // Routine checkpoints would make up most of the log.
    "log_checkpoints=off",
];

/// A script that stops Postgres when this process ends, even by SIGKILL. Nothing is ever written to
/// its standard input, so `read` returns only when the kernel closes that pipe.
const WATCHDOG: &str = r#"read -r _; kill -INT "$1""#;

/// A running postmaster. Dropping this value stops Postgres, and waits until it has stopped.
#[derive(Debug)]
pub struct Postmaster {
    process: Child,
    watchdog: Option<Child>,
}

impl Postmaster {
    /// Starts Postgres, and returns once it accepts connections. There is no timeout, since crash
    /// recovery can take any length of time.
    pub fn start(cluster: &Cluster, log: &mut LogFile) -> Result<Self> {
        let Cluster {
            folder,
            run_as,
            bin,
            ..
        } = cluster;
        let mut lock = clear_previous_run(&cluster.folder, &cluster.socket)?;
        log.rotate_if_full();
        let log_start = log.size()?;

        let mut command = run_as.command(bin.join("postgres"));
        command
            .arg("-D")
            .arg(folder.cluster())
            .args(["-p", socket::PORT]);
        command.args(SETTINGS.iter().flat_map(|setting| ["-c", setting]));
        command
            .stdin(lock.try_clone()?)
            .stdout(log.writer()?)
            .stderr(log.writer()?);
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
        // This tells the next start that a pid file with this pid is stale, even after a power cut.
        lock.set_len(0)?;
        write!(lock, "{pid}")?;
        lock.sync_all()?;

        while !(recorded_pid(folder) == Some(pid) && is_ready(folder)) {
            if postmaster.has_ended() {
                let output = log.read_from(log_start)?;
                bail!(
                    "Postgres did not start in {folder}. It said:\n{}",
                    output.trim()
                );
            }
            thread::sleep(POLL_INTERVAL);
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
        // A process that has been reaped must not be signalled, since its pid may have been reused.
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
