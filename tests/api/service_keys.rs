//! Service keys, and the commands that manage them.

use crate::support::*;

fn key_command(world: &World, arguments: &[&str]) -> Result<String, String> {
    run(world.command(&["key"]).args(arguments), b"")
}

#[test]
fn the_operator_creates_lists_and_revokes_keys() {
    let world = World::empty();
    let command = |arguments: &[&str]| key_command(&world, arguments);
    let printed = command(&["create", " Kho  dữ liệu ", "--moderate"]).unwrap();
    assert!(printed.starts_with("psk_") && printed.lines().count() == 1);
    let warned = world
        .command(&["key", "create", "help", "--recover"])
        .output()
        .unwrap();
    assert!(String::from_utf8_lossy(&warned.stderr).contains("take over"));
    assert_eq!(warned.stdout.len(), printed.len());

    for (arguments, advice) in [
        (["create", "KHO DỮ LIỆU"], "a key has that name"),
        (["create", "\u{1b}[2J"], "use 1 to 64 letters"),
        (["create", " "], "use 1 to 64 letters"),
        (["revoke", "other"], "no key has that name"),
    ] {
        assert!(
            command(&arguments).unwrap_err().contains(advice),
            "{arguments:?}"
        );
    }

    let nodes = world.two_nodes();
    let key = nodes[0].bearing(printed.trim());
    key.at(&nodes[1]).get("/v1/moderation/log").ok();
    let list = command(&["list"]).unwrap();
    let lines = Vec::from_iter(list.lines());
    assert!(
        lines[1].starts_with("help         read,recover ") && lines[1].ends_with("never"),
        "{list}"
    );
    assert!(
        lines[2].starts_with("Kho dữ liệu  read,moderate ") && lines[2].ends_with(":00:00Z"),
        "{list}"
    );
    assert!(!list.contains("psk_"));

    let game = Game::new(&nodes[0], json!({}));
    let mut stream = key.stream(&game.path("/stream?after=2"));
    stream.next().unwrap();
    command(&["revoke", "kho dữ liệu"]).unwrap();
    // The stream is woken by the poll of revocations, long before a cached key is verified again.
    assert!(stream.next().is_none());
    key.get("/v1/server").refused("unauthenticated");
    eventually("the other node refuses the key", || {
        key.at(&nodes[1]).get("/v1/server").status == 401
    });
    command(&["create", "Kho dữ liệu"]).unwrap();
}

#[test]
fn a_key_finds_a_private_match_once_it_has_finished() {
    let (world, node) = World::with_node();
    let key = node.with_service_key(&world.db, &["studio"]);
    let game = Game::new(&node, json!({"private": true}));
    let cancelled = Game::challenge(&game.players[0], &game.players[1], json!({"private": true}));
    cancelled.act(0, "/cancel").ok();
    let by_player = format!("player={}", game.players[0].id);
    let parts = ["", "?version=3", "/events", "/record", "/analysis"];
    for part in parts {
        key.get(&game.path(part)).refused("not_found");
        key.get(&cancelled.path(part)).refused("not_found");
    }
    for query in [
        "status=active",
        "status=cancelled",
        &format!("status=active&{by_player}"),
    ] {
        assert_eq!(
            key.get(&format!("/v1/matches?{query}")).ok()["items"],
            json!([])
        );
    }

    game.act(0, "/resign").ok();
    for part in parts {
        key.get(&game.path(part)).ok();
        node.get(&game.path(part)).refused("not_found");
    }
    for query in ["", &by_player] {
        for (reader, ids) in [(&key, json!([game.id])), (&*node, json!([]))] {
            assert_eq!(
                reader.get(&format!("/v1/matches?{query}")).ok().each("id"),
                ids
            );
            assert_eq!(reader.export(query).each("match").each("id"), ids);
        }
    }
    assert_eq!(
        key.get("/v1/me").refused("forbidden")["reason"],
        "service_key"
    );
}

#[test]
fn a_key_moderates_under_its_name_and_not_against_a_moderator() {
    let (world, node) = World::with_node();
    let key = node.with_service_key(&world.db, &["dashboard", "--moderate"]);
    let [linh, thanh] = ["linh", "thanh"].map(|name| node.register(name));
    world
        .db
        .run("UPDATE accounts SET moderator = true WHERE username = 'thanh'");
    let why = json!({"reason": "It is rude."});
    key.post("/v1/moderation/players/thanh/ban", why.clone())
        .invalid("player");
    key.post("/v1/moderation/players/linh/rename", why).ok();
    thanh
        .post("/v1/reports", json!({"player": linh.id, "reason": "name"}))
        .is(201);
    assert_eq!(key.get("/v1/moderation/reports").ok().list().len(), 1);
    let private = Game::start(&linh, &thanh, json!({"private": true}));
    private.act(1, "/resign").ok();
    crate::moderation::moderate(&key, &format!("/matches/{}/annul", private.id))
        .refused("match_not_rated");

    key_command(&world, &["revoke", "dashboard"]).unwrap();
    key.get("/v1/moderation/log").refused("unauthenticated");
    let log = thanh.get("/v1/moderation/log").ok();
    assert_eq!(
        [log.each("service_key"), log.each("moderator")],
        [json!(["dashboard"]), json!([null])]
    );
    let export = linh.get("/v1/me/export");
    assert!(export.text.contains("It is rude.") && !export.text.contains("dashboard"));
}

#[test]
fn a_key_for_recovery_lets_a_player_or_a_guest_back_in_and_never_a_moderator() {
    let (world, node) = World::with_node();
    let key = node.with_service_key(&world.db, &["support", "--recover"]);
    let thanh = node.register("thanh");
    world
        .db
        .run("UPDATE accounts SET moderator = true WHERE username = 'thanh'");
    let path = |player: &str| format!("/v1/moderation/players/{player}/recovery-code");
    key.act(&path("thanh")).refused("forbidden");
    key.act(&path("bot-easy")).invalid("player");
    key.act(&path("nobody")).refused("not_found");

    for lost in [node.register("linh"), node.guest()] {
        let code = key.act(&path(&lost.id)).is(201)["recovery_code"].take();
        lost.get("/v1/me").ok();
        let body =
            json!({"username": lost.name, "recovery_code": code, "password": "another password"});
        assert_eq!(
            node.post("/v1/auth/recover", body).ok()["account"]["id"],
            lost.id
        );
        lost.get("/v1/me").refused("unauthenticated");
        let logged = &thanh.get("/v1/moderation/log").ok()["items"][0];
        assert_eq!(
            [
                &logged["action"],
                &logged["service_key"],
                &logged["player"]["id"]
            ],
            ["issue_recovery_code", "support", &lost.id]
        );
    }
}
