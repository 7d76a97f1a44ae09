//! Finds a waiting match to join: by its invite code, or for quick match.

use crate::{
    model::{AccountId, InviteCode, MatchId, Result},
    rules::Time,
    store::{Conn, sql::sql, types::row},
};

pub fn find_by_invite(conn: &mut Conn, code: &InviteCode) -> Result<Option<MatchId>> {
    sql("SELECT id FROM matches WHERE invite_code = $1")
        .bind(code.as_str())
        .optional(conn)
}

row! {
    /// A waiting match that anybody may join.
    pub struct OpenMatch {
        pub id: MatchId,
        pub creator: AccountId,
    }
}

/// Finds the open match with these terms whose creator's rating is closest to the caller's, or else
/// the caller's own. It passes over players who are on vacation.
///
/// It also takes an advisory lock on the terms, so other quick-match callers with the same terms
/// wait until this transaction ends.
pub fn lock_and_find_open(
    tx: &mut Conn,
    terms: &str,
    caller: AccountId,
    except: &[MatchId],
    now: Time,
) -> Result<Option<OpenMatch>> {
    sql("SELECT pg_advisory_xact_lock(hashtext('preference quick match'), hashtext($1))")
        .bind(terms)
        .run(tx)?;
    sql(
        "SELECT m.id, m.creator FROM matches m JOIN standings s ON s.account_id = m.creator
         WHERE m.open_terms = $1 AND m.id <> ALL($3) AND NOT EXISTS (
             SELECT FROM blocks WHERE (blocker, blocked) IN ((m.creator, $2), ($2, m.creator))
         )
         AND (m.creator = $2 OR (SELECT away_until > $4 FROM accounts WHERE id = m.creator) IS NOT TRUE)
         ORDER BY m.creator = $2,
                  abs(s.rating - (SELECT rating FROM standings WHERE account_id = $2)),
                  m.listed_at, m.id
         LIMIT 1",
    )
    .bind(terms)
    .bind(caller)
    .bind(except.to_vec()).bind(now)
    .optional(tx)
}
