//! Runs the DDS bridge solver, from the Python package `endplay`.

use std::{
    io::Write,
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use preference::unstable::rules::Cards;

const ENDPLAY: &str = "endplay==0.5.12";

pub struct Answer {
    pub seconds: f64,
    /// The leader's tricks after each lead, in the order of the cards.
    pub tricks: Vec<u8>,
}

pub fn solve(deals: &[[Cards; 2]]) -> Vec<Answer> {
    let script = Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/bots/dds.py");
    let child = Command::new(python())
        .arg(script)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    for [leader, follower] in deals {
        writeln!(child.stdin.as_ref().unwrap(), "{leader},{follower}").unwrap();
    }
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success(), "dds.py failed");
    let answer = |line: &str| {
        let (seconds, tricks) = line.split_once(' ').unwrap();
        Answer {
            seconds: seconds.parse().unwrap(),
            tricks: tricks.split(' ').map(|n| n.parse().unwrap()).collect(),
        }
    };
    let answers: Vec<_> = String::from_utf8(output.stdout)
        .unwrap()
        .lines()
        .map(answer)
        .collect();
    assert_eq!(answers.len(), deals.len());
    answers
}

/// Returns the interpreter of a virtual environment that has `endplay`, and creates that under
/// `target/` if it is missing.
fn python() -> PathBuf {
    let venv = Path::new(env!("CARGO_TARGET_TMPDIR")).join("dds-venv");
    let python = venv.join("bin/python");
    let run = |command: &mut Command| {
        assert!(
            command.status().is_ok_and(|it| it.success()),
            "{command:?} failed"
        )
    };
    if !python.exists() {
        run(Command::new("python3").args(["-m", "venv"]).arg(&venv));
    }
    run(Command::new(&python).args([
        "-m",
        "pip",
        "install",
        "--quiet",
        "--disable-pip-version-check",
        ENDPLAY,
    ]));
    python
}
