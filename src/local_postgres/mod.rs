//! A private Postgres in the data folder, run from the installed programs, for when no database is
//! given.
//!
//! Who runs what is settled by file locks, never by process ids: the kernel frees a lock however
//! its holder ends.

mod cluster;
mod folder;
mod pid_file;
mod postmaster;
mod programs;
mod run_as;
mod socket;
mod supervisor;
#[cfg(test)]
mod tests;

use std::fs::File;
use std::path::Path;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

use cluster::Cluster;
use folder::{Folder, Lock};
use pid_file::{PATIENCE, POLL};
use socket::Socket;
use supervisor::Supervisor;

pub use folder::default_data_dir;
pub use programs::{program, program_for};

/// A server that was killed a moment ago holds its locks until the kernel has finished with it.
const GRACE: Duration = Duration::from_secs(1);

/// The private Postgres, ready for connections. Dropping the value that started it stops it, and
/// waits for that.
#[derive(Debug)]
pub struct LocalPostgres {
    // Dropped in this order: borrowers are turned away, Postgres stops, and only then is the folder
    // free.
    _serving: Option<File>,
    _supervisor: Option<Supervisor>,
    _owning: Option<File>,
    socket: Socket,
}

#[derive(Clone, Copy, PartialEq)]
enum Purpose {
    Serve,
    Borrow,
}

impl LocalPostgres {
    /// Starts Postgres for a server, making the database on first use. A second server on the
    /// folder is refused.
    pub fn serve(data_dir: &Path) -> Result<Self> {
        Self::open(data_dir, Purpose::Serve)
    }

    /// Uses the Postgres of the server that runs on the folder, or else starts one for the while.
    pub fn borrow(data_dir: &Path) -> Result<Self> {
        Self::open(data_dir, Purpose::Borrow)
    }

    /// The same, but makes no database, so that a mistyped folder shows.
    pub fn borrow_existing(data_dir: &Path) -> Result<Self> {
        ensure!(
            !matches!(data_dir.join(folder::CLUSTER).try_exists(), Ok(false)),
            "there is no database in {}: check PREFERENCE_DATA_DIR, or set DATABASE_URL",
            data_dir.display()
        );
        Self::borrow(data_dir)
    }

    /// A libpq URL for the database, as its superuser. It is good for as long as this value lives.
    pub fn url(&self) -> &str {
        self.socket.url()
    }

    fn open(data_dir: &Path, purpose: Purpose) -> Result<Self> {
        let folder = Folder::open(data_dir)?;
        let socket = Socket::to(&folder.cluster())?;
        let began = Instant::now();
        let mut announced = false;
        loop {
            if let Some(owning) = folder.try_lock(Lock::Owner)? {
                return Self::start(&folder, socket, owning, purpose);
            }
            // Only a server's Postgres is shared. A subcommand's could stop at any moment, so we
            // wait for our turn.
            if folder.is_locked(Lock::Server)? {
                if purpose == Purpose::Borrow && pid_file::is_ready(&folder) && socket.answers() {
                    return Ok(Self {
                        _serving: None,
                        _supervisor: None,
                        _owning: None,
                        socket,
                    });
                }
                ensure!(
                    purpose == Purpose::Borrow || began.elapsed() < GRACE,
                    "another server is already running on {folder}: stop it, or give this one a folder of its own \
                     with PREFERENCE_DATA_DIR"
                );
            }
            ensure!(
                began.elapsed() < PATIENCE,
                "another preference command is using {folder}: try again when it has finished"
            );
            if !announced && began.elapsed() > 2 * GRACE {
                tracing::info!("waiting for another preference command to finish with {folder}");
                announced = true;
            }
            thread::sleep(POLL);
        }
    }

    fn start(folder: &Folder, socket: Socket, owning: File, purpose: Purpose) -> Result<Self> {
        let cluster = Cluster::open(folder.clone(), socket.clone(), &programs::folders())?;
        let supervisor = Supervisor::start(cluster)?;
        let serving = (purpose == Purpose::Serve)
            .then(|| folder.lock(Lock::Server))
            .transpose()?;
        Ok(Self {
            _serving: serving,
            _supervisor: Some(supervisor),
            _owning: Some(owning),
            socket,
        })
    }
}
