//! The baseline: what this Postgres does with one small insert a transaction, and no server in front of it.

use std::{fs, time::Duration};

use crate::{postgres::Database, run::Run};

pub fn insert(database: &Database, clients: usize, length: Duration) -> Run {
    database.run("CREATE TABLE baseline (id bigserial PRIMARY KEY, card text)");
    let folder = tempfile::tempdir().unwrap();
    fs::write(
        folder.path().join("insert.sql"),
        "INSERT INTO baseline (card) VALUES ('KH');",
    )
    .unwrap();

    let mut pgbench = database.client("pgbench");
    pgbench
        .args(["-n", "-M", "prepared", "-j", "2", "-f", "insert.sql"])
        .current_dir(&folder);
    pgbench.args([
        format!("--client={clients}"),
        format!("--time={}", length.as_secs()),
    ]);
    // Logging every latency would slow the baseline down.
    let output = pgbench
        .args(["--log", "--sampling-rate=0.05"])
        .output()
        .unwrap();
    assert!(
        output.status.success(),
        "pgbench failed: {}",
        String::from_utf8_lossy(&output.stderr)
    );
    database.run("DROP TABLE baseline");

    let summary = String::from_utf8(output.stdout).unwrap();
    let rate = summary
        .lines()
        .find_map(|line| line.strip_prefix("tps = ")?.split(' ').next()?.parse().ok());
    let files = folder
        .path()
        .read_dir()
        .unwrap()
        .map(|entry| entry.unwrap());
    let logs = files.filter(|file| {
        file.file_name()
            .to_string_lossy()
            .starts_with("pgbench_log")
    });
    let lines: String = logs
        .map(|log| fs::read_to_string(log.path()).unwrap())
        .collect();
    let latency =
        |line: &str| Duration::from_micros(line.split(' ').nth(2).unwrap().parse().unwrap());
    Run::new(
        rate.unwrap_or_else(|| panic!("pgbench gave no rate: {summary}")),
        lines.lines().map(latency).collect(),
    )
}
