//! A legal card that reached a node in time is never lost on time.

use std::thread;

use crate::support::*;

/// A match whose creator is to lead, and so has ten legal cards.
fn to_lead(node: &Client) -> Game {
    let settings = json!({"turn_seconds": 5, "bank_seconds": 10, "first_dealer": "opponent"});
    Game::new(node, settings)
}

pub fn fail_writes(world: &World, game: &Game) {
    world.db.run(&format!(
        "CREATE FUNCTION fail() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE ''no''; END';
         CREATE TRIGGER fail BEFORE INSERT ON events FOR EACH ROW WHEN (NEW.match_id = '{}')
         EXECUTE FUNCTION fail()",
        game.id
    ));
}

/// Makes each request with a personal token wait, until the returned connection is dropped.
pub fn stall_personal_tokens(database: &Database) -> postgres::Client {
    // A function stands in for the column that only the request's own look-up of its token reads.
    database.run(
        "ALTER TABLE personal_tokens RENAME id TO hidden;
         CREATE FUNCTION id(personal_tokens) RETURNS uuid LANGUAGE sql
         AS 'SELECT pg_advisory_xact_lock_shared(77); SELECT $1.hidden'",
    );
    let mut holder = database.connect();
    holder.batch_execute("SELECT pg_advisory_lock(77)").unwrap();
    holder
}

#[test]
fn a_card_that_a_locked_row_refused_is_played_at_the_deadline_by_any_node_and_buys_no_time() {
    let world = World::with_real_timeouts();
    let [node, other] = world.two_nodes();
    let game = to_lead(&node);
    let (_, body) = game.next_move();
    let another = json!({"card": game.view(0)["you"]["legal_cards"][1], "expected_version": 3});
    let holder = world.db.lock_match(&game.id);
    game.send(0, &body).refused("unavailable");
    drop(node);
    world.advance(60);
    drop(holder);

    let game = game.at(&other);
    game.send(0, &another).refused("stale_version");
    let view = game.send(0, &body).ok();
    assert_eq!(view["hand"]["led"], body["card"]);
    assert_eq!(view["version"], 4);
    assert_eq!(view["players"].each("bank_seconds_left"), json!([0, 10]));
    assert_eq!(view["turn"]["deadline"].time(), world.in_seconds(15));
    assert_eq!(world.db.count("outages"), 0);
}

#[test]
fn a_timeout_waits_for_a_card_that_is_still_on_its_way_in_another_node() {
    let (world, [node, other]) = World::with_two_nodes();
    let game = to_lead(&node);
    let (_, body) = game.next_move();
    let holder = world.db.lock_match(&game.id);
    thread::scope(|scope| {
        let sent = scope.spawn(|| game.send(0, &body).ok());
        world.db.await_blocked_writes(1);
        world.advance(60);
        let seen = scope.spawn(|| game.at(&other).view(1));
        eventually("the card is reported", || world.db.count("held_cards") == 1);
        drop(holder);
        for view in [sent, seen].map(|thread| thread.join().unwrap()) {
            assert_eq!(view["hand"]["led"], body["card"], "{view}");
        }
    });
    assert_eq!(world.db.count("events WHERE kind = 'played'"), 1);
}

#[test]
fn a_card_against_a_bot_is_saved_too_and_gets_its_reply() {
    let (world, node) = World::with_node();
    let settings = json!({"turn_seconds": 5, "first_dealer": "opponent"});
    let game = Game::against("bot-hard", &node.guest(), settings);
    let (_, body) = game.next_move();
    fail_writes(&world, &game);
    game.send(0, &body).refused("internal_error");
    world.advance(6);
    world.db.run("DROP FUNCTION fail CASCADE");
    assert_eq!(game.view(0)["status"], "active");
    assert_eq!(game.events()[3]["card"], body["card"]);
    assert_eq!(game.events()[4]["seat"], 1);
}

#[test]
fn a_card_that_is_late_illegal_stale_or_anothers_saves_nobody() {
    let (world, node) = World::with_node();
    let game = to_lead(&node);
    let [own, theirs] = [0, 1].map(|seat| game.view(seat)["you"]["cards"][0].take());
    let stranger = node.guest();

    // No log can be read, so the node cannot tell which of these are legal.
    let send = |sender: &Client, body: Value| {
        let answer = sender.post(&game.path("/moves"), body);
        assert!(answer.status >= 500, "{}", answer.text);
    };
    world.db.run("ALTER TABLE events RENAME TO hidden");
    send(&game.players[0], json!({"card": theirs}));
    send(
        &game.players[0],
        json!({"card": own, "expected_version": 2}),
    );
    send(&game.players[1], json!({"card": own}));
    send(&stranger, json!({"card": own}));
    world.advance(16);
    send(&game.players[0], json!({"card": own}));
    world.db.run("ALTER TABLE hidden RENAME TO events");

    assert_eq!(
        game.view(0)["result"],
        json!({"reason": "timeout", "winner": 1})
    );
}

