//! The feed of changes, and the exports that a copy of the server is made from.

use std::thread;

use crate::{leagues::Club, moderation::moderate, support::*};

/// Follows the feed as one caller.
pub struct Reader {
    caller: Client,
    last: i64,
}

impl Reader {
    pub fn new(caller: &Client) -> Self {
        Self {
            caller: caller.clone(),
            last: 0,
        }
    }

    /// Each new change as its type and id. A new guest marks the end, so that a change too many shows.
    pub fn news(&mut self) -> Value {
        let mark = Client::nobody(&self.caller.url).guest().id;
        let mut news = Vec::new();
        loop {
            let page = self
                .caller
                .get(&format!("/v1/changes?after={}&limit=2&wait=50", self.last))
                .ok();
            assert!((1..=2).contains(&page.list().len()));
            for change in page.list() {
                assert!(change["sequence"].number() > self.last);
                self.last = change["sequence"].number();
                if change["player_id"] == mark {
                    return news.into();
                }
                let (noun, _) = change["type"].text().split_once('.').unwrap();
                news.push(json!([change["type"], change[format!("{noun}_id")]]));
            }
        }
    }
}

#[test]
fn each_change_that_others_can_see_of_a_player_is_listed_once() {
    let (world, node) = World::with_node();
    let service = node.with_service_key(&world.db, &["studio", "--moderate"]);
    let mut reader = Reader::new(&node);
    let hoa = node.guest();
    let only = |kind| json!([[kind, hoa.id]]);
    assert_eq!(reader.news(), only("player.created"));

    hoa.post(
        "/v1/me/upgrade",
        json!({"username": "hoa", "password": PASSWORD}),
    )
    .ok();
    assert_eq!(reader.news(), only("player.updated"));
    hoa.patch("/v1/me", json!({"username": "Hoa_2"})).ok();
    assert_eq!(reader.news(), only("player.updated"));

    hoa.patch("/v1/me", json!({"username": "Hoa_2"})).ok();
    hoa.post("/v1/me/recovery-code", json!({"password": PASSWORD}))
        .is(201);
    hoa.put("/v1/me/vacation", json!({"until": world.in_seconds(DAY)}))
        .ok();
    node.post(
        "/v1/auth/register",
        json!({"username": "hoa_2", "password": PASSWORD}),
    )
    .refused("username_taken");
    assert_eq!(reader.news(), json!([]));

    run(&mut world.command(&["account", "promote", &hoa.id]), b"").unwrap();
    run(&mut world.command(&["account", "demote", &hoa.id]), b"").unwrap();
    assert_eq!(
        reader.news(),
        json!([["player.updated", hoa.id], ["player.updated", hoa.id]])
    );

    let ban = json!({"reason": "Rude.", "until": world.in_seconds(60)});
    service
        .post(&format!("/v1/moderation/players/{}/ban", hoa.id), ban)
        .ok();
    assert_eq!(reader.news(), only("player.updated"));
    world.advance(61);
    eventually("the ban is over", || {
        node.get("/v1/players/hoa_2").ok()["banned"].is_null()
    });
    assert_eq!(reader.news(), only("player.updated"));

    let hoa = node.signed_in(node.login("hoa_2", PASSWORD).ok());
    hoa.delete("/v1/me").is(204);
    assert_eq!(reader.news(), only("player.erased"));
}

#[test]
fn every_finish_and_annulment_is_listed_and_a_private_match_only_to_a_key() {
    let (world, [node, other]) = World::with_two_nodes();
    let service = other.with_service_key(&world.db, &["studio", "--moderate"]);
    let (linh, minh) = (node.register("linh"), node.register("minh"));
    let mut reader = Reader::new(&service);
    reader.news();

    let mut expected = Vec::new();
    for reason in ENDINGS {
        let game = Game::about_to_end(&linh, &minh, reason);
        game.end(&world, reason);
        if game.view(0)["status"] == "finished" {
            expected.push(json!(["match.finished", game.id]));
        }
    }
    let private = Game::against("bot-easy", &linh, json!({"private": true}));
    let rated = Game::start(&linh, &minh, json!({"rated": true}));
    for game in [&private, &rated] {
        game.act(0, "/resign").ok();
        expected.push(json!(["match.finished", game.id]));
    }
    for _ in 0..2 {
        moderate(&service, &format!("/matches/{}/annul", rated.id)).ok();
    }
    expected.push(json!(["match.annulled", rated.id]));
    assert_eq!(expected.len(), 6);
    assert_eq!(reader.news(), json!(expected));

    let whole = service.get("/v1/changes").ok();
    let mut public = whole.list().to_vec();
    public.retain(|change| change["match_id"] != private.id);
    for caller in [&*node, &linh] {
        assert_eq!(caller.get("/v1/changes").ok().list(), public);
    }
    let age = world.now() - whole.list().last().unwrap()["at"].time();
    assert!(age.abs().to_std().unwrap() < PATIENCE, "{whole}");
}

