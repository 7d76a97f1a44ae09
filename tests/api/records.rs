//! Lists, records and exports.

use std::{io::Read, thread};

use crate::{packing::pack_all, support::*};

fn won(winner: &Client, loser: &Client, settings: Value) -> Game {
    let game = Game::start(winner, loser, settings);
    game.act(1, "/resign").ok();
    game
}

fn ids(records: &Value) -> Value {
    records.each("match").each("id")
}

#[test]
fn each_filter_narrows_the_list_and_the_export_alike() {
    let world = World::new();
    let node = world.node(UNLIMITED);
    let [linh, minh, an] = ["linh", "minh", "an"].map(|name| node.register(name));
    let rated = won(&linh, &minh, json!({"rated": true})).id;
    world.advance(DAY);
    let middle = world.now();
    let casual = won(&an, &linh, json!({})).id;
    world.advance(DAY);
    let bot = Game::against("bot-easy", &minh, json!({}));
    bot.act(0, "/resign").ok();
    let (bot, active) = (bot.id, Game::start(&linh, &an, json!({})));

    let in_hanoi = middle
        .with_timezone(&chrono::FixedOffset::east_opt(7 * 3600).unwrap())
        .to_rfc3339();
    let cases = [
        ("", json!([rated, casual, bot])),
        ("player=LINH", json!([rated, casual])),
        (&format!("player={}&opponent=minh", linh.id), json!([rated])),
        ("opponent=bot-easy", json!([bot])),
        ("player=me&outcome=loss", json!([casual])),
        ("player=linh&outcome=draw", json!([])),
        ("rated=true", json!([rated])),
        ("rated=true&bots=true", json!([])),
        ("rated=false&bots=false", json!([casual])),
        ("player=minh&bots=true", json!([bot])),
        (&format!("since={in_hanoi}"), json!([casual, bot])),
        (
            &format!("player=linh&until={}", middle.format("%FT%T.000Z")),
            json!([rated]),
        ),
        (
            &format!(
                "since={}&until={}",
                middle.date_naive(),
                world.now().date_naive()
            ),
            json!([casual]),
        ),
    ]
    .map(|(query, expected): (&str, Value)| (query.to_owned(), expected));
    // The second time, the matches have been packed.
    for _ in 0..2 {
        for (query, expected) in &cases {
            let listed = linh.get(&format!("/v1/matches?order=asc&{query}")).ok();
            assert_eq!(&listed.each("id"), expected, "{query}");
            assert_eq!(&ids(&linh.export(query)), expected, "{query}");
        }
        pack_all(&world).unwrap();
    }
    assert_eq!(
        node.get("/v1/matches").ok().each("id"),
        json!([bot, casual, rated])
    );
    let listed = &linh.get("/v1/matches?status=active").ok()["items"][0];
    assert!(listed["id"] == active.id && listed["hand"].is_null() && listed["you"].is_null());
    node.get(&active.path("/record"))
        .refused("match_not_finished");
}

#[test]
fn a_bad_filter_is_refused_before_the_first_row() {
    let (_world, node) = World::with_node();
    for path in ["/v1/matches", "/v1/records"] {
        for filter in [
            "player=nobody",
            "outcome=win",
            "rated=maybe",
            "until=1772582400",
            "format=xlsx",
            "after=-1",
            "order=up",
        ] {
            node.get(&format!("{path}?{filter}"))
                .invalid(filter.split('=').next().unwrap());
        }
        assert!(
            node.get(&format!("{path}?since=03/04/2026"))
                .invalid("since")
                .contains("2026-12-25")
        );
        node.get(&format!("{path}?player=me"))
            .refused("unauthenticated");
    }
    node.get("/v1/records?status=active").invalid("status");
}

