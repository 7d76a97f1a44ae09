//! The hard bot. It guesses the opponent's hand from the cards chosen so far, and tries each of its
//! own cards against many such guesses.

use super::{
    TRICKS,
    dice::Dice,
    habits::HABITS,
    outlook::{Outlook, Shown},
    solver::SOLVER,
};
use crate::rules::{BySeat, Card, Cards, Hand, HandScore, SeatView};

/// Possible hands that are weighed.
const CANDIDATES: usize = 2500;

/// Hands that are then drawn by weight and played.
const GUESSES: usize = 400;

/// The share of an opponent's cards that are put down to chance. It keeps an odd or wily player
/// from misleading the bot, since no card then rules out a hand.
const WHIM: f32 = 0.1;

/// What winning the match is worth in points: enough that the margin only breaks near ties.
const WIN: i32 = 50;

pub fn choose(view: SeatView, hand: &Hand, dice: &mut Dice) -> Option<Card> {
    let (plays, now) = Shown::replay(hand);
    let outlook = now.outlook(view.cards);
    let worth: [i32; TRICKS + 1] = std::array::from_fn(|tricks| worth(view, hand, tricks as u8));
    let mut totals: Vec<_> = outlook.choices().iter().map(|card| (card, 0)).collect();
    let earlier: Vec<_> = plays
        .into_iter()
        .filter(|(before, _)| before.turn != view.seat)
        .collect();
    for opposing in guess(outlook, &earlier, dice) {
        let held = BySeat::from_fn(|seat| {
            if seat == view.seat {
                view.cards
            } else {
                opposing
            }
        });
        // Every card meets the same luck, so that the totals differ by the cards alone.
        let luck = dice.fork();
        for (card, total) in &mut totals {
            // Open hands credit both players with seeing too much, and habits with thinking too
            // little.
            let solved = now.tricks_won[view.seat]
                + SOLVER.tricks_with(*card, view.cards, opposing, hand.led);
            let played = play_out(now, held, *card, luck.clone());
            *total += worth[usize::from(solved)] + worth[usize::from(played)];
        }
    }
    totals
        .into_iter()
        .max_by_key(|&(_, total)| total)
        .map(|(card, _)| card)
}

/// What it is worth to end the hand with this many tricks: the margin in points, and the result if
/// that ends the match.
pub fn worth(view: SeatView, hand: &Hand, tricks: u8) -> i32 {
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
    margin(points)
        + if ends {
            WIN * margin(scores).signum()
        } else {
            0
        }
}

/// Opposing hands, each about as often as it explains the opponent's `earlier` cards.
pub fn guess(outlook: Outlook, earlier: &[(Shown, Card)], dice: &mut Dice) -> Vec<Cards> {
    let candidates = outlook.opposing_hands(
        if earlier.is_empty() {
            GUESSES
        } else {
            CANDIDATES
        },
        dice,
    );
    let weights: Vec<f32> = candidates
        .iter()
        .map(|&hand| likelihood(hand, earlier))
        .collect();
    // Evenly spaced draws follow the weights more closely than independent ones.
    let step = weights.iter().sum::<f32>() / GUESSES as f32;
    let mut next = step * dice.fraction();
    let mut guesses = Vec::with_capacity(GUESSES);
    for (hand, weight) in candidates.into_iter().zip(weights) {
        next -= weight;
        while next < 0.0 {
            guesses.push(hand);
            next += step;
        }
    }
    guesses
}

/// The chance that a player who now has `held` would have chosen the `earlier` cards.
fn likelihood(mut held: Cards, earlier: &[(Shown, Card)]) -> f32 {
    let mut chance = 1.0;
    for &(before, card) in earlier.iter().rev() {
        held = held.with(card);
        let outlook = before.outlook(held);
        chance *=
            (1.0 - WHIM) * HABITS.chance(outlook, card) + WHIM / outlook.legal_cards().len() as f32;
    }
    chance
}

/// The tricks with which the player on turn ends the hand, if both play by habit after `first`,
/// with hidden hands.
fn play_out(mut shown: Shown, mut held: BySeat<Cards>, first: Card, mut dice: Dice) -> u8 {
    let (seat, habits) = (shown.turn, &*HABITS);
    let mut next = Some(first);
    while let Some(card) = next {
        held[shown.turn] = held[shown.turn].without(card);
        shown.play(card);
        let outlook = shown.outlook(held[shown.turn]);
        next = if shown.turn == seat {
            habits.favourite(outlook)
        } else {
            habits.draw(outlook, &mut dice)
        };
    }
    shown.tricks_won[seat]
}
