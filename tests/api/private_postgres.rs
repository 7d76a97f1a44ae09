//! The binary with no `DATABASE_URL`.

use std::{fs, os::unix::process::CommandExt, path::Path, process::Command};

use nix::{
    sys::signal::{Signal, kill, killpg},
    unistd::Pid,
};

use crate::{command::fails_with, support::*};

fn on(folder: &Path, arguments: &[&str]) -> Command {
    let mut command = preference(arguments);
    command.env("PREFERENCE_DATA_DIR", folder);
    command
}

#[test]
fn a_match_carries_on_where_it_stood_after_kill_9() {
    let scratch = scratch();
    let folder = scratch
        .path()
        .join(format!("a folder, named 'Ưu tiên' {}", "x".repeat(120)));
    fs::set_permissions(
        &scratch,
        std::os::unix::fs::PermissionsExt::from_mode(0o755),
    )
    .unwrap();
    let mut first = Process::serve(&mut on(&folder, &[]));
    assert!(
        first
            .first_line
            .ends_with(&format!("{}\n", folder.display()))
    );
    let game = Game::start(
        &first.register("linh"),
        &first.register("minh"),
        json!({"hands": 1}),
    );
    game.steps(7);
    let before = game.view(0);
    first.stop(Signal::SIGKILL);

    let mut second = Process::serve(&mut on(&folder, &[]));
    let game = game.at(&second);
    assert!(
        ["version", "hand", "you"]
            .iter()
            .all(|field| game.view(0)[field] == before[field])
    );
    assert_eq!(game.play_out()["version"], 23);
    assert!(second.stop(Signal::SIGTERM).success());
    assert!(!folder.join("postgres/postmaster.pid").exists());
}

#[test]
fn subcommands_share_the_servers_postgres_and_a_second_server_is_refused() {
    let folder = scratch();
    run(
        &mut on(
            folder.path(),
            &["account", "create", "linh", "--password-stdin"],
        ),
        PASSWORD.as_bytes(),
    )
    .unwrap();
    let mut server = Process::serve(on(folder.path(), &[]).process_group(0));
    fails_with(
        &mut on(folder.path(), &[]),
        "another server is already running",
    );
    run(&mut on(folder.path(), &["verify"]), b"").unwrap();
    server.login("linh", PASSWORD).ok();

    // Ctrl-C signals the whole process group in this way.
    killpg(server.pid(), Signal::SIGINT).unwrap();
    assert!(server.wait().success());
    assert!(
        !folder.path().join("postgres/postmaster.pid").exists() && !server.log().contains("WARN"),
        "{}",
        server.log()
    );
}

#[test]
fn a_postgres_that_dies_is_started_again() {
    let folder = scratch();
    let mut server = Process::serve(&mut on(folder.path(), &[]));
    let game = Game::new(&server, json!({}));
    game.step();
    let postmaster = || {
        fs::read_to_string(folder.path().join("postgres/postmaster.pid"))
            .ok()?
            .lines()
            .next()?
            .parse()
            .ok()
    };
    let first = postmaster().unwrap();
    kill(Pid::from_raw(first), Signal::SIGKILL).unwrap();
    eventually("another serves", || {
        postmaster().is_some_and(|pid| pid != first) && server.get(&game.path("")).status == 200
    });
    assert_eq!(game.view(0)["version"], 4);
    server.stop(Signal::SIGTERM);
}

#[test]
fn missing_programs_and_data_of_another_version_are_explained_and_no_data_is_replaced() {
    let (folder, empty) = (scratch(), scratch());
    fails_with(
        on(folder.path(), &[]).env("PREFERENCE_POSTGRES_BIN", empty.path()),
        "cannot find Postgres's `initdb`",
    );
    run(&mut on(folder.path(), &["account", "create", "linh"]), b"").unwrap();

    let marker = folder.path().join("postgres/PG_VERSION");
    let version = fs::read(&marker).unwrap();
    fs::write(&marker, "7.4\n").unwrap();
    fails_with(&mut on(folder.path(), &[]), "is from Postgres 7.4");
    fs::write(&marker, version).unwrap();
    fails_with(
        &mut on(folder.path(), &["account", "create", "linh"]),
        "taken",
    );
}
