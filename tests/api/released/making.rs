//! Makes the folder of a new release, from a little of everything that can be stored.

use std::fs;

use super::{Answers, Exchange};
use crate::support::{
    mocks::{self, Providers, Receiver},
    program::in_checkout,
    *,
};

/// These are drawn anew, by the request or by `restore`. A `detail` may be reworded.
const UNSTABLE: [&str; 4] = ["access_token", "refresh_token", "next_commitment", "detail"];

#[test]
#[ignore = "writes tests/released/$RELEASE; docs/contributing.md says when"]
fn a_new_release_holds_every_kind_of_event_and_row() {
    let folder = in_checkout("tests/released")
        .join(std::env::var("RELEASE").expect("RELEASE names the new folder"));
    fs::create_dir(&folder).expect("a released folder is never written again");
    let (world, providers, receiver) = (World::new(), Providers::start(), Receiver::start());
    let flags = providers.flags();
    let flags = flags
        .iter()
        .map(String::as_str)
        .chain([Receiver::ALLOW, "--public-url=https://cards.example"]);
    let node = world.node(&Vec::from_iter(flags));

    let mut script = Script::default();
    let [linh, minh, guest] = [
        node.register("Nguyễn_Linh"),
        node.register("minh"),
        node.guest(),
    ];
    let games = matches(&world, &node, [&linh, &minh, &guest], &mut script);
    accounts(&world, &node, [&linh, &minh, &guest], &mut script);
    endpoints(&world, &node, &receiver, &mut script);
    script.read_everything([&linh, &minh, &guest], &games);

    let mut conn = world.db.connect();
    for table in conn
        .query(
            "SELECT tablename::text FROM pg_tables WHERE schemaname = 'public'",
            &[],
        )
        .unwrap()
    {
        assert_ne!(
            world.db.count(table.get(0)),
            0,
            "{} is empty",
            table.get::<_, &str>(0)
        );
    }
    let kinds: String = world
        .db
        .one("SELECT string_agg(DISTINCT kind, ' ') FROM events");
    assert_eq!(
        kinds,
        "cancelled created dealt joined played resigned timed_out"
    );
    run(
        world.command(&["backup"]).arg(folder.join("backup.dump")),
        b"",
    )
    .unwrap();

    let mut exchanges = Vec::from_iter(script.reads.into_iter().chain(script.writes));
    for exchange in &mut exchanges {
        (exchange.status, exchange.answer) = exchange.send(&node);
        drop_unstable(&mut exchange.answer);
    }
    let answers = serde_json::to_string(&Answers {
        now: world.now(),
        exchanges,
    })
    .unwrap();
    fs::write(
        folder.join("answers.json"),
        answers.replace(r#"{"request":"#, "\n{\"request\":") + "\n",
    )
    .unwrap();
    fs::write(folder.join("openapi.json"), contract::TEXT).unwrap();
}

/// The requests to make once the backup is taken.
#[derive(Default)]
struct Script {
    reads: Vec<Exchange>,
    writes: Vec<Exchange>,
}

impl Script {
    fn read(&mut self, caller: Option<&Client>, path: &str) {
        self.reads
            .push(exchange(caller, format!("GET {path}"), None, None));
    }

    fn write(&mut self, caller: Option<&Client>, path: &str, key: Option<&str>, body: Value) {
        self.writes
            .push(exchange(caller, format!("POST {path}"), key, Some(body)));
    }

    fn read_everything(&mut self, players: [&Client; 3], games: &[Game]) {
        for game in games {
            self.read(Some(&game.players[0]), &game.path(""));
            self.read(Some(&game.players[1]), &game.path("/events"));
        }
        for player in players {
            for path in [
                "me",
                "players/me",
                "players/me/stats",
                "players/me/stats?rated=true",
                "players/me/ratings",
            ] {
                self.read(Some(player), &format!("/v1/{path}"));
            }
        }
        for path in [
            "me/logins",
            "me/tokens",
            "me/blocks",
            "me/matches",
            "players/me/versus/minh",
        ] {
            self.read(Some(players[0]), &format!("/v1/{path}"));
        }
        let cursor = players[0].get("/v1/matches?limit=2").ok()["next_cursor"].clone();
        self.read(
            None,
            &format!("/v1/matches?limit=2&cursor={}", cursor.text()),
        );
        self.read(None, &games[0].path("?version=9"));
        self.read(None, &games[0].path("/record"));
        for path in [
            "lobby",
            "leaderboard",
            "stats",
            "players?search=nguyen",
            "records?format=csv",
            "records?format=hands_csv",
        ] {
            self.read(None, &format!("/v1/{path}"));
        }
    }
}

fn exchange(
    caller: Option<&Client>,
    request: String,
    key: Option<&str>,
    body: Option<Value>,
) -> Exchange {
    let token = caller.map(|caller| caller.token("access_token"));
    Exchange {
        request,
        token,
        key: key.map(str::to_owned),
        body,
        status: 0,
        answer: Value::Null,
    }
}

fn drop_unstable(value: &mut Value) {
    if let Some(fields) = value.as_object_mut() {
        fields.retain(|name, _| !UNSTABLE.contains(&name.as_str()));
        fields.values_mut().for_each(drop_unstable);
    }
}

/// The first has finished.
fn matches(
    world: &World,
    node: &Client,
    [linh, minh, guest]: [&Client; 3],
    script: &mut Script,
) -> Vec<Game> {
    let rated = Game::start(
        linh,
        minh,
        json!({"rated": true, "hands": 2, "entropy": "lucky_7"}),
    );
    let private = Game::start(
        linh,
        guest,
        json!({"private": true, "hands": 1, "first_dealer": "creator"}),
    );
    let against_bot = Game::against(
        "bot-medium",
        guest,
        json!({"target_score": 10, "auto_play": true}),
    );
    let mut games = vec![rated, private, against_bot];
    games.iter().for_each(|game| drop(game.play_out()));
    games.push(Game::of(&games[0].act(1, "/rematch").ok(), minh, linh));
    for reason in ENDINGS {
        games.push(Game::about_to_end(minh, guest, reason));
        games.last().unwrap().end(world, reason);
    }

    // In play: with bank time spent, a keyed move, a reminder and an outage.
    let settings =
        json!({"rated": true, "turn_seconds": 3600, "bank_seconds": 600, "opponent": "minh"});
    let active = Game::offer(&linh.keyed("offer"), minh, settings.clone());
    let active = Game {
        players: [linh.clone(), minh.clone()],
        ..active
    };
    active.act(1, "/join").ok();
    active.steps(18);
    world.advance(3700);
    eventually("it is reminded of", || {
        world.db.count("matches WHERE reminded > 0") == 1
    });
    let (seat, keyed) = active.next_move();
    active.players[seat]
        .keyed("move")
        .post(&active.path("/moves"), keyed.clone())
        .ok();
    world.jump(30);
    let (next_seat, next) = active.next_move();
    [linh, minh, guest]
        .iter()
        .for_each(|player| drop(player.get("/v1/me").ok()));
    script.write(Some(linh), "/v1/matches", Some("offer"), settings);
    script.write(
        Some(&active.players[seat]),
        &active.path("/moves"),
        Some("move"),
        keyed,
    );
    script.write(
        Some(&active.players[next_seat]),
        &active.path("/moves"),
        None,
        next,
    );
    script.write(Some(minh), &active.path("/resign"), None, json!({}));

    let [open, invite] = [false, true].map(|private| {
        linh.post("/v1/matches", json!({"private": private}))
            .is(201)
    });
    script.write(
        Some(minh),
        &format!("/v1/invites/{}/join", invite["invite_code"].text()),
        None,
        json!({}),
    );
    script.write(Some(guest), "/v1/matches/quick", None, json!({}));
    games.extend([active, Game::of(&open, linh, guest)]);

    let leaver = node.register("leaver");
    games.push(Game {
        players: [minh.clone(), minh.clone()],
        ..Game::start(minh, &leaver, json!({}))
    });
    leaver.delete("/v1/me").is(204);
    games
}

fn accounts(world: &World, node: &Client, [linh, minh, guest]: [&Client; 3], script: &mut Script) {
    let banned = node.register("banned");
    linh.put("/v1/me/blocks/banned", json!({})).is(204);
    run(&mut world.command(&["account", "ban", "banned"]), b"").unwrap();
    script.write(
        None,
        "/v1/auth/login",
        None,
        json!({"username": banned.name, "password": PASSWORD}),
    );

    script.read(Some(&linh.with_personal_token()), "/v1/me");
    let signed_out = linh.again();
    signed_out.act("/v1/auth/logout").is(204);
    script.read(Some(&signed_out), "/v1/me");
    script.write(
        None,
        "/v1/auth/login",
        None,
        json!({"username": "nguyễn_linh", "password": PASSWORD}),
    );
    script.write(
        None,
        "/v1/auth/refresh",
        None,
        json!({"refresh_token": guest.token("refresh_token")}),
    );
    let code = minh
        .post("/v1/me/recovery-code", json!({"password": PASSWORD}))
        .is(201)["recovery_code"]
        .clone();
    script.write(
        None,
        "/v1/auth/recover",
        None,
        json!({"username": "minh", "recovery_code": code, "password": "another one"}),
    );
}

/// Of an account that plays in nothing that the script changes, so that a restored node has nothing to send.
fn endpoints(world: &World, node: &Client, receiver: &Receiver, script: &mut Script) {
    let owner = node.register("notified");
    owner
        .put(
            "/v1/me/device",
            json!({"provider": "fcm", "fid": "cW8xZ2hKTk1qR2u5bXo3Ag", "language": "vi"}),
        )
        .is(204);
    owner
        .again()
        .put(
            "/v1/me/device",
            json!({"provider": "apns", "token": "ab".repeat(32)}),
        )
        .is(204);
    receiver.answer_with(mocks::Answer::status(500));
    for format in ["standard", "discord", "slack"] {
        let webhook = owner
            .post(
                "/v1/me/webhooks",
                json!({"url": receiver.url(), "format": format}),
            )
            .is(201);
        owner
            .act(&format!("/v1/me/webhooks/{}/test", webhook["id"].text()))
            .is(202);
    }
    eventually("each has failed once", || {
        world.db.count("outbox WHERE attempts = 1") == 3
    });
    script.read(Some(&owner), "/v1/me/webhooks");
}
