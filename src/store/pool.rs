//! The connections that a node keeps open.

use std::time::{Duration, Instant};

use diesel::{connection::SimpleConnection, r2d2::R2D2Connection};

use super::{Conn, Target, heartbeat, is_disk_full};
use crate::model::{Error, Result};

#[derive(Clone)]
pub struct Pool(r2d2::Pool<Dialler>);

impl Pool {
    pub fn new(target: Target, size: u32) -> Self {
        let builder = r2d2::Pool::builder()
            .max_size(size)
            .min_idle(Some(1))
            // While the first of several hosts is dead, a new connection takes longer than a request waits.
            .max_lifetime(None)
            .idle_timeout(None)
            .connection_timeout(Duration::from_secs(2))
            .error_handler(Box::new(r2d2::NopErrorHandler));
        Self(builder.build_unchecked(Dialler(target)))
    }

    /// How many are open, and how many of them are idle.
    pub fn connections(&self) -> (u32, u32) {
        let state = self.0.state();
        (state.connections, state.idle_connections)
    }

    pub fn with<T>(&self, work: impl FnOnce(&mut Conn) -> Result<T>) -> Result<T> {
        let mut open = self.0.get().map_err(Error::unavailable)?;
        let result = work(&mut open.conn);
        open.worked_at = Some(Instant::now());
        match &result {
            // If even this cannot be written, neither can a beat.
            Err(error) if is_disk_full(error) => drop(heartbeat::note_disk_full(&mut open.conn)),
            // After a failover, the connection may be alive and lead to a standby. Only a new one finds the primary.
            Err(Error::Unavailable { .. }) => open.worked_at = None,
            _ => {}
        }
        result
    }
}

struct Open {
    conn: Conn,
    /// None after a failure.
    worked_at: Option<Instant>,
}

/// The pool repeats the last of these when it has no connection to give.
#[derive(Debug, thiserror::Error)]
#[error("{}", .0.cause())]
struct Failure(Error);

struct Dialler(Target);

impl r2d2::ManageConnection for Dialler {
    type Connection = Open;
    type Error = Failure;

    fn connect(&self) -> Result<Open, Failure> {
        Ok(Open {
            conn: self.0.connect().map_err(Failure)?,
            worked_at: Some(Instant::now()),
        })
    }

    /// A round trip at every checkout would double the cost of a move. One that has just worked is taken on trust,
    /// and one that sat through a restart of Postgres is found out before a request fails on it.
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
