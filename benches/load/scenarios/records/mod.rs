//! The same work on a history of finished four-hand matches, and on one ten times as long.

mod history;
mod queries;

use std::{process::Stdio, time::Instant};

use history::History;

use crate::{
    Options,
    node::{self, Node},
    postgres::number,
    report::{self, Target},
    run::median,
};

/// Memory that followed the data would grow tenfold. Caches with a bound still fill further on the longer history.
const BOUNDED: Target = Target::AtMost(2.0);

pub async fn measure(options: &Options) {
    let sizes = [10_000, 100_000].map(|full| options.size(full));
    let histories = History::seed(sizes).await;
    let both = histories.each_ref();

    let rebuilds = both.map(|history| node::subcommand(&history.database, "rebuild"));
    for history in both {
        // A rebuild leaves the old rows behind as dead space.
        history
            .database
            .run("VACUUM FULL seats, standings, rivalries");
        history.database.settle();
    }
    let verifies = both.map(|history| node::subcommand(&history.database, "verify"));
    report::sizes("Finished matches", sizes);
    report::growth(
        "bytes stored a match, with indexes",
        both.map(bytes_a_match),
        Target::None,
    );
    for (name, costs) in [("rebuild", rebuilds), ("verify", verifies)] {
        report::growth(
            &format!("{name}, s"),
            costs.each_ref().map(|cost| cost.seconds),
            report::LINEAR,
        );
        report::growth(
            &format!("{name}'s peak memory, MiB"),
            costs.map(|cost| cost.peak_mib),
            BOUNDED,
        );
    }

    let exports = [
        export(options, both[0]).await,
        export(options, both[1]).await,
    ];
    let exports = exports.each_ref();
    report::growth(
        "COPY of the events, s",
        exports.map(|export| export.copy_seconds),
        Target::None,
    );
    report::growth(
        "the NDJSON export, s",
        exports.map(|export| export.seconds),
        report::LINEAR,
    );
    report::growth(
        "the server's peak memory in it, MiB",
        exports.map(|export| export.peak_mib),
        BOUNDED,
    );
    let to_copy = exports.map(|export| export.seconds / export.copy_seconds);
    report::row(
        "the export as a multiple of COPY",
        &to_copy,
        Target::AtMost(3.0),
    );

    report::sizes(
        "Queries, p50 ms; player-1 holds a tenth of the matches",
        sizes,
    );
    queries::compare(options, both).await;
}

fn bytes_a_match(history: &History) -> f64 {
    let query = "SELECT sum(pg_total_relation_size(relid)) / (SELECT count(*) FROM finishes) FROM pg_stat_user_tables";
    number(&mut history.database.connect(), query) as f64
}

struct Export {
    seconds: f64,
    copy_seconds: f64,
    peak_mib: f64,
}

async fn export(options: &Options, History { database, .. }: &History) -> Export {
    let node = Node::start(database);
    let public = number(
        &mut database.connect(),
        "SELECT count(*) FROM matches WHERE NOT private",
    );
    let (mut copies, mut exports) = (Vec::new(), Vec::new());
    for _ in 0..options.runs {
        let mut psql = database.client("psql");
        let began = Instant::now();
        assert!(
            psql.args(["-Xc", "COPY events TO STDOUT"])
                .stdout(Stdio::null())
                .status()
                .unwrap()
                .success()
        );
        copies.push(began.elapsed().as_secs_f64());

        let began = Instant::now();
        assert_eq!(
            node.connect().await.count_lines("/v1/records").await,
            public
        );
        exports.push(began.elapsed().as_secs_f64());
    }
    Export {
        seconds: median(exports),
        copy_seconds: median(copies),
        peak_mib: node.peak_mib(),
    }
}
