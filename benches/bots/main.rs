//! Measures the speed of the solver and the strength of the bots. Run it with `cargo bench --bench
//! bots`. It needs `python3` with `venv`. With `-- plans`, it measures what plans save and cost
//! instead, and with `-- leagues` how often the best player wins a league.

mod dds;
mod duel;
mod estimate;
mod leagues;
mod plans;
mod players;
mod speed;

use players::Player::{self, Bot, Random, Sampling, Simple};
use preference::unstable::bot::Level::{Easy, Hard, Medium};

/// Each player, its opponent, and the number of deals, which is smaller where a player is slow.
const DUELS: [(Player, Player, u64); 10] = [
    (Bot(Medium), Bot(Easy), 20_000),
    (Bot(Hard), Bot(Medium), 3_000),
    (Bot(Easy), Simple, 20_000),
    (Bot(Medium), Simple, 20_000),
    (Sampling, Simple, 10_000),
    (Bot(Hard), Simple, 4_000),
    (Bot(Hard), Sampling, 5_000),
    (Bot(Easy), Random, 20_000),
    (Sampling, Random, 3_000),
    (Bot(Hard), Random, 3_000),
];

fn main() {
    if std::env::args().any(|argument| argument == "plans") {
        return plans::report();
    }
    if std::env::args().any(|argument| argument == "leagues") {
        return leagues::report();
    }
    println!("Speed, on one thread. In brackets are 95% intervals.");
    speed::report();
    println!("\nMargin in points a hand, on duplicate deals.");
    for (player, opponent, deals) in DUELS {
        let margin = duel::margin(player, opponent, deals);
        println!(
            "{:>8} against {:<8} {deals:>6} deals  {margin:.2}",
            player.name(),
            opponent.name()
        );
    }
}
