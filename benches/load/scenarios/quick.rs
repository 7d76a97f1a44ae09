//! Quick match, with few and with many matches waiting on the same settings.

use std::time::{Duration, Instant};

use futures_util::future::join_all;

use crate::{
    Options,
    node::Node,
    player::{self, Player},
    postgres::Database,
    report::{self, Target},
    run::{median, ms},
};

const CROWDED: &str = r#"{"hands":4}"#;
const OTHER: &str = r#"{"hands":6}"#;

struct Calls {
    lone_ms: f64,
    /// The slowest call with other settings, during a burst of calls with the crowded ones.
    bystander_ms: f64,
    burst_ms: f64,
}

pub async fn measure(options: &Options) {
    let sizes = [2_000, 20_000].map(|full| options.size(full));
    let both = [call(options, sizes[0]).await, call(options, sizes[1]).await];
    let both = both.each_ref();
    report::sizes("Quick match, by the number of waiting matches", sizes);
    report::growth(
        "a lone call, p50 ms",
        both.map(|calls| calls.lone_ms),
        Target::AtMost(1.5),
    );
    report::growth(
        &format!("a burst of {} calls, ms", options.size(500)),
        both.map(|calls| calls.burst_ms),
        Target::AtMost(1.5),
    );
    report::row(
        "meanwhile, the slowest call with other settings, ms",
        &both.map(|calls| calls.bystander_ms),
        Target::AtMost(100.0),
    );
}

async fn call(options: &Options, waiting: usize) -> Calls {
    let database = Database::start();
    let node = Node::start(&database);
    let pairs = player::guests(&node, options.size(500)).await;
    // Half of the players are new, and so share one rating.
    database.run("UPDATE standings SET rating = 1000 + random() * 1000 WHERE random() < 0.5");
    let offer = async |first: usize| {
        let mut conn = node.connect().await;
        for index in (first..waiting).step_by(8) {
            let creator = &pairs[index % pairs.len()][0];
            let created = conn.post("/v1/matches", creator.token(), CROWDED).await;
            created.expect(201);
        }
    };
    join_all((0..8).map(offer)).await;
    database.settle();

    let mut lone = Vec::new();
    for pair in &pairs {
        lone.push(ms(quick(&node, &pair[1], CROWDED).await));
    }

    let began = Instant::now();
    let burst = async {
        join_all(pairs.iter().map(|pair| quick(&node, &pair[1], CROWDED))).await;
        began.elapsed()
    };
    let bystanders = async {
        let mut slowest = Duration::ZERO;
        for pair in pairs.iter().take(20) {
            slowest = slowest.max(quick(&node, &pair[0], OTHER).await);
        }
        slowest
    };
    let (burst, bystander) = tokio::join!(burst, bystanders);
    Calls {
        lone_ms: median(lone),
        bystander_ms: ms(bystander),
        burst_ms: ms(burst),
    }
}

async fn quick(node: &Node, caller: &Player, settings: &str) -> Duration {
    let mut conn = node.connect().await;
    let sent = Instant::now();
    let answer = conn.post("/v1/matches/quick", caller.token(), settings);
    answer.await.expect(200);
    sent.elapsed()
}
