//! Slow play, clubs, identities and moderation. Each part has players of its own.

use super::Script;
use crate::{
    leagues::Club,
    moderation::moderator,
    support::{mocks::Issuer, *},
    unreadable::damage,
};

pub fn slow_play(world: &World, node: &Client, script: &mut Script) {
    let [planner, traveller] = ["planner", "traveller"].map(|name| node.register(name));
    let settings =
        json!({"quiet_from": "22:00", "quiet_until": "07:00", "messages_from": "friends"});
    planner.patch("/v1/me/settings", settings).ok();
    script.read(Some(&planner), "/v1/me/settings");

    let game = Game::start(&traveller, &planner, json!({"first_dealer": "opponent"}));
    let (_, lead) = game.next_move();
    let cards = game.view(1)["you"]["cards"].list().to_vec();
    let follows = |card: &&Value| card.text()[1..] == lead["card"].text()[1..];
    let reply = cards.iter().rfind(follows).unwrap_or(&cards[0]);
    let plan = json!({"hand_number": 1, "replies": [{"led": lead["card"], "card": reply}]});
    planner.put(&game.path("/plan"), plan).ok();
    script.read(Some(&planner), &game.path(""));

    let vacation = json!({"until": world.in_seconds(5 * DAY)});
    traveller.put("/v1/me/vacation", vacation).ok();
    script.read(Some(&traveller), "/v1/me/vacation");
    script.write(Some(&traveller), &game.path("/moves"), None, lead);
}

pub fn club(node: &Client, script: &mut Script) {
    let organiser = node.register("organiser");
    let members = ["an", "binh", "chi"].map(|name| node.register(name));
    let club = Club::open(&organiser, json!({"hands": 2})).with(members.clone());
    organiser.act(&club.path("/start")).ok();
    let games = club.games();
    games[0].play_out();
    let open = Club::open(&organiser, json!({"unlisted": true})).with([members[0].clone()]);

    members[0].put("/v1/me/friends/binh", json!({})).is(204);
    let talk = &games[1];
    let message = json!({"text": "Chúc may mắn!"});
    talk.players[0]
        .post(&talk.path("/messages"), message)
        .is(201);

    for path in [club.path(""), club.path("/fixtures"), open.path("")] {
        script.read(Some(&members[0]), &path);
    }
    for path in ["/v1/leagues", "/v1/me/leagues", "/v1/me/friends"] {
        script.read(Some(&members[0]), path);
    }
    script.read(Some(&talk.players[1]), "/v1/me/messages");
    script.read(Some(&talk.players[1]), &talk.path("/messages"));
    script.write(
        Some(&talk.players[1]),
        &talk.path("/resign"),
        None,
        json!({}),
    );
    script.read_afterwards(None, &club.path(""));
}

pub fn identity(node: &Client, apple: &Issuer, script: &mut Script) {
    let mut credentials = apple.credentials(node, "subject");
    credentials["authorization_code"] = apple.code(apple.claims("subject", "")).into();
    let player = node.signed_in(node.post("/v1/auth/identity", credentials).is(201));
    script.read(Some(&player), "/v1/me/identities");
}

pub fn moderation(world: &World, node: &Client, script: &mut Script) {
    let thanh = moderator(world, node);
    let act = |path: &str, mut body: Value| {
        body["reason"] = "By the terms".into();
        thanh.post(&format!("/v1/moderation{path}"), body).ok();
    };
    let [farmer, sheep] = ["farmer", "sheep"].map(|name| node.register(name));
    let wins = [(); 2].map(|()| Game::start(&farmer, &sheep, json!({"rated": true})));
    let rude = sheep.post(&wins[0].path("/messages"), json!({"text": "Walrus"}));
    let report = json!({"player": "sheep", "reason": "message", "message_id": rude.is(201)["id"]});
    farmer.post("/v1/reports", report).is(201);
    for game in &wins {
        game.act(1, "/resign").ok();
    }

    act(&format!("/matches/{}/annul", wins[0].id), json!({}));
    act("/players/sheep/rename", json!({}));
    let until = json!({"until": world.in_seconds(DAY)});
    act(&format!("/players/{}/ban", sheep.id), until);
    let announcement = json!({"text": "Down on Sunday"});
    thanh.put("/v1/moderation/announcement", announcement).ok();

    for path in ["reports", "log", &format!("players/{}", sheep.id)] {
        script.read(Some(&thanh), &format!("/v1/moderation/{path}"));
    }
    script.read(None, "/v1/players/farmer/ratings");
    script.read(Some(&sheep), "/v1/me");
    let retired = json!({"username": "sheep", "password": PASSWORD});
    script.write(None, "/v1/auth/register", None, retired);
}

pub fn set_aside(world: &World, node: &Client) {
    let game = Game::new(node, json!({"private": true}));
    damage(world, &game, "played");
    run(&mut world.command(&["set-aside", &game.id]), b"").unwrap();
}
