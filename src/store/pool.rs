//! The pool of connections that a node keeps open.

use std::time::{Duration, Instant};

use diesel::{connection::SimpleConnection, r2d2::R2D2Connection};

use super::{Conn, Target, heartbeat};
use crate::model::{Error, Result};

#[derive(Clone)]
pub struct Pool(r2d2::Pool<Manager>);

impl Pool {
    pub fn new(target: Target, size: u32) -> Self {
        let builder = r2d2::Pool::builder()
            .max_size(size)
            .min_idle(Some(1))
            // Connections are never retired. While the first of several hosts is dead, opening a
            // new one takes longer than a request waits.
            .max_lifetime(None)
            .idle_timeout(None)
            .connection_timeout(Duration::from_secs(2))
            .error_handler(Box::new(r2d2::NopErrorHandler));
        Self(builder.build_unchecked(Manager(target)))
    }

    pub fn usage(&self) -> PoolUsage {
        let state = self.0.state();
        PoolUsage {
            open: state.connections,
            busy: state.connections - state.idle_connections,
        }
    }

    /// Runs `work` on one of the pool's connections.
    pub fn with<T>(&self, work: impl FnOnce(&mut Conn) -> Result<T>) -> Result<T> {
        let mut open = self.0.get().map_err(Error::unavailable)?;
        let result = work(&mut open.conn);
        open.worked_at = Some(Instant::now());
        match &result {
            // A failure to set the flag is ignored, since the heartbeat then cannot write either.
            Err(Error::DiskFull) => drop(heartbeat::note_disk_full(&mut open.conn)),
            // The connection is discarded. After a failover it may still be alive and lead to a
            // standby, and only a new one finds the primary.
            Err(Error::Unavailable { .. }) => open.worked_at = None,
            _ => {}
        }
        result
    }
}

/// How many connections are open, and how many of them are in use.
pub struct PoolUsage {
    pub open: u32,
    pub busy: u32,
}

struct Open {
    conn: Conn,
    /// When the connection last worked, or `None` if it is to be discarded.
    worked_at: Option<Instant>,
}

/// Why a connection could not be opened. When r2d2 times out, it reports the last such failure.
#[derive(Debug, thiserror::Error)]
#[error("{}", .0.cause())]
struct Failure(Error);

struct Manager(Target);

impl r2d2::ManageConnection for Manager {
    type Connection = Open;
    type Error = Failure;

    fn connect(&self) -> Result<Open, Failure> {
        Ok(Open {
            conn: self.0.connect().map_err(Failure)?,
            worked_at: Some(Instant::now()),
        })
    }

    /// Tests a connection only if it has been idle for a while, as it would be after a restart of
    /// Postgres. A round trip at every checkout would double the cost of a move.
    fn is_valid(&self, open: &mut Open) -> Result<(), Failure> {
        if open
            .worked_at
            .is_none_or(|at| at.elapsed() > Duration::from_millis(100))
        {
            open.conn
                .pg
                .batch_execute("SELECT 1")
                .map_err(|error| Failure(error.into()))?;
        }
        Ok(())
    }

    fn has_broken(&self, open: &mut Open) -> bool {
        std::thread::panicking() || open.conn.pg.is_broken() || open.worked_at.is_none()
    }
}
