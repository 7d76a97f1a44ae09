//! Brings a database up to this build's schema.

use diesel::{migration::MigrationSource, pg::Pg};
use diesel_migrations::{EmbeddedMigrations, MigrationHarness, embed_migrations};

use super::{Conn, sql::sql, types::row};
use crate::model::{Error, Result};

const MIGRATIONS: EmbeddedMigrations = embed_migrations!();

/// Runs all pending migrations in one transaction, and returns how many there were. Nodes that
/// start together take turns.
pub fn migrate(conn: &mut Conn) -> Result<usize> {
    let begin = "BEGIN ISOLATION LEVEL READ COMMITTED;
                 SET LOCAL enable_seqscan = on; SET LOCAL lock_timeout = 0";
    conn.transaction_from(begin, |tx| {
        sql("SELECT pg_advisory_xact_lock(hashtext('preference migrations'), 0)").run(tx)?;
        let pending = pending(tx)?;
        if pending > 0 {
            // A migration that waited for a lock, for example behind a backup, would block every
            // serving node while it waited.
            sql("SET LOCAL lock_timeout = '1s'").run(tx)?;
            tx.pg
                .run_pending_migrations(MIGRATIONS)
                .map_err(Error::internal)?;
        }
        Ok(pending)
    })
}

/// How many migrations the database lacks. Fails if it has one that this build does not know.
pub fn pending(conn: &mut Conn) -> Result<usize> {
    server_info(conn)?.require_supported()?;
    let known = MigrationSource::<Pg>::migrations(&MIGRATIONS).map_err(Error::internal)?;
    if sql("SELECT to_regclass('__diesel_schema_migrations') IS NULL").row(conn)? {
        return Ok(known.len());
    }
    let applied: Vec<String> =
        sql("SELECT version::text FROM __diesel_schema_migrations").rows(conn)?;
    match applied.iter().find(|&version| {
        known
            .iter()
            .all(|ours| ours.name().version().to_string() != *version)
    }) {
        None => Ok(known.len() - applied.len()),
        Some(unknown) => Err(Error::internal(format_args!(
            "it has migration {unknown}, which this build does not know, so it belongs to a newer Preference or to \
             another program. Upgrade, or use another database. Nothing was changed"
        ))),
    }
}

row! {
    /// What the database says about itself.
    pub struct ServerInfo {
        pub major_version: i32,
        encoding: String,
        /// The schema that holds our tables. A managed Postgres has others, which we may neither
        /// read nor create.
        pub schema: Option<String>,
        /// Whether that schema has no table.
        pub is_empty: bool,
    }
}

pub fn server_info(conn: &mut Conn) -> Result<ServerInfo> {
    sql("SELECT current_setting('server_version_num')::int / 10000,
                current_setting('server_encoding'),
                current_schema()::text,
                NOT EXISTS (SELECT FROM pg_tables WHERE schemaname = current_schema())")
    .row(conn)
}

impl ServerInfo {
    fn require_supported(&self) -> Result<()> {
        let Self {
            major_version,
            encoding,
            ..
        } = self;
        if *major_version < 14 {
            return Err(Error::internal(format_args!(
                "this is Postgres {major_version}: use 14 or newer"
            )));
        }
        if encoding != "UTF8" {
            return Err(Error::internal(format_args!(
                "its encoding is {encoding}: create it with ENCODING 'UTF8'"
            )));
        }
        Ok(())
    }
}
