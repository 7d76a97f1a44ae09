//! What waiting costs, and how soon it ends.

use std::time::{Duration, Instant};

use futures_util::{StreamExt, stream};
use tokio::time::{sleep, timeout};

use crate::{
    Options,
    game::{Game, TWENTY_HANDS},
    node::Node,
    player::{self, Pair},
    postgres::{Database, number},
    report::{self, Target},
    run::{Run, median},
    seed,
};

pub async fn measure(options: &Options) {
    let (database, count) = (Database::start(), options.size(10_000));
    let games = {
        let node = Node::start(&database);
        let pairs = player::guests(&node, count / 2).await;
        let template = Game::played(
            &mut node.connect().await,
            pairs[0].clone(),
            TWENTY_HANDS,
            30,
        )
        .await;
        seed::games(&database, &[template], &pairs, pairs.len())
    };
    hold(&database, &games, "their matches", |game| {
        format!("/v1/matches/{}/stream", game.id)
    })
    .await;
    hold(&database, &games, "/v1/me/stream", |_| {
        "/v1/me/stream".to_owned()
    })
    .await;

    let (near, far) = (Node::start(&database), Node::start(&database));
    // By then each has seen the other's heartbeat.
    sleep(Duration::from_secs(2)).await;
    let (began, used) = (Instant::now(), far.processor_time());
    sleep(options.length() * options.runs).await;
    let idle_share = (far.processor_time() - used).div_duration_f64(began.elapsed());
    let heard = hear(&near, &far, games[0].players.clone(), options.size(300)).await;

    report::heading("Two nodes", &[]);
    report::row(
        "from sending a move to a stream on the other node, p50 ms",
        &[heard.p50_ms],
        Target::AtMost(25.0),
    );
    report::row("the same, p99 ms", &[heard.p99_ms], Target::None);
    report::row(
        "an idle node, % of a core",
        &[idle_share * 100.0],
        Target::AtMost(1.0),
    );
}

/// Opens a stream for each player, on a new node.
async fn hold(database: &Database, games: &[Game], name: &str, path: fn(&Game) -> String) {
    let node = Node::start(database);
    let before_mib = node.resident_mib();
    let open = async |(game, seat): (&Game, usize)| {
        let mut conn = node.connect().await;
        conn.subscribe(&path(game), game.players[seat].token())
            .await;
        conn
    };
    let seats = games.iter().flat_map(|game| [(game, 0), (game, 1)]);
    let streams: Vec<_> = stream::iter(seats)
        .map(open)
        .buffer_unordered(32)
        .collect()
        .await;

    // Long enough to take in the node's slow poll for changes that no notification told of.
    let (mut conn, mut busy) = (database.connect(), Vec::new());
    for _ in 0..60 {
        sleep(Duration::from_millis(100)).await;
        let query = "SELECT count(*) FROM pg_stat_activity WHERE application_name = 'preference-2' AND state <> 'idle'";
        busy.push(number(&mut conn, query) as f64);
    }
    let each_kib = (node.resident_mib() - before_mib) * 1024.0 / streams.len() as f64;

    report::heading(&format!("{} players streaming {name}", streams.len()), &[]);
    report::row("memory a stream, KiB", &[each_kib], Target::AtMost(20.0));
    report::row(
        "the server's peak memory, MiB",
        &[node.peak_mib()],
        Target::None,
    );
    report::row(
        "database connections in use, at most",
        &[busy.iter().copied().fold(0.0, f64::max)],
        Target::None,
    );
    report::row(
        "database connections in use, median",
        &[median(busy)],
        Target::AtMost(0.0),
    );
}

async fn hear(near: &Node, far: &Node, players: Pair, moves: usize) -> Run {
    let (mut mover, mut waiter) = (near.connect().await, far.connect().await);
    let mut game = Game::played(&mut mover, players, TWENTY_HANDS, 0).await;
    waiter
        .subscribe(
            &format!("/v1/matches/{}/stream", game.id),
            game.players[0].token(),
        )
        .await;

    let (began, mut delays) = (Instant::now(), Vec::new());
    for _ in 0..moves {
        game.prepare(&mut mover).await;
        // Moves sent back to back would fall into step with any polling in the nodes.
        sleep(Duration::from_millis(rand::random_range(1..30))).await;
        let (event, sent) = (format!("id: {}\n", game.version + 1), Instant::now());
        let hearing = async {
            timeout(Duration::from_secs(30), waiter.skip_past(&event))
                .await
                .expect("a move went unheard");
            sent.elapsed()
        };
        let (played, delay) = tokio::join!(game.play(&mut mover), hearing);
        played.expect("a lone move got a 503");
        delays.push(delay);
    }
    Run::new(moves as f64 / began.elapsed().as_secs_f64(), delays)
}
