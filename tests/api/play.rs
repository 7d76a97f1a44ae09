//! Playing a match, and looking at it.

use sha2::{Digest, Sha256};

use crate::support::*;

#[test]
fn two_people_play_a_match_to_its_result() {
    let (world, node) = World::with_node();
    let (linh, minh) = (node.register("linh"), node.register("minh"));
    let commitment = linh.get("/v1/me").ok()["next_commitment"].clone();
    let created = linh.post("/v1/matches", json!({"entropy": "abc"}));
    assert_eq!(
        created.header("location"),
        format!("/v1/matches/{}", created.body["id"].text())
    );
    let waiting = created.is(201);
    let defaults = json!({
        "hands": 4, "turn_seconds": 259_200, "bank_seconds": 0, "first_dealer": "random", "allow_vacation": true, "rated": false, "private": false, "unlisted": false
    });
    assert_eq!(
        [
            &waiting["status"],
            &waiting["version"],
            &waiting["settings"]
        ],
        [&json!("waiting"), &json!(1), &defaults]
    );
    assert_eq!(waiting["fairness"]["commitment"], commitment);
    assert_ne!(linh.get("/v1/me").ok()["next_commitment"], commitment);

    let game = Game::of(&waiting, &linh, &minh);
    let joined = minh
        .post(&game.path("/join"), json!({"entropy": "xyz"}))
        .ok();
    assert_eq!(joined["players"].each("username"), json!(["linh", "minh"]));
    assert_eq!(joined["turn"]["deadline"].time(), world.in_seconds(3 * DAY));
    assert_eq!(joined["fairness"]["entropy"], json!(["abc", "xyz"]));
    assert_eq!(
        (
            joined["version"].number(),
            joined["you"]["cards"].list().len()
        ),
        (3, 10)
    );

    let end = game.play_out();
    let points = end["completed_hands"].each("points");
    let scores = [0, 1].map(|seat| {
        points
            .list()
            .iter()
            .map(|hand| hand[seat].number())
            .sum::<i64>()
    });
    assert_eq!(
        (points.list().len(), end["version"].number()),
        (4, 2 + 4 * 21)
    );
    assert_eq!(end["players"].each("score"), json!(scores));
    let (result, outcomes) = match scores[0] - scores[1] {
        0 => (json!({"reason": "score"}), ["draw", "draw"]),
        1.. => (json!({"reason": "score", "winner": 0}), ["win", "loss"]),
        _ => (json!({"reason": "score", "winner": 1}), ["loss", "win"]),
    };
    assert_eq!(
        (&end["result"], end["players"].each("outcome")),
        (&result, json!(outcomes))
    );
    assert!(end["turn"].is_null() && end["hand"].is_null() && end["ended_at"].is_string());
    assert_eq!(
        hex::encode(Sha256::digest(
            hex::decode(end["fairness"]["secret"].text()).unwrap()
        )),
        commitment
    );
}

#[test]
fn a_match_to_a_target_ends_after_an_even_hand_with_a_winner() {
    let (_world, node) = World::with_node();
    let game = Game::new(
        &node,
        json!({"target_score": 10, "first_dealer": "opponent"}),
    );
    let end = game.play_out();
    assert_eq!(
        (
            end["settings"].get("hands"),
            &end["completed_hands"].each("dealer").list()[..2]
        ),
        (None, &[json!(1), json!(0)][..])
    );
    assert_eq!(end["completed_hands"].list().len() % 2, 0);
    assert!(end["players"][end["result"]["winner"].number() as usize]["score"].number() >= 10);
}

