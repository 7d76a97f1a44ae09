//! The user that Postgres runs as: ourselves, unless we are root, which it refuses.

use std::ffi::OsStr;
use std::os::unix::fs::MetadataExt;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Command, Stdio};
use std::{env, fs, io};

use anyhow::{Context, Result, ensure};
use nix::unistd::{User, geteuid};

use super::folder::Folder;

#[derive(Clone, Copy, Debug)]
pub enum RunAs {
    Ours,
    Other { uid: u32, gid: u32 },
}

impl RunAs {
    pub fn for_folder(folder: &Folder) -> Result<Self> {
        if !geteuid().is_root() {
            return Ok(Self::Ours);
        }
        let run_as = match fs::metadata(folder.cluster()) {
            Ok(cluster) => {
                ensure!(
                    cluster.uid() != 0,
                    "{folder}/postgres belongs to root, which Postgres refuses: run `chown -R postgres:` on it"
                );
                Self::Other {
                    uid: cluster.uid(),
                    gid: cluster.gid(),
                }
            }
            // Not `nobody`: unrelated services share that user, and each of them could then read the data.
            Err(_) => {
                let user = User::from_name("postgres")?.context(
                    "Postgres refuses to run as root, and there is no user `postgres`: install Postgres from the \
                     system's packages (scripts/run does), run as an ordinary user, or set DATABASE_URL",
                )?;
                Self::Other {
                    uid: user.uid.as_raw(),
                    gid: user.gid.as_raw(),
                }
            }
        };
        ensure!(
            run_as
                .shell(r#"cd "$1""#)
                .arg(folder.path())
                .stderr(Stdio::null())
                .status()?
                .success(),
            "Postgres refuses to run as root, and its own user cannot enter {folder}: set PREFERENCE_DATA_DIR to a \
             folder that other users may pass through, such as /var/lib/preference, or run as an ordinary user"
        );
        Ok(run_as)
    }

    pub fn give(self, path: &Path) -> io::Result<()> {
        match self {
            Self::Ours => Ok(()),
            Self::Other { uid, gid } => std::os::unix::fs::lchown(path, Some(uid), Some(gid)),
        }
    }

    pub fn command(self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        // Our secrets and the `PG` variables stay out. On macOS, Postgres does not start without a locale.
        let kept = env::vars_os().filter(|(name, _)| name == "PATH" || name == "LD_LIBRARY_PATH");
        command
            .env_clear()
            .envs(kept)
            .env("LC_ALL", "C")
            .current_dir("/")
            .stdin(Stdio::null());
        // Ctrl-C goes to our whole group, and Postgres must outlive our last write.
        command.process_group(0);
        if let Self::Other { uid, gid } = self {
            command.uid(uid).gid(gid);
        }
        command
    }

    /// Arguments added to this reach the script as `$1` and on, so nothing needs quoting.
    pub fn shell(self, script: &str) -> Command {
        let mut command = self.command("/bin/sh");
        command.args(["-c", script, "sh"]);
        command
    }
}
