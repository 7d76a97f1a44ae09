//! The cold tables, `archives` and `results`, which hold the matches that have been packed.
//!
//! They may lie on other machines, which can hang and share no snapshot with this one. So a match leaves the hot tables only after it
//! has been read back from here, every reader takes hot before cold, and a node uses a [`Cold`] only on history's own threads.

pub mod archive_format;
pub mod archives;
pub mod citus;
pub mod days;
pub mod load;
pub mod packing;
pub mod rematches;
pub mod results;

use super::{Cold, Conn};
use crate::model::Result;

type Rest<T> = Box<dyn FnOnce(&mut Cold) -> Result<T> + Send>;

/// A read of ended matches that is done with the hot tables.
#[must_use]
pub enum Read<T> {
    Whole(T),
    /// What remains needs the cold tables.
    Partial(Rest<T>),
}

impl<T: Send + 'static> Read<T> {
    /// `add_cold` gets what the hot tables gave. A match that is being packed is in both, and must count once.
    pub(super) fn of(
        hot: T,
        needs_cold: bool,
        add_cold: impl FnOnce(&mut Cold, T) -> Result<T> + Send + 'static,
    ) -> Self {
        if needs_cold {
            Self::Partial(Box::new(|cold| add_cold(cold, hot)))
        } else {
            Self::Whole(hot)
        }
    }

    pub(super) fn map<U>(self, change: impl FnOnce(T) -> U + Send + 'static) -> Read<U> {
        match self {
            Self::Whole(whole) => Read::Whole(change(whole)),
            Self::Partial(rest) => Read::Partial(Box::new(|cold| rest(cold).map(change))),
        }
    }

    /// Call this only on one of history's threads, or in a subcommand.
    pub fn finish(self, conn: &mut Conn) -> Result<T> {
        match self {
            Self::Whole(whole) => Ok(whole),
            Self::Partial(rest) => conn.cold(rest),
        }
    }
}

/// The first `limit` of the rows of two pages, by a key that is unique to a row.
pub(super) fn merged<Row, Key: Ord>(
    mut hot: Vec<Row>,
    cold: Vec<Row>,
    limit: usize,
    key: impl Fn(&Row) -> Key,
) -> Vec<Row> {
    hot.extend(cold);
    hot.sort_by_key(&key);
    hot.dedup_by_key(|row| key(row));
    hot.truncate(limit);
    hot
}
