//! Checks the solver against a bridge solver's answers and a plain minimax, and tests its refusal
//! of bad positions.

use serde_json::{Value, json};

use super::*;
use crate::bot::index::Index;

fn list(text: &str) -> Vec<Card> {
    text.split_whitespace().map(card).collect()
}

#[test]
fn positions_are_solved_as_a_bridge_solver_does() {
    let lines = include_str!("../../../tests/vectors/positions.jsonl").lines();
    assert_eq!(lines.clone().count(), 300);
    for line in lines {
        let vector: Value = serde_json::from_str(line).unwrap();
        let [leader, follower] =
            ["leader", "follower"].map(|hand| list(vector[hand].as_str().unwrap()));
        let values = Position::new(&leader, &follower, vector["led"].as_str().map(card))
            .unwrap()
            .solve();
        assert!(values.is_sorted());
        let tricks: Value = values
            .iter()
            .map(|(card, tricks)| (card.name(), json!(tricks)))
            .collect();
        assert_eq!(tricks, vector["tricks"], "{line}");
    }
}

#[test]
fn every_lead_and_reply_is_valued_as_a_plain_minimax_does() {
    let mut dice = Dice(1);
    for size in (1..=5).cycle().take(100) {
        let (leader, follower) = deal(size, &mut dice);
        let led = dice.pick(leader).unwrap();
        for (held, opposing, led) in [
            (leader, follower, None),
            (follower, leader.without(led), Some(led)),
        ] {
            let slow = legal_cards(held, led)
                .iter()
                .map(|card| (card, minimax(card, held, opposing, led)));
            assert!(
                SOLVER.values(held, opposing, led).eq(slow),
                "{held} against {opposing}, after {led:?}"
            );
        }
    }
}

#[test]
fn a_number_names_one_position() {
    let index = Index::new();
    assert_eq!(index.positions(), 1_324_934);
    for number in (0..index.positions())
        .step_by(97)
        .chain([index.positions() - 1])
    {
        let (leader, follower) = index.position(number);
        assert_eq!(leader.len(), follower.len());
        assert_eq!(index.number(leader, follower), number);
    }
}

#[test]
fn only_the_order_of_the_cards_within_a_suit_counts() {
    let index = Index::new();
    let number = |leader, follower| index.number(cards(leader), cards(follower));
    assert_eq!(
        number("AS QS 7H", "KS 8H 9D"),
        number("JC 7C TD", "9C AD AS")
    );
    assert_ne!(
        number("AS QS 7H", "KS 8H 9D"),
        number("AS KS 7H", "QS 8H 9D")
    );
}

#[test]
fn a_run_ends_at_a_rival_card_or_with_its_suit() {
    let held = cards("7S 9S JS AS 7H 8H AC");
    let rivals = cards("TS 9H");
    assert_eq!(
        runs::lowest_of_each(held, rivals).to_string(),
        "7S JS 7H AC"
    );
    for (member, run) in [
        ("7S", "7S 9S"),
        ("9S", "7S 9S"),
        ("AS", "JS AS"),
        ("7H", "7H 8H"),
        ("AC", "AC"),
    ] {
        assert_eq!(runs::around(card(member), held, rivals).to_string(), run);
    }
}

#[test]
fn a_bad_position_is_refused_with_its_field_and_cause() {
    let ten = "7S 8S 9S TS JS QS KS AS 7H 8H";
    let other_ten = "7D 8D 9D TD JD QD KD AD 7C 8C";
    for (leader, follower, led, field, cause) in [
        ("7S 7S", "8S 9S", None, "leader_cards", "7S is given twice"),
        ("7S", "7S", None, "follower_cards", "7S is given twice"),
        ("7S", "8S 9S", Some("7S"), "led", "7S is given twice"),
        ("7S", "8S 9S", Some("9S"), "led", "9S is given twice"),
        (
            "7S 8S",
            "9S",
            None,
            "follower_cards",
            "the leader has 2 and the follower 1",
        ),
        (
            "7S",
            "9S",
            Some("8S"),
            "follower_cards",
            "the leader has 2 and the follower 1",
        ),
        (
            "",
            "",
            Some("8S"),
            "follower_cards",
            "the leader has 1 and the follower 0",
        ),
        (
            ten,
            other_ten,
            Some("AH"),
            "leader_cards",
            "this one has 11",
        ),
        (
            ten,
            &format!("{other_ten} AC"),
            None,
            "follower_cards",
            "this one has 11",
        ),
        ("", "", None, "leader_cards", "nothing to play"),
    ] {
        let refusal = Position::new(&list(leader), &list(follower), led.map(card)).unwrap_err();
        assert_eq!(refusal.field(), field, "{refusal}");
        assert!(refusal.to_string().contains(cause), "{refusal}");
    }
}