#[test]
fn every_list_gives_each_row_once_over_tied_keys_while_matches_finish() {
    let world = World::new();
    let node = world.node(UNLIMITED);
    let players = Vec::from_iter((0..22).map(|index| node.register(&format!("player{index}"))));
    let (linh, busy) = (node.register("linh"), [node.guest(), node.guest()]);
    for pair in players.chunks(2) {
        won(&pair[0], &pair[1], json!({"rated": true}));
    }
    let rival = node.register("rival");
    for player in &players {
        won(&linh, &rival, json!({"rated": true}));
        Game::start(&linh, &rival, json!({"first_dealer": "opponent"}));
        linh.act("/v1/matches").is(201);
        linh.put(&format!("/v1/me/blocks/{}", player.name), json!({}))
            .is(204);
    }

    for path in [
        "/v1/matches?bots=false",
        "/v1/matches?order=asc",
        "/v1/matches?player=linh",
        "/v1/matches?player=linh&opponent=rival&order=asc",
        "/v1/matches?status=waiting",
        "/v1/lobby",
        "/v1/me/matches",
        "/v1/me/matches?turn=mine",
        "/v1/players",
        "/v1/leaderboard",
        "/v1/players/linh/ratings",
        "/v1/me/blocks",
    ] {
        for limit in [1, 2, 20, 100] {
            let before = linh.walk(path, 100, || ());
            let mut finishes = 0..2;
            let walked = linh.walk(path, limit, || {
                drop(finishes.next().map(|_| won(&busy[0], &busy[1], json!({}))))
            });
            let old_rows = Vec::from_iter(
                walked
                    .list()
                    .iter()
                    .filter(|row| before.list().contains(row))
                    .cloned(),
            );
            assert!(
                before.list().len() > 20 && old_rows == before.list(),
                "{path} by {limit}"
            );
        }
    }
    let cursor = node.get("/v1/matches").ok()["next_cursor"]
        .text()
        .to_owned();
    node.get(&format!("/v1/matches?order=asc&cursor={cursor}"))
        .invalid("cursor");
}

#[test]
fn a_reader_that_polls_gets_every_match_once_even_when_a_finish_commits_late() {
    let world = World::new();
    let nodes = [world.node(UNLIMITED), world.node(UNLIMITED)];
    // Private matches update no shared row of totals, so only the counter of sequences orders their
    // commits.
    let reader = nodes[0].guest();
    let games =
        Vec::from_iter((0..6).map(|index| {
            Game::start(&reader, &nodes[index % 2].guest(), json!({"private": true}))
        }));

    let mut seen = Vec::new();
    let mut after = 0;
    let mut poll = || {
        for record in reader.export(&format!("after={after}")).list() {
            after = record["sequence"].number();
            seen.push(record["match"]["id"].text().to_owned());
        }
    };
    let waiting_for = |event| world.db.connections(&format!("wait_event = '{event}'"));
    thread::scope(|scope| {
        let _holder = world.db.stall(&format!(
            "CREATE CONSTRAINT TRIGGER late AFTER INSERT ON finishes INITIALLY DEFERRED
             FOR EACH ROW WHEN (new.match_id = '{}')",
            games[0].id
        ));
        scope.spawn(|| games[0].act(1, "/resign").ok());
        eventually("the first finish stalls in its commit", || {
            waiting_for("advisory") == 1
        });
        scope.spawn(|| at_once(5, |index| games[index + 1].act(1, "/resign").ok()));
        // If a later finish could overtake the first, this poll would skip the first for good.
        eventually("the other node's finishes wait or commit", || {
            waiting_for("transactionid") > 0 || world.db.count("finishes") > 0
        });
        poll();
    });
    poll();
    seen.sort();
    assert_eq!(
        seen,
        Vec::from_iter(games.iter().map(|game| game.id.clone()))
    );
}

#[test]
fn both_csv_forms_hold_what_the_record_does() {
    let (_world, node) = World::with_node();
    let game = Game::start(
        &node.register("Nguyễn_Linh"),
        &node.register("minh"),
        json!({"rated": true}),
    );
    game.steps(25);
    game.act(1, "/resign").ok();
    let record = node.get(&game.path("/record")).ok();
    assert_eq!(node.export(""), json!([record]));
    let (end, [linh, minh]) = (
        &record["match"],
        game.players.each_ref().map(|player| &player.id),
    );
    let (id, at, hand) = (&game.id, end["ended_at"].text(), &end["completed_hands"][0]);
    let ([tricks, points], score) = (
        ["tricks_won", "points"].map(|field| &hand[field]),
        end["players"].each("score"),
    );
    let cards = [0, 1].map(|seat| {
        Vec::from_iter(
            record["events"][2]["deals"][seat]["cards"]
                .list()
                .iter()
                .map(Json::text),
        )
        .join(" ")
    });

    let matches = node.get("/v1/records?format=CSV");
    assert!(
        matches
            .header("content-disposition")
            .contains("matches.csv")
    );
    let expected = format!(
        "\u{feff}sequence,match_id,started_at,ended_at,rated,reason,winner_seat,hands,id_0,username_0,score_0,rating_before_0,\
         rating_after_0,id_1,username_1,score_1,rating_before_1,rating_after_1,\
         annulled,league_id,turn_seconds,bot_0,bot_1,guest_0,guest_1\r\n\
         1,{id},{at},{at},true,resignation,0,1,{linh},Nguyễn_Linh,{},1500,1662,{minh},minh,{},1500,1338,\
         false,,259200,false,false,false,false\r\n",
        score[0], score[1]
    );
    assert_eq!(matches.text, expected);
    let expected = format!(
        "\u{feff}sequence,match_id,hand_number,dealer,id_0,cards_0,tricks_0,points_0,id_1,cards_1,tricks_1,points_1\r\n\
         1,{id},1,{},{linh},{},{},{},{minh},{},{},{}\r\n",
        hand["dealer"], cards[0], tricks[0], points[0], cards[1], tricks[1], points[1]
    );
    assert_eq!(node.get("/v1/records?format=hands_csv").text, expected);
}

