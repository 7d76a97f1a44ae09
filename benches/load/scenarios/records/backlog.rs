//! Moves while a node packs a backlog of logs, or fills in their insights.

use std::time::Duration;

use super::History;
use crate::{
    Options,
    crowd::{CLIENTS, Crowd},
    game::TWENTY_HANDS,
    node::Node,
    player,
    postgres::{Database, number},
    report::{self, Target},
    run::Run,
};

/// Each job, with a query for the number of matches that it has done.
const JOBS: [(&str, &str); 2] = [
    ("pack_logs", "SELECT count(*) FROM archives"),
    ("fill_insights", "SELECT sequence FROM insights_backfill"),
];

pub async fn measure(options: &Options) {
    let [History { database, .. }] = History::seed([options.size(50_000)]).await;
    database.run("UPDATE insights_backfill SET sequence = 0");
    let node = Node::start(&database);
    let mut crowd = Crowd::new(&player::guests(&node, CLIENTS).await, TWENTY_HANDS);
    crowd.play(&node, Duration::from_secs(1)).await;

    let mut runs: [Vec<Run>; 3] = Default::default();
    for _ in 0..options.runs {
        runs[0].push(crowd.play(&node, options.length()).await);
        for (index, (job, _)) in JOBS.into_iter().enumerate() {
            start(&database, job).await;
            runs[index + 1].push(crowd.play(&node, options.length()).await);
            database.run("UPDATE jobs SET due_at = '3000-01-01', generation = gen_random_uuid()");
            database.wait_until(NONE_RUNS, PATIENCE).await;
        }
    }
    let [plain, packing, filling] = runs.map(Run::median);
    report::rates(
        "Moves, with a backlog of history",
        &[
            ("with no job running", plain, Target::None),
            ("while it is packed", packing, Target::AtLeast(0.7)),
            (
                "while its insights are filled in",
                filling,
                Target::AtLeast(0.7),
            ),
        ],
    );
    let seconds = options.length().as_secs_f64() * f64::from(options.runs);
    for (job, progress) in JOBS {
        let done = number(&mut database.connect(), progress) as f64;
        report::row(
            &format!("matches a second that {job} did"),
            &[done / seconds],
            Target::None,
        );
    }
}

const NONE_RUNS: &str = "NOT EXISTS (SELECT FROM jobs WHERE leased_until > now())";
const PATIENCE: Duration = Duration::from_secs(3);

/// Makes a job due, and returns once a node has taken it.
async fn start(database: &Database, job: &str) {
    database.run(&format!(
        "INSERT INTO jobs (kind, subject, due_at) VALUES ('{job}', uuid(repeat('0', 32)), 'epoch')
         ON CONFLICT (kind, subject) DO UPDATE SET due_at = 'epoch', leased_until = NULL"
    ));
    assert!(
        database
            .wait_until(&format!("NOT ({NONE_RUNS})"), 5 * PATIENCE)
            .await,
        "no node took the job"
    );
}
