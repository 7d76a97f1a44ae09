//! `backup` and `restore`, through Postgres's own programs.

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
    let draft = tempfile::Builder::new()
        .prefix(".preference-backup-")
        .tempfile_in(folder);
    let draft = draft.with_context(|| format!("cannot write in {}", folder.display()))?;

    let mut dump = client("pg_dump", database, &server)?;
    dump.arg(format!(
        "--schema=\"{}\"",
        schema(&server)?.replace('"', "\"\"")
    ));
    let dumped = dump
        .args(["--format=custom", "--no-owner", "--no-privileges", "--file"])
        .arg(draft.path())
        .status()?;
    ensure!(
        dumped.success(),
        "pg_dump failed, and {} is as it was",
        file.display()
    );
    draft.as_file().sync_all()?;
    draft.persist(&file)?;
    Ok(File::open(folder)?.sync_all()?)
}

/// Restores a backup in one transaction, so that a failure leaves the database empty.
pub fn restore(database: &Database, file: &Path) -> Result<()> {
    let dump = File::open(file).with_context(|| format!("cannot open {}", file.display()))?;
    let server = database.server_info()?;
    ensure!(
        server.is_empty,
        "{} is not empty: restore into a new database, or a new data folder, before any server has used it",
        database.location
    );
    let mut reader = program("pg_restore", &server)?;
    reader
        .args(["--strict-names", "--schema"])
        .arg(schema(&server)?);
    let mut reader = reader
        .args(["--file=-", "--no-owner", "--no-privileges"])
        .stdin(dump)
        .stdout(Stdio::piped())
        .spawn()?;
    let mut writer = client("psql", database, &server)?;
    writer
        .args(["--no-psqlrc", "--quiet", "--set=ON_ERROR_STOP=1"])
        .stdin(Stdio::piped())
        .stdout(Stdio::null());
    let mut writer = writer.spawn()?;

    let (mut script, mut input) = reader
        .stdout
        .take()
        .zip(writer.stdin.take())
        .context("the programs have no pipes")?;
    let copied = input
        .write_all(b"BEGIN;\n")
        .and_then(|()| io::copy(&mut script, &mut input));
    drop(script);
    // Without the COMMIT, psql rolls back when its input ends.
    let is_whole = reader.wait()?.success() && copied.is_ok();
    let committed = is_whole && writeln!(input, "{} COMMIT;", store::backup::AFTER_RESTORE).is_ok();
    drop(input);
    ensure!(
        writer.wait()?.success() && committed,
        "{} was not restored, and the database is still empty",
        file.display()
    );

    database.migrate().map(drop)
}

/// Does what `restore` would have done, for a database that Postgres's own means have taken back in
/// time.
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

/// One of Postgres's programs, in a version that can work with the server.
fn program(name: &str, server: &ServerInfo) -> Result<Command> {
    program_for(name, server.major_version as u32).map(Command::new)
}

/// One of Postgres's programs, set up to connect to the database. The password stays off its
/// command line, which other users can read.
fn client(name: &str, database: &Database, server: &ServerInfo) -> Result<Command> {
    let (url, password) = database.direct.url_and_password();
    let mut command = program(name, server)?;
    command
        .args(["--no-password", "--dbname", &url])
        .envs(password.map(|password| ("PGPASSWORD", password)));
    Ok(command)
}