#[test]
fn a_long_export_is_whole_compressed_on_request_and_broken_off_on_a_failure() {
    let world = World::new();
    let node = world.node(UNLIMITED);
    let (linh, minh) = (node.guest(), node.guest());
    at_once(4, |_| {
        (0..30).for_each(|_| drop(won(&linh, &minh, json!({}))))
    });
    // The export must get past whole pages of matches with no completed hand, to reach this one.
    let last = Game::start(&linh, &minh, json!({"hands": 1}));
    last.play_out();
    assert_eq!(
        node.export("").each("sequence"),
        json!(Vec::from_iter(1..=121))
    );
    assert_eq!(node.export("after=119").each("sequence"), json!([120, 121]));
    assert_eq!(
        node.get("/v1/records?format=hands_csv")
            .text
            .lines()
            .count(),
        2
    );
    assert_eq!(linh.get("/v1/me/export").ok()["records"], node.export(""));

    let zipped = node
        .with("Accept-Encoding", "gzip")
        .open("GET", "/v1/records", Vec::new())
        .unwrap();
    let mut text = String::new();
    flate2::read::GzDecoder::new(zipped)
        .read_to_string(&mut text)
        .unwrap();
    assert!(text == node.get("/v1/records").text);

    world.db.tamper(&format!(
        "DELETE FROM events WHERE match_id = '{}' AND version = 9",
        last.id
    ));
    assert!(node.try_send("GET", "/v1/records", "").is_err());
}

#[test]
fn a_private_match_is_in_no_list_count_or_export_but_its_players_own() {
    let (_world, node) = World::with_node();
    let (linh, minh, stranger) = (node.guest(), node.guest(), node.guest());
    let over = Game::start(&linh, &minh, json!({"private": true, "hands": 1}));
    over.play_out();
    Game::start(&linh, &minh, json!({"private": true}));
    Game::challenge(&linh, &minh, json!({"private": true}))
        .act(0, "/cancel")
        .ok();
    Game::offer(&linh, &minh, json!({"private": true}));

    for (viewer, expected) in [(&*node, 0), (&stranger, 0), (&linh, 1)] {
        for filter in [String::new(), format!("player={}", linh.id)] {
            for status in ["waiting", "active", "finished", "cancelled"] {
                assert_eq!(
                    viewer
                        .get(&format!("/v1/matches?status={status}&{filter}"))
                        .ok()
                        .list()
                        .len(),
                    expected
                );
            }
            assert_eq!(viewer.export(&filter).list().len(), expected);
        }
        assert_eq!(viewer.get("/v1/lobby").ok().list().len(), 0);
        assert_eq!(
            viewer.get(&format!("/v1/players/{}/stats", linh.id)).ok()["hands"],
            0
        );
        assert_eq!(
            viewer
                .get(&format!("/v1/players/{}/versus/{}", linh.id, minh.id))
                .ok()["matches"],
            0
        );
    }
    assert_eq!(
        ids(&minh.export(&format!("player={}", linh.id))),
        json!([over.id])
    );
    let totals =
        json!({"players": 3, "active_matches": 0, "finished_matches": 0, "hands": 0, "sweeps": 0});
    assert_eq!(node.get("/v1/stats").ok(), totals);
}
