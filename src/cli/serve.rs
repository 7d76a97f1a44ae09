//! Serving, until a signal says to stop.

use anyhow::Result;
use nix::sys::resource::{Resource, getrlimit, setrlimit};
use tokio::signal::unix::{SignalKind, signal};

use super::output::say;
use crate::{
    app::Clock,
    config::{Config, Storage},
    database::Database,
    local_postgres::LocalPostgres,
    server::{self, Server},
};

pub fn run(config: Config, storage: &Storage) -> Result<()> {
    // Each stream is an open file, and the usual soft limit is 1,024.
    let (_, most_files) = getrlimit(Resource::RLIMIT_NOFILE)?;
    setrlimit(Resource::RLIMIT_NOFILE, most_files.min(1 << 20), most_files).ok();

    let listener = server::listen(config.listen, "--listen or PREFERENCE_LISTEN")?;
    let database = Database::open(storage, LocalPostgres::serve)?;
    let server = Server::start(config, listener, &database, Clock::default())?;

    tokio::runtime::Builder::new_current_thread()
        .enable_io()
        .build()?
        .block_on(async {
            let (mut terminate, mut interrupt) = (
                signal(SignalKind::terminate())?,
                signal(SignalKind::interrupt())?,
            );
            let url = server.app.config.local_url();
            say(format_args!(
                "Preference is serving at {url} (API explorer: {url}/docs), with its data in {}\n",
                database.location
            ))?;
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
