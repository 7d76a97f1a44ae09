//! Whether new events take the space that packing frees.

use futures_util::future::join_all;

use crate::{
    Options,
    crowd::CLIENTS,
    game::{FOUR_RATED_HANDS, Game},
    node::{self, Node},
    player::{self, Pair},
    postgres::{Database, number},
    report::{self, Target},
};

const ROUNDS: usize = 8;

pub async fn measure(options: &Options) {
    let database = Database::start();
    let node = Node::start(&database);
    let pairs = player::members(&node, CLIENTS).await;
    let each = options.size(20);
    let play = async |pair: &Pair| {
        let mut conn = node.connect().await;
        for _ in 0..each {
            Game::played(&mut conn, pair.clone(), FOUR_RATED_HANDS, usize::MAX).await;
        }
        // An open match keeps `VACUUM` from simply cutting the table off.
        Game::played(&mut conn, pair.clone(), FOUR_RATED_HANDS, 1).await;
    };

    let mut sizes_mib = Vec::new();
    for _ in 0..ROUNDS {
        join_all(pairs.iter().map(play)).await;
        let query = "SELECT pg_total_relation_size('events')";
        sizes_mib.push(number(&mut database.connect(), query) as f64 / f64::from(1 << 20));
        node::subcommand(&database, "pack --all");
        // This is what autovacuum would soon do.
        database.run("VACUUM events");
    }
    report::heading(
        &format!(
            "{ROUNDS} rounds of playing and packing {} matches",
            each * CLIENTS
        ),
        &["first", "last", "ratio"],
    );
    report::growth(
        "the table of events with its index, MiB",
        [sizes_mib[0], sizes_mib[ROUNDS - 1]],
        Target::AtMost(2.0),
    );
}
