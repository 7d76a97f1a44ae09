//! Reads the postmaster's pid file, and stops a Postgres that an earlier owner of the folder left
//! running.

use std::{
    fs::{self, File},
    io, thread,
    time::{Duration, Instant},
};

use anyhow::{Result, ensure};
use nix::{
    sys::signal::{Signal, kill},
    unistd::Pid,
};

use super::{
    folder::{Folder, Lock},
    socket::{self, Socket},
};

pub const POLL_INTERVAL: Duration = Duration::from_millis(10);
/// How long to wait for another process that is using the folder.
pub const BUSY_TIMEOUT: Duration = Duration::from_secs(30);
pub const FAST_SHUTDOWN: Signal = Signal::SIGINT;
const PID_FILE: &str = "postmaster.pid";

/// Stops any Postgres that an earlier owner left running, and removes its stale files. Returns the
/// lock that the next Postgres must inherit.
pub fn clear_previous_run(folder: &Folder, socket: &Socket) -> Result<File> {
    let began = Instant::now();
    let lock = loop {
        if let Some(lock) = folder.try_lock(Lock::Postgres)? {
            break lock;
        }
        // The signal is sent only while the socket accepts connections. That proves that the pid
        // belongs to a live postmaster, and has not been reused by an unrelated process.
        if let Some(orphan) = recorded_pid(folder)
            && socket.accepts_connections()
        {
            let _ = kill(orphan, FAST_SHUTDOWN);
        }
        ensure!(
            began.elapsed() < BUSY_TIMEOUT,
            "an earlier Postgres in {folder} has not stopped yet: try again when its processes \
             have ended"
        );
        thread::sleep(POLL_INTERVAL);
    };
    // Postgres refuses to start if any process has the pid in its pid file, even a zombie or an
    // unrelated one. The file is therefore removed if it has the pid that `Postmaster::start` wrote
    // into the lock file. Any other pid may belong to a Postgres that was started by hand, so that
    // file is left for Postgres to check.
    let ours = parse_pid(&io::read_to_string(&lock).unwrap_or_default());
    if recorded_pid(folder).is_none_or(|pid| Some(pid) == ours) {
        for stale in [PID_FILE, &format!("{}.lock", socket::FILE)] {
            let _ = fs::remove_file(folder.cluster().join(stale));
        }
    }
    Ok(lock)
}

pub fn is_ready(folder: &Folder) -> bool {
    has_state(folder, "ready")
}

pub fn is_stopping(folder: &Folder) -> bool {
    has_state(folder, "stopping")
}

/// The pid file's eighth line is the postmaster's state, which `pg_ctl` reads in the same way.
fn has_state(folder: &Folder, state: &str) -> bool {
    pid_file_line(folder, 7).is_some_and(|line| line.trim() == state)
}

pub fn recorded_pid(folder: &Folder) -> Option<Pid> {
    parse_pid(&pid_file_line(folder, 0)?)
}

/// Postgres in single-user mode writes its pid negated, which `kill` would read as a process group.
fn parse_pid(text: &str) -> Option<Pid> {
    let pid = text.parse::<i32>().ok()?.checked_abs()?;
    (pid > 1).then(|| Pid::from_raw(pid))
}

fn pid_file_line(folder: &Folder, index: usize) -> Option<String> {
    let bytes = fs::read(folder.cluster().join(PID_FILE)).ok()?;
    String::from_utf8_lossy(&bytes)
        .lines()
        .nth(index)
        .map(str::to_owned)
}