#[test]
fn a_move_is_refused_for_the_first_reason_that_applies_and_changes_nothing() {
    let (world, node) = World::with_node();
    let (game, stranger) = (Game::new(&node, json!({"hands": 100})), node.guest());
    let (seat, view) = loop {
        let (seat, _) = game.next_move();
        match game.view(seat) {
            view if view["you"]["legal_cards"] != view["you"]["cards"] => break (seat, view),
            _ => game.steps(1),
        }
    };
    let (legal, version) = (&view["you"]["legal_cards"], view["version"].number());
    let off_suit = view["you"]["cards"]
        .list()
        .iter()
        .find(|card| !legal.list().contains(card))
        .unwrap();
    let not_held = json!({"card": view["hand"]["led"]});
    let stale = json!({"card": view["hand"]["led"], "expected_version": version - 1});
    let stored = || {
        world
            .db
            .one::<String>("SELECT concat((SELECT count(*) FROM events), revision) FROM matches")
    };
    let before = stored();

    stranger
        .post(
            "/v1/matches/0193f6c2-7d1e-7b6a-9c55-2f1a8e0b4d77/moves",
            stale.clone(),
        )
        .refused("not_found");
    stranger
        .post(&game.path("/moves"), stale.clone())
        .refused("not_a_player");
    assert_eq!(
        game.send(1 - seat, &stale).refused("stale_version")["version"],
        version
    );
    game.send(1 - seat, &not_held).refused("not_your_turn");
    assert_eq!(
        game.send(seat, &not_held).refused("card_not_held")["legal_cards"],
        *legal
    );
    assert_eq!(
        game.send(seat, &json!({"card": off_suit}))
            .refused("must_follow_suit")["legal_cards"],
        *legal
    );
    assert_eq!((game.view(seat), stored()), (view, before));

    game.act(1 - seat, "/resign").ok();
    game.send(seat, &stale).refused("stale_version");
    game.send(1 - seat, &not_held).refused("match_not_active");
}

#[test]
fn either_player_may_resign_an_active_match_and_loses() {
    let (_world, node) = World::with_node();
    for seat in [0, 1] {
        let game = Game::challenge(
            &node.guest(),
            &node.guest(),
            json!({"first_dealer": "creator"}),
        );
        game.act(0, "/resign").refused("match_not_active");
        game.act(1, "/join").ok();
        node.guest()
            .act(&game.path("/resign"))
            .refused("not_a_player");
        assert_eq!(
            game.act(seat, "/resign").ok()["result"],
            json!({"reason": "resignation", "winner": 1 - seat})
        );
        game.act(1 - seat, "/resign").refused("match_not_active");
    }
}

#[test]
fn every_past_version_is_rebuilt_as_it_was_seen() {
    let (world, node) = World::with_node();
    let game = Game::new(&node, json!({"hands": 2}));
    let mut seen = vec![game.view(1)];
    while seen.last().unwrap()["status"] == "active" {
        world.advance(1);
        game.step();
        seen.push(game.view(1));
    }
    let at = |version: i64| game.players[1].get(&game.path(&format!("?version={version}")));
    for mut view in seen {
        view.get_mut("turn")
            .map(|turn| turn.as_object_mut().unwrap().shift_remove("deadline"));
        assert_eq!(at(view["version"].number()).ok(), view);
    }

    let (first, between_hands) = (at(1).ok(), at(23).ok());
    assert_eq!(
        (
            first["status"].text(),
            first["players"].list().len(),
            first.get("you")
        ),
        ("waiting", 1, None)
    );
    assert_eq!(
        (between_hands["status"].text(), between_hands.get("hand")),
        ("active", None)
    );
    assert_eq!(
        at(24).ok()["last_trick"],
        between_hands["last_trick"],
        "the tenth trick outlives its hand"
    );
    assert!(at(45).invalid("version").contains("44"));
    at(0).invalid("version");
}

