//! No statement that a player waits for reads a whole table or index, whichever plan Postgres chooses for it.

use std::collections::BTreeMap;

use crate::{
    leagues::Club,
    moderation::moderator,
    notices::settle,
    packing::pack_all,
    support::{mocks::Receiver, *},
};

/// `ballast.sql` makes this many copies of each row, so one scan reads at least as many.
const COPIES: i64 = 4000;

/// Does what players and moderators do every day, and leaves a row in most tables.
fn tour(world: &World, node: &Client, thanh: &Client, names: [&str; 2], turn_seconds: i64) {
    let receiver = Receiver::start();
    let [linh, minh] = names.map(|name| node.register(name));
    let [own, other] = names;
    linh.post("/v1/me/webhooks", json!({"url": receiver.url()}))
        .is(201);
    let script = minh.with_personal_token();
    let terms = json!({"rated": true, "hands": 2, "turn_seconds": turn_seconds});
    let [ended, open] = [(); 2].map(|()| Game::start(&linh, &script, terms.clone()));
    let _streams = [
        linh.stream("/v1/me/stream"),
        node.stream(&open.path("/stream")),
    ];
    open.steps(2);
    linh.keyed("hello")
        .post(&open.path("/messages"), json!({"text": "Hello"}))
        .is(201);
    ended.act(0, "/resign").ok();
    ended.act(1, "/rematch").ok();
    let quick = json!({"turn_seconds": turn_seconds + 1});
    linh.post("/v1/matches/quick", quick.clone()).ok();
    minh.post("/v1/matches/quick", quick).ok();
    linh.post("/v1/matches", json!({})).is(201);
    let league = Club::open(&linh, json!({})).with([linh.clone(), minh.clone(), node.guest()]);
    linh.act(&league.path("/start")).ok();
    minh.put("/v1/me/vacation", json!({"until": world.in_seconds(DAY)}))
        .ok();
    linh.put(&format!("/v1/me/friends/{other}"), json!({}));
    let annul = format!("/v1/moderation/matches/{}/annul", ended.id);
    thanh.post(&annul, json!({"reason": "Cheating"})).ok();
    let refresh = json!({"refresh_token": linh.token("refresh_token")});
    node.post("/v1/auth/refresh", refresh).ok();
    node.login(own, PASSWORD).ok();

    let lists = [
        "/v1/me/matches?turn=mine".to_owned(),
        "/v1/me/matches?".to_owned(),
        "/v1/me/messages?".to_owned(),
        "/v1/me/opponents?".to_owned(),
        "/v1/me/friends?".to_owned(),
        "/v1/me/leagues?".to_owned(),
        "/v1/lobby?".to_owned(),
        "/v1/players?search=nobody".to_owned(),
        "/v1/records?since=2001-01-01".to_owned(),
        "/v1/leaderboard?".to_owned(),
        "/v1/matches?status=finished".to_owned(),
        "/v1/matches?status=active".to_owned(),
        format!("/v1/matches?player={own}&opponent={other}"),
        format!("/v1/matches?league={}", league.id),
        format!("/v1/players/{own}/ratings?"),
        format!("/v1/records?player={own}"),
        "/v1/records?after=1".to_owned(),
        "/v1/changes?after=1".to_owned(),
        open.path("/events?"),
        league.path("/fixtures?"),
    ];
    let lists = lists.map(|path| format!("{path}&limit=2"));
    let player = ["", "/stats", "/insights"].map(|rest| format!("/v1/players/{own}{rest}"));
    let others = [
        format!("/v1/players/{own}/versus/{other}"),
        ended.path("/record"),
        league.path(""),
        "/v1/me/summary".to_owned(),
    ];
    for path in lists.iter().chain(&player).chain(&others) {
        let answer = linh.get(path);
        assert_eq!(answer.status, 200, "{path}: {}", answer.text);
    }
    settle(world);
    minh.act("/v1/auth/logout").is(204);
}

/// How many rows have been read from each table by scanning it, and from each index.
fn rows_read(world: &World) -> BTreeMap<String, i64> {
    // A connection reports its counts when it closes, and a pooler would keep it open.
    eventually("the node's connections have closed", || {
        world.db.run(
            "SELECT pg_terminate_backend(pid) FROM pg_stat_activity
             WHERE datname = current_database() AND pid <> pg_backend_pid()",
        );
        world.db.connections("pid <> pg_backend_pid()") == 0
    });
    let counts = "SELECT relname::text, seq_tup_read FROM pg_stat_user_tables
                  UNION ALL SELECT indexrelname::text, idx_tup_read FROM pg_stat_user_indexes";
    let rows = world.db.connect().query(counts, &[]).unwrap();
    rows.iter().map(|row| (row.get(0), row.get(1))).collect()
}

#[test]
fn everyday_requests_and_background_tasks_scan_nothing() {
    let world = World::new();
    let node = world.node(&[Receiver::ALLOW]);
    let thanh = moderator(&world, &node);
    tour(&world, &node, &thanh, ["linh", "minh"], 3600);
    pack_all(&world).unwrap();
    tour(&world, &node, &thanh, ["an", "binh"], 1800);
    drop(node);
    world.db.skip_verify();
    world.db.run(include_str!("ballast.sql"));
    world.db.run("VACUUM ANALYZE");
    let sizes = "pg_class WHERE relname IN ('accounts', 'matches', 'seats', 'events', 'results') AND reltuples";
    assert_eq!(world.db.count(&format!("{sizes} > {COPIES}")), 5);

    let before = rows_read(&world);
    let node = world.node(&[Receiver::ALLOW]);
    tour(&world, &node, &thanh.at(&node), ["lan", "hoa"], 7200);
    drop(node);
    let mut read = rows_read(&world);
    read.iter_mut()
        .for_each(|(name, count)| *count -= before[name]);
    assert!(read["events_pkey"] > 0);
    read.retain(|_, count| *count >= COPIES);
    assert_eq!(read, BTreeMap::new());
}
