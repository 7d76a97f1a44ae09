//! Many matches whose time has run out, all found at once by a node that is busy with moves.

use std::time::{Duration, Instant};

use crate::{
    Options,
    crowd::{CLIENTS, Crowd},
    game::{Game, TWENTY_HANDS},
    node::Node,
    player,
    postgres::{Database, number},
    report::{self, Target},
    run::Run,
    seed::{self, Replica},
};

const PATIENCE: Duration = Duration::from_secs(5 * 60);

struct Backlog {
    ended: f64,
    seconds: f64,
    before: Run,
    meanwhile: Run,
    refused: f64,
    peak_mib: f64,
}

pub async fn measure(options: &Options) {
    let sizes = [10_000, 100_000].map(|full| options.size(full));
    let both = [
        work_off(options, sizes[0]).await,
        work_off(options, sizes[1]).await,
    ];
    for (size, backlog) in sizes.into_iter().zip(&both) {
        report::rates(
            &format!("Moves, with {size} matches overdue"),
            &[
                ("before", backlog.before, Target::None),
                ("while they are ended", backlog.meanwhile, Target::None),
            ],
        );
        report::row(
            &format!("matches ended within {PATIENCE:?}"),
            &[backlog.ended],
            Target::AtLeast(size as f64),
        );
        report::row(
            "moves that got a 503",
            &[backlog.refused],
            Target::AtMost(0.0),
        );
        report::row(
            "the server's peak memory, MiB",
            &[backlog.peak_mib],
            Target::None,
        );
    }
    report::sizes("Overdue matches", sizes);
    report::growth(
        "ending them, s",
        both.each_ref().map(|backlog| backlog.seconds),
        Target::None,
    );
    report::growth(
        "ms a match",
        both.map(|backlog| backlog.seconds * 1e3 / backlog.ended),
        Target::AtMost(1.5),
    );
}

async fn work_off(options: &Options, count: usize) -> Backlog {
    let database = Database::start();
    let node = Node::start(&database);
    let pairs = player::guests(&node, CLIENTS).await;
    let template = Game::played(
        &mut node.connect().await,
        pairs[0].clone(),
        r#"{"hands":4}"#,
        5,
    )
    .await;
    let mut crowd = Crowd::new(&pairs, TWENTY_HANDS);
    let before = crowd.play(&node, options.length()).await;
    drop(node);

    // A turn lasts three days.
    let accounts = seed::accounts(&database, count / 5);
    let pairs = accounts.as_chunks().0.iter().cycle().take(count);
    seed::matches(
        &database,
        &pairs
            .map(|&pair| Replica::of(&template, pair, 4.0))
            .collect::<Vec<_>>(),
    );
    database.settle();

    let node = Node::start(&database);
    let began = Instant::now();
    let ending = async {
        // A match that a node has claimed comes due again within seconds, and those in play not for days.
        let none_due =
            "(SELECT coalesce(min(check_at) > now() + interval '1 hour', true) FROM matches)";
        database.wait_until(none_due, PATIENCE).await;
    };
    let (meanwhile, refused) = crowd.play_during(&node, ending).await;
    let (seconds, peak_mib) = (began.elapsed().as_secs_f64(), node.peak_mib());
    drop(node);
    let ended = number(
        &mut database.connect(),
        "SELECT count(*) FROM events WHERE kind = 'timed_out'",
    );
    Backlog {
        ended: ended as f64,
        seconds,
        before,
        meanwhile,
        refused: refused as f64,
        peak_mib,
    }
}
