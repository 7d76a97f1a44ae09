//! Runs the real binary.

use std::{
    fs,
    io::{BufRead, BufReader, Write},
    ops::Deref,
    process::{Child, ChildStdout, Command, ExitStatus, Stdio},
};

use nix::{
    sys::signal::{Signal, kill},
    unistd::Pid,
};
use tempfile::NamedTempFile;

use super::Client;

/// Prepares a run of the binary on a free port, without any setting from the tests' own
/// environment.
pub fn preference(arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_preference"));
    let is_setting = |name: &String| {
        name == "DATABASE_URL" || name.starts_with("PREFERENCE_") && !name.ends_with("_BIN")
    };
    for name in std::env::vars().map(|(name, _)| name).filter(is_setting) {
        command.env_remove(name);
    }
    command
        .args(arguments)
        .env("PREFERENCE_LISTEN", "127.0.0.1:0")
        // Tests name public URLs that are not theirs.
        .env("PREFERENCE_PROBE", "off");
    command
}

/// Runs a command to its end. Returns its standard output if it succeeds, and otherwise that
/// followed by its standard error.
pub fn run(command: &mut Command, input: &[u8]) -> Result<String, String> {
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let mut stdin = child.stdin.take().unwrap();
    let output = std::thread::scope(|scope| {
        // The command may well stop reading early.
        scope.spawn(move || stdin.write_all(input).ok());
        child.wait_with_output().unwrap()
    });
    let [out, error] =
        [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    if output.status.success() {
        Ok(out)
    } else {
        Err(out + &error)
    }
}

/// A server process, which is killed when this is dropped. It also acts as an anonymous client of
/// itself.
pub struct Process {
    child: Child,
    client: Client,
    log: NamedTempFile,
    pub first_line: String,
    /// The rest of its standard output.
    pub output: BufReader<ChildStdout>,
}

impl Process {
    pub fn serve(command: &mut Command) -> Self {
        let log = NamedTempFile::new().unwrap();
        let mut child = command
            .stdout(Stdio::piped())
            .stderr(log.reopen().unwrap())
            .spawn()
            .unwrap();
        let mut first_line = String::new();
        let mut output = BufReader::new(child.stdout.take().unwrap());
        output.read_line(&mut first_line).unwrap();
        let url = first_line
            .split(' ')
            .find(|word| word.starts_with("http://"))
            .unwrap_or_default();
        let process = Self {
            child,
            client: Client::nobody(url),
            log,
            first_line,
            output,
        };
        assert_ne!(
            process.url,
            "",
            "the server did not start: {}",
            process.log()
        );
        process
    }

    pub fn with_256_files(server: &Command) -> Self {
        let variables = server.get_envs();
        Self::serve(
            Command::new("sh")
                .args(["-c", r#"ulimit -n 256 && exec "$0" "$@""#])
                .arg(server.get_program())
                .args(server.get_args())
                .envs(variables.filter_map(|(name, value)| Some((name, value?)))),
        )
    }

    pub fn pid(&self) -> Pid {
        Pid::from_raw(self.child.id() as i32)
    }

    pub fn stop(&mut self, signal: Signal) -> ExitStatus {
        kill(self.pid(), signal).unwrap();
        self.wait()
    }

    pub fn wait(&mut self) -> ExitStatus {
        self.child.wait().unwrap()
    }

    pub fn log(&self) -> String {
        fs::read_to_string(&self.log).unwrap()
    }
}

impl Deref for Process {
    type Target = Client;

    fn deref(&self) -> &Client {
        &self.client
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.child.kill().ok();
        self.child.wait().ok();
    }
}
