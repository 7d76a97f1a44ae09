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
    model,
    store::{self, Conn},
};

/// The file is replaced only by a whole backup that is on the disk.
pub fn backup(database: &Database, file: &Path) -> Result<()> {
    let file = std::path::absolute(file)?;
    let folder = file
        .parent()
        .filter(|_| !file.is_dir())
        .context("name a file for the backup, and not a folder")?;
    ensure!(
        !database.is_empty()?,
        "{} is empty, so there is nothing to back up",
        database.location
    );
    // Only its owner can read it, since it holds the secrets of matches in play.
    let draft = tempfile::Builder::new()
        .prefix(".preference-backup-")
        .tempfile_in(folder);
    let draft = draft.with_context(|| format!("cannot write in {}", folder.display()))?;

    let mut dump = client("pg_dump", database)?;
    dump.arg(format!(
        "--schema=\"{}\"",
        ask(database, store::backup::schema)?.replace('"', "\"\"")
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

/// All in one transaction, so a failure leaves the database empty.
pub fn restore(database: &Database, file: &Path) -> Result<()> {
    let dump = File::open(file).with_context(|| format!("cannot open {}", file.display()))?;
    ensure!(
        database.is_empty()?,
        "{} is not empty: restore into a new database, or a new data folder, before any server has used it",
        database.location
    );
    let mut reader = program("pg_restore", database)?;
    reader
        .args(["--strict-names", "--schema"])
        .arg(ask(database, store::backup::schema)?);
    let mut reader = reader
        .args(["--file=-", "--no-owner", "--no-privileges"])
        .stdin(dump)
        .stdout(Stdio::piped())
        .spawn()?;
    let mut writer = client("psql", database)?;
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

/// Does what `restore` would have done, for a database that Postgres's own means have taken back in time.
pub fn after_restore(database: &Database) -> Result<()> {
    store::backup::after_restore(&mut database.connect_migrated()?)
        .map_err(|error| database.unusable(&error))
}

fn ask<T>(database: &Database, query: fn(&mut Conn) -> model::Result<T>) -> Result<T> {
    query(&mut database.connect()?).map_err(|error| database.unusable(&error))
}

fn program(name: &str, database: &Database) -> Result<Command> {
    program_for(name, ask(database, store::major_version)?).map(Command::new)
}

/// One of Postgres's programs, aimed at the database. The password stays off its command line, which others can read.
fn client(name: &str, database: &Database) -> Result<Command> {
    let (url, password) = database.direct.url_and_password();
    let mut command = program(name, database)?;
    command
        .args(["--no-password", "--dbname", &url])
        .envs(password.map(|password| ("PGPASSWORD", password)));
    Ok(command)
}
