//! Matches and errors as text.

use std::fs;

use crate::support::{program::in_checkout, *};

/// Sends the request that a screen ends with, as a shell with the README's functions would.
fn follow(client: &Client, screen: &str) -> Answer {
    let request = screen
        .trim_end()
        .rsplit("\n\n")
        .next()
        .unwrap()
        .replace('\'', "");
    let (line, body) = request.split_once(" \\\n").unwrap_or((&request, ""));
    let (method, path) = line.lines().last().unwrap().split_once(' ').unwrap();
    client.send(method, path, body.trim())
}

fn assert_fits(screen: &str) {
    assert!(screen.lines().count() <= 24, "{screen}");
    let fits =
        |line: &str| textwrap::core::display_width(line) <= 80 && !line.contains(char::is_control);
    assert!(screen.lines().all(fits), "{screen}");
}

#[test]
fn two_people_play_a_whole_match_and_its_rematch_by_reading_only_the_text() {
    let (_world, node) = World::with_node();
    let players = [
        node.guest().in_text(),
        node.guest().in_text().with("Accept-Language", "vi"),
    ];
    let offer = players[0]
        .post("/v1/matches", json!({"hands": 2, "private": true}))
        .text;
    let invite = offer
        .split("POST ")
        .nth(1)
        .unwrap()
        .split("/join")
        .next()
        .unwrap();
    follow(&players[1], &players[1].get(invite).text).ok();
    let look = |player: &Client| {
        follow(
            player,
            &player.get("/v1/me/matches?ended_since=2000-01-01").text,
        )
        .text
    };

    for _ in 0..40 {
        let screens = players.each_ref().map(look);
        screens.iter().for_each(|screen| assert_fits(screen));
        let seat = usize::from(!screens[0].contains("Your turn"));
        assert!(screens[1 - seat].contains("&wait=50'"));
        follow(&players[seat], &screens[seat]).ok();
    }
    let ended = look(&players[0]);
    assert!(
        ended.contains(" won.") || ended.contains("It is a draw."),
        "{ended}"
    );
    follow(&players[0], &ended).ok();
    assert!(follow(&players[1], &ended).text.starts_with("Ván 1"));
}

#[test]
fn a_match_that_is_cut_short_does_not_give_an_earlier_hand_its_last_trick() {
    let (_world, node) = World::with_node();
    let game = Game::new(&node, json!({"hands": 2}));
    game.steps(22);
    let screen = game.players[0].in_text().act(&game.path("/resign")).text;
    assert!(
        screen.contains("resign") && !screen.contains("ended with"),
        "{screen}"
    );
}

#[test]
fn only_a_preference_for_text_gets_it() {
    let (_world, node) = World::with_node();
    let game = Game::new(&node, json!({}));
    let tag = node.get(&game.path("")).header("etag").to_owned();
    for (accept, is_text) in [
        ("text/plain", true),
        ("TEXT/Plain; charset=utf-8", true),
        ("text/*", true),
        ("text/plain, */*;q=0.1", true),
        ("application/json;q=0.5, */*", true),
        ("application/json, text/plain, */*", false),
        ("text/plain, application/json", false),
        ("text/html,application/xhtml+xml,*/*;q=0.8", false),
        ("text/plain;q=0", false),
        ("nonsense", false),
    ] {
        let answer = node
            .with("Accept", accept)
            .with("If-None-Match", &tag)
            .get(&game.path(""));
        assert_eq!(answer.status, if is_text { 200 } else { 304 }, "{accept}");
        assert_eq!(answer.text.starts_with("Hand 1 "), is_text, "{accept}");
    }
    assert_eq!(game.players[0].in_text().get("/v1/me").ok()["guest"], true);
}

#[test]
fn every_status_reads_as_the_golden_files_say() {
    let (world, node) = World::with_node();
    let long = node.register("Nguyễn_Thị_Minh_Khai_975");
    let wide = node.register(&"優先".repeat(12));
    let mut shown = Vec::new();
    let mut show = |title: &str, viewer: &Client, method: &str, path: &str, body: &str| {
        let screens = ["de, en;q=0.5, vi;q=0.1", "fr, vi-VN;q=0.9"].map(|language| {
            let screen = viewer
                .in_text()
                .with("Accept-Language", language)
                .send(method, path, body)
                .text;
            assert_fits(&screen);
            format!("──── {title}\n{screen}")
        });
        shown.push(screens);
    };
    // A deal follows from the creator's next secret, and a random first dealer too.
    let fix_deal = || {
        world
            .db
            .run("UPDATE accounts SET next_secret = sha256('text')")
    };

    let offer = Game::offer(&long, &wide, json!({"target_score": 50, "turn_seconds": 0}));
    let code = offer.view(0)["invite_code"].take();
    show("waiting, to its creator", &long, "GET", &offer.path(""), "");
    offer.act(0, "/cancel").ok();
    show("cancelled", &long, "GET", &offer.path(""), "");
    fix_deal();
    let game = Game::challenge(&wide, &long, json!({"hands": 2, "rated": true}));
    show("a challenge", &long, "GET", &game.path(""), "");
    game.act(1, "/join").ok();
    game.steps(7);
    world.advance(400);
    let (seat, _) = game.next_move();
    let [on_turn, waiting] = [seat, 1 - seat].map(|seat| &game.players[seat]);
    show("on turn", on_turn, "GET", &game.path(""), "");
    show("not on turn", waiting, "GET", &game.path(""), "");
    show("a list", on_turn, "GET", "/v1/me/matches", "");
    let theirs = json!({"card": game.view(1 - seat)["you"]["cards"][0]}).to_string();
    show(
        "a refused card",
        on_turn,
        "POST",
        &game.path("/moves"),
        &theirs,
    );
    show(
        "a user's text in an error",
        on_turn,
        "POST",
        &game.path("/moves"),
        r#"{"\u001b[2J\u202e": 1}"#,
    );
    game.steps(12);
    show(
        "the last card, to a spectator",
        &node,
        "GET",
        &game.path(""),
        "",
    );
    game.step();
    show("a new hand", &long, "GET", &game.path(""), "");
    game.play_out();
    show("finished", &long, "GET", &game.path(""), "");

    for (index, language) in ["en", "vi"].into_iter().enumerate() {
        let text: String = shown
            .iter()
            .map(|screens| screens[index].as_str())
            .collect();
        let text = [&offer.id, &game.id].iter().fold(text, |text, id| {
            text.replace(*id, &uuid::Uuid::nil().to_string())
        });
        let text = text.replace(code.text(), "7K2M9XQ4TB");
        let golden =
            fs::read_to_string(in_checkout(&format!("tests/golden/text.{language}.txt"))).unwrap();
        assert!(text == golden, "text.{language}.txt would be:\n{text}════");
    }
}
