//! A node counts as serving, and clocks run, only while moves are possible.

use std::{
    io::{Read, Write},
    net::TcpStream,
    thread,
};

use crate::support::*;

#[test]
fn a_lock_that_keeps_players_from_moving_is_an_outage() {
    let locks = [
        "LOCK events IN SHARE MODE",
        "LOCK endpoints",
        "LOCK accounts",
        "LOCK logins IN SHARE MODE",
        "LOCK seats IN SHARE MODE",
        "LOCK finish_counter",
        "SELECT FROM server_totals FOR UPDATE",
    ];
    let (world, node) = World::with_node();
    for lock in locks {
        let game = Game::new(&node, json!({"turn_seconds": 5}));
        let mut holder = world.db.connect();
        holder.batch_execute(&format!("BEGIN; {lock}")).unwrap();
        // A beat that began before the lock may still get through.
        eventually(&format!("{lock} stops the beats"), || {
            world.jump(3);
            node.get("/readyz").status == 503
        });
        world.jump(6);
        holder.batch_execute("COMMIT").unwrap();
        let deadline = game.view(0)["turn"]["deadline"].time();
        assert_eq!(deadline, world.in_seconds(5), "{lock}");
    }
}

/// Makes the inserts into a table fail for which `condition` holds. Statements with no rows work.
fn fail_inserts(world: &World, table: &str, condition: &str) {
    world.db.run(&format!(
        "CREATE FUNCTION fail() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE ''no''; END';
         CREATE TRIGGER fail BEFORE INSERT ON {table} FOR EACH ROW WHEN ({condition})
         EXECUTE FUNCTION fail()"
    ));
}

#[test]
fn a_fault_that_fails_every_move_stops_even_a_node_that_gets_none() {
    let (world, [node, idle]) = World::with_two_nodes();
    for table in ["events", "finishes"] {
        let game = Game::new(&node, json!({"turn_seconds": 5}));
        fail_inserts(&world, table, "true");
        game.act(0, "/resign").refused("internal_error");
        eventually("both nodes stop serving", || {
            world.jump(3);
            node.get("/readyz").status == 503 && idle.get("/readyz").status == 503
        });
        world.jump(6);

        world.db.run("DROP FUNCTION fail CASCADE");
        eventually("both serve again", || {
            node.get("/readyz").status == 200 && idle.get("/readyz").status == 200
        });
        let deadline = game.at(&idle).view(0)["turn"]["deadline"].time();
        assert_eq!(deadline, world.in_seconds(5), "{table}");
    }
}

#[test]
fn one_match_that_cannot_be_written_stops_no_other_clock() {
    let (world, node) = World::with_node();
    let bad = Game::new(&node, json!({}));
    let good = Game::new(&node, json!({"turn_seconds": 5}));
    fail_inserts(&world, "events", &format!("NEW.match_id = '{}'", bad.id));
    let (seat, body) = bad.next_move();
    bad.send(seat, &body).refused("internal_error");

    world.advance(6);
    assert_eq!(good.view(0)["result"]["reason"], "timeout");
    // The rehearsal that told the two cases apart has left nothing behind.
    assert_eq!(world.db.count("matches"), 2);
    assert_eq!(world.db.count("endpoints"), 0);
    assert_eq!(world.db.one::<i64>("SELECT matches FROM server_totals"), 1);
}

#[test]
fn the_time_that_a_move_waits_in_the_server_comes_off_nobodys_clock() {
    let (world, node) = World::with_node();
    let game = Game::new(&node, json!({"turn_seconds": 5, "bank_seconds": 10}));
    let (seat, body) = game.next_move();
    let holder = world.db.lock_match(&game.id);
    let view = thread::scope(|scope| {
        let sent = scope.spawn(|| game.send(seat, &body).ok());
        world.db.await_blocked_writes(1);
        world.advance(8);
        drop(holder);
        sent.join().unwrap()
    });
    assert_eq!(view["turn"]["deadline"].time(), world.in_seconds(15));
    assert_eq!(game.step()["players"], view["players"]);
    run(&mut world.command(&["verify"]), b"").unwrap();
}

#[test]
fn streams_are_refused_while_there_are_still_files_for_other_requests() {
    let world = World::new();
    let node = Process::with_256_files(&world.command(UNLIMITED));
    let game = Game::new(&node, json!({}));

    let mut statuses = Vec::new();
    let mut connections = Vec::new();
    for _ in 0..300 {
        let mut connection = TcpStream::connect(node.url.trim_start_matches("http://")).unwrap();
        connection.set_read_timeout(Some(PATIENCE)).unwrap();
        let path = game.path("/stream");
        write!(connection, "GET {path} HTTP/1.1\r\nHost: test\r\n\r\n").unwrap();
        let mut status = [0; 12];
        connection.read_exact(&mut status).unwrap();
        statuses.push(String::from_utf8_lossy(&status[9..]).into_owned());
        connections.push(connection);
    }
    statuses.dedup();
    assert_eq!(statuses, ["200", "503"]);
    game.step();

    drop(connections);
    eventually("there is room again", || {
        let answer = node.open("GET", &game.path("/stream"), vec![]);
        answer.unwrap().status() == 200
    });
}
