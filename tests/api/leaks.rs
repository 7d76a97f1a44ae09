//! Nothing gives away a hidden card or the secret.

use std::collections::HashSet;

use nix::sys::signal::Signal;

use crate::support::*;

/// Every word of every string. Ids and tokens are too long to be taken for a card.
fn words(text: &str) -> HashSet<&str> {
    text.split(|symbol: char| !symbol.is_alphanumeric() && !"-_".contains(symbol))
        .collect()
}

fn deck() -> impl Iterator<Item = String> {
    "SHDC"
        .chars()
        .flat_map(|suit| "789TJQKA".chars().map(move |rank| format!("{rank}{suit}")))
}

/// All that a viewer can get out of the server: each `GET` of the document, and refusals of each
/// kind.
fn everything(viewer: &Client, game: &Game, version: i64, may_act: bool) -> String {
    let mut paths = Vec::new();
    for (_, path, _) in contract::operations()
        .filter(|(method, path, _)| *method == "get" && !path.ends_with("stream"))
    {
        let path = path
            .replace("{id}", &game.id)
            .replace("{code}", "NOSUCHCODE")
            .replace("{opponent}", &game.players[1].id);
        paths.push(path.replace("{player}", &game.players[0].id));
    }
    paths.extend(
        [
            "/v1/matches?status=active",
            "/v1/me/matches?turn=mine",
            "/v1/records?format=hands_csv",
        ]
        .map(String::from),
    );
    paths.extend([3, version].map(|version| game.path(&format!("?version={version}"))));
    let mut answers = Vec::from_iter(paths.iter().map(|path| viewer.get(path)));
    answers.extend(["/join", "/cancel", "/rematch"].map(|action| viewer.act(&game.path(action))));
    if may_act {
        answers.extend(
            deck()
                .step_by(5)
                .map(|card| viewer.post(&game.path("/moves"), json!({"card": card}))),
        );
    }

    let mut text: String = answers
        .iter()
        .map(|answer| format!("{:?} {}\n", answer.headers, answer.text))
        .collect();
    text.extend(
        viewer
            .stream(&game.path("/stream"))
            .take(version as usize)
            .map(|event| event.to_string()),
    );
    if game.players.iter().any(|player| player.id == viewer.id) {
        text += &viewer.stream("/v1/me/stream").next().unwrap().to_string();
    }
    // The notation in an error's advice has a card for its example.
    text.replace("such as TH", "")
}

#[test]
fn no_answer_and_no_log_line_holds_a_hidden_card_or_the_secret() {
    let database = Database::empty();
    let flags = ["--rate-limits=off", "--log-level=trace"];
    let mut server = Process::serve(preference(&flags).env("DATABASE_URL", &database.url));
    let (game, stranger) = (
        Game::start(
            &server.register("linh"),
            &server.guest(),
            json!({"hands": 1}),
        ),
        server.guest(),
    );
    let secret: String = database.one("SELECT data->>'secret' FROM events WHERE version = 1");
    let dealt = [0, 1].map(|seat| game.view(seat)["you"]["cards"].clone());

    let mut played = Vec::new();
    for version in 3..23 {
        let (on_turn, body) = game.next_move();
        // This plan names all of its owner's cards. It never plays one, since it is cleared before
        // it could.
        let plan = game.path("/plan");
        let waiting = &game.players[1 - on_turn];
        let cards = &game.view(1 - on_turn)["you"]["cards"];
        waiting
            .put(
                &plan,
                json!({"hand_number": 1, "discards": cards, "leads": cards}),
            )
            .ok();
        for (viewer, seat) in [
            (&game.players[0], Some(0)),
            (&game.players[1], Some(1)),
            (&stranger, None),
            (&server, None),
        ] {
            let own = seat.map_or(&[][..], |seat| dealt[seat].list());
            let may_see: HashSet<_> = played
                .iter()
                .chain(own)
                .map(|card| card.text().to_owned())
                .collect();
            let text = everything(viewer, &game, version, seat != Some(on_turn));
            let found = words(&text);
            assert_eq!(
                deck()
                    .filter(|card| found.contains(card.as_str()))
                    .collect::<HashSet<_>>(),
                may_see,
                "{seat:?} at {version}"
            );
            assert!(!text.contains(&secret));
        }
        waiting.delete(&plan).ok();
        game.send(on_turn, &body).ok();
        played.push(body["card"].clone());
    }
    assert_eq!(game.view(0)["fairness"]["secret"], secret);

    let code = Game::offer(&stranger, &stranger, json!({})).view(0)["invite_code"]
        .text()
        .to_owned();
    server.get(&format!("/v1/invites/{code}")).ok();
    server.get(&format!("/join/{code}")).ok();
    assert!(server.stop(Signal::SIGTERM).success());
    let log = server.log();
    assert!(log.contains(&game.id) && deck().all(|card| !words(&log).contains(card.as_str())));
    for hidden in [
        secret,
        code,
        PASSWORD.to_owned(),
        stranger.token("access_token"),
        stranger.token("refresh_token"),
    ] {
        assert!(!log.contains(&hidden));
    }
}

#[test]
fn a_later_hand_is_as_hidden_as_the_first_and_a_bots_cards_as_a_persons() {
    let (_world, node) = World::with_node();
    let game = Game::against("bot-medium", &node.guest(), json!({"hands": 3}));
    while game.view(0)["status"] == "active" {
        let dealt = |viewer: &Client| {
            let events = viewer.get(&game.path("/events")).ok();
            Vec::from_iter(
                events
                    .list()
                    .iter()
                    .filter_map(|event| Some(event.get("deals")?.each("seat"))),
            )
        };
        let hands = game.view(0)["hand"]["number"].number() as usize;
        assert_eq!(
            (dealt(&game.players[0]), dealt(&node)),
            (vec![json!([0]); hands], vec![json!([]); hands])
        );
        assert!(node.get(&game.path("?version=3")).ok()["you"].is_null());
        game.step();
    }
}
