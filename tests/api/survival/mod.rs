//! Retrying clients play on two real nodes while faults are injected, and keep every answer.
//! `SURVIVAL_FAULTS` sets the number of faults, and `SURVIVAL_SEED` their order.

mod failover;
mod faults;
mod nodes;
mod patroni;
mod players;
mod wire;

use std::{
    process::Command,
    sync::atomic::{AtomicBool, Ordering::Relaxed},
    thread,
};

pub use nodes::Nodes;
use rand::{SeedableRng, rngs::StdRng};

use self::players::History;
use crate::support::*;

fn setting(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |value| value.parse().unwrap())
}

/// Stops the players when it is dropped, so that a panic among the faults does not hang the test.
struct Done<'a>(&'a AtomicBool);

impl Drop for Done<'_> {
    fn drop(&mut self) {
        self.0.store(true, Relaxed);
    }
}

/// Has four pairs play through the addresses in `doors` for as long as `suffer` runs, and then
/// compares all that they saw with the log. Returns how many requests got a 503 or no answer.
pub fn survive(
    doors: &[Client; 2],
    mut verify: Command,
    suffer: impl FnOnce(&mut StdRng),
) -> usize {
    let (seed, is_done) = (setting("SURVIVAL_SEED", 1), &AtomicBool::new(false));
    let player = |pair, seat| {
        doors[0]
            .register(&format!("player-{pair}-{seat}"))
            .with_personal_token()
    };
    let pairs = Vec::from_iter((0..4).map(|pair| [0, 1].map(|seat| player(pair, seat))));

    let histories: Vec<History> = thread::scope(|scope| {
        let play = |(pair, number)| {
            scope.spawn(move || {
                players::play_until(
                    is_done,
                    pair,
                    doors,
                    StdRng::seed_from_u64(seed * 100 + number),
                )
            })
        };
        let playing = Vec::from_iter(pairs.iter().zip(1..).map(play));
        let done = Done(is_done);
        suffer(&mut StdRng::seed_from_u64(seed));
        drop(done);
        playing
            .into_iter()
            .flat_map(|thread| thread.join().expect("a player saw something wrong"))
            .collect()
    });

    histories
        .iter()
        .for_each(|history| history.check(&doors[0]));
    let matches = histories.len();
    assert_eq!(
        run(&mut verify, b"").unwrap(),
        format!("Matches verified: {matches}. No differences.\n")
    );
    let sum = |of: fn(&History) -> usize| histories.iter().map(of).sum::<usize>();
    let (moves, doubts) = (
        sum(|history| history.moves.len()),
        sum(|history| history.doubts),
    );
    println!(
        "Survived: {matches} matches, {moves} moves, {doubts} requests with a 503 or no answer"
    );
    assert_ne!(moves, 0);
    doubts
}
