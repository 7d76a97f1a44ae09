//! A clock that is wrong for a moment does no lasting harm, and needs no repair.

use std::thread;

use super::{
    await_ending,
    held_cards::{fail_writes, stall_personal_tokens},
};
use crate::{leagues::Club, moderation::moderator, support::*};

/// Steps the clock, and has the node notice.
fn step(world: &World, node: &Client, seconds: i64) {
    node.get("/readyz").ok();
    world.jump(seconds);
    node.get("/readyz").ok();
}

#[test]
fn downtime_after_the_clock_was_set_back_is_given_back() {
    let (world, node) = World::with_node();
    let game = Game::new(&node, json!({"turn_seconds": 100}));
    world.advance(10);
    step(&world, &node, -600);
    assert_eq!(
        game.view(0)["turn"]["deadline"].time(),
        world.in_seconds(90)
    );
    let quick = Game::new(&node, json!({"turn_seconds": 15}));
    drop(node);
    world.jump(20);

    let node = world.node(&[]);
    let deadline = |game: &Game| game.at(&node).view(0)["turn"]["deadline"].time();
    assert_eq!(deadline(&quick), world.in_seconds(15));
    assert_eq!(deadline(&game), world.in_seconds(90));
    world.advance(91);
    await_ending(&world, &game);
}

#[test]
fn a_clock_that_was_400_days_ahead_ends_nothing() {
    let (world, node) = World::with_node();
    let thanh = moderator(&world, &node);
    let club = Club::running(&node, json!({"days": 7}));
    let ends_at = club.get()["ends_at"].time();
    let [open, over] = [(); 2].map(|()| Game::new(&node, json!({"turn_seconds": 3600})));
    let messages = over.path("/messages");
    over.players[0]
        .post(&messages, json!({"text": "Well played"}))
        .is(201);
    over.act(0, "/resign").ok();
    node.register("minh");
    let ban = json!({"reason": "By the terms", "until": world.in_seconds(DAY)});
    thanh.post("/v1/moderation/players/minh/ban", ban).ok();

    step(&world, &node, 400 * DAY);
    let looked = "jobs WHERE kind IN ('close_league', 'delete_messages', 'end_ban')";
    eventually("the jobs that seemed due have run", || {
        world
            .db
            .count(&format!("{looked} AND due_at <= '{}'", world.now()))
            == 0
    });
    // A node cleans up as it starts.
    let restarted = world.node(&[]);
    let begun_meanwhile = Game::new(&restarted, json!({"turn_seconds": 60}));
    world.advance(19);
    step(&world, &node, -400 * DAY);

    assert_eq!(club.get()["status"], "running");
    assert_eq!(club.get()["ends_at"].time(), ends_at);
    assert_eq!(over.players[1].get(&messages).ok().list().len(), 1);
    node.login("minh", PASSWORD).refused("account_banned");
    let deadline = |game: &Game| game.view(0)["turn"]["deadline"].time();
    assert_eq!(deadline(&open), world.in_seconds(3600 - 19));
    assert_eq!(deadline(&begun_meanwhile), world.in_seconds(60 - 19));
    let refresh = json!({"refresh_token": open.players[0].token("refresh_token")});
    node.post("/v1/auth/refresh", refresh).ok();

    world.advance(42);
    await_ending(&world, &begun_meanwhile);
    world.advance(7 * DAY);
    eventually("the ban and the league end on their days", || {
        let ended = "leagues, accounts WHERE username = 'minh' AND accounts.status = 'active'";
        world
            .db
            .count(&format!("{ended} AND leagues.status = 'finished'"))
            == 1
    });
}

#[test]
fn what_was_done_while_the_clock_was_ahead_does_not_stay_recent() {
    let (world, node) = World::with_node();
    node.register("linh");
    step(&world, &node, 400 * DAY);
    let linh = node.signed_in(node.login("linh", PASSWORD).ok());
    linh.patch("/v1/me", json!({"username": "linh2"})).ok();
    let game = Game::new(&node, json!({"turn_seconds": 60}));
    let holder = world.db.lock_match(&game.id);
    step(&world, &node, -400 * DAY);
    world.db.await_blocked_writes(1);
    drop(holder);
    eventually("all is rescheduled", || {
        world.db.count("jobs WHERE kind = 'reschedule'") == 0
    });

    let ahead = format!("> '{}'", world.now());
    assert_eq!(
        world.db.count(&format!("former_names WHERE until {ahead}")),
        0
    );
    let refresh = json!({"refresh_token": linh.token("refresh_token")});
    let linh = node.signed_in(node.post("/v1/auth/refresh", refresh).ok());
    world
        .db
        .run("UPDATE accounts SET password_hash = NULL WHERE username = 'linh2'");
    let refused = linh
        .put("/v1/me/password", json!({"password": PASSWORD}))
        .refused("forbidden");
    assert_eq!(refused["reason"], "sign_in_again");
    world.advance(61);
    await_ending(&world, &game);
}