#[test]
fn a_change_whose_commit_is_slow_holds_up_no_other_and_is_not_missed() {
    let (world, node) = World::with_node();
    let slow = Game::new(&node, json!({}));
    let mut reader = Reader::new(&node);
    reader.news();

    // A finish takes this lock after it has added its change.
    let mut holder = world.db.connect();
    holder
        .batch_execute("BEGIN; SELECT FROM finish_counter FOR UPDATE")
        .unwrap();
    thread::scope(|scope| {
        scope.spawn(|| slow.act(0, "/resign").ok());
        eventually("the finish waits", || {
            world.db.connections("wait_event_type = 'Lock'") > 0
        });
        assert_eq!(reader.news(), json!([]));
        drop(holder);
    });
    assert_eq!(reader.news(), json!([["match.finished", slow.id]]));

    // Nor does anybody wait for the numbering.
    let mut holder = world.db.connect();
    holder
        .batch_execute("BEGIN; SELECT FROM feed_counter FOR UPDATE")
        .unwrap();
    Game::new(&node, json!({})).act(0, "/resign").ok();
    drop(holder);
    assert_eq!(reader.news().list().len(), 3);
}

#[test]
fn changes_are_kept_for_90_days_and_only_a_reader_who_would_miss_one_is_refused() {
    let (world, node) = World::with_node();
    let after = |sequence: &str| node.get(&format!("/v1/changes?after={sequence}"));
    node.guest();
    node.guest();
    eventually("both are listed", || after("").ok().list().len() == 2);
    world.advance(2 * DAY);
    let kept = node.guest();
    node.get("/v1/changes?after=2&wait=50").ok();

    world.advance(89 * DAY);
    eventually("the first two have expired", || {
        after("").ok().each("player_id") == json!([kept.id])
    });
    after("0").refused("changes_expired");
    after("1").refused("changes_expired");
    assert_eq!(after("2").ok().each("sequence"), json!([3]));
    assert_eq!(
        node.get("/v1/changes?after=3&wait=1").ok(),
        json!({"items": []})
    );
    for (field, value) in [
        ("after", "-1"),
        ("after", "last"),
        ("limit", "0"),
        ("wait", "51"),
    ] {
        node.get(&format!("/v1/changes?{field}={value}"))
            .invalid(field);
    }
}

#[test]
fn the_csv_of_players_has_everybody_and_that_of_matches_says_what_kind_each_was() {
    let (world, node) = World::with_node();
    let service = node.with_service_key(&world.db, &["studio", "--moderate"]);
    let [linh, minh, hoa] = ["linh", "minh", "hoa"].map(|name| node.register(name));
    let rated = Game::start(&linh, &minh, json!({"rated": true, "turn_seconds": 60}));
    rated.act(1, "/resign").ok();
    moderate(&service, &format!("/matches/{}/annul", rated.id)).ok();
    Game::start(&linh, &minh, json!({"rated": true}))
        .act(1, "/resign")
        .ok();
    let guest = node.guest();
    Game::against("bot-easy", &guest, json!({}))
        .act(0, "/resign")
        .ok();
    let club = Club::running(&node, json!({}));
    club.games()[0].act(0, "/resign").ok();
    moderate(&service, "/players/minh/ban").ok();
    hoa.delete("/v1/me").is(204);

    let matches = node.get("/v1/records?format=csv").text;
    let ends = matches
        .lines()
        .map(|row| row.splitn(19, ',').last().unwrap());
    assert_eq!(
        Vec::from_iter(ends),
        [
            "annulled,league_id,turn_seconds,bot_0,bot_1,guest_0,guest_1",
            "true,,60,false,false,false,false",
            "false,,259200,false,false,false,false",
            "false,,0,false,true,true,false",
            &format!("false,{},86400,false,false,true,true", club.id),
        ]
    );

    // With these, the export has more than one page.
    world.db.run(
        "WITH made AS (
             INSERT INTO accounts (id, username, name_key, search_key, kind, next_secret, created_at)
             SELECT gen_random_uuid(), 'p' || n, 'p' || n, 'p' || n, 'guest', sha256(''), now() FROM generate_series(1, 1000) n
             RETURNING id
         ) INSERT INTO standings (account_id) TABLE made",
    );
    let players = node.get("/v1/records?format=players_csv").text;
    let rows = Vec::from_iter(players.lines());
    assert_eq!(
        rows[0],
        "\u{feff}id,username,status,bot,guest,created_at,rating,rated_matches"
    );
    assert_eq!(rows.len() as i64, 1 + world.db.count("accounts"));
    assert!(rows[1..].is_sorted_by(|one, next| one < next));
    for (id, status) in [
        (&*linh.id, "active"),
        (&minh.id, "banned"),
        (&hoa.id, "erased"),
        (&guest.id, "active"),
        ("bot-hard", "active"),
    ] {
        let player = node.get(&format!("/v1/players/{id}")).ok();
        let cells = |fields: &[&str]| {
            Vec::from_iter(
                fields
                    .iter()
                    .map(|&field| player[field].to_string().replace('"', "")),
            )
            .join(",")
        };
        let row = format!(
            "{},{status},{}",
            cells(&["id", "username"]),
            cells(&["bot", "guest", "created_at", "rating", "rated_matches"])
        );
        assert!(rows.contains(&&*row), "{row}");
    }
    for (field, value) in [("player", "linh"), ("rated", "true"), ("after", "1")] {
        node.get(&format!("/v1/records?format=players_csv&{field}={value}"))
            .invalid(field);
    }
}
