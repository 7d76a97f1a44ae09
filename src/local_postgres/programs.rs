//! Finds Postgres's programs, which most platforms keep off `PATH`, and often in several versions.

use std::cmp::Reverse;
use std::env;
use std::path::{self, Path, PathBuf};

use anyhow::{Result, anyhow};

use super::run_as::RunAs;

const OVERRIDE: &str = "PREFERENCE_POSTGRES_BIN";

/// A folder, how the name of each version in it starts, and where that version has its programs.
const PLACES: [(&str, &str, &str); 9] = [
    ("/usr/lib/postgresql", "", "bin"),         // Debian
    ("/usr", "pgsql-", "bin"),                  // RHEL
    ("/usr/lib", "postgresql", "bin"),          // SUSE
    ("/usr/libexec", "postgresql", ""),         // Alpine
    ("/opt", "pgsql-", "bin"),                  // Arch
    ("/opt/homebrew/opt", "postgresql", "bin"), // Homebrew
    ("/usr/local/opt", "postgresql", "bin"),    // Homebrew on Intel
    ("/Applications/Postgres.app/Contents/Versions", "", "bin"), // Postgres.app
    ("/usr/local", "pgsql", "bin"),             // built from source
];

/// Finds a program such as `psql`, of the newest version installed.
pub fn program(name: &str) -> Result<PathBuf> {
    program_for(name, u32::MAX)
}

/// The same, but of a server's own major version if that is installed. An older `pg_dump` refuses a newer server, and a
/// newer one writes what an older server cannot read.
pub fn program_for(name: &str, server: u32) -> Result<PathBuf> {
    let folders = folders();
    let found = folders
        .iter()
        .map(|folder| folder.join(name))
        .filter(|path| path.is_file());
    let versioned = found.filter_map(|path| Some((major_version(&path, RunAs::Ours)?, path)));
    let best = versioned.min_by_key(|&(major, _)| Reverse((major == server, major)));
    best.map(|(_, path)| path).ok_or_else(|| missing(name))
}

/// One version of the server's programs.
#[derive(Debug)]
pub struct Installation {
    pub bin: PathBuf,
    pub major: u32,
}

/// Those that the user can run, newest first.
pub fn installations(folders: &[PathBuf], run_as: RunAs) -> Vec<Installation> {
    let mut found: Vec<_> = folders
        .iter()
        .filter(|bin| bin.join("initdb").is_file())
        .filter_map(|bin| {
            Some(Installation {
                major: major_version(&bin.join("postgres"), run_as)?,
                bin: bin.clone(),
            })
        })
        .collect();
    found.sort_by_key(|installation| Reverse(installation.major));
    found
}

pub fn folders() -> Vec<PathBuf> {
    if let Some(only) = overridden() {
        return vec![only];
    }
    let path = env::var_os("PATH").unwrap_or_default();
    let mut folders: Vec<_> = env::split_paths(&path)
        .filter(|folder| folder.is_absolute())
        .collect();
    for (parent, prefix, bin) in PLACES {
        let entries = Path::new(parent).read_dir().into_iter().flatten().flatten();
        let versions =
            entries.filter(|entry| entry.file_name().to_string_lossy().starts_with(prefix));
        folders.extend(versions.map(|entry| entry.path().join(bin)));
    }
    folders
}

pub fn missing(name: &str) -> anyhow::Error {
    match overridden() {
        Some(only) => anyhow!(
            "cannot find Postgres's `{name}` in {}, or cannot run it: set {OVERRIDE} to the folder of Postgres's \
             programs, or unset it and install Postgres",
            only.display()
        ),
        None => anyhow!(
            "cannot find Postgres's `{name}`: install Postgres (`apt install postgresql`, `dnf install \
             postgresql-server` or `brew install postgresql@18`; scripts/run does it for you), or set {OVERRIDE} to \
             the folder of its programs"
        ),
    }
}

fn overridden() -> Option<PathBuf> {
    path::absolute(env::var_os(OVERRIDE)?).ok()
}

/// Each program answers like `postgres (PostgreSQL) 15.18 (Debian 15.18-0+deb12u1)`, or `... 19beta1`.
fn major_version(program: &Path, run_as: RunAs) -> Option<u32> {
    let answer = String::from_utf8(
        run_as
            .command(program)
            .arg("--version")
            .output()
            .ok()?
            .stdout,
    )
    .ok()?;
    answer
        .split_whitespace()
        .nth(2)?
        .split(|c: char| !c.is_ascii_digit())
        .next()?
        .parse()
        .ok()
}
