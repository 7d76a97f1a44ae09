//! What plans save in visits and days, and what their standing rules cost in tricks. Every figure
//! is a count over seeded matches, so it is the same on any machine.

use std::collections::HashSet;

use preference::unstable::{
    bot::{self, Level},
    plans::{Discard, Follow, Plan},
    rules::{BySeat, Card, Command, Seat, SeatView},
};
use rand::{RngExt, SeedableRng, rngs::StdRng};

use crate::{duel::Game, estimate::Estimate, players::Player};

const MATCHES_FOR_VISITS: u64 = 600;
const MATCHES_FOR_COSTS: u64 = 100;

/// One of the choices that a player has on taking a seat.
struct Choice {
    name: &'static str,
    auto_play: bool,
    follow: Follow,
    discard: Discard,
}

const EVERY_CARD: Choice = Choice {
    name: "ask me for every card",
    auto_play: false,
    follow: Follow::Ask,
    discard: Discard::Ask,
};
const FOLLOW_SUIT: Choice = Choice {
    name: "follow suit for me",
    auto_play: true,
    follow: Follow::Cheapest,
    discard: Discard::Ask,
};
const ONLY_TO_LEAD: Choice = Choice {
    name: "ask me only to lead",
    discard: Discard::Lowest,
    ..FOLLOW_SUIT
};

impl Choice {
    fn automatic_card(&self, view: SeatView) -> Option<Card> {
        let plan = Plan {
            follow: self.follow,
            discard: self.discard,
            hand: None,
        };
        let forced = view.legal_cards().single().filter(|_| self.auto_play);
        plan.choose(view).or(forced)
    }
}

pub fn report() {
    println!(
        "{MATCHES_FOR_VISITS} four-hand matches between medium bots that make the same choice."
    );
    for choice in [EVERY_CARD, FOLLOW_SUIT, ONLY_TO_LEAD] {
        report_pace(&choice);
    }
    println!(
        "\nExpected tricks lost in a hand, over {MATCHES_FOR_COSTS} matches against the hard bot."
    );
    report_costs();
}

fn report_pace(choice: &Choice) {
    let mut visits = Vec::new();
    let mut days = Vec::new();
    let mut most = 0;
    let mut within_seven = 0;
    for seed in 0..MATCHES_FOR_VISITS {
        let visitors = visitors(seed, choice);
        // The players take turns to visit, so the first makes half of the visits, rounded up.
        let busier = visitors.len().div_ceil(2);
        most = most.max(busier);
        within_seven += u64::from(busier <= 7);
        visits.push(visitors.len() as f64 / 2.0);
        days.push(days_taken(seed, &visitors));
    }
    println!(
        "{:>22}: {:.1} visits each, at most {most}, and at most 7 in {within_seven} matches; {:.1} days",
        choice.name,
        Estimate::mean(&visits),
        Estimate::mean(&days),
    );
}

/// Plays a match, and returns who made each visit. A visit is a run of one player's own decisions.
fn visitors(seed: u64, choice: &Choice) -> Vec<Seat> {
    let mut game = Game::new(seed);
    let mut deciders = Vec::new();
    while let Some(seat) = game.state.public().turn() {
        let view = game.state.view(seat);
        let card = choice.automatic_card(view).unwrap_or_else(|| {
            deciders.push(seat);
            Player::Bot(Level::Medium).choose(view, &mut game.rng)
        });
        game.run(Command::Play { seat, card });
    }
    deciders.dedup();
    deciders
}

/// How many days the visits take if each player looks once a day, at a random time.
fn days_taken(seed: u64, visitors: &[Seat]) -> f64 {
    let mut rng = StdRng::seed_from_u64(!seed);
    let mut next_look = BySeat([rng.random::<f64>(), rng.random()]);
    let mut now = 0.0;
    for &seat in visitors {
        while next_look[seat] <= now {
            next_look[seat] = next_look[seat].floor() + 1.0 + rng.random::<f64>();
        }
        now = next_look[seat];
    }
    now
}

/// The creator's replies are played by both standing rules, and all other cards by the hard bot.
/// The review then gives each card's expected loss.
fn report_costs() {
    let labels = [
        "follow: cheapest",
        "discard: lowest",
        "the hard bot's own follows",
        "the hard bot's own discards",
    ];
    let mut losses: [Vec<f64>; 4] = Default::default();
    for seed in 0..MATCHES_FOR_COSTS {
        let mut game = Game::new(seed);
        let mut follows = HashSet::new();
        let mut discards = HashSet::new();
        while let Some(seat) = game.state.public().turn() {
            let view = game.state.view(seat);
            let by_rule = match seat {
                Seat::Creator => ONLY_TO_LEAD.automatic_card(view),
                Seat::Joiner => None,
            };
            let card =
                by_rule.unwrap_or_else(|| Player::Bot(Level::Hard).choose(view, &mut game.rng));
            let version = view.public.version + 1;
            match view.public.hand.as_ref().unwrap().led {
                Some(led) if led.suit() == card.suit() => follows.insert(version),
                Some(_) => discards.insert(version),
                None => false,
            };
            game.run(Command::Play { seat, card });
        }
        for hand in bot::review(game.log.iter()) {
            let loss = |seat: Seat, versions: &HashSet<u32>| -> f64 {
                let plays = hand.plays.iter();
                plays
                    .filter(|play| play.seat == seat && versions.contains(&play.version))
                    .map(|play| play.expected_loss)
                    .sum()
            };
            losses[0].push(loss(Seat::Creator, &follows));
            losses[1].push(loss(Seat::Creator, &discards));
            losses[2].push(loss(Seat::Joiner, &follows));
            losses[3].push(loss(Seat::Joiner, &discards));
        }
    }
    for (label, losses) in labels.iter().zip(&losses) {
        println!("{label:>28}: {:.3}", Estimate::mean(losses));
    }
}
