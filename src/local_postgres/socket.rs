//! Builds the URL of Postgres's Unix socket. The socket is inside the data directory, so other
//! users cannot reach it.

use std::{
    fs::{self, DirBuilder, File},
    os::unix::{
        ffi::OsStrExt,
        fs::{DirBuilderExt, symlink},
        net::UnixStream,
    },
    path::{Path, PathBuf},
    sync::Arc,
};

use anyhow::{Context, Result};

/// The name of both the database and its superuser.
pub const NAME: &str = "preference";

/// No TCP port is opened. Postgres only uses this number in the socket's file name.
pub const PORT: &str = "5432";
pub const FILE: &str = ".s.PGSQL.5432";
/// The longest path of a socket on macOS. Linux allows 107.
const MAX_PATH_BYTES: usize = 103;

#[derive(Clone, Debug)]
pub struct Socket {
    path: PathBuf,
    url: String,
    _short_link: Option<Arc<ShortLink>>,
}

impl Socket {
    pub fn to(cluster: &Path) -> Result<Self> {
        let short_link = if is_plain(cluster) {
            None
        } else {
            Some(ShortLink::to(cluster).context(
                "cannot make a link in /tmp to Postgres's socket: choose a short and plain \
                 PREFERENCE_DATA_DIR",
            )?)
        };
        let folder = short_link
            .as_ref()
            .map_or_else(|| cluster.to_owned(), ShortLink::link);
        let host: String = form_urlencoded::byte_serialize(folder.as_os_str().as_bytes()).collect();
        // The last two parameters override a `PGCHANNELBINDING` or `PGHOSTADDR` that was meant for
        // another database, and would make libpq refuse or bypass this one.
        let url = format!(
            "postgres://{NAME}@localhost/{NAME}?host={host}&port={PORT}\
             &channel_binding=disable&hostaddr="
        );
        Ok(Self {
            path: folder.join(FILE),
            url,
            _short_link: short_link.map(Arc::new),
        })
    }

    pub fn url(&self) -> &str {
        &self.url
    }

    pub fn accepts_connections(&self) -> bool {
        UnixStream::connect(&self.path).is_ok()
    }
}

/// Whether the path is short and simple enough to use in a URL. libpq splits a host at commas, even
/// percent-encoded ones, and decodes spaces differently from URL libraries.
fn is_plain(cluster: &Path) -> bool {
    let path = cluster.join(FILE);
    let bytes = path.as_os_str().as_bytes();
    bytes.len() <= MAX_PATH_BYTES
        && bytes
            .iter()
            .all(|byte| byte.is_ascii_alphanumeric() || b"/._-".contains(byte))
}

/// A private folder in /tmp with a symbolic link to the data directory. `TMPDIR` is not used, since
/// it could itself be too long.
#[derive(Debug)]
struct ShortLink {
    folder: PathBuf,
    /// systemd deletes old files in /tmp, but skips a folder that is locked.
    lock: File,
}

impl ShortLink {
    fn to(cluster: &Path) -> std::io::Result<Self> {
        let folder = PathBuf::from(format!("/tmp/preference-{:016x}", rand::random::<u64>()));
        DirBuilder::new().mode(0o700).create(&folder)?;
        let short_link = Self {
            lock: File::open(&folder)?,
            folder,
        };
        short_link.lock.lock_shared()?;
        symlink(cluster, short_link.link())?;
        Ok(short_link)
    }

    fn link(&self) -> PathBuf {
        self.folder.join("postgres")
    }
}

impl Drop for ShortLink {
    fn drop(&mut self) {
        let _ = fs::remove_file(self.link());
        let _ = fs::remove_dir(&self.folder);
    }
}
