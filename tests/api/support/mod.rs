//! Real servers on a real Postgres, and clients that validate every response against the OpenAPI
//! document.

mod answer;
mod citus;
mod client;
pub mod contract;
mod database;
mod game;
pub mod mocks;
mod process;
pub mod program;
pub mod skew;
mod standalone;
mod stream;
pub mod tab;
pub mod warehouse;
mod world;

use std::{
    net::{SocketAddr, TcpListener},
    sync::Barrier,
    thread,
    time::{Duration, Instant},
};

pub use answer::{Answer, Json};
pub use citus::Citus;
pub use client::{Client, PASSWORD};
pub use database::{Database, connect, postmaster_of, scratch};
pub use game::{ENDINGS, Game};
pub use process::{Process, preference, run};
pub use serde_json::{Value, json};
pub use standalone::Standalone;
pub use stream::Stream;
pub use world::{Node, RELAY, UNLIMITED, World};

/// How long anything may take before a test gives up. No test measures time.
pub const PATIENCE: Duration = Duration::from_secs(60);
pub const DAY: i64 = 24 * 60 * 60;

#[track_caller]
pub fn eventually(what: &str, mut holds: impl FnMut() -> bool) {
    let started = Instant::now();
    while !holds() {
        assert!(
            started.elapsed() < PATIENCE,
            "it never came true that {what}"
        );
        thread::sleep(Duration::from_millis(25));
    }
}

/// An address on loopback that nothing listens on yet.
pub fn free_address() -> SocketAddr {
    TcpListener::bind("127.0.0.1:0")
        .unwrap()
        .local_addr()
        .unwrap()
}

/// Runs `work` on that many threads, which all start at the same moment.
pub fn at_once<T: Send>(threads: usize, work: impl Fn(usize) -> T + Sync) -> Vec<T> {
    let (start, work) = (&Barrier::new(threads), &work);
    thread::scope(|scope| {
        let run = |index| {
            scope.spawn(move || {
                start.wait();
                work(index)
            })
        };
        (0..threads)
            .map(run)
            .collect::<Vec<_>>()
            .into_iter()
            .map(|thread| thread.join().unwrap())
            .collect()
    })
}

/// Each answer's error code, or `ok`, sorted.
pub fn outcomes(answers: &[Answer]) -> Vec<&str> {
    let mut codes: Vec<_> = answers.iter().map(Answer::outcome).collect();
    codes.sort_unstable();
    codes
}
