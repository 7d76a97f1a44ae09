//! `verify` and `rebuild`.

use std::process::Stdio;

use crate::{command::fails_with, support::*};

/// Builds a world in which no node is serving, with a finished rated match, an active one and a
/// waiting one.
fn history() -> (World, Game) {
    let (world, node) = World::with_node();
    let (linh, minh) = (node.register("linh"), node.register("minh"));
    let game = Game::start(&linh, &minh, json!({"rated": true}));
    game.steps(21);
    game.act(1, "/resign").ok();
    Game::start(&linh, &minh, json!({})).steps(1);
    Game::offer(&linh, &minh, json!({}));
    (world, game)
}

#[test]
fn verify_names_a_value_changed_by_hand_in_each_derived_table_and_rebuild_mends_it() {
    let (world, game) = history();
    let (id, linh) = (&game.id, &game.players[0].id);
    for (change, difference) in [
        (
            "UPDATE matches SET version = 7 WHERE rated",
            format!("matches {id} version: is 7, and should be 26"),
        ),
        (
            "UPDATE matches SET turn = 1 - turn",
            " turn: is ".to_owned(),
        ),
        (
            "UPDATE seats SET rating_after = 2000 WHERE rated",
            format!("seats {id} 0 rating_after: is 2000, and should be 1662"),
        ),
        (
            "DELETE FROM seats WHERE rated AND seat = 1",
            format!("seats {id} 1: is missing"),
        ),
        (
            "UPDATE standings SET rating = rating + 0.01",
            format!("standings {linh} rating: is 1662.32"),
        ),
        (
            "UPDATE standings SET totals = jsonb_set(totals, '{rated,wins}', '5')",
            format!("{linh} totals rated wins: is 5"),
        ),
        (
            "UPDATE server_totals SET hands = 9",
            "server_totals hands: is 9, and should be 1".to_owned(),
        ),
        (
            "DELETE FROM matches WHERE rated",
            format!("matches {id}: is missing"),
        ),
    ] {
        world.db.run(change);
        let before = world.db.contents();
        let report = run(&mut world.command(&["verify"]), b"").unwrap_err();
        assert!(report.contains(&difference), "{change}: {report}");
        assert!(world.db.contents() == before, "verify writes nothing");
        run(&mut world.command(&["rebuild"]), b"").unwrap();
        run(&mut world.command(&["verify"]), b"").unwrap();
    }
}

#[test]
fn a_deal_that_the_secret_does_not_give_fails_verify_and_stops_rebuild() {
    let (world, game) = history();
    world.db.tamper(
        "UPDATE events SET data = jsonb_set(data, '{entropy}', '\"other\"') WHERE kind = 'joined'",
    );
    let fault = format!(
        "match {}: event 3 is not the deal that the secret gives",
        game.id
    );
    assert!(
        run(&mut world.command(&["verify"]), b"")
            .unwrap_err()
            .contains(&fault)
    );
    let before = world.db.contents();
    fails_with(
        &mut world.command(&["rebuild"]),
        &format!("nothing was changed: {fault}"),
    );
    assert!(world.db.contents() == before);
}

#[test]
fn verify_is_right_while_matches_finish_and_rebuild_is_refused() {
    let world = World::new();
    let node = world.node(UNLIMITED);
    let (linh, minh) = (node.register("linh"), node.register("minh"));
    std::thread::scope(|scope| {
        let verifying = scope
            .spawn(|| (0..5).try_for_each(|_| run(&mut world.command(&["verify"]), b"").map(drop)));
        while !verifying.is_finished() {
            Game::start(&linh, &minh, json!({"rated": true}))
                .act(0, "/resign")
                .ok();
        }
        verifying.join().unwrap().unwrap();
    });
    fails_with(&mut world.command(&["rebuild"]), "a node is serving");
}

#[test]
fn an_interrupted_rebuild_leaves_nothing_half_done() {
    let (world, _) = history();
    world.db.skip_verify();
    world.db.run("UPDATE server_totals SET hands = 9");
    let holder = world
        .db
        .stall("CREATE TRIGGER midway AFTER INSERT ON seats");
    let before = world.db.contents();
    let mut rebuild = world
        .command(&["rebuild"])
        .stdout(Stdio::null())
        .spawn()
        .unwrap();
    eventually("it is midway", || {
        world.db.connections("wait_event = 'advisory'") == 1
    });
    let pid: i32 = world.db.one(
        "SELECT pid FROM pg_stat_activity
         WHERE datname = current_database() AND wait_event = 'advisory'",
    );
    rebuild.kill().unwrap();
    rebuild.wait().unwrap();
    drop(holder);
    eventually("its connection has gone", || {
        world.db.connections(&format!("pid = {pid}")) == 0
    });
    assert!(world.db.contents() == before);
}
