//! Backup and restore, through `pg_dump`, `pg_restore` and `psql`.

use std::{
    fs::File,
    io::{self, Write},
    path::Path,
    process::{Command, Stdio},
};

use anyhow::{Context, Result, ensure};

use super::Database;
use crate::{
    local_postgres::program_for,
    store::{self, migrations::ServerInfo},
};

/// Writes a backup. An existing file is replaced only once the new one is complete and on the disk.
pub fn backup(database: &Database, file: &Path) -> Result<()> {
    let file = std::path::absolute(file)?;
    ensure!(
        !file.is_dir(),
        "name a file for the backup, and not a folder"
    );
    let folder = file.parent().context("the backup's path has no folder")?;
    let server = database.server_info()?;
    ensure!(
        !server.is_empty,
        "{} is empty, so there is nothing to back up",
        database.location
    );
    // A temporary file is readable by its owner alone. That matters, since a backup holds the
    // secrets of matches in play.
    let partial = tempfile::Builder::new()
        .prefix(".preference-backup-")
        .tempfile_in(folder);
    let partial = partial.with_context(|| format!("cannot write in {}", folder.display()))?;

    let mut dump = client("pg_dump", database, &server)?;
    let quoted_schema = schema(&server)?.replace('"', "\"\"");
    dump.arg(format!("--schema=\"{quoted_schema}\""));
    let dumped = dump
        .args(["--format=custom", "--no-owner", "--no-privileges", "--file"])
        .arg(partial.path())
        .status()?;
    ensure!(
        dumped.success(),
        "pg_dump failed, and {} is as it was",
        file.display()
    );
    partial.as_file().sync_all()?;
    partial.persist(&file)?;
    Ok(File::open(folder)?.sync_all()?)
}

/// Restores a backup in one transaction, so that a failure leaves the database empty.
pub fn restore(database: &Database, file: &Path) -> Result<()> {
    let dump = File::open(file).with_context(|| format!("cannot open {}", file.display()))?;
    let server = database.server_info()?;
    ensure!(
        server.is_empty,
        "{} is not empty: restore into a new database, or a new data folder, before any \
         server has used it",
        database.location
    );
    // pg_restore turns the backup into an SQL script, and psql runs it. The script passes through
    // this process, which adds `AFTER_RESTORE` to the same transaction.
    let mut pg_restore = program("pg_restore", &server)?
        .args(["--strict-names", "--schema", schema(&server)?])
        .args(["--file=-", "--no-owner", "--no-privileges"])
        .stdin(dump)
        .stdout(Stdio::piped())
        .spawn()?;
    let mut psql = client("psql", database, &server)?
        .args(["--no-psqlrc", "--quiet", "--set=ON_ERROR_STOP=1"])
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .spawn()?;

    let mut script = pg_restore.stdout.take().context("pg_restore has no pipe")?;
    let mut input = psql.stdin.take().context("psql has no pipe")?;
    let copied = input
        .write_all(b"BEGIN;\n")
        .and_then(|()| io::copy(&mut script, &mut input));
    drop(script);
    // Without the COMMIT, psql rolls back when its input ends.
    let is_complete = pg_restore.wait()?.success() && copied.is_ok();
    let committed =
        is_complete && writeln!(input, "{} COMMIT;", store::backup::AFTER_RESTORE).is_ok();
    drop(input);
    ensure!(
        psql.wait()?.success() && committed,
        "{} was not restored, and the database is still empty",
        file.display()
    );

    database.migrate().map(drop)
}

/// Runs the last step of [`restore`] on a database that was rewound in another way, such as from a
/// snapshot.
pub fn after_restore(database: &Database) -> Result<()> {
    store::backup::after_restore(&mut database.connect_migrated()?)
        .map_err(|error| database.unusable(&error))
}

fn schema(server: &ServerInfo) -> Result<&str> {
    server
        .schema
        .as_deref()
        .context("the database's search_path names no schema that exists")
}

/// Finds one of Postgres's programs, in a version that can work with the server.
fn program(name: &str, server: &ServerInfo) -> Result<Command> {
    program_for(name, server.major_version as u32).map(Command::new)
}

/// Prepares one of Postgres's programs to connect to the database. The password stays off its
/// command line, which other users can read.
fn client(name: &str, database: &Database, server: &ServerInfo) -> Result<Command> {
    let (url, password) = database.direct.url_and_password();
    let mut command = program(name, server)?;
    command
        .args(["--no-password", "--dbname", &url])
        .envs(password.map(|password| ("PGPASSWORD", password)));
    Ok(command)
}
