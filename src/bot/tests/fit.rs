//! Where the weights of the rules of thumb come from.

use super::*;
use crate::bot::{
    habits::plain_reply,
    thumb::{Facts, RULES},
};

const HANDS: usize = 4000;
const PASSES: usize = 20;

/// Pulls weights towards zero, so that measures that overlap do not grow apart.
const DECAY: f32 = 0.0003;

type Measures = [f32; RULES.len()];

/// The measures of every choice that a player had, and which of them was made.
struct Choice {
    options: Vec<Measures>,
    made: usize,
}

#[test]
#[ignore = "prints weights for `thumb::RULES`; takes a minute with --release"]
fn rules_of_thumb_are_fitted_to_the_hard_bots_play() {
    let (mut dice, mut rng) = (Dice(1), seeded(1));
    let (mut leads, mut discards) = (Vec::new(), Vec::new());
    for _ in 0..HANDS {
        let (leader, dealer) = deal(TRICKS, &mut dice);
        let mut game = Game::dealt(SETTINGS, leader, dealer);
        for _ in 0..2 * TRICKS {
            let view = game.mover().unwrap();
            let outlook = Shown::replay(view.public.hand.as_ref().unwrap())
                .1
                .outlook(view.cards);
            let card = choose(Level::Hard, view, &mut rng);
            if plain_reply(outlook).is_none() {
                if outlook.led.is_none() {
                    &mut leads
                } else {
                    &mut discards
                }
                .push(observe(outlook, card));
            }
            game.play(card).unwrap();
        }
    }
    for (lead, discard) in fit(&leads).into_iter().zip(fit(&discards)) {
        println!("[{lead:.1}, {discard:.1}]");
    }
}

fn observe(outlook: Outlook, card: Card) -> Choice {
    let choices = outlook.choices().iter();
    let measures = |card| RULES.map(|(_, measure)| measure(&Facts::new(outlook, card)));
    let made = choices
        .clone()
        .position(|choice| outlook.run(choice).contains(card))
        .unwrap();
    Choice {
        options: choices.map(measures).collect(),
        made,
    }
}

/// Multinomial logistic regression, by stochastic gradient descent.
fn fit(choices: &[Choice]) -> Measures {
    let mut weights = [0.0; RULES.len()];
    for pass in 1..=PASSES {
        let rate = 0.03 / pass as f32;
        for Choice { options, made } in choices {
            let log_odds = |option: &Measures| {
                option
                    .iter()
                    .zip(weights)
                    .map(|(x, weight)| x * weight)
                    .sum::<f32>()
            };
            let odds: Vec<f32> = options
                .iter()
                .map(|option| log_odds(option).exp())
                .collect();
            let total: f32 = odds.iter().sum();
            for (rule, weight) in weights.iter_mut().enumerate() {
                let expected: f32 = options
                    .iter()
                    .zip(&odds)
                    .map(|(option, odds)| option[rule] * odds / total)
                    .sum();
                *weight += rate * (options[*made][rule] - expected - DECAY * *weight);
            }
        }
    }
    weights
}
