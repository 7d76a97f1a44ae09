//! A match's row and its seats, as whole transactions write them.

use diesel::prelude::*;
use uuid::Uuid;

use super::{
    Conn,
    logs::{Append, insert_events},
    schema::matches,
    sql::sql,
};
use crate::{
    model::{AccountId, InviteCode, Log, MatchId, Offer, Outcome, Result},
    rules::{Seat, Status, Time},
};

/// The columns of a match's row that follow from its log.
#[derive(Insertable, AsChangeset)]
#[diesel(table_name = matches, treat_none_as_null = true, treat_none_as_default_value = false)]
struct Derived {
    version: i32,
    turn: Option<i16>,
    status: &'static str,
    listed_at: Time,
    creator: Uuid,
    opponent: Option<Uuid>,
    private: bool,
    rated: bool,
    bots: bool,
    open_terms: Option<String>,
}

impl Derived {
    fn of(log: &Log) -> Self {
        let table = log.table();
        let open = table.status() == Status::Waiting
            && log.opponent().is_none()
            && !table.settings.private;
        Self {
            version: table.version as i32,
            turn: table.turn().map(|seat| seat.number().into()),
            status: table.status().name(),
            listed_at: table.ended_at().unwrap_or(table.created_at),
            creator: log.origin.creator.0,
            opponent: log.opponent().map(|id| id.0),
            private: table.settings.private,
            rated: table.settings.rated,
            bots: log.has_bot(),
            open_terms: open.then(|| Offer::terms(table.settings)),
        }
    }
}

#[derive(Insertable, AsChangeset)]
#[diesel(table_name = matches, treat_none_as_null = true, treat_none_as_default_value = false)]
struct State<'a> {
    revision: i64,
    check_at: Option<Time>,
    auto_play: &'a [bool],
    invite_code: Option<&'a str>,
    rematch_id: Option<Uuid>,
}

impl<'a> State<'a> {
    fn of(log: &'a Log, check_at: Option<Time>) -> Self {
        Self {
            revision: log.revision.0,
            check_at,
            auto_play: &log.aside.auto_play.0,
            invite_code: log.aside.invite_code.as_ref().map(InviteCode::as_str),
            rematch_id: log.aside.rematch_id.map(|id| id.0),
        }
    }
}

pub fn insert(tx: &mut Conn, log: &Log, check_at: Option<Time>) -> Result<()> {
    let row = (
        matches::id.eq(log.id.0),
        State::of(log, check_at),
        Derived::of(log),
    );
    diesel::insert_into(matches::table)
        .values(row)
        .execute(&mut tx.pg)?;
    insert_events(tx, log, 0)
}

/// Waits for the match's lock, and says whether the match was still at the revision that was read.
pub fn update(tx: &mut Conn, append: &Append) -> Result<bool> {
    let log = &append.log;
    let unchanged = matches::table
        .find(log.id.0)
        .filter(matches::revision.eq(append.read_revision.0));
    let landed = diesel::update(unchanged)
        .set((State::of(log, append.check_at), Derived::of(log)))
        .execute(&mut tx.pg)?
        == 1;
    if landed && log.version() > append.read_version {
        insert_events(tx, log, append.read_version)?;
    }
    Ok(landed)
}

