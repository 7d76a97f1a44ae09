//! Moves beside pgbench's inserts, from many clients and from one.

use std::time::Duration;

use crate::{
    Options,
    crowd::{CLIENTS, Crowd},
    game::{FOUR_RATED_HANDS, TWENTY_HANDS},
    node::Node,
    pgbench, player,
    postgres::Database,
    report::{self, Target},
    run::Run,
};

pub async fn measure(options: &Options) {
    let (database, length) = (Database::start(), options.length());
    let node = Node::start(&database);
    let pairs = player::members(&node, CLIENTS).await;
    let (mut long, mut rated) = (
        Crowd::new(&pairs, TWENTY_HANDS),
        Crowd::new(&pairs, FOUR_RATED_HANDS),
    );
    let mut lone = Crowd::new(&pairs[..1], TWENTY_HANDS);
    // Fills the node's pool of connections.
    rated.play(&node, Duration::from_secs(1)).await;

    let mut runs: [Vec<Run>; 5] = Default::default();
    for _ in 0..options.runs {
        runs[0].push(pgbench::insert(&database, CLIENTS, length));
        runs[1].push(long.play(&node, length).await);
        runs[2].push(rated.play(&node, length).await);
        runs[3].push(pgbench::insert(&database, 1, length));
        runs[4].push(lone.play(&node, length).await);
    }
    let [inserts, long, rated, lone_insert, lone] = runs.map(Run::median);

    report::rates(
        &format!("Moves from {CLIENTS} clients"),
        &[
            ("pgbench's inserts", inserts, Target::None),
            ("20-hand matches", long, Target::AtLeast(1.0)),
            (
                "four-hand rated matches, from creation to finish",
                rated,
                Target::AtLeast(0.5),
            ),
        ],
    );
    report::row(
        "the server's peak memory, MiB",
        &[node.peak_mib()],
        Target::AtMost(100.0),
    );
    report::latencies(
        "A lone client",
        &[
            ("pgbench's insert", lone_insert, Target::None),
            ("a move", lone, Target::AtMost(3.0)),
        ],
    );
}
