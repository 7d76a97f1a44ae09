//! Moves that set off a plan beside plain ones. Both are counted in requests, so a request that
//! stores two cards counts once.

use std::time::Duration;

use crate::{
    Options,
    crowd::{CLIENTS, Crowd},
    game::{Game, TWENTY_HANDS},
    node::Node,
    player,
    postgres::Database,
    report::{self, Target},
    run::Run,
};

pub async fn measure(options: &Options) {
    let database = Database::start();
    let node = Node::start(&database);
    let pairs = player::guests(&node, CLIENTS).await;
    let mut plain = Crowd::new(&pairs, TWENTY_HANDS);
    let mut planned = Crowd::over(pairs.iter().cloned().map(Game::with_plans).collect());
    // This fills the node's pool of connections.
    planned.play(&node, Duration::from_secs(1)).await;

    let mut runs: [Vec<Run>; 2] = Default::default();
    for _ in 0..options.runs {
        runs[0].push(plain.play(&node, options.length()).await);
        runs[1].push(planned.play(&node, options.length()).await);
    }
    let [plain, planned] = runs.map(Run::median);
    report::rates(
        &format!("Requests from {CLIENTS} clients, in 20-hand matches"),
        &[
            ("plain moves", plain, Target::None),
            ("leads that a plan answers", planned, Target::AtLeast(0.8)),
        ],
    );
}
