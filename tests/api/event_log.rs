//! The log is the truth: it cannot change, a confirmed move is in it, and a bad one is never guessed at.

use std::{io::Write, net::TcpStream, thread};

use crate::support::*;

#[test]
fn postgres_itself_refuses_to_change_a_fact() {
    let (world, node) = World::with_node();
    Game::new(&node, json!({})).act(0, "/resign").ok();
    for sql in [
        "UPDATE events SET kind = 'x'",
        "DELETE FROM events",
        "TRUNCATE events",
        "DELETE FROM finishes",
        "DELETE FROM outages",
    ] {
        let refusal = world.db.connect().batch_execute(sql).unwrap_err();
        assert!(
            refusal
                .as_db_error()
                .unwrap()
                .message()
                .contains("append-only"),
            "{sql}"
        );
    }
}

#[test]
fn a_move_whose_commit_fails_is_not_confirmed_and_spares_the_others() {
    let (world, node) = World::with_node();
    let games = at_once(6, |_| Game::new(&node, json!({})));
    world.db.run(&format!(
        "CREATE CONSTRAINT TRIGGER at_commit AFTER INSERT ON events INITIALLY DEFERRED
         FOR EACH ROW WHEN (new.match_id = '{}') EXECUTE FUNCTION refuse_change()",
        games[0].id
    ));
    let moves = Vec::from_iter(games.iter().map(Game::next_move));
    let answers = at_once(6, |index| {
        games[index].send(moves[index].0, &moves[index].1)
    });
    assert_eq!(
        outcomes(&answers),
        ["internal_error", "ok", "ok", "ok", "ok", "ok"]
    );
    assert!(!answers[0].text.contains("append-only"));
    assert_eq!(games[0].view(0)["version"], 3);
}

#[test]
fn a_locked_match_stalls_no_other_and_a_client_that_hangs_up_cancels_no_write() {
    let (world, node) = World::with_node();
    let (locked, free) = (Game::new(&node, json!({})), Game::new(&node, json!({})));
    let (seat, body) = locked.next_move();
    let mut stream = node.stream(&locked.path("/stream?after=3"));
    let mut holder = world.db.connect();
    holder
        .batch_execute(&format!(
            "BEGIN; SELECT FROM matches WHERE id = '{}' FOR UPDATE",
            locked.id
        ))
        .unwrap();

    let mut socket = TcpStream::connect(node.url.trim_start_matches("http://")).unwrap();
    let (path, token, body) = (
        locked.path("/moves"),
        locked.players[seat].token("access_token"),
        body.to_string(),
    );
    let head = format!(
        "POST {path} HTTP/1.1\r\nHost: test\r\nAuthorization: Bearer {token}\r\nContent-Length: {}",
        body.len()
    );
    write!(socket, "{head}\r\n\r\n{body}").unwrap();
    eventually("the move waits", || {
        world
            .db
            .connections("wait_event_type = 'Lock' AND query LIKE '%matches%'")
            == 1
    });
    drop(socket);

    free.steps(2);
    holder.batch_execute("COMMIT").unwrap();
    assert_eq!(stream.next().unwrap()["type"], "played");
}

#[test]
fn a_cached_state_that_the_database_has_lost_is_never_served_or_built_on() {
    let (world, node) = World::with_node();
    let game = Game::new(&node, json!({"first_dealer": "opponent"}));
    let (lead, cards) = (game.next_move().1, game.view(0)["you"]["cards"].clone());
    game.send(0, &lead).ok();
    let reply = game.next_move().1;

    // As after a failover that lost the lead, and another lead in its place: the version is the same.
    world.db.tamper(&format!(
        "UPDATE events SET data = jsonb_set(data, '{{card}}', '{}') WHERE version = 4",
        cards[9]
    ));
    let answer = game.send(1, &reply);
    let view = game.view(1);
    assert_eq!(
        if answer.status == 200 {
            &view["last_trick"]["led"]
        } else {
            &view["hand"]["led"]
        },
        &cards[9]
    );
    assert_ne!(answer.status, 500);
    assert!(answer.status != 200 || answer.body == view);
}

#[test]
fn a_log_that_the_rules_refuse_is_an_error_and_one_from_a_newer_node_is_503() {
    let (world, node) = World::with_node();
    for (damage, outcome) in [
        (
            "UPDATE events SET data = jsonb_set(data, '{seat}', '1') WHERE version = 4",
            "internal_error",
        ),
        (
            "UPDATE events SET data = '{}' WHERE version = 3",
            "internal_error",
        ),
        ("DELETE FROM events WHERE version = 2", "internal_error"),
        (
            "UPDATE events SET kind = 'claimed' WHERE version = 4",
            "unavailable",
        ),
        (
            "UPDATE events SET data = jsonb_set(data, '{rules}', '2') WHERE version = 1",
            "unavailable",
        ),
    ] {
        let game = Game::new(&node, json!({"first_dealer": "opponent"}));
        game.step();
        world
            .db
            .tamper(&format!("{damage} AND match_id = '{}'", game.id));
        assert_eq!(node.get(&game.path("")).outcome(), outcome, "{damage}");
        assert!(
            run(&mut world.command(&["verify"]), b"")
                .unwrap_err()
                .contains(&format!("match {}: event", game.id))
        );
    }
}

#[test]
fn nodes_that_start_together_migrate_once_and_share_a_key() {
    let world = World::new();
    let nodes = at_once(4, |_| world.node(&[]));
    let guest = nodes[0].guest();
    thread::scope(|scope| {
        nodes
            .iter()
            .for_each(|node| drop(scope.spawn(|| guest.at(node).get("/v1/me").ok())))
    });
    assert_eq!(world.db.count("accounts WHERE kind = 'bot'"), 3);
}

#[test]
fn a_node_keeps_to_its_pool_and_four_connections_more() {
    let world = World::new();
    let node = world.node(&["--pool-size=2"]);
    at_once(10, |_| Game::new(&node, json!({})).steps(3));
    assert!(world.db.connections("application_name LIKE 'preference%'") <= 6);
}
