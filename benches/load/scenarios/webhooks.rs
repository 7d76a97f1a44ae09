//! Moves that send notices, and a backlog of notices.

use std::time::{Duration, Instant};

use futures_util::future::join_all;
use serde_json::json;

use crate::{
    Options,
    crowd::{CLIENTS, Crowd},
    game::TWENTY_HANDS,
    node::Node,
    player::{self, Pair},
    postgres::Database,
    receiver::Receiver,
    report::{self, Target},
    run::{Run, median},
};

pub async fn measure(options: &Options) {
    moves(options).await;
    let sizes = [1_000, 10_000].map(|full| options.size(full));
    let seconds = [backlog(sizes[0]).await, backlog(sizes[1]).await];
    report::sizes(
        &format!("Notices that stay true, for {CLIENTS} endpoints"),
        sizes,
    );
    report::growth("delivering them all, s", seconds, report::LINEAR);
}

async fn moves(options: &Options) {
    let (database, receiver) = (Database::start(), Receiver::start().await);
    let node = Node::start(&database);
    let mut plain = Crowd::new(&player::guests(&node, CLIENTS).await, TWENTY_HANDS);
    let mut hooked = Crowd::new(&with_webhooks(&node, &receiver).await, TWENTY_HANDS);

    let (mut without, mut with, mut notice_rates) = (Vec::new(), Vec::new(), Vec::new());
    for _ in 0..options.runs {
        without.push(plain.play(&node, options.length()).await);
        let earlier = receiver.count();
        with.push(hooked.play(&node, options.length()).await);
        notice_rates.push((receiver.count() - earlier) as f64 / options.length().as_secs_f64());
        // What is left in the outbox must not weigh on the next run.
        let emptied = database
            .wait_until("NOT EXISTS (SELECT FROM outbox)", Duration::from_secs(120))
            .await;
        assert!(emptied, "the outbox does not empty");
    }
    assert_ne!(receiver.count(), 0, "no notice came");
    report::rates(
        "Moves and webhooks",
        &[
            ("with none", Run::median(without), Target::None),
            (
                "with one on every player",
                Run::median(with),
                Target::AtLeast(0.5),
            ),
        ],
    );
    report::row(
        "notices delivered a second meanwhile",
        &[median(notice_rates)],
        Target::None,
    );
    report::row(
        "the server's peak memory, MiB",
        &[node.peak_mib()],
        Target::None,
    );
}

/// The notices are of challenges, which nobody answers.
async fn backlog(count: usize) -> f64 {
    let (database, mut receiver) = (Database::start(), Receiver::start().await);
    let node = Node::start(&database);
    let pairs = with_webhooks(&node, &receiver).await;

    receiver.set_answering(false);
    let challenge = async |(first, pair): (usize, &Pair)| {
        let (mut conn, body) = (
            node.connect().await,
            json!({"opponent": pair[1].id}).to_string(),
        );
        for _ in (first..count).step_by(pairs.len()) {
            conn.post("/v1/matches", pair[0].token(), &body)
                .await
                .expect(201);
        }
    };
    join_all(pairs.iter().enumerate().map(challenge)).await;

    let began = Instant::now();
    receiver.set_answering(true);
    receiver.wait_for(count).await;
    began.elapsed().as_secs_f64()
}

async fn with_webhooks(node: &Node, receiver: &Receiver) -> Vec<Pair> {
    let (pairs, mut conn) = (player::guests(node, CLIENTS).await, node.connect().await);
    for player in pairs.iter().flat_map(|pair| pair.iter()) {
        let body = json!({"url": format!("{}/{}", receiver.url(), player.id)}).to_string();
        conn.post("/v1/me/webhooks", player.token(), &body)
            .await
            .expect(201);
    }
    pairs
}
