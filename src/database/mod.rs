//! The Postgres that this process works on: the one that the settings name, or else the private
//! one.

mod backup;

use std::path::Path;

use anyhow::{Result, anyhow, ensure};
pub use backup::{after_restore, backup, restore};
use url::Url;

use crate::{
    config::Storage,
    local_postgres::{LocalPostgres, default_data_dir},
    model::Error,
    store::{
        self, Conn, Target,
        migrations::{self, ServerInfo},
    },
};

pub struct Database {
    /// The database as requests reach it, which may be through a pooler.
    pub target: Target,
    /// The database without any pooler in between.
    pub direct: Target,
    /// Where the data lives, with no password in it.
    pub location: String,
    /// The setting that an error message points to if the database cannot be reached.
    setting: &'static str,
    _private: Option<LocalPostgres>,
}

impl Database {
    /// Opens the database that the settings name. If they name none, `start` is called to start or
    /// find the private Postgres.
    pub fn open(storage: &Storage, start: fn(&Path) -> Result<LocalPostgres>) -> Result<Self> {
        let direct = storage.direct_database_url.as_deref();
        if let Some(url) = &storage.database_url {
            return Self::at(url, direct);
        }
        ensure!(
            direct.is_none(),
            "PREFERENCE_DIRECT_DATABASE_URL is set without DATABASE_URL: set both, or neither"
        );
        let folder =
            std::path::absolute(storage.data_dir.clone().map_or_else(default_data_dir, Ok)?)?;
        let private = start(&folder)?;
        let location = folder.display().to_string();
        let database = Self::at(private.url(), None)?;
        Ok(Self {
            location,
            setting: "the private Postgres's log in that folder",
            _private: Some(private),
            ..database
        })
    }

    pub fn at(url: &str, direct: Option<&str>) -> Result<Self> {
        for (setting, url) in [
            ("DATABASE_URL", Some(url)),
            ("PREFERENCE_DIRECT_DATABASE_URL", direct),
        ] {
            ensure!(
                url.is_none_or(|url| ["postgres://", "postgresql://"]
                    .iter()
                    .any(|scheme| url.trim().starts_with(scheme))),
                "{setting} is no Postgres URL: write it as postgres://user:password@host:5432/database, or unset it"
            );
        }
        Ok(Self {
            target: Target::new(url, direct.is_some()),
            direct: Target::new(direct.unwrap_or(url), false),
            location: without_credentials(url.trim()),
            setting: if direct.is_some() {
                "PREFERENCE_DIRECT_DATABASE_URL"
            } else {
                "DATABASE_URL"
            },
            _private: None,
        })
    }

    /// Opens a new connection, without any pooler in between.
    pub fn connect(&self) -> Result<Conn> {
        self.direct
            .connect()
            .map_err(|error| self.unreachable(self.setting, &error))
    }

    /// Checks the connection that requests will use.
    pub fn check_target(&self) -> Result<()> {
        let mut conn = self
            .target
            .connect()
            .map_err(|error| self.unreachable("DATABASE_URL", &error))?;
        store::check_settings(&mut conn).map_err(|error| self.unusable(&error))
    }

    /// A connection for a command that only reads or repairs, and so must not migrate in passing.
    pub fn connect_migrated(&self) -> Result<Conn> {
        let pending = self.query(migrations::pending)?;
        ensure!(
            pending == 0,
            "{} is empty or from an older version: run `preference migrate` first",
            self.location
        );
        self.connect()
    }

    pub fn server_info(&self) -> Result<ServerInfo> {
        self.query(migrations::server_info)
    }

    /// Runs a function of the store on a new connection.
    fn query<T>(&self, query: fn(&mut Conn) -> Result<T, Error>) -> Result<T> {
        query(&mut self.connect()?).map_err(|error| self.unusable(&error))
    }

    fn unreachable(&self, setting: &str, error: &Error) -> anyhow::Error {
        anyhow!(
            "cannot connect to {}: {}. Check {setting}, and that Postgres is running",
            self.location,
            error.cause()
        )
    }

    fn unusable(&self, error: &Error) -> anyhow::Error {
        anyhow!("cannot use {}: {}", self.location, error.cause())
    }

    /// Returns how many migrations were run.
    pub fn migrate(&self) -> Result<usize> {
        self.query(migrations::migrate)
    }
}

fn without_credentials(url: &str) -> String {
    // With a bare `/`, `?` or `#` in the password, a URL parses into other parts than were meant.
    let hosts_and_name = url
        .rsplit_once('@')
        .map_or(url.split_once("://").unwrap_or_default().1, |(_, rest)| {
            rest
        });
    let hosts_and_name = hosts_and_name.split('?').next().unwrap_or_default();
    let in_query =
        Url::parse(url).is_ok_and(|url| url.query().is_some_and(|query| query.contains('@')));
    format!("postgres://{}", if in_query { "…" } else { hosts_and_name })
}
