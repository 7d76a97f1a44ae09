//! Bots that people write.

use std::{thread, time::Duration};

use crate::{leagues::Club, support::*};

fn bot(node: &Client, name: &str) -> Client {
    let owner = node.register(name);
    assert_eq!(owner.act("/v1/me/bot").ok()["bot"], true);
    owner
}

#[track_caller]
fn is_forbidden(answer: Answer, reason: &str) {
    assert_eq!(answer.refused("forbidden")["reason"], reason);
}

#[test]
fn only_a_registered_account_that_never_had_a_match_becomes_a_bot() {
    let (world, node) = World::with_node();
    let [creator, joiner, challenged] = ["an", "binh", "chi"].map(|name| node.register(name));
    Game::start(&creator, &joiner, json!({"private": true}))
        .act(0, "/resign")
        .ok();
    is_forbidden(joiner.act("/v1/me/bot"), "has_matches");
    run(&mut world.command(&["pack", "--all"]), b"").unwrap();
    is_forbidden(creator.act("/v1/me/bot"), "has_matches");
    is_forbidden(joiner.act("/v1/me/bot"), "has_matches");
    let rated = Game::challenge(&creator, &challenged, json!({"rated": true}));
    let guest = node.guest();
    is_forbidden(guest.act("/v1/me/bot"), "guest");

    assert_eq!(node.get("/v1/players/chi").ok()["bot"], false);
    challenged.act("/v1/me/bot").ok();
    is_forbidden(rated.act(1, "/join"), "bot");
    Game::against("bot-easy", &challenged, json!({}));
    challenged.act("/v1/me/bot").ok();
    assert_eq!(node.get("/v1/players/chi").ok()["bot"], true);
    let names = |query| {
        node.get(&format!("/v1/players?{query}"))
            .ok()
            .each("username")
    };
    assert_eq!(
        names("bots=true"),
        json!(["bot-easy", "bot-hard", "bot-medium", "chi"])
    );
    assert_eq!(names("bots=false"), json!(["an", "binh", guest.name]));
    assert_eq!(names("bots=true&search=ch"), json!(["chi"]));
}

#[test]
fn a_match_that_races_with_becoming_a_bot_is_a_bots_exactly_if_its_player_is_one() {
    let world = World::new();
    let node = world.node(UNLIMITED);
    let person = node.register("linh");
    for round in 0..9 {
        let racer = node.register(&format!("racer{round}"));
        let offer = Game::offer(&person, &racer, json!({}));
        let answers = at_once(2, |index| match (index, round % 3) {
            (0, _) => racer.act("/v1/me/bot"),
            (_, 0) => offer.act(1, "/join"),
            (_, 1) => racer.post("/v1/matches", json!({"opponent": "linh"})),
            _ => racer.post("/v1/matches", json!({"opponent": "bot-easy"})),
        });
        let recorded = world.db.count(&format!(
            "events WHERE data ->> 'bot' = 'true' AND '{}' IN (data ->> 'creator', data ->> 'account')",
            racer.id
        ));
        assert!(answers[1].status < 300, "{}", answers[1].text);
        assert_eq!(recorded == 1, answers[0].status == 200, "round {round}");
    }
}

#[test]
fn a_bot_touches_no_rating_and_no_quick_match() {
    let (_world, node) = World::with_node();
    let [linh, minh] = ["linh", "minh"].map(|name| node.register(name));
    let robot = bot(&node, "robot");
    robot
        .post("/v1/matches", json!({"rated": true}))
        .invalid("rated");
    linh.post("/v1/matches", json!({"rated": true, "opponent": "robot"}))
        .invalid("rated");
    is_forbidden(
        Game::offer(&linh, &robot, json!({"rated": true})).act(1, "/join"),
        "bot",
    );

    is_forbidden(robot.act("/v1/matches/quick"), "bot");
    let offered = Game::offer(&robot, &linh, json!({}));
    let quick = Game::of(&linh.act("/v1/matches/quick").body, &linh, &robot);
    assert_eq!(quick.view(0)["status"], "waiting");
    is_forbidden(quick.act(1, "/join"), "bot");
    assert_eq!(minh.act("/v1/matches/quick").body["id"], quick.id);
    offered.act(1, "/join").ok();

    let late = node.register("late");
    let club = Club::open(&linh, json!({"rated": true})).with([linh.clone(), minh, late.clone()]);
    is_forbidden(robot.act(&club.path("/join")), "bot");
    late.act("/v1/me/bot").ok();
    linh.act(&club.path("/start")).ok();
    for game in club.games() {
        game.act(0, "/resign").ok();
    }
    let mut ranked = node
        .get("/v1/leaderboard")
        .ok()
        .each("player")
        .each("username")
        .list()
        .to_vec();
    ranked.sort_by_key(Value::to_string);
    assert_eq!(ranked, ["linh", "minh"]);
    assert_eq!(late.get("/v1/players/me").ok()["rated_matches"], 0);
    assert_eq!(node.get("/v1/matches?bots=true").ok().list().len(), 2);
}