#[test]
fn a_node_whose_writes_failed_serves_again_though_the_clock_was_stepped_meanwhile() {
    let database = Database::empty();
    skew::install(&database.url);
    let node = Process::serve(preference(&[]).env("DATABASE_URL", &database.url));
    let game = Game::new(&node, json!({}));
    let (seat, body) = game.next_move();
    let is_ready = || node.get("/readyz").status == 200;
    database.run("ALTER TABLE events ADD CONSTRAINT fail CHECK (false) NOT VALID");
    game.send(seat, &body).refused("internal_error");
    eventually("the node stops serving", || !is_ready());

    skew::set(&database.url, 600);
    database.run("ALTER TABLE events DROP CONSTRAINT fail");
    eventually("the node serves again", is_ready);
    game.send(seat, &body).ok();
}

/// A match whose second hand is about to begin, with the leader's seat and a move of a card that they played in the first.
fn to_lead_a_card_again(node: &Client) -> (Game, usize, Value) {
    let try_a_match = || {
        let game = Game::new(node, json!({"hands": 2, "turn_seconds": 300}));
        game.steps(20);
        let (seat, _) = game.next_move();
        let (events, view) = (game.events(), game.view(seat));
        let again = events.list().iter().find(|event| {
            event["seat"] == seat && view["you"]["legal_cards"].list().contains(&event["card"])
        })?;
        Some((game, seat, json!({"card": again["card"]})))
    };
    std::iter::repeat_with(try_a_match)
        .flatten()
        .next()
        .unwrap()
}

#[test]
fn a_card_of_the_last_hand_is_not_stale_because_the_clock_was_put_right_on_its_way() {
    let database = Database::empty();
    skew::install(&database.url);
    let node = Process::serve(preference(&[]).env("DATABASE_URL", &database.url));
    let (game, seat, body) = to_lead_a_card_again(&node);
    let sender = game.players[seat].with_personal_token();
    let deadline = || game.view(seat)["turn"]["deadline"].time();
    let step_to = |seconds| {
        let before = deadline();
        skew::set(&database.url, seconds);
        eventually("the node follows the clock", || {
            (deadline() - before).num_seconds().abs() > 500
        });
    };

    step_to(-600);
    let holder = stall_personal_tokens(&database);
    thread::scope(|scope| {
        let sent = scope.spawn(|| sender.post(&game.path("/moves"), body.clone()));
        eventually("the request waits", || {
            database.connections("wait_event = 'advisory'") > 0
        });
        step_to(0);
        drop(holder);
        assert_eq!(sent.join().unwrap().ok()["hand"]["led"], body["card"]);
    });
}

#[test]
fn a_card_of_the_last_hand_is_saved_after_the_clock_was_set_back() {
    let (world, node) = World::with_node();
    let (game, seat, body) = to_lead_a_card_again(&node);
    step(&world, &node, -600);
    fail_writes(&world, &game);
    game.send(seat, &body).refused("internal_error");
    world.advance(301);
    world.db.run("DROP FUNCTION fail CASCADE");
    assert_eq!(game.view(seat)["hand"]["led"], body["card"]);
}

#[test]
fn a_card_that_failed_before_the_clock_was_set_back_is_saved() {
    let (world, node) = World::with_node();
    let game = Game::new(&node, json!({"turn_seconds": 300}));
    let (seat, body) = game.next_move();
    fail_writes(&world, &game);
    game.send(seat, &body).refused("internal_error");
    step(&world, &node, -600);
    world.advance(301);
    world.db.run("DROP FUNCTION fail CASCADE");
    assert_eq!(game.view(seat)["hand"]["led"], body["card"]);
}