#[test]
fn the_events_tell_the_whole_story() {
    let (_world, node) = World::with_node();
    let game = Game::new(&node, json!({"hands": 2, "first_dealer": "creator"}));
    let own = json!([{"seat": 0, "cards": game.view(0)["you"]["cards"]}]);
    assert_eq!(game.events()[2]["deals"], own);
    assert_eq!(
        node.get(&game.path("/events?after=2")).ok().each("deals"),
        json!([[]])
    );
    game.steps(21);
    let end = game.act(0, "/resign").ok();

    let events = node.walk(&game.path("/events"), 7, || ());
    assert_eq!(events.each("version"), json!(Vec::from_iter(1..=26)));
    let kinds = [
        &["created", "joined", "dealt"][..],
        &["played"; 20],
        &["dealt", "played", "resigned"],
    ]
    .concat();
    assert_eq!(events.each("type"), json!(kinds));
    let having = |field| {
        Vec::from_iter((1..=26).filter(|&version| events[version - 1].get(field).is_some()))
    };
    assert_eq!((having("points"), having("result")), (vec![23], vec![26]));
    assert_eq!(having("trick_winner"), Vec::from_iter((5..=23).step_by(2)));
    assert_eq!(
        [22, 23, 24].map(|index| events[index]["hand_number"].number()),
        [1, 2, 2]
    );
    assert_eq!(
        [&events[22]["points"], &events[25]["result"]],
        [&end["completed_hands"][0]["points"], &end["result"]]
    );
    assert_eq!(events[2]["deals"].each("seat"), json!([0, 1]));
    assert_eq!(
        node.get(&game.path("/events?after=26")).ok(),
        json!({"items": []})
    );
    assert_eq!(
        node.get(&game.path("/events?after=27"))
            .refused("stale_version")["version"],
        26
    );
}

#[test]
fn an_etag_holds_for_one_viewer_until_the_match_changes() {
    let (_world, node) = World::with_node();
    let game = Game::new(&node, json!({}));
    let first = game.players[0].get(&game.path(""));
    assert_eq!(
        [first.header("cache-control"), first.header("vary")].map(|value| value.split(',').next()),
        [Some("private"), Some("Authorization")]
    );
    let again = |client: &Client| {
        client
            .with("If-None-Match", first.header("etag"))
            .get(&game.path(""))
            .status
    };
    assert_eq!(
        [
            again(&game.players[0]),
            again(&game.players[1]),
            again(&node)
        ],
        [304, 200, 200]
    );
    game.step();
    assert_eq!(again(&game.players[0]), 200);
}

#[test]
fn auto_play_plays_every_forced_card_and_no_other() {
    let (_world, node) = World::with_node();
    let game = Game::new(&node, json!({"hands": 3, "auto_play": true}));
    let mut by_hand = 0;
    while game.view(0)["status"] == "active" {
        let (seat, body) = game.next_move();
        assert!(seat == 1 || game.view(0)["you"]["legal_cards"].list().len() > 1);
        game.send(seat, &body).ok();
        by_hand += 1;
    }
    let was_forced = |version: i64| {
        game.players[0]
            .get(&game.path(&format!("?version={version}")))
            .ok()["you"]["legal_cards"]
            .list()
            .len()
            == 1
    };
    assert_eq!(
        60 - by_hand,
        (1..65).filter(|&version| was_forced(version)).count()
    );
}

#[test]
fn a_change_of_auto_play_holds_from_the_next_turn_and_never_shows_to_the_opponent() {
    let (_world, [one, two]) = World::with_two_nodes();
    let game = Game::new(&one, json!({"hands": 1}));
    game.steps(18);
    let (leader, last_lead) = game.next_move();
    let follower = &game.players[1 - leader];
    let (seen, mut stream) = (
        follower.get(&game.path("")),
        follower.stream("/v1/me/stream"),
    );
    assert_eq!(stream.next().unwrap(), seen.body);

    let set = |player: &Client| {
        player
            .patch(&game.path("/you"), json!({"auto_play": true}))
            .ok()
    };
    let changed = set(&game.players[leader].at(&two));
    assert_eq!(
        [&changed["you"]["auto_play"], &changed["version"]],
        [&json!(true), &seen.body["version"]]
    );
    assert_eq!(
        follower.get(&game.path("")).header("etag"),
        seen.header("etag")
    );
    game.send(leader, &last_lead).ok();
    assert_eq!(stream.next().unwrap()["version"], 22);
    assert_eq!(set(follower)["status"], "active");
    one.guest()
        .patch(&game.path("/you"), json!({"auto_play": true}))
        .refused("not_a_player");
}
