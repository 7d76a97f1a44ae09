//! The file that Postgres logs to, and its rotation.
//!
//! Postgres's own logging collector cannot bound its files. It overwrites an old one only when it
//! is running at the time of a rotation, which a server on a laptop may never be.

use std::{
    fs::File,
    io::{self, Read, Seek, SeekFrom},
};

use anyhow::Result;

use super::folder::Folder;

pub const NAME: &str = "postgres.log";
pub const PREVIOUS_NAME: &str = "postgres.log.1";

/// The size past which the log is rotated, and the most that the previous log keeps.
pub const MAX_BYTES: u64 = 8 << 20;

#[derive(Debug)]
pub struct LogFile {
    folder: Folder,
    file: File,
    /// Whether the last rotation failed, so that a full disk is reported only once.
    is_failing: bool,
}

impl LogFile {
    pub fn open(folder: &Folder) -> Result<Self> {
        Ok(Self {
            folder: folder.clone(),
            file: folder.open_file(NAME)?,
            is_failing: false,
        })
    }

    /// Returns a handle for Postgres to write to.
    pub fn writer(&self) -> io::Result<File> {
        self.file.try_clone()
    }

    pub fn size(&self) -> io::Result<u64> {
        Ok(self.file.metadata()?.len())
    }

    /// Reads what was logged since the log had this size.
    pub fn read_from(&mut self, offset: u64) -> io::Result<String> {
        self.file.seek(SeekFrom::Start(offset))?;
        let mut bytes = Vec::new();
        self.file.read_to_end(&mut bytes)?;
        Ok(String::from_utf8_lossy(&bytes).into_owned())
    }

    /// Rotates the log if it has grown too large. A failure leaves it as it is.
    pub fn rotate_if_full(&mut self) {
        let outcome = self.try_rotate();
        if let Err(error) = &outcome
            && !self.is_failing
        {
            tracing::warn!("cannot rotate {}/{NAME}: {error:#}", self.folder);
        }
        self.is_failing = outcome.is_err();
    }

    /// Postgres cannot be told to reopen its standard error, so the log is copied and truncated, as
    /// with logrotate's `copytruncate`. A line that is written between those two steps is lost.
    fn try_rotate(&mut self) -> Result<()> {
        let size = self.size()?;
        if size <= MAX_BYTES {
            return Ok(());
        }
        // Postgres shares the offset of `self.file`, and moves it with each line.
        let mut current = self.folder.open_file(NAME)?;
        current.seek(SeekFrom::Start(size - MAX_BYTES))?;
        let mut previous = self.folder.open_file(PREVIOUS_NAME)?;
        previous.set_len(0)?;
        io::copy(&mut current.take(MAX_BYTES), &mut previous)?;
        Ok(self.file.set_len(0)?)
    }
}
