//! The log is the truth: it cannot change, a confirmed move is in it, and a bad one is never
//! guessed at.

use std::{
    io::{self, Write},
    net::{Shutdown, TcpStream},
    thread,
};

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

/// Posts to the node, and hangs up once `stalled` has returned.
fn hang_up(node: &Node, caller: &Client, path: &str, body: &str, stalled: impl FnOnce()) {
    let mut socket = TcpStream::connect(node.server.app.config.listen).unwrap();
    let token = caller.token("access_token");
    write!(
        socket,
        "POST {path} HTTP/1.1\r\nHost: test\r\nAuthorization: Bearer {token}\r\n\
         Content-Length: {}\r\n\r\n{body}",
        body.len()
    )
    .unwrap();
    stalled();

    // Once the server has closed its side too, it has given up on the request.
    socket.shutdown(Shutdown::Write).unwrap();
    socket.set_read_timeout(Some(PATIENCE)).unwrap();
    assert_eq!(io::read_to_string(socket).unwrap(), "");
}

#[test]
fn a_locked_match_stalls_no_other_and_a_client_that_hangs_up_cancels_no_write() {
    let (world, node) = World::with_node();
    let locked = Game::new(&node, json!({}));
    let free = Game::new(&node, json!({}));
    let (seat, body) = locked.next_move();
    let mut stream = node.stream(&locked.path("/stream?after=3"));
    let holder = world.db.lock_match(&locked.id);

    let (path, body) = (locked.path("/moves"), body.to_string());
    hang_up(&node, &locked.players[seat], &path, &body, || {
        world.db.await_blocked_writes(1)
    });
    free.steps(2);
    drop(holder);
    assert_eq!(stream.next().unwrap()["type"], "played");
}

#[test]
fn a_client_that_hangs_up_during_a_group_commit_still_has_its_change_published() {
    let (world, node) = World::with_node();
    let game = Game::new(&node, json!({}));
    let mut stream = node.stream(&game.path("/stream?after=3"));
    let holder = world
        .db
        .stall("CREATE TRIGGER midway AFTER INSERT ON events FOR EACH ROW");

    // The server would play a dropped card itself, but nothing repeats a resignation.
    hang_up(&node, &game.players[0], &game.path("/resign"), "", || {
        eventually("the write is midway", || {
            world.db.connections("wait_event = 'advisory'") != 0
        });
    });
    // The batch commits in any case. Only a handler that is still running publishes it.
    drop(holder);
    assert_eq!(stream.next().unwrap()["type"], "resigned");
}

/// A match whose node has cached a lead that the database no longer has.
struct LostLead {
    game: Game,
    /// The lead that the database has in its place.
    stored_lead: Value,
    /// A reply that is legal only after the cached lead.
    reply_to_cached: Value,
    /// A reply that is legal only after the stored lead.
    reply_to_stored: Value,
}

impl LostLead {
    /// This is the state after a failover that lost one lead, and another lead at the same version.
    fn new(world: &World, node: &Node) -> Self {
        let (game, suits) = loop {
            let game = Game::new(node, json!({"first_dealer": "opponent"}));
            let hands = [0, 1].map(|seat| game.view(seat)["you"]["cards"].clone());
            let of_suit = |seat: usize, suit: char| {
                let mut cards = hands[seat].list().iter();
                cards.find(|card| card.text().ends_with(suit)).cloned()
            };
            // One card of each player, for each suit that both hold.
            let suits = "SHDC"
                .chars()
                .filter_map(|suit| Some([of_suit(0, suit)?, of_suit(1, suit)?]));
            if let [first, second, ..] = &Vec::from_iter(suits)[..] {
                break (game, [first.clone(), second.clone()]);
            }
        };
        let [
            [cached_lead, reply_to_cached],
            [stored_lead, reply_to_stored],
        ] = suits;
        game.send(0, &json!({"card": cached_lead})).ok();
        world.db.tamper(&format!(
            "UPDATE events SET data = jsonb_set(data, '{{card}}', '{stored_lead}')
             WHERE match_id = '{}' AND version = 4",
            game.id
        ));
        Self {
            game,
            stored_lead,
            reply_to_cached,
            reply_to_stored,
        }
    }

    fn reply(&self, card: &Value) -> Answer {
        self.game
            .send(1, &json!({"card": card, "expected_version": 4}))
    }
}

#[test]
fn a_cached_state_that_the_database_has_lost_is_never_served_or_built_on() {
    let (world, node) = World::with_node();

    let read = LostLead::new(&world, &node);
    assert_eq!(read.game.view(1)["hand"]["led"], read.stored_lead);

    let refused = LostLead::new(&world, &node);
    refused
        .reply(&refused.reply_to_cached)
        .refused("must_follow_suit");
    assert_eq!(refused.game.view(1)["hand"]["led"], refused.stored_lead);

    let accepted = LostLead::new(&world, &node);
    let view = accepted.reply(&accepted.reply_to_stored).ok();
    assert_eq!(view["last_trick"]["led"], accepted.stored_lead);
    assert_eq!(view, accepted.game.view(1));
}

#[test]
fn a_log_that_cannot_be_read_or_that_the_rules_refuse_is_an_error() {
    let (world, node) = World::with_node();
    for damage in [
        "UPDATE events SET data = jsonb_set(data, '{seat}', '1') WHERE version = 4",
        "UPDATE events SET data = '{}' WHERE version = 3",
        "DELETE FROM events WHERE version = 2",
        "UPDATE events SET kind = 'claimed' WHERE version = 4",
        "UPDATE events SET data = jsonb_set(data, '{rules}', '2') WHERE version = 1",
    ] {
        let game = Game::new(&node, json!({"first_dealer": "opponent"}));
        game.step();
        world
            .db
            .tamper(&format!("{damage} AND match_id = '{}'", game.id));
        assert_eq!(
            node.get(&game.path("")).outcome(),
            "internal_error",
            "{damage}"
        );
        assert!(
            run(&mut world.command(&["verify"]), b"")
                .unwrap_err()
                .contains(&format!("match {}: event", game.id))
        );
    }
}

#[test]
fn nodes_that_start_together_migrate_once_and_share_a_key() {
    let world = World::empty();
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
