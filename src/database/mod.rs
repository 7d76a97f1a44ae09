//! Opens the Postgres that the settings name, or the private one if they name none.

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
    /// Keeps the private Postgres running for as long as this value lives.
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
        let folder = match &storage.data_dir {
            Some(folder) => folder.clone(),
            None => default_data_dir()?,
        };
        let folder = std::path::absolute(folder)?;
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

    /// Describes the database at `url`, without connecting. If `direct` is given, `url` is a
    /// transaction pooler and `direct` is Postgres itself.
    pub fn at(url: &str, direct: Option<&str>) -> Result<Self> {
        check_scheme("DATABASE_URL", url)?;
        if let Some(direct) = direct {
            check_scheme("PREFERENCE_DIRECT_DATABASE_URL", direct)?;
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

    /// Opens a connection, and fails if migrations are pending. It is for commands that only read
    /// or repair, and so must not migrate as a side effect.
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

    /// Runs the pending migrations, and returns their number.
    pub fn migrate(&self) -> Result<usize> {
        self.query(migrations::migrate)
    }
}

fn check_scheme(setting: &str, url: &str) -> Result<()> {
    let url = url.trim();
    ensure!(
        url.starts_with("postgres://") || url.starts_with("postgresql://"),
        "{setting} is no Postgres URL: write it as postgres://user:password@host:5432/database, or \
         unset it"
    );
    Ok(())
}

/// Shortens a URL to its hosts and database name, so that it is safe to print.
fn without_credentials(url: &str) -> String {
    // The text is cut at its last `@` and not parsed, because an unescaped `/`, `?` or `#` in the
    // password would make a parser take part of the password for something else.
    let after_credentials = match url.rsplit_once('@') {
        Some((_, rest)) => rest,
        None => url.split_once("://").unwrap_or_default().1,
    };
    let hosts_and_name = after_credentials.split('?').next().unwrap_or_default();
    // If that `@` is in the query, what follows it may be the rest of a `password` parameter.
    let in_query =
        Url::parse(url).is_ok_and(|url| url.query().is_some_and(|query| query.contains('@')));
    format!("postgres://{}", if in_query { "…" } else { hosts_and_name })
}