#[test]
fn a_card_is_saved_when_it_is_the_token_that_cannot_be_checked() {
    let (world, node) = World::with_node();
    let games = [(); 3].map(|()| to_lead(&node));
    let senders = [
        games[0].players[0].with_personal_token(),
        node.bearing("ppt_unknown"),
        games[2].players[0].with_read_token(),
    ];
    let bodies = games.each_ref().map(|game| game.next_move().1);
    // Only the query by which a request looks up a personal token needs this column.
    world
        .db
        .run("ALTER TABLE personal_tokens RENAME id TO hidden");

    for ((sender, game), body) in senders.iter().zip(&games).zip(&bodies) {
        sender
            .post(&game.path("/moves"), body.clone())
            .refused("internal_error");
    }
    world
        .db
        .run("ALTER TABLE personal_tokens RENAME hidden TO id");
    world.advance(16);
    assert_eq!(games[0].view(0)["hand"]["led"], bodies[0]["card"]);
    for unplayed in &games[1..] {
        assert_eq!(unplayed.view(0)["result"]["reason"], "timeout");
    }
}

#[test]
fn a_request_that_has_played_its_card_does_not_play_it_again_in_the_next_hand() {
    let (world, node) = World::with_node();
    // The last card of the first hand is to be legal at its player's first turn of the second.
    let (game, seat, body) = std::iter::repeat_with(|| {
        let game = Game::new(&node, json!({"hands": 2, "turn_seconds": 5}));
        game.steps(19);
        let (seat, body) = game.next_move();
        let body = json!({"card": body["card"]});
        let sender = game.players[seat].keyed("last");
        sender.post(&game.path("/moves"), body.clone()).ok();
        if game.next_move().0 != seat {
            game.step();
        }
        (game, seat, body)
    })
    .find(|(game, seat, body)| {
        game.view(*seat)["you"]["legal_cards"]
            .list()
            .contains(&body["card"])
    })
    .unwrap();
    let played = world.db.count("events WHERE kind = 'played'");

    // One repeat has the key. The other stands for the first request, still on its way at the instant of its own event.
    world
        .db
        .run("ALTER TABLE matches RENAME invite_code TO hidden");
    game.send(seat, &body).refused("internal_error");
    world.advance(1);
    let keyed = game.players[seat].keyed("last");
    keyed
        .post(&game.path("/moves"), body)
        .refused("internal_error");
    world
        .db
        .run("ALTER TABLE matches RENAME hidden TO invite_code");
    world.advance(5);
    assert_eq!(game.view(seat)["result"]["reason"], "timeout");
    assert_eq!(world.db.count("events WHERE kind = 'played'"), played);
}

#[test]
fn a_card_that_was_played_while_its_request_stalled_is_stale_in_the_next_hand() {
    let (world, [node, other]) = World::with_two_nodes();
    let game = Game::new(&node, json!({"hands": 2, "turn_seconds": 5}));
    game.steps(19);
    let (seat, body) = game.next_move();
    let sender = game.players[seat].with_personal_token();
    let holder = stall_personal_tokens(&world.db);
    thread::scope(|scope| {
        let sent = scope.spawn(|| sender.post(&game.path("/moves"), json!({"card": body["card"]})));
        eventually("the card is reported", || world.db.count("held_cards") == 1);
        world.advance(6);
        assert_eq!(game.at(&other).view(seat)["hand"]["number"], 2);
        drop(holder);
        sent.join().unwrap().refused("stale_version");
    });
    assert_eq!(world.db.count("events WHERE kind = 'played'"), 20);
}

#[test]
fn nothing_that_a_stranger_reads_or_sends_stops_a_player_or_the_clocks() {
    let (world, node) = World::with_node();
    let [game, ended] = [(); 2].map(|()| to_lead(&node));
    ended.act(0, "/resign").ok();
    let stranger = node.guest();
    let node = world.node(&[]);
    // Reading this match's events takes as long as the lock is held.
    let mut holder = world.db.connect();
    holder
        .batch_execute("SELECT pg_advisory_lock(7, 7)")
        .unwrap();
    world.db.run(&format!(
        "ALTER TABLE events RENAME TO stored;
         CREATE FUNCTION stall() RETURNS boolean LANGUAGE sql AS 'SELECT pg_advisory_xact_lock_shared(7, 7); SELECT true';
         CREATE VIEW events AS SELECT * FROM stored WHERE CASE match_id WHEN '{}' THEN stall() ELSE true END",
        ended.id
    ));
    let stranger = stranger.at(&node);
    thread::scope(|scope| {
        scope.spawn(|| node.get(&ended.path("")).ok());
        scope.spawn(|| stranger.get(&ended.path("")).ok());
        scope.spawn(|| stranger.act(&ended.path("/resign")).refused("not_a_player"));
        eventually("a load waits", || {
            world.db.connections("wait_event = 'advisory'") > 0
        });
        game.at(&node).steps(4);
        node.get("/readyz").ok();
        assert_eq!(world.db.connections("wait_event = 'advisory'"), 1);
        drop(holder);
    });
    world
        .db
        .run("DROP VIEW events; ALTER TABLE stored RENAME TO events");
}