#[test]
fn a_bots_matches_count_under_bots_also_when_they_are_packed_and_it_is_erased() {
    let (world, node) = World::with_node();
    let (linh, robot) = (node.register("linh"), bot(&node, "robot"));
    let joined = Game::offer(&linh, &robot, json!({}));
    joined.act(1, "/join").ok();
    let games = [
        joined,
        Game::start(&linh, &robot, json!({})),
        Game::start(&robot, &linh, json!({})),
    ];
    let count =
        |node: &Client, query: &str| node.get(&format!("/v1/matches?{query}")).ok().list().len();
    for query in [
        "status=active&bots=true",
        "status=active&bots=true&player=linh",
    ] {
        assert_eq!(count(&node, query), 3, "{query}");
    }
    for game in &games {
        game.act(0, "/resign").ok();
    }
    robot.delete("/v1/me").is(204);
    run(&mut world.command(&["pack", "--all"]), b"").unwrap();
    run(&mut world.command(&["verify"]), b"").unwrap();

    let node = world.node(&[]);
    assert_eq!(
        [
            count(&node, "bots=true"),
            count(&node, "bots=false&player=linh")
        ],
        [3, 0]
    );
    let played = |bots| {
        node.get(&format!("/v1/players/linh/stats?bots={bots}"))
            .ok()["matches"]
            .take()
    };
    assert_eq!([played(true), played(false)], [3, 0]);
}

#[test]
fn in_all_else_a_bot_is_an_ordinary_account() {
    let (world, node) = World::with_node();
    let (linh, robot) = (node.register("linh"), bot(&node, "robot"));
    let declined = Game::challenge(&linh, &robot, json!({}))
        .act(1, "/cancel")
        .ok();
    assert_eq!(declined["result"]["reason"], "declined");

    let [linhs_turn, its_turn] = ["opponent", "creator"]
        .map(|dealer| Game::start(&linh, &robot, json!({"first_dealer": dealer})));
    let screen = linh.in_text().get(&its_turn.path("")).text;
    assert!(screen.contains("\n(bot) robot "), "{screen}");
    linh.post(&its_turn.path("/messages"), json!({"text": "Hello"}))
        .is(201);
    linh.post(
        "/v1/reports",
        json!({"player": "robot", "reason": "stalling"}),
    )
    .is(201);
    assert_eq!(linh.get("/v1/me/opponents").ok().list().len(), 1);
    linh.put(
        "/v1/me/vacation",
        json!({"until": world.in_seconds(5 * DAY)}),
    )
    .ok();
    world.advance(3 * DAY + 1);
    assert_eq!(
        its_turn.view(0)["result"],
        json!({"reason": "timeout", "winner": 0})
    );
    assert_eq!(linhs_turn.view(0)["status"], "active");

    let key = node.with_service_key(&world.db, &["staff", "--moderate"]);
    let banned = key.post(
        "/v1/moderation/players/robot/ban",
        json!({"reason": "It stalls."}),
    );
    assert_eq!(banned.ok()["status"], "banned");
}

#[test]
fn the_long_poll_lists_challenges_on_request_and_ends_for_one() {
    const INBOX: &str = "/v1/me/matches?turn=mine&include=challenges";
    let (world, [node, other]) = World::with_two_nodes();
    let (linh, robot) = (node.register("linh").at(&other), bot(&node, "robot"));
    Game::challenge(&robot, &linh, json!({}));
    robot
        .get("/v1/me/matches?include=challenges")
        .invalid("include");
    // A wait that ran out would list the challenge too, so the client gives up before that.
    let mut impatient = robot.clone();
    impatient.patience = Some(Duration::from_secs(45));
    let soon = thread::scope(|scope| {
        let waiting = scope.spawn(|| impatient.get(&format!("{INBOX}&wait=50")).ok());
        eventually("the bot waits", || {
            node.server.app.limiters.streams.taken() == 1
        });
        let challenge = Game::challenge(&linh, &robot, json!({"expires_in": 60}));
        assert_eq!(waiting.join().unwrap().each("id"), json!([challenge.id]));
        challenge
    });

    let active = Game::start(
        &linh,
        &robot,
        json!({"first_dealer": "creator", "turn_seconds": 600}),
    );
    let later = Game::challenge(&linh, &robot, json!({}));
    let ids = |path| robot.walk(path, 1, || ()).each("id");
    assert_eq!(ids(INBOX), json!([soon.id, active.id, later.id]));
    assert_eq!(ids("/v1/me/matches?turn=mine"), json!([active.id]));
    world.advance(61);
    assert_eq!(ids(INBOX), json!([active.id, later.id]));
    robot
        .get("/v1/me/matches?turn=mine&include=friends")
        .invalid("include");
}
