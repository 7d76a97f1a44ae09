//! Plays on while the primary of a replicated Postgres dies or hands over. The nodes must find the
//! new primary by themselves.

use std::{thread::sleep, time::Duration};

use rand::RngExt;

use super::{Nodes, patroni::Cluster, setting, survive};
use crate::support::*;

#[test]
#[ignore = "needs Patroni and etcd; scripts/long runs it"]
fn nodes_find_the_new_primary_and_no_confirmed_move_is_missing_there() {
    let mut cluster = Cluster::start();
    let nodes = Nodes::start(&cluster.url());
    let doubts = survive(&nodes.clients(), nodes.commands(), |rng| {
        for round in 1..=setting("SURVIVAL_FAULTS", 3) {
            sleep(Duration::from_millis(rng.random_range(1000..3000)));
            let old = cluster.primary().unwrap();
            let fault = if round % 3 == 0 {
                "switchover"
            } else {
                "killed primary"
            };
            match fault {
                "switchover" => cluster.switch_over(old),
                _ => cluster.kill(old),
            }
            eventually("another member leads", || {
                cluster.primary().is_some_and(|new| new != old)
            });
            eventually("both nodes are ready", || nodes.are_ready());
            cluster.heal();
            println!("Faults: a {fault}");
        }
    });
    assert_ne!(doubts, 0, "no player noticed a fault");
    let outages = "SELECT string_agg(extract(epoch FROM ended_at - started_at)::int::text, ', ')
                   FROM outages";
    let seconds: String = cluster
        .connect(cluster.primary().unwrap())
        .unwrap()
        .query_one(outages, &[])
        .unwrap()
        .get(0);
    println!("Outages, in seconds: {seconds}");
}
