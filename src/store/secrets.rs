//! Keys that all nodes share.

use super::{Conn, sql::sql};
use crate::model::Result;

/// The key with this name. If there is none yet, `candidate` is stored and becomes the key.
pub fn get_or_insert(conn: &mut Conn, name: &str, candidate: &[u8]) -> Result<Vec<u8>> {
    sql("INSERT INTO secrets VALUES ($1, $2) ON CONFLICT DO NOTHING")
        .bind(name)
        .bind(candidate.to_vec())
        .run(conn)?;
    sql("SELECT value FROM secrets WHERE name = $1")
        .bind(name)
        .row(conn)
}
