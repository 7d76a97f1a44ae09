//! Packed logs.

use std::{process::Stdio, thread};

use crate::{
    command::fails_with,
    leagues::Club,
    moderation::{moderate, moderator},
    support::*,
};

pub fn pack_all(world: &World) -> Result<String, String> {
    run(&mut world.command(&["pack", "--all"]), b"")
}

fn unpacked(world: &World) -> i64 {
    world.db.count("events WHERE version = 1")
}

/// Every page of every list, export and count that holds ended matches, as `viewer` sees them. Matches are only named, since their
/// plans lapse.
pub fn lists(viewer: &Client, players: &[Client]) -> Vec<(String, Value)> {
    let mut filters = Vec::from_iter(
        [
            "",
            "rated=true",
            "rated=false&bots=false",
            "bots=true",
            "since=2001-01-01",
        ]
        .map(String::from),
    );
    filters.extend(ENDINGS.map(|reason| format!("reason={reason}")));
    let mut paths = Vec::new();
    for (one, other) in players.iter().zip(players.iter().cycle().skip(1)) {
        let (one, other) = (&one.id, &other.id);
        filters.extend(
            ["", "&outcome=win", "&rated=true", "&reason=resignation"]
                .map(|more| format!("player={one}{more}")),
        );
        filters.push(format!("player={one}&opponent={other}&outcome=loss"));
        paths.extend(
            ["stats", "insights", &format!("versus/{other}")]
                .map(|rest| format!("/v1/players/{one}/{rest}")),
        );
    }
    paths.extend(["/v1/stats", "/v1/me/opponents"].map(String::from));

    let mut answers = Vec::from_iter(
        paths
            .into_iter()
            .map(|path| (path.clone(), viewer.get(&path).ok())),
    );
    let mut ids =
        |path: String| answers.push((path.clone(), viewer.walk(&path, 3, || ()).each("id")));
    ids("/v1/me/matches?ended_since=2001-01-01".to_owned());
    ids("/v1/matches?status=cancelled".to_owned());
    ids("/v1/matches?status=cancelled&player=me".to_owned());
    for filter in &filters {
        ids(format!("/v1/matches?order=asc&{filter}"));
        ids(format!("/v1/matches?{filter}"));
    }
    for player in players {
        let path = format!("/v1/players/{}/ratings", player.id);
        answers.push((path.clone(), viewer.walk(&path, 2, || ())));
    }
    // Cancelled matches have no records.
    filters.retain(|filter| !ENDINGS[3..].iter().any(|reason| filter.ends_with(reason)));
    for filter in filters {
        let export = viewer.get(&format!("/v1/records?format=csv&{filter}"));
        assert_eq!(export.status, 200, "{filter}");
        answers.push((filter, export.text.into()));
    }
    answers
}

#[track_caller]
pub fn assert_same(now: Vec<(String, Value)>, before: &[(String, Value)]) {
    now.iter()
        .zip(before)
        .for_each(|(now, before)| assert_eq!(now, before));
}

/// Ends a match in each way, and one that has plans, a bank and idempotency keys.
fn ended_matches(world: &World, node: &Client) -> Vec<Game> {
    let [linh, minh] = ["linh", "minh"].map(|name| node.register(name));
    let mut games = Vec::new();
    for reason in ENDINGS {
        let game = Game::about_to_end(&linh, &minh, reason);
        game.end(world, reason);
        assert_eq!(game.view(0)["result"]["reason"], reason);
        games.push(game);
    }
    let settings = json!({"hands": 2, "rated": true, "turn_seconds": 5, "bank_seconds": 60, "follow": "cheapest", "entropy": "abc"});
    let planned = Game::start(&linh.keyed("one"), &minh, settings);
    let planned = Game {
        players: [linh, minh],
        ..planned
    };
    world.advance(7);
    let (seat, body) = planned.next_move();
    planned.players[seat]
        .keyed("two")
        .post(&planned.path("/moves"), body)
        .ok();
    planned.play_out();
    planned.act(0, "/rematch").ok();
    games.push(planned);
    games
}

