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

/// The search reads `matches_by_terms` from the caller's rating upwards and downwards, so it takes
/// no longer when more matches wait. The index gives the oldest match of a rating first only when
/// it is read upwards, so the way down just finds the rating to start from.
const FIND_OPEN: &str = "
    WITH own AS (SELECT round(rating)::int AS rating FROM standings WHERE account_id = $2),
    suitable AS NOT MATERIALIZED (
        SELECT id, creator, open_rating, listed_at FROM matches m
        WHERE open_terms = $1 AND creator <> $2 AND id <> ALL($3)
            AND (SELECT away_until > $4 FROM accounts WHERE id = m.creator) IS NOT TRUE
            AND NOT EXISTS (
                SELECT FROM blocks WHERE (blocker, blocked) IN ((m.creator, $2), ($2, m.creator))
                OFFSET 0
            )
    ),
    starts AS (
        TABLE own
        UNION ALL
        (SELECT open_rating FROM suitable WHERE open_rating < (TABLE own)
         ORDER BY open_rating DESC LIMIT 1)
    )
    SELECT id, creator FROM starts CROSS JOIN LATERAL (
         SELECT * FROM suitable WHERE open_rating >= starts.rating
         ORDER BY open_rating, listed_at, id LIMIT 1
     ) AS nearest
     ORDER BY abs(open_rating - (TABLE own)), listed_at, id LIMIT 1";

const FIND_OWN: &str = "
    SELECT match_id, account_id FROM seats
    WHERE account_id = $2 AND status = 'waiting' AND match_id <> ALL($3)
        AND (SELECT open_terms FROM matches WHERE id = match_id) = $1
    ORDER BY listed_at, match_id LIMIT 1";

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
    let find = |query| sql(query).bind(terms).bind(caller).bind(except.to_vec());
    match find(FIND_OPEN).bind(now).optional(tx)? {
        None => find(FIND_OWN).optional(tx),
        found => Ok(found),
    }
}

/// Copies these accounts' ratings to their matches that anybody may join.
///
/// This runs after the standings are locked, so it must not wait for a match. A match that is
/// locked is nearly always being joined or cancelled.
pub fn refresh_ratings(tx: &mut Conn, accounts: &[AccountId]) -> Result<()> {
    sql("UPDATE matches
         SET open_rating = (SELECT round(rating) FROM standings WHERE account_id = creator)
         WHERE id = ANY(ARRAY(
             SELECT id FROM matches
             WHERE id = ANY(ARRAY(
                 SELECT match_id FROM seats WHERE account_id = ANY($1) AND status = 'waiting'
             )) AND (open_terms IS NOT NULL) IS TRUE
             FOR NO KEY UPDATE SKIP LOCKED
         ))")
    .bind(accounts.to_vec())
    .run(tx)?;
    Ok(())
}
