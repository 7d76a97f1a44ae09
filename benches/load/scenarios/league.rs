//! The start of a league of 20, while other matches go on.

use std::time::Instant;

use tokio::time::sleep;

use crate::{
    Options,
    crowd::{CLIENTS, Crowd},
    game::TWENTY_HANDS,
    node::Node,
    player,
    postgres::Database,
    report::{self, Target},
    run::{median, ms},
};

pub async fn measure(options: &Options) {
    let database = Database::start();
    let node = Node::start(&database);
    let mut crowd = Crowd::new(&player::guests(&node, CLIENTS).await, TWENTY_HANDS);
    let members = player::members(&node, 10).await;
    let organiser = members[0][0].token();
    let before = crowd.play(&node, options.length()).await;

    let mut conn = node.connect().await;
    let mut starts = Vec::new();
    let starting = async {
        for _ in 0..options.runs {
            let body = r#"{"name":"Club","rated":true}"#;
            let league = conn.post("/v1/leagues", organiser, body).await.json(201);
            let path = format!("/v1/leagues/{}", league["id"].as_str().unwrap());
            for member in members.iter().flat_map(|pair| pair.iter()) {
                let joined = conn.post(format!("{path}/join"), member.token(), "");
                joined.await.expect(200);
            }
            let sent = Instant::now();
            let started = conn.post(format!("{path}/start"), organiser, "");
            started.await.expect(200);
            starts.push(ms(sent.elapsed()));
            sleep(options.length() / 10).await;
        }
    };
    let (meanwhile, refused) = crowd.play_during(&node, starting).await;

    report::rates(
        "Moves, and rated leagues of 20",
        &[
            ("before", before, Target::None),
            (
                "while leagues are filled and started",
                meanwhile,
                Target::None,
            ),
        ],
    );
    report::row(
        "moves that got a 503",
        &[refused as f64],
        Target::AtMost(0.0),
    );
    let slowest = starts.iter().copied().fold(0.0, f64::max);
    report::row(
        "a start's median and longest time, ms",
        &[median(starts), slowest],
        Target::AtMost(2000.0),
    );
}