/// Writes the derived columns of these matches' rows, where they differ. One that is over has no clock to check.
pub fn write_derived(tx: &mut Conn, logs: &[Log]) -> Result<()> {
    let rows: Vec<_> = logs.iter().map(Derived::of).collect();
    sql("UPDATE matches m
         SET (version, turn, status, listed_at, creator, opponent, private, rated, bots, open_terms) =
             (new.version, new.turn, new.status, new.listed_at, new.creator, new.opponent, new.private, new.rated,
              new.bots, new.open_terms),
             check_at = CASE WHEN new.status IN ('waiting', 'active') THEN m.check_at END
         FROM unnest($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11)
             AS new (id, version, turn, status, listed_at, creator, opponent, private, rated, bots, open_terms)
         WHERE m.id = new.id AND m.id = ANY($1) AND new IS DISTINCT FROM
             (m.id, m.version, m.turn, m.status, m.listed_at, m.creator, m.opponent, m.private, m.rated, m.bots,
              m.open_terms)")
    .column(logs, |log| log.id.0)
    .column(&rows, |row| row.version)
    .column(&rows, |row| row.turn)
    .column(&rows, |row| row.status)
    .column(&rows, |row| row.listed_at)
    .column(&rows, |row| row.creator)
    .column(&rows, |row| row.opponent)
    .column(&rows, |row| row.private)
    .column(&rows, |row| row.rated)
    .column(&rows, |row| row.bots)
    .column(&rows, |row| row.open_terms.as_deref())
    .run(tx)?;
    Ok(())
}

/// Writes the seats of these matches, each of which comes with its sequence if it has finished.
pub fn write_seats(tx: &mut Conn, logs: &[(&Log, Option<i64>)]) -> Result<()> {
    struct Row<'a> {
        log: &'a Log,
        seat: Seat,
        account: AccountId,
        sequence: Option<i64>,
        of_match: Derived,
    }
    let rows: Vec<_> = (logs.iter())
        .flat_map(|&(log, sequence)| {
            let row = move |(seat, account)| Row {
                log,
                seat,
                account,
                sequence,
                of_match: Derived::of(log),
            };
            Seat::BOTH.into_iter().zip(log.accounts()).map(row)
        })
        .collect();
    sql("INSERT INTO seats (match_id, seat, account_id, opponent_id, status, listed_at, started_at, private, rated, bots,
                            outcome, sequence, rating_before, rating_after)
         SELECT * FROM unnest($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14)
         ON CONFLICT (match_id, seat) DO UPDATE
         SET opponent_id = excluded.opponent_id, status = excluded.status, listed_at = excluded.listed_at,
             started_at = excluded.started_at, outcome = excluded.outcome, sequence = excluded.sequence,
             rating_before = excluded.rating_before, rating_after = excluded.rating_after")
    .column(&rows, |row| row.log.id.0)
    .column(&rows, |row| i16::from(row.seat.number()))
    .column(&rows, |row| row.account.0)
    .column(&rows, |row| row.log.accounts().find(|&other| other != row.account).map(|other| other.0))
    .column(&rows, |row| row.of_match.status)
    .column(&rows, |row| row.of_match.listed_at)
    .column(&rows, |row| row.log.table().started_at)
    .column(&rows, |row| row.of_match.private)
    .column(&rows, |row| row.of_match.rated)
    .column(&rows, |row| row.of_match.bots)
    .column(&rows, |row| Outcome::of(row.log.table(), row.seat).map(Outcome::name))
    .column(&rows, |row| row.sequence)
    .column(&rows, |row| row.log.ratings.map(|ratings| ratings[row.seat].before))
    .column(&rows, |row| row.log.ratings.map(|ratings| ratings[row.seat].after))
    .run(tx)?;
    Ok(())
}

pub fn find_by_invite(conn: &mut Conn, code: &InviteCode) -> Result<Option<MatchId>> {
    let query = matches::table
        .filter(matches::invite_code.eq(code.as_str()))
        .select(matches::id);
    Ok(query.first(&mut conn.pg).optional()?.map(MatchId))
}

/// An account's open matches, as its limits count them.
pub struct OpenCounts {
    pub active: i64,
    /// Those that it created.
    pub waiting: i64,
    /// Those of them that challenge the given opponent.
    pub challenges: i64,
}