/// What a node with an empty cache answers about these matches.
fn answers(world: &World, games: &[Game]) -> Vec<String> {
    let node = world.node(UNLIMITED);
    let linh = games[0].players[0].at(&node);
    let mut paths = Vec::new();
    for game in games {
        paths.extend(
            [
                "",
                "?version=2",
                "/events",
                "/record",
                "/analysis",
                "/stream",
            ]
            .map(|rest| game.path(rest)),
        );
    }
    for format in ["ndjson", "csv", "hands_csv", "plays_csv"] {
        paths.push(format!("/v1/records?format={format}"));
    }
    for reason in ENDINGS {
        paths.extend(["", "&player=linh"].map(|more| format!("/v1/matches?reason={reason}{more}")));
    }
    paths.extend(["/v1/me/export", "/v1/me/matches?ended_since=2000-01-01"].map(String::from));
    let read = |path: &String| linh.open("GET", path, Vec::new()).unwrap().text().unwrap();
    let mut answers = Vec::from_iter(paths.iter().map(read));
    answers.push(run(&mut world.command(&["verify"]), b"").unwrap());
    answers
}

#[test]
fn every_answer_has_the_same_bytes_before_and_after_packing_a_rebuild_and_a_restore() {
    let (world, node) = World::with_node();
    let games = ended_matches(&world, &node);
    drop(node);
    let before = answers(&world, &games);
    assert!(before[0].contains("completed_hands"));
    let lapsed = |answer: &String| answer.replace(r#""follow":"cheapest""#, r#""follow":"ask""#);
    let before = Vec::from_iter(before.iter().map(lapsed));
    assert_eq!(
        run(&mut world.command(&["pack"]), b"").unwrap(),
        "Matches packed: 0.\n"
    );
    assert_eq!(pack_all(&world).unwrap(), "Matches packed: 7.\n");
    assert_eq!([unpacked(&world), world.db.count("archives")], [1, 7]);
    assert_eq!(answers(&world, &games), before);

    let hot = ["matches", "seats", "finishes"].map(|table| world.db.count(table));
    assert_eq!(hot, [1, 2, 0], "only the rematch is left");

    for (damage, difference) in [
        (
            "UPDATE results SET rating_after = 7 WHERE rated",
            "rating_after: is 7",
        ),
        ("DELETE FROM results WHERE seat = 0", "is missing"),
        ("UPDATE packed_days SET finished = 0", "finished: is 0"),
    ] {
        world.db.run(damage);
        let report = run(&mut world.command(&["verify"]), b"").unwrap_err();
        assert!(report.contains(difference), "{report}");
        run(&mut world.command(&["rebuild"]), b"").unwrap();
    }
    assert_eq!(answers(&world, &games), before);

    let folder = scratch();
    let file = folder.path().join("backup");
    let copy = World::empty_at(world.now());
    run(world.command(&["backup"]).arg(&file), b"").unwrap();
    run(copy.command(&["restore"]).arg(&file), b"").unwrap();
    assert_eq!(answers(&copy, &games)[..42], before[..42]);
}

#[test]
fn a_league_reads_the_same_and_ends_rightly_when_some_of_its_matches_are_packed() {
    let world = World::new();
    let node = world.node(UNLIMITED);
    let club = Club::running(&node, json!({"hands": 2}));
    let games = club.games();
    let paths = [
        club.path(""),
        club.path("/fixtures"),
        format!("/v1/matches?league={}", club.id),
        format!("/v1/records?league={}", club.id),
    ];
    let read = || {
        let fresh = world.node(&[]);
        paths
            .each_ref()
            .map(|path| fresh.get(path).text.replace(&fresh.url, ""))
    };
    for game in &games {
        game.act(0, "/resign").ok();
        let before = read();
        assert_eq!(pack_all(&world).unwrap(), "Matches packed: 1.\n");
        assert_eq!(read(), before);
    }
    assert_eq!(club.get()["status"], "finished");
}

#[test]
fn a_packed_match_can_be_rematched_and_annulled_once_from_either_node() {
    let (world, nodes) = World::with_two_nodes();
    let [linh, minh] = ["linh", "minh"].map(|name| nodes[0].register(name));
    let thanh = moderator(&world, &nodes[0]);
    let games = [(); 3].map(|()| Game::start(&linh, &minh, json!({"rated": true})));
    for game in &games {
        game.act(1, "/resign").ok();
        game.at(&nodes[1]).view(0);
    }
    pack_all(&world).unwrap();

    let offers = at_once(4, |index| {
        games[0].at(&nodes[index % 2]).act(0, "/rematch").body["id"].clone()
    });
    assert!(
        offers[0].is_string() && offers.iter().all(|id| *id == offers[0]),
        "{offers:?}"
    );
    assert_eq!(games[0].at(&nodes[1]).view(1)["rematch_id"], offers[0]);
    assert_eq!(games[0].act(1, "/rematch").ok()["status"], "active");

    let annul = format!("/matches/{}/annul", games[2].id);
    at_once(4, |index| {
        moderate(&thanh.at(&nodes[index % 2]), &annul).ok()
    });
    assert_eq!(world.db.count("annulments"), 1);
    for node in &nodes {
        assert_eq!(games[2].at(node).view(0)["annulled"], true);
    }
    let rest = json!({"reason": "Farming", "since": "2001-01-01"});
    thanh.post("/v1/moderation/players/linh/annul", rest).ok();
    assert_eq!(world.db.count("annulments"), 3);
    assert_eq!(
        linh.get("/v1/players/me/ratings").ok()["items"][0]["after"],
        1500
    );
}

#[test]
fn with_the_cold_tables_locked_only_history_fails() {
    let world = World::with_real_timeouts();
    let first = world.node(&[]);
    let old = Game::new(&first, json!({}));
    old.act(0, "/resign").ok();
    drop(first);
    pack_all(&world).unwrap();
    let node = world.node(UNLIMITED);
    let old = old.at(&node);
    let [linh, minh] = &old.players;

    let mut holder = world.db.connect();
    holder
        .batch_execute("BEGIN; LOCK archives, results")
        .unwrap();
    history_fails_alone(&old);
    let recent = Game::start(linh, minh, json!({}));
    recent.act(0, "/resign").ok();
    node.get(&recent.path("/record")).ok();
    drop(holder);
    eventually("history is back", || node.get("/v1/matches").status == 200);
    assert_eq!(node.export("").list()[0]["match"]["id"], old.id);
}

/// Plays and reads inboxes for as long as readers of a packed match wait for their 503.
pub fn history_fails_alone(packed: &Game) {
    let [linh, minh] = &packed.players;
    let paths = [
        packed.path(""),
        "/v1/matches".to_owned(),
        "/v1/records".to_owned(),
    ];
    thread::scope(|scope| {
        let readers = scope.spawn(|| at_once(12, |index| linh.get(&paths[index % 3]).status));
        while !readers.is_finished() {
            let game = Game::start(linh, minh, json!({"hands": 1}));
            for path in [
                "/v1/me/matches",
                "/v1/me/summary",
                "/v1/lobby",
                "/v1/leaderboard",
                "/readyz",
            ] {
                assert_eq!(linh.get(path).status, 200, "{path}");
            }
            game.play_out();
        }
        assert_eq!(readers.join().unwrap(), [503; 12]);
    });
}

#[test]
fn the_server_packs_a_match_once_its_keys_have_lapsed() {
    let (world, node) = World::with_node();
    let ended = Game::new(&node, json!({"hands": 1}));
    ended.steps(19);
    let (seat, last) = ended.next_move();
    let repeat = || {
        ended.players[seat]
            .keyed("k")
            .post(&ended.path("/moves"), last.clone())
    };
    let view = repeat().ok();
    let active = Game::new(&node, json!({"turn_seconds": 0}));

    let has_looked = || {
        world.db.count(&format!(
            "jobs WHERE kind = 'pack_logs' AND due_at > '{}'",
            world.now()
        )) == 1
    };
    world.advance(2 * DAY - 1);
    eventually("the job has looked", has_looked);
    assert_eq!((unpacked(&world), repeat().ok()), (2, view));
    world.advance(3600);
    eventually("the match is packed", || unpacked(&world) == 1);
    active.step();
    ended.act(0, "/rematch").ok();
}

#[test]
fn postgres_refuses_every_other_change_to_events_and_archives() {
    let (world, node) = World::with_node();
    let [archived, active] = [(); 2].map(|()| Game::new(&node, json!({})));
    world.db.run(&format!(
        "INSERT INTO archives VALUES ('{}', '', 1)",
        archived.id
    ));
    let packing = "SET LOCAL preference.packing = on;";
    for change in [
        format!("DELETE FROM events WHERE match_id = '{}'", archived.id),
        format!(
            "{packing} DELETE FROM events WHERE match_id = '{}'",
            active.id
        ),
        format!(
            "{packing} DELETE FROM events WHERE match_id = '{}' AND version = 3",
            archived.id
        ),
        format!("{packing} UPDATE events SET kind = 'x'"),
        format!("{packing} TRUNCATE events"),
        format!("{packing} UPDATE archives SET data = 'x'"),
        format!("{packing} UPDATE archives SET sequence = 2"),
        format!("{packing} DELETE FROM archives"),
        format!("{packing} TRUNCATE archives"),
    ] {
        let error = world.db.connect().batch_execute(&change).unwrap_err();
        assert!(
            error
                .as_db_error()
                .unwrap()
                .message()
                .contains("append-only"),
            "{change}"
        );
    }

    // The empty archive is not the log, so the events stay, and are still what is read.
    archived.act(0, "/resign").ok();
    assert!(
        pack_all(&world)
            .unwrap_err()
            .contains(&format!("match {}: its archive differs", archived.id))
    );
    assert_eq!(world.node(&[]).export("").list().len(), 1);
    run(&mut world.command(&["verify"]), b"").unwrap();
    // On Citus, the check at the end of a test also packs.
    world.db.skip_verify();
}

#[test]
fn a_damaged_archive_fails_alone_and_is_named() {
    let (world, node) = World::with_node();
    world.db.skip_verify();
    let [damaged, sound] = [(); 2].map(|()| Game::new(&node, json!({})));
    for game in [&damaged, &sound] {
        game.act(0, "/resign").ok();
    }
    drop(node);
    pack_all(&world).unwrap();
    world.db.run(&format!(
        "SET citus.enable_unsafe_triggers = on; DO $$ BEGIN ALTER TABLE archives DISABLE TRIGGER append_only; END $$;
         UPDATE archives SET data = set_bit(data, 400, 1 - get_bit(data, 400)) WHERE match_id = '{}'",
        damaged.id
    ));
    let node = world.node(&[]);
    node.get(&damaged.path("")).refused("internal_error");
    assert_eq!(node.get("/v1/matches").ok().each("id"), json!([sound.id]));
    let fault = format!("match {}: its archive fails its checksum", damaged.id);
    assert!(
        run(&mut world.command(&["verify"]), b"")
            .unwrap_err()
            .contains(&fault)
    );
    run(&mut world.command(&["set-aside", &damaged.id]), b"").unwrap();
    assert_eq!(node.export("").list().len(), 1);
}

#[test]
fn nothing_is_packed_during_a_backup_or_verify() {
    let (world, node) = World::with_node();
    Game::new(&node, json!({})).act(0, "/resign").ok();
    // A node reads `set_aside` too, and would be taken for the reader below.
    drop(node);
    for reader in [&["backup", "-"][..], &["verify"]] {
        let mut holder = world.db.connect();
        holder.batch_execute("BEGIN; LOCK set_aside").unwrap();
        let mut reader = world.command(reader).stdout(Stdio::null()).spawn().unwrap();
        eventually("the reader is midway", || {
            world.db.count("pg_locks WHERE relation = 'set_aside'::regclass AND NOT granted AND database = (SELECT oid FROM pg_database WHERE datname = current_database())") == 1
        });
        fails_with(&mut world.command(&["pack", "--all"]), "is running");
        assert_eq!([unpacked(&world), world.db.count("archives")], [1, 0]);
        drop(holder);
        assert!(reader.wait().unwrap().success());
    }
    eventually("the readers' locks have gone", || pack_all(&world).is_ok());
    assert_eq!(unpacked(&world), 0);
}

#[test]
fn a_packer_that_dies_between_its_two_steps_loses_nothing() {
    let (world, node) = World::with_node();
    let game = Game::new(&node, json!({}));
    game.act(0, "/resign").ok();
    let export = node.export("");
    let holder = world.db.lock_match(&game.id);
    let mut packer = world.command(&["pack", "--all"]).spawn().unwrap();
    // It has deleted the events, and waits to delete the match.
    world.db.await_blocked_writes(1);
    assert_eq!(node.export(""), export);
    packer.kill().unwrap();
    packer.wait().unwrap();
    drop(holder);
    assert_eq!(node.export(""), export);
    assert_eq!(pack_all(&world).unwrap(), "Matches packed: 1.\n");
    assert_eq!(node.export(""), export);
}
