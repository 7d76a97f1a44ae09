//! Plans, which play a player's cards while they are away.

use crate::support::*;

fn only_to_lead() -> Value {
    json!({"auto_play": true, "follow": "cheapest", "discard": "lowest"})
}

#[test]
fn players_who_are_asked_only_to_lead_never_see_a_led_card() {
    let (world, node) = World::with_node();
    let (linh, minh) = (node.guest(), node.guest());
    minh.patch("/v1/me/settings", only_to_lead()).ok();
    let mut settings = only_to_lead();
    settings["hands"] = 2.into();
    let game = Game::start(&linh, &minh, settings);

    let mut sent = 0;
    while game.view(0)["status"] == "active" {
        assert!(game.step()["hand"]["led"].is_null());
        assert!(
            game.view(0)["status"] == "finished"
                || !game.events().to_string().contains("automatic")
        );
        sent += 1;
    }
    let events = game.at(&world.node(&[])).events();
    let automatic = events
        .list()
        .iter()
        .filter(|event| event["automatic"] == true)
        .count();
    assert_eq!((sent, automatic), (18, 22));
    assert_eq!(game.view(1)["you"]["plan"]["follow"], "cheapest");
    run(&mut world.command(&["verify"]), b"").unwrap();
}

#[test]
fn a_reply_is_played_with_the_card_that_sets_it_off_and_then_leaves_the_plan() {
    let (world, node) = World::with_node();
    let game = Game::new(&node, json!({"first_dealer": "opponent"}));
    let (_, lead) = game.next_move();
    let cards = game.view(1)["you"]["cards"].list().to_vec();
    let follows = |card: &&Value| card.text()[1..] == lead["card"].text()[1..];
    let reply = cards.iter().rfind(follows).unwrap_or(&cards[0]);

    let plan = json!({"hand_number": 1, "replies": [{"led": lead["card"], "card": reply}]});
    let before = game.view(0);
    let set = game.players[1].put(&game.path("/plan"), plan.clone()).ok();
    assert_eq!(set["you"]["plan"]["replies"], plan["replies"]);
    assert_eq!(game.view(0), before);

    let answer = game.at(&world.node(&[])).send(0, &lead).ok();
    assert_eq!(&answer["last_trick"]["reply"], reply);
    assert_eq!(game.view(1)["you"]["plan"]["replies"], json!([]));
}
