//! Far more clients than a node can serve at once. One that gets a 503 waits the second that it is told to.

use std::time::Duration;

use futures_util::future::join_all;
use tokio::time::{Instant, sleep_until};

use crate::{
    Options,
    crowd::CLIENTS,
    game::{Game, TWENTY_HANDS},
    http::Connection,
    node::Node,
    player,
    postgres::Database,
    report::{self, Target},
    run::Run,
    seed,
};

const RETRY_AFTER: Duration = Duration::from_secs(1);
/// Clients start within this, and nothing is counted until it is over.
const RAMP: Duration = Duration::from_secs(1);

pub async fn measure(options: &Options) {
    let (database, sizes) = (Database::start(), [CLIENTS, 1024, 8192]);
    let node = Node::start(&database);
    let pairs = player::guests(&node, CLIENTS).await;
    let template = Game::played(&mut node.connect().await, pairs[0].clone(), TWENTY_HANDS, 1).await;
    let mut games = seed::games(&database, &[template], &pairs, sizes.iter().sum());
    let mut crowds = sizes.map(|size| games.split_off(games.len() - size));

    let (mut moves, mut refusals) = (sizes.map(|_| Vec::new()), Vec::new());
    for _ in 0..options.runs {
        for (crowd, moves) in crowds.iter_mut().zip(&mut moves) {
            let (confirmed, refused) = press(&node, crowd, options.length()).await;
            let run = |waits: Vec<_>| {
                Run::new(waits.len() as f64 / options.length().as_secs_f64(), waits)
            };
            moves.push(run(confirmed));
            refusals.extend((crowd.len() == sizes[2] && !refused.is_empty()).then(|| run(refused)));
        }
    }

    let [few, many, flood] = moves.map(Run::median);
    let labels = sizes.map(|size| format!("moves from {size} clients"));
    let mut rows = vec![
        (labels[0].as_str(), few, Target::None),
        (&labels[1], many, Target::AtLeast(0.8)),
        (&labels[2], flood, Target::AtLeast(0.8)),
    ];
    rows.extend((!refusals.is_empty()).then(|| {
        (
            "and the 503s beside them",
            Run::median(refusals),
            Target::None,
        )
    }));
    report::rates("Past saturation", &rows);
    report::row(
        "the server's peak memory, MiB",
        &[node.peak_mib()],
        Target::None,
    );
}

/// How long each confirmed move took, and each 503.
async fn press(
    node: &Node,
    games: &mut [Game],
    length: Duration,
) -> (Vec<Duration>, Vec<Duration>) {
    let mut connections = Vec::new();
    for game in &mut *games {
        let mut conn = node.connect().await;
        let seat = game.prepare(&mut conn).await;
        game.look(&mut conn, seat).await;
        connections.push(conn);
    }

    let began = Instant::now();
    let counted = began + RAMP..began + RAMP + length;
    let client = async |(game, conn): (&mut Game, &mut Connection)| {
        let (mut answers, mut next) = (Vec::new(), began + RAMP.mul_f64(rand::random()));
        while next < counted.end {
            if next > Instant::now() {
                sleep_until(next).await;
            }
            let (answer, now) = (game.play(conn).await, Instant::now());
            answers.extend(counted.contains(&now).then_some(answer));
            next = if answer.is_ok() {
                now
            } else {
                now + RETRY_AFTER
            };
        }
        answers
    };
    let answers = join_all(games.iter_mut().zip(&mut connections).map(client))
        .await
        .concat();
    (
        answers.iter().filter_map(|answer| answer.ok()).collect(),
        answers.iter().filter_map(|answer| answer.err()).collect(),
    )
}
