//! Brings a database up to this build's schema.

use diesel::{migration::MigrationSource, pg::Pg};
use diesel_migrations::{EmbeddedMigrations, MigrationHarness, embed_migrations};

use super::{Conn, sql::sql};
use crate::model::{Error, Result};

const MIGRATIONS: EmbeddedMigrations = embed_migrations!();

/// Runs all that is pending or nothing, and returns how many migrations that was. Nodes that start together take turns.
pub fn migrate(conn: &mut Conn) -> Result<usize> {
    let begin = "BEGIN ISOLATION LEVEL READ COMMITTED; SET LOCAL enable_seqscan = on; SET LOCAL lock_timeout = 0";
    conn.transaction_from(begin, |tx| {
        sql("SELECT pg_advisory_xact_lock(hashtext('preference migrations'), 0)").run(tx)?;
        let pending = pending(tx)?;
        if pending > 0 {
            // A migration that waited behind a backup would have every serving node wait behind itself.
            sql("SET LOCAL lock_timeout = '1s'").run(tx)?;
            tx.pg
                .run_pending_migrations(MIGRATIONS)
                .map_err(Error::internal)?;
        }
        Ok(pending)
    })
}

/// How many migrations the database lacks. One that is ahead of this build is an error.
pub fn pending(conn: &mut Conn) -> Result<usize> {
    check_server(conn)?;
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

pub fn major_version(conn: &mut Conn) -> Result<u32> {
    Ok(sql("SELECT current_setting('server_version_num')::int / 10000").row::<i32>(conn)? as u32)
}

fn check_server(conn: &mut Conn) -> Result<()> {
    match (
        major_version(conn)?,
        sql("SELECT current_setting('server_encoding')").row::<String>(conn)?,
    ) {
        (major @ ..14, _) => Err(Error::internal(format_args!(
            "this is Postgres {major}: use 14 or newer"
        ))),
        (_, encoding) if encoding != "UTF8" => Err(Error::internal(format_args!(
            "its encoding is {encoding}: create it with ENCODING 'UTF8'"
        ))),
        _ => Ok(()),
    }
}
