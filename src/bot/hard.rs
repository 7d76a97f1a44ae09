//! The hard bot, which uses Monte Carlo sampling. It samples opposing hands, weighted by how well
//! they explain the opponent's cards so far, and tries each of its own cards against all of them.

use super::{
    TRICKS,
    dice::Dice,
    outlook::{Outlook, Shown},
    policy::POLICY,
    solver::SOLVER,
};
use crate::rules::{BySeat, Card, Cards, Hand, HandScore, SeatView};

/// How many possible opposing hands are given a weight.
const CANDIDATES: usize = 2500;

/// How many of the candidates are then drawn by weight and played against.
const SAMPLES: usize = 400;

/// The assumed probability that the opponent plays a random legal card instead of following the
/// policy. No card then rules out a hand, so an unusual or deceptive player cannot mislead the bot.
const NOISE: f32 = 0.1;

/// The value of winning the match, in points. It is large enough that the margin only decides
/// between nearly equal chances of winning.
const WIN_BONUS: i32 = 50;

pub fn choose(view: SeatView, hand: &Hand, dice: &mut Dice) -> Option<Card> {
    let now = Shown::of(hand);
    let outlook = now.outlook(view.cards);
    let utility: [i32; TRICKS + 1] =
        std::array::from_fn(|tricks| utility(view, hand, tricks as u8));
    let mut totals: Vec<_> = outlook.choices().iter().map(|card| (card, 0)).collect();
    let earlier: Vec<_> = Shown::history(hand)
        .into_iter()
        .filter(|(before, _)| before.turn != view.seat)
        .collect();
    for opposing in sample_hands(outlook, &earlier, dice) {
        let held = BySeat::from_fn(|seat| {
            if seat == view.seat {
                view.cards
            } else {
                opposing
            }
        });
        // Each card's playout uses the same random numbers, so that only the card makes a
        // difference.
        let luck = dice.fork();
        for (card, total) in &mut totals {
            // Two estimates are added, since they err in opposite ways. The solver assumes that
            // both players see all cards, and the playout that neither looks ahead.
            let solved = now.tricks_won[view.seat]
                + SOLVER.tricks_with(*card, view.cards, opposing, hand.led);
            let played = play_out(now, held, *card, luck.clone());
            *total += utility[usize::from(solved)] + utility[usize::from(played)];
        }
    }
    totals
        .into_iter()
        .max_by_key(|&(_, total)| total)
        .map(|(card, _)| card)
}

/// The value of ending the hand with this many tricks. It is the margin in points, plus or minus
/// [`WIN_BONUS`] if the hand decides the match.
pub fn utility(view: SeatView, hand: &Hand, tricks: u8) -> i32 {
    let tricks_won = BySeat::from_fn(|seat| {
        if seat == view.seat {
            tricks
        } else {
            TRICKS as u8 - tricks
        }
    });
    let points = HandScore {
        number: hand.number,
        dealer: hand.dealer,
        tricks_won,
    }
    .points();
    let scores = BySeat::from_fn(|seat| view.public.scores()[seat] + points[seat]);
    let margin = |points: BySeat<i16>| i32::from(points[view.seat] - points[view.seat.other()]);
    let ends = view.public.settings.length.is_reached(hand.number, scores);
    if ends {
        margin(points) + WIN_BONUS * margin(scores).signum()
    } else {
        margin(points)
    }
}

/// Samples opposing hands, in proportion to the likelihood of the opponent's `earlier` cards.
pub fn sample_hands(outlook: Outlook, earlier: &[(Shown, Card)], dice: &mut Dice) -> Vec<Cards> {
    // Before the opponent's first card all weights are equal, so more candidates would not help.
    let count = if earlier.is_empty() {
        SAMPLES
    } else {
        CANDIDATES
    };
    let candidates = outlook.opposing_hands(count, dice);
    let weights: Vec<f32> = candidates
        .iter()
        .map(|&hand| likelihood(hand, earlier))
        .collect();
    // This is systematic resampling, which follows the weights more closely than independent draws.
    let step = weights.iter().sum::<f32>() / SAMPLES as f32;
    let mut next = step * dice.fraction();
    let mut samples = Vec::with_capacity(SAMPLES);
    for (hand, weight) in candidates.into_iter().zip(weights) {
        next -= weight;
        while next < 0.0 {
            samples.push(hand);
            next += step;
        }
    }
    samples
}

/// The probability that a player who now has `held` would have chosen the `earlier` cards.
fn likelihood(mut held: Cards, earlier: &[(Shown, Card)]) -> f32 {
    let mut chance = 1.0;
    for &(before, card) in earlier.iter().rev() {
        held = held.with(card);
        let outlook = before.outlook(held);
        chance *= (1.0 - NOISE) * POLICY.chance(outlook, card)
            + NOISE / outlook.legal_cards().len() as f32;
    }
    chance
}

/// Plays out the hand from `first` by the policy, with neither player seeing the other's cards.
/// Returns the total tricks of the player who is on turn now.
fn play_out(mut shown: Shown, mut held: BySeat<Cards>, first: Card, mut dice: Dice) -> u8 {
    let seat = shown.turn;
    let policy = &*POLICY;
    let mut next = Some(first);
    while let Some(card) = next {
        held[shown.turn] = held[shown.turn].without(card);
        shown.play(card);
        let outlook = shown.outlook(held[shown.turn]);
        next = if shown.turn == seat {
            policy.likeliest(outlook)
        } else {
            policy.draw(outlook, &mut dice)
        };
    }
    shown.tricks_won[seat]
}
