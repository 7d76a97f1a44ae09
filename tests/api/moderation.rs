//! Reports, and what moderators do about them.

mod annulment;

use crate::{
    leagues::Club,
    support::{
        mocks::{Answer as Reply, Issuer, Receiver},
        *,
    },
};

/// Registers an account, and has the operator promote it.
pub fn moderator(world: &World, node: &Client) -> Client {
    let account = node.register("thanh");
    run(&mut world.command(&["account", "promote", "thanh"]), b"").unwrap();
    account
}

/// Takes an action with nothing but a reason.
pub fn moderate(moderator: &Client, path: &str) -> Answer {
    moderator.post(
        &format!("/v1/moderation{path}"),
        json!({"reason": "By the terms"}),
    )
}

fn queue(moderator: &Client) -> Value {
    moderator.walk("/v1/moderation/reports", 1, || ())
}

fn say(game: &Game, seat: usize, text: &str) -> Value {
    game.players[seat]
        .post(&game.path("/messages"), json!({"text": text}))
        .is(201)
}

#[test]
fn a_report_keeps_its_evidence_until_it_is_resolved_and_shows_no_other_message() {
    let (world, node) = World::with_node();
    let thanh = moderator(&world, &node);
    let game = Game::start(&node.register("linh"), &node.register("minh"), json!({}));
    let [linh, minh] = &game.players;
    let rude = say(&game, 1, "Walrus");
    say(&game, 1, "Zebra");
    let body = json!({"player": "minh", "reason": "message", "message_id": rude["id"], "text": " <b>Rude</b> "});
    let report = linh.keyed("k").post("/v1/reports", body.clone()).is(201);
    assert_eq!(
        report,
        json!({
            "id": report["id"], "status": "open", "player": node.get("/v1/players/minh").ok(),
            "reporter": node.get("/v1/players/linh").ok(), "reason": "message", "match_id": game.id,
            "message_id": rude["id"], "text": "<b>Rude</b>", "username": "minh", "message": "Walrus",
            "created_at": world.now(),
        })
    );
    assert_eq!(linh.keyed("k").post("/v1/reports", body).is(201), report);
    let later = minh
        .post(
            "/v1/reports",
            json!({"player": "linh", "reason": "stalling", "text": ""}),
        )
        .is(201);
    assert_eq!(queue(&thanh), json!([report, later]));

    let message = format!("/v1/moderation/messages/{}", rude["id"].text());
    thanh
        .send("DELETE", &message, r#"{"reason": "Rude"}"#)
        .is(204);
    assert_eq!(
        linh.get(&game.path("/messages")).ok().each("text"),
        json!(["Zebra"])
    );
    minh.patch("/v1/me", json!({"username": "minh2"})).ok();
    let history = thanh.get("/v1/moderation/players/minh2").ok();
    assert_eq!(
        [
            &history["reports"][0]["message"],
            &history["reports"][0]["username"]
        ],
        ["Walrus", "minh"]
    );
    assert_eq!(
        history["former_names"],
        json!([{"username": "minh", "until": world.now()}])
    );

    let mut seen = String::new();
    for (method, path, _) in contract::operations() {
        if method == "get" && !path.ends_with("stream") {
            seen += &thanh
                .get(&path.replace("{id}", &game.id).replace("{player}", "minh2"))
                .text;
        }
    }
    let cards = [0, 1]
        .map(|seat| game.view(seat)["you"]["cards"].list().to_vec())
        .concat();
    assert!(seen.contains("Walrus") && !seen.contains("Zebra"));
    assert!(cards.iter().all(|card| !seen.contains(&card.to_string())));

    for _ in 0..2 {
        let resolved = moderate(&thanh, &format!("/reports/{}/resolve", report["id"].text())).ok();
        assert_eq!(resolved["resolved_at"], json!(world.now()));
    }
    assert_eq!(queue(&thanh).each("id"), json!([later["id"]]));
    assert_eq!(
        thanh
            .get("/v1/moderation/reports?status=resolved")
            .ok()
            .each("id"),
        json!([report["id"]])
    );
    assert!(!world.db.contents().contains("Walrus"));
    let log = thanh.walk("/v1/moderation/log", 1, || ());
    assert_eq!(
        log.each("action"),
        json!(["resolve_report", "delete_message", "promote"])
    );
    assert_eq!(log.each("reason"), json!(["By the terms", "Rude", null]));
    assert_eq!(
        [&log[1]["moderator"]["id"], &log[1]["player"]["id"]],
        [thanh.id.as_str(), &minh.id]
    );
    assert!(
        world
            .db
            .connect()
            .batch_execute("DELETE FROM moderation_log")
            .is_err()
    );
}

#[test]
fn a_bad_report_names_its_field_and_a_flood_is_limited() {
    let (_world, node) = World::with_node();
    let game = Game::start(
        &node.register("linh"),
        &node.register("minh"),
        json!({"private": true}),
    );
    let message = say(&game, 1, "Hello")["id"].take();
    let stranger = node.guest();
    for (reporter, field, value) in [
        (&stranger, "message_id", message.clone()),
        (&stranger, "match_id", json!(game.id)),
        (&stranger, "league_id", json!(game.id)),
        (&stranger, "player", json!("me")),
        (&stranger, "player", json!("bot-hard")),
        (&stranger, "player", json!("nobody")),
        (&stranger, "reason", json!("farming")),
        (&stranger, "text", json!("x".repeat(1001))),
    ] {
        let mut body = json!({"player": "minh", "reason": "other"});
        body[field] = value;
        reporter.post("/v1/reports", body).invalid(field);
    }
    let own_message = json!({"player": "linh", "reason": "message", "message_id": message});
    game.players[1]
        .post("/v1/reports", own_message)
        .invalid("message_id");
    let report = |number: u32| {
        let body = json!({"player": "minh", "reason": "other", "text": number.to_string()});
        stranger.post("/v1/reports", body)
    };
    (0..20).for_each(|number| drop(report(number).is(201)));
    report(20).refused("rate_limited");
}

#[test]
fn a_player_has_one_open_report_about_one_thing() {
    let (world, node) = World::with_node();
    let thanh = moderator(&world, &node);
    let (linh, minh) = (node.register("linh"), node.register("minh"));
    let report = |by: &Client, reason: &str, text: &str| {
        by.post(
            "/v1/reports",
            json!({"player": minh.id, "reason": reason, "text": text}),
        )
    };
    let first = report(&linh, "name", "Rude").is(201);
    let mut again = report(&linh, "name", "Very rude").is(201);
    assert_eq!(
        again.as_object_mut().unwrap().remove("repeated"),
        Some(json!(true))
    );
    assert_eq!(again, first);
    report(&linh, "cheating", "").is(201);
    report(&node.guest(), "name", "Rude").is(201);
    assert_eq!(queue(&thanh).list().len(), 3);

    moderate(&thanh, &format!("/reports/{}/resolve", first["id"].text())).ok();
    report(&linh, "name", "Still rude").is(201);
    minh.patch("/v1/me", json!({"username": "worse"})).ok();
    report(&linh, "name", "Still rude").is(201);
    assert_eq!(queue(&thanh).list().len(), 4);
}

#[test]
fn a_message_that_is_taken_down_is_announced_to_both_players_on_any_node() {
    let (world, [one, two]) = World::with_two_nodes();
    let thanh = moderator(&world, &one);
    let game = Game::new(&one, json!({}));
    let mut streams = game
        .players
        .each_ref()
        .map(|player| player.at(&two).stream("/v1/me/stream?include=messages"));
    let message = say(&game, 1, "Go away");
    for stream in &mut streams {
        stream.until(|item| *item == message);
    }
    let path = format!("/v1/moderation/messages/{}", message["id"].text());
    thanh.send("DELETE", &path, r#"{"reason": "Rude"}"#).is(204);
    for stream in &mut streams {
        assert_eq!(stream.next().unwrap(), json!({"id": message["id"]}));
    }
}

#[test]
fn copies_go_with_their_authors_account_and_with_their_matchs_messages() {
    let (world, node) = World::with_node();
    let game = Game::start(&node.register("linh"), &node.register("walrus"), json!({}));
    let [linh, walrus] = &game.players;
    let club = Club::open(walrus, json!({}));
    for (seat, text) in [(0, "Zebra"), (1, "Walrus")] {
        let body = json!({
            "player": game.players[seat].id, "reason": "message", "message_id": say(&game, seat, text)["id"],
            "league_id": club.id, "text": game.players[1 - seat].name,
        });
        game.players[1 - seat].post("/v1/reports", body).is(201);
    }
    assert_eq!(
        linh.get("/v1/me/export").ok()["reports"].each("league_name"),
        json!(["Tuesday club"])
    );
    walrus.patch("/v1/me", json!({"username": "other"})).ok();
    assert_eq!(
        walrus.get("/v1/me/export").ok()["former_names"].each("username"),
        json!(["walrus"])
    );
    walrus.delete("/v1/me").is(204);
    let stored = world.db.contents().to_lowercase();
    assert!(stored.contains("zebra") && !stored.contains("walrus") && !stored.contains("tuesday"));
    world.advance(90 * DAY);
    eventually("the other copy is gone", || {
        !world.db.contents().contains("Zebra")
    });
}

#[test]
fn a_ban_tells_its_reason_end_and_contact_and_ends_by_itself() {
    let world = World::new();
    let node = world.node(&["--contact=help@cards.example"]);
    let thanh = moderator(&world, &node);
    let game = Game::start(&node.register("linh"), &node.register("minh"), json!({}));
    let linh = &game.players[0];
    let ban = |body| thanh.post("/v1/moderation/players/linh/ban", body);
    ban(json!({})).invalid("reason");
    ban(json!({"reason": " "})).invalid("reason");
    ban(json!({"reason": "Insults", "until": world.now()})).invalid("until");
    moderate(&thanh, "/players/me/ban").invalid("player");
    moderate(&thanh, "/players/bot-easy/ban").invalid("player");

    let until = world.in_seconds(600);
    assert_eq!(
        ban(json!({"reason": "Insults", "until": until})).ok()["banned_until"],
        json!(until)
    );
    assert_eq!(
        game.view(1)["result"],
        json!({"reason": "resignation", "winner": 1})
    );
    assert_eq!(node.get("/v1/players/linh").ok()["banned"], true);
    for answer in [linh.get("/v1/me"), node.login("linh", PASSWORD)] {
        let problem = answer.refused("account_banned");
        assert_eq!(problem["until"], json!(until));
        let detail = problem["detail"].text();
        assert!(
            detail.contains("Insults") && detail.contains("help@cards.example"),
            "{detail}"
        );
    }
    world.advance(600);
    eventually("the ban has ended", || {
        node.get("/v1/players/linh").ok()["banned"].is_null()
    });
    linh.get("/v1/me").ok();

    // The first ban's term must not end the second, which has none.
    ban(json!({"reason": "Again", "until": world.in_seconds(60)})).ok();
    ban(json!({"reason": "For good"})).ok();
    world.advance(60);
    eventually("the job has run", || {
        world.db.count("jobs WHERE kind = 'end_ban'") == 0
    });
    assert!(linh.get("/v1/me").refused("account_banned")["until"].is_null());
    assert_eq!(
        moderate(&thanh, "/players/linh/unban").ok()["status"],
        "active"
    );
    let actions = linh.get("/v1/me/export").ok()["moderation_actions"].take();
    assert_eq!(
        actions.each("action"),
        json!(["unban", "ban", "ban", "ban"])
    );
    assert_eq!(actions.each("moderator"), json!([null, null, null, null]));
}

#[test]
fn a_name_that_was_taken_away_is_retired_and_renaming_is_locked_for_30_days() {
    let (world, node) = World::with_node();
    let thanh = moderator(&world, &node);
    let rude = node.register("Hòa_bad");
    let rename = |name: &str| rude.patch("/v1/me", json!({"username": name}));
    let history = moderate(&thanh, &format!("/players/{}/rename", rude.id)).ok();
    assert!(history["player"]["username"].text().starts_with("player-"));
    assert_eq!(
        node.login("hòa_bad", PASSWORD).ok()["account"]["id"],
        rude.id
    );
    node.get("/v1/players/h%C3%B2a_bad").refused("not_found");
    world.advance(30 * DAY - 1);
    let refusal = rename("fine").refused("forbidden");
    assert_eq!(refusal["reason"], "name_locked");
    assert_eq!(refusal["until"].time(), world.in_seconds(1));
    let actions = rude.get("/v1/me/export").ok()["moderation_actions"].take();
    assert_eq!(refusal["rename_reason"].text(), actions[0]["reason"].text());
    world.advance(1);
    rename("HOÀ_BAD").refused("username_taken");
    rename("fine").ok();
    rude.delete("/v1/me").is(204);
    node.post(
        "/v1/auth/register",
        json!({"username": "hòa_bad", "password": PASSWORD}),
    )
    .refused("username_taken");
    assert!(!world.db.contents().contains("_bad"));
    assert_eq!(world.db.count("retired_names WHERE account_id IS NULL"), 1);
    run(
        &mut world.command(&["account", "rename", "thanh", "Hòa_bad"]),
        b"",
    )
    .unwrap();

    let club = Club::open(&node.register("linh"), json!({}));
    let league = moderate(&thanh, &format!("/leagues/{}/rename", club.id)).ok();
    assert!(league["name"].text().starts_with("league-"));
}

#[test]
fn a_guest_whose_name_was_taken_away_registers_and_keeps_the_given_name() {
    let (world, issuer) = (World::new(), Issuer::start("acme"));
    let node = world.node(&[&issuer.flag()]);
    let thanh = moderator(&world, &node);
    let guests = [node.guest(), node.guest()];
    let given = guests.each_ref().map(|guest| {
        moderate(&thanh, &format!("/players/{}/rename", guest.id)).ok()["player"]["username"].take()
    });
    let upgrade = json!({"username": "walrus", "password": PASSWORD});
    guests[0].post("/v1/me/upgrade", upgrade).ok();
    let mut link = issuer.credentials(&node, "1");
    link["username"] = "zebra".into();
    guests[1].post("/v1/me/identities", link).is(201);
    for (guest, given) in guests.iter().zip(given) {
        let me = guest.get("/v1/me").ok();
        assert_eq!([&me["username"], &me["guest"]], [&given, &json!(false)]);
    }
}

#[test]
fn a_moderator_neither_sees_nor_resolves_a_report_about_themselves() {
    let (world, node) = World::with_node();
    let thanh = moderator(&world, &node);
    let body = json!({"player": "thanh", "reason": "cheating"});
    let report = node.guest().post("/v1/reports", body).is(201);
    assert_eq!(queue(&thanh), json!([]));
    assert_eq!(
        thanh.get("/v1/moderation/players/me").ok()["reports"],
        json!([])
    );
    moderate(&thanh, &format!("/reports/{}/resolve", report["id"].text())).refused("not_found");
    let shown = run(&mut world.command(&["account", "show", "thanh"]), b"").unwrap();
    assert_eq!(
        serde_json::from_str::<Value>(&shown).unwrap()["reports"],
        json!([report])
    );

    // A note may name the reporter.
    let key = node.with_service_key(&world.db, &["staff", "--moderate"]);
    moderate(&key, &format!("/reports/{}/resolve", report["id"].text())).ok();
    for path in ["/v1/moderation/log", "/v1/moderation/players/thanh"] {
        let shows_it = |reader: &Client| reader.get(path).text.contains("resolve_report");
        assert_eq!([&key, &thanh].map(shows_it), [true, false]);
    }
}

#[test]
fn the_announcement_shows_until_it_ends_or_is_taken_down() {
    let (world, node) = World::with_node();
    let thanh = moderator(&world, &node);
    let path = "/v1/moderation/announcement";
    let shown = || node.get("/v1/server").ok()["announcement"].take();
    let body = json!({"text": "Down on <Sunday>", "until": world.in_seconds(60)});
    assert_eq!(thanh.put(path, body.clone()).ok(), body);
    assert_eq!(shown(), body);
    world.advance(60);
    assert!(shown().is_null());
    thanh.put(path, body).invalid("until");
    thanh.put(path, json!({"text": "Welcome"})).ok();
    assert_eq!(shown(), json!({"text": "Welcome"}));
    thanh.delete(path).is(204);
    assert!(shown().is_null());
}

#[test]
fn usage_counts_each_days_players_sign_ups_matches_and_failed_deliveries() {
    let world = World::at("2027-01-05T12:00:00Z".parse().unwrap());
    let node = world.node(&[Receiver::ALLOW]);
    let thanh = moderator(&world, &node);
    let usage = || thanh.get("/v1/moderation/usage?days=3").ok();
    let game = Game::new(&node, json!({}));
    game.act(0, "/resign").ok();
    let receiver = Receiver::start();
    receiver.answer_with(Reply::status(410));
    let webhook = thanh
        .post("/v1/me/webhooks", json!({"url": receiver.url()}))
        .is(201);
    thanh.act(&format!("/v1/me/webhooks/{}/test", webhook["id"].text()));
    eventually("the failure is counted", || {
        usage()["days"][0]["failed_deliveries"] == 1
    });

    world.advance(DAY);
    game.view(0);
    let day = |day, players, sign_ups, matches, failed| json!({"day": day, "players": players, "sign_ups": sign_ups, "matches": matches, "failed_deliveries": failed});
    assert_eq!(
        usage()["days"],
        json!([
            day("2027-01-06", 2, 0, 0, 0),
            day("2027-01-05", 3, 3, 1, 1),
            day("2027-01-04", 0, 0, 0, 0)
        ])
    );
    assert!(usage()["database_bytes"].number() > 1 << 20);
}

#[test]
fn the_operator_gives_the_role_and_serves_a_banned_player() {
    let (world, node) = World::with_node();
    let account = |arguments: &[&str]| run(world.command(&["account"]).args(arguments), b"");
    let thanh = moderator(&world, &node);
    assert_eq!(thanh.get("/v1/me").ok()["moderator"], true);
    assert_eq!(node.get("/v1/players/thanh").ok()["moderator"], true);
    let by_token = thanh.with_personal_token().get("/v1/moderation/log");
    assert_eq!(by_token.refused("forbidden")["reason"], "personal_token");
    account(&["demote", "thanh"]).unwrap();
    let bad_body = thanh.post("/v1/moderation/players/thanh/ban", json!({}));
    assert_eq!(bad_body.refused("forbidden")["reason"], "not_a_moderator");
    assert!(
        account(&["promote", &node.guest().id])
            .unwrap_err()
            .contains("guest")
    );

    let game = Game::start(&thanh, &node.guest(), json!({}));
    account(&["ban", "thanh", "--reason", "Spam", "--until", "2100-01-01"]).unwrap();
    let printed =
        |command| serde_json::from_str::<Value>(&account(&[command, "thanh"]).unwrap()).unwrap();
    let shown = printed("show");
    assert_eq!(
        [&shown["ban_reason"], &shown["banned_until"]],
        ["Spam", "2100-01-01T00:00:00Z"]
    );
    assert_eq!(
        shown["actions"].each("action"),
        json!(["ban", "demote", "promote"])
    );
    let export = printed("export");
    contract::validate("AccountExport", &export);
    assert_eq!(export["records"][0]["match"]["id"], game.id);
    account(&["erase", "thanh"]).unwrap();
    assert!(!world.db.contents().contains("thanh"));
}
