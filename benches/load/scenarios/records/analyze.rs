//! `preference analyze` on one core and on two.

use super::History;
use crate::{
    Options,
    node::{self, Node},
    report::{self, Target},
    run::median,
};

pub async fn measure(options: &Options) {
    let [History { database, .. }] = History::seed([1000]).await;
    let count = options.size(200);
    let node = Node::start(&database);
    let records = reqwest::get(node.url(&format!("/v1/records?limit={count}")))
        .await
        .unwrap();
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, records.bytes().await.unwrap()).unwrap();
    drop(node);

    let (mut rates, mut peak_mib) = ([Vec::new(), Vec::new()], 0.0_f64);
    for _ in 0..options.runs {
        for (threads, rates) in (1..).zip(&mut rates) {
            let cost = node::analyze(file.path(), threads);
            rates.push(count as f64 / cost.seconds);
            peak_mib = peak_mib.max(cost.peak_mib);
        }
    }
    report::heading("`analyze`", &["one core", "two", "ratio"]);
    report::growth(
        "four-hand matches a second",
        rates.map(median),
        Target::AtLeast(1.6),
    );
    report::row("its peak memory, MiB", &[peak_mib], Target::None);
}
