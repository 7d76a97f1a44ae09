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

pub const POLL: Duration = Duration::from_millis(10);
/// How long another process may keep the folder busy before we give up.
pub const PATIENCE: Duration = Duration::from_secs(30);
pub const FAST_SHUTDOWN: Signal = Signal::SIGINT;
const PID_FILE: &str = "postmaster.pid";

/// Sees off whatever an earlier owner left running, and returns the lock for the next Postgres to
/// inherit.
pub fn vacate(folder: &Folder, socket: &Socket) -> Result<File> {
    let began = Instant::now();
    let lock = loop {
        if let Some(lock) = folder.try_lock(Lock::Postgres)? {
            break lock;
        }
        // While the socket answers, the pid file names a live postmaster and not a stranger with
        // its number.
        if let Some(orphan) = recorded_pid(folder).filter(|_| socket.answers()) {
            let _ = kill(orphan, FAST_SHUTDOWN);
        }
        ensure!(
            began.elapsed() < PATIENCE,
            "an earlier Postgres in {folder} has not stopped yet: try again when its processes have ended"
        );
        thread::sleep(POLL);
    };
    // Postgres would take a zombie, or any process that has the number now, for a rival. But a pid
    // file that is not ours may be that of a Postgres started by hand, so that one is left for
    // Postgres to judge.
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
