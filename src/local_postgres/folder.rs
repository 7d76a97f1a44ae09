//! The data folder: its default location, its files and its locks.

use std::{
    fmt,
    fs::{self, File, Permissions, TryLockError},
    os::unix::fs::{MetadataExt, OpenOptionsExt, PermissionsExt},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use etcetera::BaseStrategy;
use nix::{fcntl::OFlag, unistd::geteuid};

pub const CLUSTER: &str = "postgres";

/// Returns the platform's data folder. For root it is outside the home folder, which the user that
/// Postgres runs as could not enter.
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
    /// Also held by the owner if it is a server, from the moment that Postgres is up.
    Server,
    /// Inherited by every process of Postgres, so it is free exactly when all of them have ended.
    Postgres,
}

#[derive(Clone, Debug)]
pub struct Folder(PathBuf);

impl Folder {
    pub fn open(path: &Path) -> Result<Self> {
        let folder = prepare(path).map(Self).with_context(|| unusable(path))?;
        // Postgres writes this path into its pid file, which it reads by line number.
        ensure!(
            !folder.0.to_string_lossy().contains(['\n', '\r']),
            "Postgres cannot use a path with a line break: choose another folder with \
             PREFERENCE_DATA_DIR"
        );
        ensure!(
            fs::metadata(&folder.0)?.mode() & 0o002 == 0,
            "every user may write to {folder}: run `chmod o-w` on it, or choose another folder \
             with PREFERENCE_DATA_DIR"
        );
        Ok(folder)
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    /// The path of Postgres's own data directory, which is created atomically.
    pub fn cluster(&self) -> PathBuf {
        self.0.join(CLUSTER)
    }

    /// Opens or creates a file in the folder, for reading and appending.
    pub fn open_file(&self, name: &str) -> Result<File> {
        // Symbolic links are not followed. Root may be working in another user's folder, where a
        // link could point to any file.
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
        Ok(self.was_acquired(file.try_lock())?.then_some(file))
    }

    pub fn is_locked(&self, lock: Lock) -> Result<bool> {
        // The probe takes a shared lock, so that two probes do not mistake each other for the
        // holder.
        Ok(!self.was_acquired(self.lock_file(lock)?.try_lock_shared())?)
    }

    fn lock_file(&self, lock: Lock) -> Result<File> {
        self.open_file(match lock {
            Lock::Owner => "owner.lock",
            Lock::Server => "server.lock",
            Lock::Postgres => "postgres.lock",
        })
    }

    fn was_acquired(&self, attempt: Result<(), TryLockError>) -> Result<bool> {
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

/// Creates the folder if necessary, makes a new one private, and returns its canonical path.
fn prepare(path: &Path) -> std::io::Result<PathBuf> {
    fs::create_dir_all(path)?;
    let path = path.canonicalize()?;
    // A folder that is not empty, or is sticky like /tmp, may have other uses, so its mode is kept.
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
        "cannot keep data in {}: run as the user who owns it, or choose another folder with \
         PREFERENCE_DATA_DIR",
        path.display()
    )
}