pub fn count_open(
    conn: &mut Conn,
    account: AccountId,
    opponent: Option<AccountId>,
) -> Result<OpenCounts> {
    let (active, waiting, challenges) = sql(
        "SELECT count(*) FILTER (WHERE status = 'active'), count(*) FILTER (WHERE status = 'waiting' AND seat = 0),
                count(*) FILTER (WHERE status = 'waiting' AND seat = 0 AND opponent_id = $2)
         FROM open_seats WHERE account_id = $1",
    )
    .bind(account.0)
    .bind(opponent.map(|id| id.0))
    .row(conn)?;
    Ok(OpenCounts {
        active,
        waiting,
        challenges,
    })
}

pub fn count_rated_starts(
    conn: &mut Conn,
    [account, opponent]: [AccountId; 2],
    since: Time,
) -> Result<i64> {
    // What started since then is active, or finished since then. Saying so keeps the pair's older matches unread.
    sql("SELECT count(*) FROM (
             SELECT * FROM seats WHERE status = 'active'
             UNION ALL SELECT * FROM seats WHERE status = 'finished' AND listed_at > $3
         ) AS recent WHERE account_id = $1 AND opponent_id = $2 AND rated AND started_at > $3")
    .bind(account.0)
    .bind(opponent.0)
    .bind(since)
    .row(conn)
}

/// Makes quick-match callers with these terms take turns until the transaction ends, and returns the open match to
/// give this one: another player's by closest rating, or else the caller's own.
pub fn lock_and_find_open(
    tx: &mut Conn,
    terms: &str,
    caller: AccountId,
    except: &[MatchId],
) -> Result<Option<(MatchId, AccountId)>> {
    sql("SELECT pg_advisory_xact_lock(hashtext('preference quick match'), hashtext($1))")
        .bind(terms)
        .run(tx)?;
    let mut found: Vec<(Uuid, Uuid)> = sql(
        "SELECT m.id, m.creator FROM matches m JOIN standings s ON s.account_id = m.creator
         WHERE m.open_terms = $1 AND m.id <> ALL($3)
           AND NOT EXISTS (SELECT FROM blocks WHERE (blocker, blocked) IN ((m.creator, $2), ($2, m.creator)))
         ORDER BY m.creator = $2, abs(s.rating - (SELECT rating FROM standings WHERE account_id = $2)), m.listed_at, m.id
         LIMIT 1",
    )
    .bind(terms)
    .bind(caller.0)
    .column(except, |id| id.0)
    .rows(tx)?;
    Ok(found
        .pop()
        .map(|(id, creator)| (MatchId(id), AccountId(creator))))
}

/// Takes matches whose clocks need a look. They come due again at `until`, in case this node never gets to them.
pub fn claim_due(conn: &mut Conn, now: Time, until: Time, most: i64) -> Result<Vec<MatchId>> {
    let due: Vec<Uuid> = sql("UPDATE matches SET check_at = $2 WHERE id = ANY(ARRAY(
             SELECT id FROM matches WHERE check_at < $1 ORDER BY check_at LIMIT $3 FOR NO KEY UPDATE SKIP LOCKED
         )) RETURNING id")
    .bind(now)
    .bind(until)
    .bind(most)
    .rows(conn)?;
    Ok(due.into_iter().map(MatchId).collect())
}

/// Sets when to look at a match next, unless it has changed since `log` was read.
pub fn check_again(conn: &mut Conn, log: &Log, at: Option<Time>) -> Result<()> {
    let unchanged = matches::table
        .find(log.id.0)
        .filter(matches::revision.eq(log.revision.0));
    diesel::update(unchanged)
        .set(matches::check_at.eq(at))
        .execute(&mut conn.pg)?;
    Ok(())
}

/// Returns whether the turn of `log` is still the current one, and had no reminder yet.
pub fn mark_reminded(tx: &mut Conn, log: &Log) -> Result<bool> {
    let version = log.version() as i32;
    let due = matches::table.find(log.id.0).filter(
        matches::version
            .eq(version)
            .and(matches::reminded.ne(version)),
    );
    Ok(diesel::update(due)
        .set(matches::reminded.eq(version))
        .execute(&mut tx.pg)?
        == 1)
}
