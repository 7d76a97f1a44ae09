//! Times the solver, the hard bot and a review, and compares them with the DDS bridge solver.

use std::{hint::black_box, time::Instant};

use preference::unstable::{
    bot::{self, Level, Position},
    rules::{Cards, Command, Seat},
};

use crate::{dds, duel::Game, estimate::Estimate};

const DEALS: u64 = 10_000;

/// How many deals are timed together, since one alone is too fast to time.
const BATCH: usize = 200;

const MATCHES: u64 = 100;

pub fn report() {
    tables();
    let dds_seconds = solver();
    let (cards, reviews) = matches();
    let slowest = cards.iter().copied().fold(0.0, f64::max);
    for (name, seconds) in [
        ("hard's card, when it has a choice", cards),
        ("review of four hands", reviews),
    ] {
        let median = Estimate::median(seconds);
        println!(
            "{name}: median {:.2} ms, or {:.2} DDS deals",
            median.times(1e3),
            median.times(1.0 / dds_seconds)
        );
    }
    println!("hard's slowest card: {:.1} ms", slowest * 1e3);
}

fn timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let start = Instant::now();
    (black_box(work()), start.elapsed().as_secs_f64())
}

/// Times the filling of the tables. This must run first, while the tables are empty.
fn tables() {
    let mut game = Game::new(0);
    let (_, first) =
        timed(|| bot::choose(Level::Hard, game.state.view(Seat::Creator), &mut game.rng));
    let (bytes, rest) = timed(bot::warm_up);
    println!("hard's first lead, on empty tables: {:.0} ms", first * 1e3);
    println!(
        "tables: {:.2} MiB, full after {:.2} s",
        bytes as f64 / f64::from(1 << 20),
        first + rest
    );
}

/// Returns the mean time that DDS takes for a deal.
fn solver() -> f64 {
    let deal = |seed| {
        let game = Game::new(seed);
        Seat::BOTH.map(|seat| game.state.view(seat).cards)
    };
    let deals: Vec<[Cards; 2]> = (0..DEALS).map(deal).collect();
    let answers = dds::solve(&deals);
    let list = |deal: &[Cards; 2]| deal.map(|hand| hand.iter().collect::<Vec<_>>());
    let solve =
        |[leader, follower]: &[Vec<_>; 2]| Position::new(leader, follower, None).unwrap().solve();
    // DDS has evicted the table from the CPU cache, so other deals are solved first to warm it.
    for seed in DEALS..3 * DEALS {
        black_box(solve(&list(&deal(seed))));
    }
    let mut ours = Vec::new();
    let mut ratios = Vec::new();
    for (deals, answers) in deals.chunks(BATCH).zip(answers.chunks(BATCH)) {
        let lists: Vec<_> = deals.iter().map(list).collect();
        let (solved, seconds) = timed(|| lists.iter().map(solve).collect::<Vec<_>>());
        for ((values, answer), [leader, follower]) in solved.iter().zip(answers).zip(deals) {
            let equal = values.iter().map(|(_, tricks)| tricks).eq(&answer.tricks);
            assert!(equal, "DDS disagrees on {leader} against {follower}");
        }
        ours.push(seconds / BATCH as f64);
        ratios.push(answers.iter().map(|answer| answer.seconds).sum::<f64>() / seconds);
    }
    let theirs = Estimate::mean(
        &answers
            .iter()
            .map(|answer| answer.seconds)
            .collect::<Vec<_>>(),
    );
    println!("all leads of a deal, with equal answers on {DEALS} deals:");
    println!(
        "  DDS {:.2} ms, the solver {:.2} µs",
        theirs.times(1e3),
        Estimate::median(ours).times(1e6)
    );
    println!("  {:.0} times as fast", Estimate::median(ratios));
    theirs.value
}

/// Plays the hard bot against itself. Returns the seconds for each unforced card, and for each
/// match's review.
fn matches() -> (Vec<f64>, Vec<f64>) {
    let mut cards = Vec::new();
    let mut reviews = Vec::new();
    for seed in 0..MATCHES {
        let mut game = Game::new(seed);
        while let Some(seat) = game.state.public().turn() {
            let view = game.state.view(seat);
            let (card, seconds) = timed(|| bot::choose(Level::Hard, view, &mut game.rng));
            if view.legal_cards().len() > 1 {
                cards.push(seconds);
            }
            game.run(Command::Play { seat, card });
        }
        reviews.push(timed(|| bot::review(game.log.iter())).1);
    }
    (cards, reviews)
}
