//! Chooses the user that Postgres runs as. That is the current user, except for root, which
//! Postgres refuses to run as.

use std::{
    env,
    ffi::OsStr,
    fs, io,
    os::unix::{fs::MetadataExt, process::CommandExt},
    path::Path,
    process::{Command, Stdio},
};

use anyhow::{Context, Result, ensure};
use nix::unistd::{User, geteuid};

use super::folder::Folder;

#[derive(Clone, Copy, Debug)]
pub enum RunAs {
    CurrentUser,
    Other { uid: u32, gid: u32 },
}

impl RunAs {
    pub fn for_folder(folder: &Folder) -> Result<Self> {
        if !geteuid().is_root() {
            return Ok(Self::CurrentUser);
        }
        let cluster = fs::metadata(folder.cluster());
        ensure!(
            !cluster.as_ref().is_ok_and(|cluster| cluster.uid() == 0),
            "{folder}/postgres belongs to root, which Postgres refuses: run `chown -R postgres:` \
             on it"
        );
        let run_as = match cluster.or_else(|_| fs::metadata(folder.path())) {
            Ok(owned) if owned.uid() != 0 => Self::Other {
                uid: owned.uid(),
                gid: owned.gid(),
            },
            // `nobody` is not used, because unrelated services share that user and could read the
            // data.
            _ => {
                let user = User::from_name("postgres")?.context(
                    "Postgres refuses to run as root, and there is no user `postgres`: install \
                     Postgres from the system's packages (scripts/run does), run as an ordinary \
                     user, or set DATABASE_URL",
                )?;
                Self::Other {
                    uid: user.uid.as_raw(),
                    gid: user.gid.as_raw(),
                }
            }
        };
        let mut enter = run_as.shell(r#"cd "$1""#);
        enter.arg(folder.path()).stderr(Stdio::null());
        ensure!(
            enter.status()?.success(),
            "Postgres refuses to run as root, and its own user cannot enter {folder}: set \
             PREFERENCE_DATA_DIR to a folder that other users may pass through, such as \
             /var/lib/preference, or run as an ordinary user"
        );
        Ok(run_as)
    }

    /// Makes this user the owner of `path`.
    pub fn chown(self, path: &Path) -> io::Result<()> {
        match self {
            Self::CurrentUser => Ok(()),
            Self::Other { uid, gid } => std::os::unix::fs::lchown(path, Some(uid), Some(gid)),
        }
    }

    pub fn command(self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        // The environment is cleared to keep out this server's secrets and the `PG*` variables. A
        // locale is set because Postgres does not start without one on macOS.
        let kept = env::vars_os().filter(|(name, _)| name == "PATH" || name == "LD_LIBRARY_PATH");
        command
            .env_clear()
            .envs(kept)
            .env("LC_ALL", "C")
            .current_dir("/")
            .stdin(Stdio::null());
        // Ctrl-C signals the whole process group, and Postgres must outlive the server's last
        // write.
        command.process_group(0);
        if let Self::Other { uid, gid } = self {
            command.uid(uid).gid(gid);
        }
        command
    }

    /// Prepares a shell script. Arguments reach it as `$1`, `$2` and so on, so they need no
    /// quoting.
    pub fn shell(self, script: &str) -> Command {
        let mut command = self.command("/bin/sh");
        command.args(["-c", script, "sh"]);
        command
    }
}
