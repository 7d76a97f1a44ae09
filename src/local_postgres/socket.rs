//! The way to Postgres's socket, which lies in its data directory and so is closed to other users.

use std::fs::{self, DirBuilder, File};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{DirBuilderExt, symlink};
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};

/// The name of both the database and its superuser.
pub const NAME: &str = "preference";

/// No port is opened: the number only names the socket.
pub const PORT: &str = "5432";
pub const FILE: &str = ".s.PGSQL.5432";
/// The limit on macOS. Linux allows 107.
const LONGEST_PATH: usize = 103;

#[derive(Clone, Debug)]
pub struct Socket {
    path: PathBuf,
    url: String,
    _shortcut: Option<Arc<Shortcut>>,
}

impl Socket {
    pub fn to(cluster: &Path) -> Result<Self> {
        let shortcut = (!is_plain(cluster))
            .then(|| Shortcut::to(cluster))
            .transpose()
            .context("cannot make a link in /tmp to Postgres's socket: choose a short and plain PREFERENCE_DATA_DIR")?;
        let folder = shortcut
            .as_ref()
            .map_or_else(|| cluster.to_owned(), Shortcut::link);
        let host: String = form_urlencoded::byte_serialize(folder.as_os_str().as_bytes()).collect();
        // A `PGCHANNELBINDING` or `PGHOSTADDR` that was meant for another database would refuse or
        // bypass this one.
        let url = format!(
            "postgres://{NAME}@localhost/{NAME}?host={host}&port={PORT}&channel_binding=disable&hostaddr="
        );
        Ok(Self {
            path: folder.join(FILE),
            url,
            _shortcut: shortcut.map(Arc::new),
        })
    }

    pub fn url(&self) -> &str {
        &self.url
    }

    pub fn answers(&self) -> bool {
        UnixStream::connect(&self.path).is_ok()
    }
}

/// libpq splits a host at commas, even encoded ones, and URL libraries disagree with it about
/// spaces.
fn is_plain(cluster: &Path) -> bool {
    let path = cluster.join(FILE);
    let bytes = path.as_os_str().as_bytes();
    bytes.len() <= LONGEST_PATH
        && bytes
            .iter()
            .all(|byte| byte.is_ascii_alphanumeric() || b"/._-".contains(byte))
}

/// A private folder in /tmp with a link to the data directory. `TMPDIR` could itself be too long.
#[derive(Debug)]
struct Shortcut {
    folder: PathBuf,
    /// systemd sweeps old files from /tmp, but spares a locked folder.
    lock: File,
}

impl Shortcut {
    fn to(cluster: &Path) -> std::io::Result<Self> {
        let folder = PathBuf::from(format!("/tmp/preference-{:016x}", rand::random::<u64>()));
        DirBuilder::new().mode(0o700).create(&folder)?;
        let shortcut = Self {
            lock: File::open(&folder)?,
            folder,
        };
        shortcut.lock.lock_shared()?;
        symlink(cluster, shortcut.link())?;
        Ok(shortcut)
    }

    fn link(&self) -> PathBuf {
        self.folder.join("postgres")
    }
}

impl Drop for Shortcut {
    fn drop(&mut self) {
        let _ = fs::remove_file(self.link());
        let _ = fs::remove_dir(&self.folder);
    }
}
