//! Each race, run over two nodes, has one effect.

use std::{collections::HashSet, thread};

use crate::support::*;

fn count(answers: &[Answer], outcome: &str) -> usize {
    answers
        .iter()
        .filter(|answer| answer.outcome() == outcome)
        .count()
}

#[test]
fn of_many_moves_at_one_version_exactly_one_lands() {
    let (_world, nodes) = World::with_two_nodes();
    let game = Game::new(&nodes[0], json!({"hands": 1}));
    for version in 3..23 {
        let (seat, _) = game.next_move();
        let legal = game.view(seat)["you"]["legal_cards"].list().to_vec();
        let body =
            |index: usize| json!({"card": legal[index % legal.len()], "expected_version": version});
        let answers = at_once(8, |index| {
            game.at(&nodes[index % 2]).send(seat, &body(index))
        });
        assert_eq!(
            (count(&answers, "ok"), count(&answers, "stale_version")),
            (1, 7)
        );

        let winner = answers
            .iter()
            .position(|answer| answer.status == 200)
            .unwrap();
        assert_eq!(
            game.events().each("card").list()[version..],
            [body(winner)["card"].clone()]
        );
    }
}

#[test]
fn many_matches_move_at_once_and_each_keeps_its_own_cards() {
    let (world, node) = World::with_node();
    let played = at_once(12, |_| {
        let game = Game::new(&node, json!({"hands": 1}));
        let sent = (0..20).map(|_| {
            let (seat, body) = game.next_move();
            game.send(seat, &body).ok();
            body["card"].clone()
        });
        (sent.collect::<Vec<_>>(), game)
    });
    let uncached = world.node(&[]);
    for (sent, game) in played {
        assert_eq!(game.at(&uncached).events().each("card").list()[3..], sent);
    }
}

#[test]
fn of_many_joiners_one_is_seated() {
    let (_world, nodes) = World::with_two_nodes();
    let (creator, joiners) = (
        nodes[0].guest(),
        Vec::from_iter((0..10).map(|index| nodes[index % 2].guest())),
    );
    let game = Game::offer(&creator, &creator, json!({}));
    let answers = at_once(10, |index| joiners[index].act(&game.path("/join")));
    assert_eq!(
        (count(&answers, "ok"), count(&answers, "match_not_waiting")),
        (1, 9)
    );
    let winner = answers
        .iter()
        .position(|answer| answer.status == 200)
        .unwrap();
    assert_eq!(game.view(0)["players"][1]["id"], joiners[winner].id);
}

#[test]
fn a_join_or_a_cancel_wins_and_never_both() {
    let (_world, nodes) = World::with_two_nodes();
    let (creator, joiner) = (nodes[0].guest(), nodes[1].guest());
    for _ in 0..15 {
        let game = Game::offer(&creator, &joiner, json!({}));
        let answers = at_once(2, |seat| game.act(seat, ["/cancel", "/join"][seat]));
        assert_eq!(outcomes(&answers), ["match_not_waiting", "ok"]);
        assert_eq!(
            game.view(0)["status"],
            if answers[0].status == 200 {
                "cancelled"
            } else {
                "active"
            }
        );
    }
}

#[test]
fn both_players_asking_for_a_rematch_get_one_match() {
    let (world, nodes) = World::with_two_nodes();
    let (linh, minh) = (nodes[0].guest(), nodes[1].guest());
    for round in 1..=8 {
        let game = Game::start(&linh, &minh, json!({}));
        game.act(0, "/resign").ok();
        let answers = at_once(4, |index| game.act(index % 2, "/rematch").ok());
        let id = &game.view(0)["rematch_id"];
        assert!(answers.iter().all(|answer| answer["id"] == *id));
        assert_eq!(
            (
                world.db.count("matches"),
                world.db.count("matches WHERE status = 'active'")
            ),
            (2 * round, round)
        );
    }
}

#[test]
fn many_quick_match_callers_are_all_paired() {
    let (world, nodes) = World::with_two_nodes();
    let callers = Vec::from_iter((0..20).map(|index| nodes[index % 2].guest()));
    let ids = at_once(20, |index| {
        callers[index].act("/v1/matches/quick").ok()["id"].clone()
    });
    assert!(
        ids.iter()
            .all(|id| ids.iter().filter(|other| *other == id).count() == 2)
    );
    assert_eq!(
        (
            world.db.count("matches"),
            world.db.count("matches WHERE status = 'active'")
        ),
        (10, 10)
    );
}

