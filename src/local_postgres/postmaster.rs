//! One run of Postgres's main process, and clearing up after the run before it.

use std::fs::{self, File};
use std::io::{self, Seek, SeekFrom, Write};
use std::process::{Child, Stdio};
use std::thread;
use std::time::Instant;

use anyhow::{Context, Result, bail, ensure};
use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;

use super::cluster::Cluster;
use super::folder::{Folder, Lock};
use super::{PATIENCE, POLL, socket};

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
const FAST_SHUTDOWN: Signal = Signal::SIGINT;
/// Nothing is ever written to the watchdog, so `read` returns when our process ends, however it ends.
const WATCHDOG: &str = r#"read -r _; kill -INT "$1""#;
const PID_FILE: &str = "postmaster.pid";

/// Dropping it stops Postgres, and waits for that.
#[derive(Debug)]
pub struct Postmaster {
    process: Child,
    watchdog: Option<Child>,
}

impl Postmaster {
    /// Returns once Postgres takes connections. That has no deadline, since recovery takes as long as it must.
    pub fn start(cluster: &Cluster) -> Result<Self> {
        let Cluster {
            folder,
            run_as,
            bin,
            ..
        } = cluster;
        let mut lock = vacate(cluster)?;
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

/// Sees off whatever an earlier owner left running, and returns the lock for the next Postgres to inherit.
pub fn vacate(Cluster { folder, socket, .. }: &Cluster) -> Result<File> {
    let began = Instant::now();
    let lock = loop {
        if let Some(lock) = folder.try_lock(Lock::Postgres)? {
            break lock;
        }
        // While the socket answers, the pid file names a live postmaster and not a stranger with its number.
        if let Some(orphan) = recorded_pid(folder).filter(|_| socket.answers()) {
            let _ = kill(orphan, FAST_SHUTDOWN);
        }
        ensure!(
            began.elapsed() < PATIENCE,
            "an earlier Postgres in {folder} has not stopped yet: try again when its processes have ended"
        );
        thread::sleep(POLL);
    };
    // Postgres would take a zombie, or any process that has the number now, for a rival. But a pid file that is not
    // ours may be that of a Postgres started by hand, so that one is left for Postgres to judge.
    let ours = parse_pid(&io::read_to_string(&lock).unwrap_or_default());
    if recorded_pid(folder).is_none_or(|pid| Some(pid) == ours) {
        for stale in [PID_FILE, &format!("{}.lock", socket::FILE)] {
            let _ = fs::remove_file(folder.cluster().join(stale));
        }
    }
    Ok(lock)
}

/// The pid file's eighth line is the postmaster's state.
pub fn is_ready(folder: &Folder) -> bool {
    pid_file_line(folder, 7).is_some_and(|state| state.trim() == "ready")
}

pub fn recorded_pid(folder: &Folder) -> Option<Pid> {
    parse_pid(&pid_file_line(folder, 0)?)
}

/// Postgres in single-user mode writes its id negated, which `kill` would take for a whole group.
fn parse_pid(text: &str) -> Option<Pid> {
    text.parse::<i32>()
        .ok()
        .and_then(i32::checked_abs)
        .filter(|&pid| pid > 1)
        .map(Pid::from_raw)
}

fn pid_file_line(folder: &Folder, index: usize) -> Option<String> {
    let bytes = fs::read(folder.cluster().join(PID_FILE)).ok()?;
    String::from_utf8_lossy(&bytes)
        .lines()
        .nth(index)
        .map(str::to_owned)
}
