//! What one caller's heavy work leaves for everybody else: exports, reviews and bots.

use std::time::Instant;

use futures_util::future::join_all;
use tokio::time::sleep;

use crate::{
    Options,
    game::Game,
    node::{self, Node},
    player::{self, Pair},
    postgres::Database,
    report::{self, Target},
    run::{Run, ms},
    seed::{self, Replica},
};

pub async fn measure(options: &Options) {
    let database = Database::start();
    let node = Node::start(&database);
    let pairs = player::guests(&node, 101).await;
    let mut conn = node.connect().await;
    let mut finished =
        async |settings| Game::played(&mut conn, pairs[0].clone(), settings, usize::MAX).await;
    let long = finished(r#"{"hands":100}"#).await;
    let short = finished(r#"{"hands":4}"#).await;
    report::heading("Beside one caller's heavy work", &[]);
    bots(options, &node, &pairs).await;
    drop(node);

    let players = pairs[0].each_ref().map(|player| player.id);
    let replicas = (0..options.size(200)).map(|_| Replica::of(&long, players, 1.0));
    seed::matches(&database, &replicas.collect::<Vec<_>>());
    node::subcommand(&database, "rebuild");
    exports(options, &Node::start(&database)).await;
    reviews(options, &Node::start_limited(&database), &long, &short).await;
}

async fn bots(options: &Options, node: &Node, pairs: &[Pair]) {
    let hard = r#"{"hands":100,"opponent":"bot-hard","first_dealer":"opponent"}"#;
    let easy = r#"{"hands":100,"opponent":"bot-easy"}"#;
    // The matches are made one at a time, since that too waits in the bot's queue.
    let mut conn = node.connect().await;
    let easy = Game::played(&mut conn, pairs[0].clone(), easy, 0).await;
    let mut flood = Vec::new();
    for pair in &pairs[1..] {
        flood.push(Game::played(&mut conn, pair.clone(), hard, 0).await);
    }

    let play = async |mut game: Game| {
        let mut conn = node.connect().await;
        let began = Instant::now();
        let mut refused = 0;
        while began.elapsed() < options.length() {
            refused += u32::from(game.play(&mut conn).await.is_err());
        }
        refused
    };
    let (flood, easy) = tokio::join!(join_all(flood.into_iter().map(play)), play(easy));
    report::row(
        "503s for 100 players of bot-hard, and for one of bot-easy",
        &[flood.into_iter().sum::<u32>().into(), easy.into()],
        Target::AtMost(0.0),
    );
}

/// The clients never read, so each export holds all that it may.
async fn exports(options: &Options, node: &Node) {
    let mut held = Vec::new();
    for _ in 0..16 {
        let mut conn = node.connect().await;
        conn.open_stream("/v1/records", None).await;
        held.push(conn);
    }
    sleep(options.length()).await;
    report::row(
        "peak memory in 16 slow exports of 100-hand matches, MiB",
        &[node.peak_mib()],
        Target::AtMost(100.0),
    );
}

async fn reviews(options: &Options, node: &Node, long: &Game, short: &Game) {
    let review = async |game: &Game, token| {
        let mut conn = node.connect().await;
        let sent = Instant::now();
        let path = format!("/v1/matches/{}/analysis", game.id);
        (conn.get(path, token).await.status, sent.elapsed())
    };
    let token = short.players[0].token();
    let (_, alone) = review(short, token).await;
    let others = async {
        let mut waits = Vec::new();
        for _ in 0..10 {
            sleep(options.length() / 10).await;
            let (status, wait) = review(short, token).await;
            assert_eq!(status, 200, "another caller's review was refused");
            waits.push(wait);
        }
        Run::new(0.0, waits)
    };
    let (_, others) = tokio::join!(join_all((0..30).map(|_| review(long, None))), others);
    report::row(
        "a review alone, and at worst beside 30 of 100 hands, ms",
        &[ms(alone), others.p99_ms],
        Target::AtMost(1000.0),
    );
}