#[test]
fn matches_created_at_once_never_share_a_secret() {
    let (_world, nodes) = World::with_two_nodes();
    let creator = nodes[0].guest();
    let next = creator.get("/v1/me").ok()["next_commitment"].clone();
    let commitments = at_once(12, |index| {
        let settings = if index % 3 == 0 {
            json!({})
        } else {
            json!({"opponent": "bot-easy", "first_dealer": "creator"})
        };
        creator
            .at(&nodes[index % 2])
            .post("/v1/matches", settings)
            .is(201)["fairness"]["commitment"]
            .clone()
    });
    assert!(commitments.contains(&next));
    assert_eq!(commitments.iter().collect::<HashSet<_>>().len(), 12);
}

#[test]
fn a_move_against_its_deadline_lands_or_loses_and_never_both() {
    let (world, nodes) = World::with_two_nodes();
    let (linh, minh) = (nodes[0].guest(), nodes[0].guest());
    for round in 0..12 {
        let game = Game::start(&linh, &minh, json!({"turn_seconds": 60}));
        let (seat, body) = game.next_move();
        world.advance(60);
        world.db.run(&format!(
            "UPDATE heartbeat SET at = '{}'",
            world.in_seconds(1)
        ));
        let answers = at_once(2, |index| {
            if index == 0 {
                return game.send(seat, &body);
            }
            thread::sleep(std::time::Duration::from_micros(round * 400));
            world.jump(1);
            nodes[1].get(&game.path(""))
        });
        let expected = if answers[0].status == 200 {
            "played"
        } else {
            "timed_out"
        };
        assert_eq!(game.events().each("type").list()[3..], [json!(expected)]);
    }
}

#[test]
fn two_resignations_against_the_last_card_end_the_match_once() {
    let (world, nodes) = World::with_two_nodes();
    let (linh, minh) = (nodes[0].guest(), nodes[1].guest());
    for round in 1..=4 {
        let game = Game::about_to_end(&linh, &minh, "score");
        let (seat, last_card) = game.next_move();
        let answers = at_once(3, |index| {
            if index == 2 {
                game.send(seat, &last_card)
            } else {
                game.act(index, "/resign")
            }
        });
        assert_eq!(count(&answers, "ok"), 1);
        let winner = answers.iter().find(|answer| answer.status == 200).unwrap();
        assert_eq!(
            (&game.view(0)["result"], game.view(0)["version"].number()),
            (&winner.body["result"], 23)
        );
        assert_eq!(
            (
                world.db.count("finishes"),
                linh.get("/v1/players/me/stats").ok()["matches"].number()
            ),
            (round, round)
        );
    }
}

/// A match at the last card of a hand, whose player will then be on turn again and hold that same card.
pub fn at_a_card_that_comes_again(world: &World, node: &Client) -> (Game, usize, Value) {
    use preference::unstable::rules::{BySeat, Seat, Secret};
    let game = Game::new(node, json!({"hands": 100, "turn_seconds": 0}));
    let secret: String = world.db.one(&format!(
        "SELECT data->>'secret' FROM events WHERE match_id = '{}' AND version = 1",
        game.id
    ));
    let secret = Secret(hex::decode(secret).unwrap().try_into().unwrap());
    for number in 1..100 {
        game.steps(19);
        let (seat, body) = game.next_move();
        let next_leader = game.view(0)["hand"]["dealer"].number() as usize;
        let next_cards = secret
            .deal(&BySeat::default(), number + 1, Seat::BOTH[1 - next_leader])
            .0[seat];
        if seat == next_leader && next_cards.contains(body["card"].text().parse().unwrap()) {
            return (game, seat, body);
        }
        game.steps(1);
    }
    panic!("one hand in seven is such a hand");
}

#[test]
fn a_move_that_loses_a_race_to_the_end_of_its_hand_is_not_played_in_the_next() {
    let world = World::new();
    let nodes = [world.node(UNLIMITED), world.node(UNLIMITED)];
    let (game, seat, body) = at_a_card_that_comes_again(&world, &nodes[0]);

    // Both have decided by the time that they wait for the lock.
    let mut holder = world.db.connect();
    holder
        .batch_execute("BEGIN; SELECT FROM matches FOR UPDATE")
        .unwrap();
    let answers = thread::scope(|scope| {
        let racing = scope.spawn(|| {
            at_once(2, |index| {
                game.at(&nodes[index])
                    .send(seat, &json!({"card": body["card"]}))
            })
        });
        eventually("both wait", || {
            world
                .db
                .connections("wait_event_type = 'Lock' AND query LIKE '%matches%'")
                == 2
        });
        holder.batch_execute("COMMIT").unwrap();
        racing.join().unwrap()
    });
    assert_eq!(outcomes(&answers), ["ok", "stale_version"]);
    assert!(
        game.view(seat)["you"]["legal_cards"]
            .list()
            .contains(&body["card"])
    );
}
