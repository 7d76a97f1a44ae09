//! Moves on this build beside moves on another, such as the last release.

use std::{path::Path, time::Duration};

use crate::{
    Options,
    crowd::{CLIENTS, Crowd},
    game::{FOUR_RATED_HANDS, TWENTY_HANDS},
    node::Node,
    player,
    postgres::Database,
    report::{self, Target},
    run::Run,
};

pub async fn measure(options: &Options, other: &Path) {
    for (title, settings) in [
        ("20-hand matches", TWENTY_HANDS),
        ("Four-hand rated matches", FOUR_RATED_HANDS),
    ] {
        // Each build migrates a database of its own.
        let databases = [Database::start(), Database::start()];
        let nodes = [
            Node::start_binary(other, &databases[0]),
            Node::start(&databases[1]),
        ];
        let mut crowds = Vec::new();
        for node in &nodes {
            let mut crowd = Crowd::new(&player::members(node, CLIENTS).await, settings);
            // This fills the node's pool of connections.
            crowd.play(node, Duration::from_secs(1)).await;
            crowds.push(crowd);
        }

        let mut runs: [Vec<Run>; 2] = Default::default();
        for _ in 0..options.runs {
            for side in 0..2 {
                runs[side].push(crowds[side].play(&nodes[side], options.length()).await);
            }
        }
        let [theirs, ours] = runs.map(Run::median);
        report::rates(
            title,
            &[
                ("the other build", theirs, Target::None),
                ("this build", ours, Target::AtLeast(1.0)),
            ],
        );
    }
}
