//! Runs third-party programs.

use std::{
    env, fs,
    os::unix::process::CommandExt,
    path::{Path, PathBuf},
    process::{Child, Command, ExitStatus},
    thread,
    time::{Duration, Instant},
};

use nix::{
    sys::signal::{Signal, killpg},
    unistd::Pid,
};
use tempfile::NamedTempFile;

use super::PATIENCE;

pub fn in_checkout(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// Prepares a command that uses no proxy, and whose `PATH` includes our binary, the pinned Python
/// tools and Debian's servers.
pub fn command(program: &str) -> Command {
    let ours = [
        Path::new(env!("CARGO_BIN_EXE_preference"))
            .parent()
            .unwrap()
            .into(),
        in_checkout("target/venv/bin"),
    ];
    let usual = env::var_os("PATH").unwrap_or_default();
    let path = env::join_paths(
        ours.into_iter()
            .chain(env::split_paths(&usual))
            .chain(["/usr/sbin".into()]),
    )
    .unwrap();
    let mut command = Command::new(program);
    command
        .current_dir(in_checkout(""))
        .env("PATH", path)
        .env("no_proxy", "*")
        .env("PYTHONUTF8", "1");
    command
}

/// A running program. Dropping this kills it and everything that it started.
pub struct Program {
    child: Child,
    output: NamedTempFile,
}

impl Program {
    #[track_caller]
    pub fn start(command: &mut Command) -> Self {
        let output = NamedTempFile::new().unwrap();
        let file = output.reopen().unwrap();
        match command
            .stdout(file.try_clone().unwrap())
            .stderr(file)
            .process_group(0)
            .spawn()
        {
            Ok(child) => Self { child, output },
            Err(error) => panic!(
                "cannot start {:?}, which the test scripts install: {error}",
                command.get_program()
            ),
        }
    }

    /// Runs a command that must succeed, and returns its standard output and standard error.
    #[track_caller]
    pub fn succeed(command: &mut Command) -> String {
        let mut program = Self::start(command);
        assert!(
            program.wait().success(),
            "{:?} failed",
            command.get_program()
        );
        program.output()
    }

    /// Returns its standard output and standard error so far.
    pub fn output(&self) -> String {
        String::from_utf8_lossy(&fs::read(&self.output).unwrap()).into_owned()
    }

    #[track_caller]
    pub fn wait(&mut self) -> ExitStatus {
        let started = Instant::now();
        loop {
            if let Some(status) = self.child.try_wait().unwrap() {
                return status;
            }
            // A type checker with a cold cache is slow on a busy machine.
            assert!(started.elapsed() < 5 * PATIENCE, "it never ended");
            thread::sleep(Duration::from_millis(25));
        }
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        killpg(Pid::from_raw(self.child.id() as i32), Signal::SIGKILL).ok();
        self.child.wait().ok();
        if thread::panicking() {
            eprintln!("A program of this test wrote:\n{}", self.output());
        }
    }
}
