//! Moves while more passwords arrive than the machine can hash.

use std::time::{Duration, Instant};

use futures_util::future::join_all;
use tokio::time::sleep;

use crate::{
    Options,
    crowd::{CLIENTS, Crowd},
    game::TWENTY_HANDS,
    node::Node,
    player::{self, Player},
    postgres::Database,
    report::{self, Target},
    run::{Run, median, ms},
};

const LOGINS_A_SECOND: u64 = 200;
const ACCOUNTS: u64 = 16;

pub async fn measure(options: &Options) {
    let database = Database::start();
    let node = Node::start(&database);
    let mut crowd = Crowd::new(&player::guests(&node, CLIENTS).await, TWENTY_HANDS);
    for number in 0..ACCOUNTS {
        Player::register(&mut node.connect().await, &username(number)).await;
    }

    let (mut calm, mut flooded, mut refused, mut answers) = (Vec::new(), Vec::new(), 0, Vec::new());
    for _ in 0..options.runs {
        calm.push(crowd.play(&node, options.length()).await);
        // Each is sent on time, whatever became of those before it.
        let logins = (0..LOGINS_A_SECOND * options.seconds).map(async |number| {
            sleep(Duration::from_millis(number * 1000 / LOGINS_A_SECOND)).await;
            let sent = Instant::now();
            (log_in(&node, number).await, ms(sent.elapsed()))
        });
        // The moves end with the flood, and not with its last answer, which would count a calmer stretch in.
        let ((run, moves_refused), answered) = tokio::join!(
            crowd.play_during(&node, sleep(options.length())),
            join_all(logins)
        );
        flooded.push(run);
        refused += moves_refused;
        answers.extend(answered);
    }

    report::rates(
        "Moves and logins",
        &[
            ("with no logins", Run::median(calm), Target::None),
            (
                &format!("under {LOGINS_A_SECOND} logins a second"),
                Run::median(flooded),
                Target::AtLeast(1.0 / 3.0),
            ),
        ],
    );
    let (admitted, waits_ms): (Vec<bool>, _) = answers.into_iter().unzip();
    let share =
        admitted.iter().filter(|&&admitted| admitted).count() as f64 / admitted.len() as f64;
    report::row(
        "logins that succeeded, %; the rest got a 503",
        &[share * 100.0],
        Target::None,
    );
    report::row(
        "a login's wait for either answer, p50 ms",
        &[median(waits_ms)],
        Target::None,
    );
    report::row(
        "moves that got a 503",
        &[refused as f64],
        Target::AtMost(0.0),
    );
    report::row(
        "the server's peak memory, MiB",
        &[node.peak_mib()],
        Target::AtMost(256.0),
    );
}

fn username(number: u64) -> String {
    format!("visitor-{}", number % ACCOUNTS)
}

async fn log_in(node: &Node, number: u64) -> bool {
    let mut conn = node.connect().await;
    let answer = conn
        .post(
            "/v1/auth/login",
            None,
            &player::credentials(&username(number)),
        )
        .await;
    let admitted = answer.status != 503;
    if admitted {
        answer.expect(200);
    }
    admitted
}
