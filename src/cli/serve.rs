//! Runs the server or the sandbox until SIGTERM or SIGINT.

use std::{net::TcpListener, thread};

use anyhow::Result;
use nix::sys::resource::{Resource, getrlimit, setrlimit};
use tokio::signal::unix::{SignalKind, signal};

use super::output::print;
use crate::{
    clock::Clock,
    config::{Config, Storage},
    database::Database,
    local_postgres::LocalPostgres,
    model::{Error, KeyName, KeyPowers},
    server::{self, Server},
    service::accounts::service_keys,
};

pub fn run(config: Config, storage: &Storage) -> Result<()> {
    let listener = listen(&config)?;
    let database = Database::open(storage, LocalPostgres::serve)?;
    let server = Server::start(config, listener, &database, Clock::default())?;
    serve_until_signal(server, database, "")
}

pub fn sandbox(config: Config) -> Result<()> {
    let listener = listen(&config)?;
    let database = Database::sandbox()?;
    let server = Server::start(config, listener, &database, Clock::movable())?;
    let powers = KeyPowers {
        moderate: true,
        recover: true,
    };
    let name = KeyName("sandbox".to_owned());
    let key = service_keys::create(
        &mut database.connect()?,
        name,
        powers,
        server.app.clock.now(),
    );
    let note = format!(
        "This is a sandbox, whose data is deleted when it exits.\nService key: {}\n",
        key.map_err(Error::for_operator)?.text()
    );
    serve_until_signal(server, database, &note)
}

fn listen(config: &Config) -> Result<TcpListener> {
    // Each stream needs a file descriptor, and the usual soft limit is only 1,024.
    let (_, hard_limit) = getrlimit(Resource::RLIMIT_NOFILE)?;
    setrlimit(Resource::RLIMIT_NOFILE, hard_limit.min(1 << 20), hard_limit).ok();
    server::listen(config.listen, "--listen or PREFERENCE_LISTEN")
}

fn serve_until_signal(server: Server, database: Database, note: &str) -> Result<()> {
    tokio::runtime::Builder::new_current_thread()
        .enable_io()
        .build()?
        .block_on(async {
            let mut terminate = signal(SignalKind::terminate())?;
            let mut interrupt = signal(SignalKind::interrupt())?;
            let url = server.app.config.local_url();
            let line = format!(
                "Preference is serving at {url} (API explorer: {url}/docs), with its data in {}\n{note}",
                database.location
            );
            // A full pipe blocks the write, which must not keep the signals from being heard.
            thread::spawn(move || print(line));
            tokio::select! {
                _ = terminate.recv() => anyhow::Ok(()),
                _ = interrupt.recv() => Ok(()),
            }
        })?;

    tracing::info!("stopping");
    drop(server);
    drop(database);
    tracing::info!("stopped");
    Ok(())
}
