//! The data folder: where it is, what is in it, and its locks.

use std::fmt;
use std::fs::{self, File, Permissions, TryLockError};
use std::os::unix::fs::{MetadataExt, OpenOptionsExt, PermissionsExt};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use etcetera::BaseStrategy;
use nix::fcntl::OFlag;
use nix::unistd::geteuid;

pub const CLUSTER: &str = "postgres";

/// The platform's data folder. Root's is outside its home, which Postgres's user could not enter.
pub fn default_data_dir() -> Result<PathBuf> {
    if geteuid().is_root() {
        return Ok("/var/lib/preference".into());
    }
    let platform = etcetera::base_strategy::choose_native_strategy().context(
        "this user has no home folder: say where to keep the data with PREFERENCE_DATA_DIR",
    )?;
    Ok(platform.data_dir().join("preference"))
}

#[derive(Clone, Copy)]
pub enum Lock {
    /// Held by the one process that may start and stop Postgres.
    Owner,
    /// Held by that process too if it is a server, once Postgres is up.
    Server,
    /// Inherited by every process of Postgres, so it is free exactly when all of them have ended.
    Postgres,
}

#[derive(Clone, Debug)]
pub struct Folder(PathBuf);

impl Folder {
    pub fn open(path: &Path) -> Result<Self> {
        let folder = prepare(path).map(Self).with_context(|| unusable(path))?;
        // Postgres writes the path into a file that it reads by line number.
        ensure!(
            !folder.0.to_string_lossy().contains(['\n', '\r']),
            "Postgres cannot use a path with a line break: choose another folder with PREFERENCE_DATA_DIR"
        );
        ensure!(
            fs::metadata(&folder.0)?.mode() & 0o002 == 0,
            "every user may write to {folder}: run `chmod o-w` on it, or choose another folder with \
             PREFERENCE_DATA_DIR"
        );
        Ok(folder)
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    /// Postgres's own data directory. It appears whole or not at all.
    pub fn cluster(&self) -> PathBuf {
        self.0.join(CLUSTER)
    }

    /// Opens one of our own files, for appending.
    pub fn file(&self, name: &str) -> Result<File> {
        // Root may be working in another user's folder, where a link could point anywhere.
        let mut options = File::options();
        options
            .read(true)
            .append(true)
            .create(true)
            .mode(0o600)
            .custom_flags(OFlag::O_NOFOLLOW.bits());
        options
            .open(self.0.join(name))
            .with_context(|| unusable(&self.0))
    }

    pub fn lock(&self, lock: Lock) -> Result<File> {
        let file = self.lock_file(lock)?;
        file.lock().with_context(|| unusable(&self.0))?;
        Ok(file)
    }

    pub fn try_lock(&self, lock: Lock) -> Result<Option<File>> {
        let file = self.lock_file(lock)?;
        Ok(self.taken(file.try_lock())?.then_some(file))
    }

    pub fn is_locked(&self, lock: Lock) -> Result<bool> {
        // Shared, so that two who only ask do not take each other for the holder.
        Ok(!self.taken(self.lock_file(lock)?.try_lock_shared())?)
    }

    fn lock_file(&self, lock: Lock) -> Result<File> {
        self.file(match lock {
            Lock::Owner => "owner.lock",
            Lock::Server => "server.lock",
            Lock::Postgres => "postgres.lock",
        })
    }

    fn taken(&self, attempt: Result<(), TryLockError>) -> Result<bool> {
        match attempt {
            Ok(()) => Ok(true),
            Err(TryLockError::WouldBlock) => Ok(false),
            Err(TryLockError::Error(error)) => Err(error).with_context(|| unusable(&self.0)),
        }
    }
}

impl fmt::Display for Folder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.display().fmt(f)
    }
}

fn prepare(path: &Path) -> std::io::Result<PathBuf> {
    fs::create_dir_all(path)?;
    let path = path.canonicalize()?;
    // A folder that holds anything, or is sticky like /tmp, may have other uses, so its mode is left alone.
    let metadata = fs::metadata(&path)?;
    let sticky = metadata.mode() & 0o1000 != 0;
    if metadata.uid() == geteuid().as_raw() && !sticky && path.read_dir()?.next().is_none() {
        let mode = if geteuid().is_root() { 0o711 } else { 0o700 };
        fs::set_permissions(&path, Permissions::from_mode(mode))?;
    }
    Ok(path)
}

fn unusable(path: &Path) -> String {
    format!(
        "cannot keep data in {}: run as the user who owns it, or choose another folder with PREFERENCE_DATA_DIR",
        path.display()
    )
}
