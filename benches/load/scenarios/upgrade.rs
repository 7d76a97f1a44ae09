//! How long moves stop while this build migrates a database that an older one is serving.

use std::{
    cell::Cell,
    path::Path,
    time::{Duration, Instant},
};

use tokio::time::sleep;

use crate::{
    Options,
    crowd::{CLIENTS, Crowd},
    game::{FOUR_RATED_HANDS, Game, TWENTY_HANDS},
    node::{self, Node},
    player,
    postgres::Database,
    report::{self, Target},
    seed::{self, Replica},
};

pub async fn measure(options: &Options, older: &Path) {
    let database = Database::start();
    let node = Node::start_binary(older, &database);
    let pairs = player::members(&node, CLIENTS + 1).await;
    let mut conn = node.connect().await;
    let template = Game::played(&mut conn, pairs[0].clone(), FOUR_RATED_HANDS, usize::MAX).await;
    let count = options.size(100_000);
    let accounts = seed::accounts(&database, count / 10);
    let players = accounts.as_chunks().0.iter().cycle().take(count);
    let replicas: Vec<_> = players
        .map(|&pair| Replica::of(&template, pair, 1.0))
        .collect();
    seed::matches(&database, &replicas);
    database.settle();

    let is_migrated = Cell::new(false);
    let migrating = async {
        sleep(Duration::from_secs(2)).await;
        let mut process = node::spawn(&database, "migrate");
        while process.try_wait().unwrap().is_none() {
            sleep(Duration::from_millis(20)).await;
        }
        assert!(process.wait().unwrap().success(), "the migration failed");
        sleep(Duration::from_secs(2)).await;
        is_migrated.set(true);
    };
    let (mut conn, mut longest) = (node.connect().await, Duration::ZERO);
    let watching = async {
        let mut game = Game::new(pairs[0].clone(), TWENTY_HANDS);
        let mut last = Instant::now();
        while !is_migrated.get() {
            if game.play(&mut conn).await.is_ok() {
                longest = longest.max(last.elapsed());
                last = Instant::now();
            }
        }
    };
    let mut crowd = Crowd::new(&pairs[1..], FOUR_RATED_HANDS);
    let ((_, refused), ()) = tokio::join!(crowd.play_during(&node, migrating), watching);

    report::heading(
        &format!("Migrating {count} matches under {CLIENTS} clients"),
        &[],
    );
    report::row(
        "the longest time between two moves, s",
        &[longest.as_secs_f64()],
        Target::AtMost(5.0),
    );
    report::row("moves that got a 503", &[refused as f64], Target::None);
}
