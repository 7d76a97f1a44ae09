//! The two statements that many requests share: loading logs, and appending to them.

use std::{collections::HashSet, sync::Arc};

use uuid::Uuid;

use super::{Conn, events, outbox::News, sql::sql};
use crate::{
    model::{Aside, Error, InviteCode, Log, MatchId, NoticeKind, RatingStep, Result, Revision},
    rules::{BySeat, Time},
};

/// A match to load, with a copy that may still be current.
pub type Wanted = (MatchId, Option<Arc<Log>>);

/// Loads each match as it stands. Events are read only where the copy's revision is not the current one, and a log that
/// is missing or broken fails alone.
pub fn load(conn: &mut Conn, wanted: &[Wanted]) -> Result<Vec<Result<Arc<Log>>>> {
    let rows: Vec<Loaded> = sql("SELECT wanted.position, m.revision, m.auto_play, m.invite_code, m.rematch_id,
                CASE WHEN m.rated AND m.status = 'finished' AND log.last IS NOT NULL THEN ARRAY(
                    SELECT unnest(ARRAY[rating_before, rating_after]) FROM seats
                    WHERE match_id = m.id AND rating_after IS NOT NULL ORDER BY seat
                ) END,
                log.last, log.times, log.lines
         FROM unnest($1, $2) WITH ORDINALITY AS wanted (id, revision, position)
         CROSS JOIN LATERAL (SELECT * FROM matches WHERE id = wanted.id LIMIT 1) m
         CROSS JOIN LATERAL (
             SELECT max(version) AS last, array_agg(at) AS times, string_agg(concat(kind, ' ', data), E'\\n') AS lines
             FROM (
                 SELECT * FROM events
                 WHERE match_id = m.id AND m.revision IS DISTINCT FROM wanted.revision ORDER BY version
             ) AS in_order
         ) log")
    .column(wanted, |(id, _)| id.0)
    .column(wanted, |(_, copy)| copy.as_ref().map(|log| log.revision.0))
    .rows(conn)?;

    let mut logs = vec![Err(Error::NO_MATCH); wanted.len()];
    for row in rows {
        let index = row.0 as usize - 1;
        logs[index] = match &wanted[index] {
            (_, Some(copy)) if copy.revision.0 == row.1 => Ok(copy.clone()),
            (id, _) => assemble(*id, row).map(Arc::new),
        };
    }
    Ok(logs)
}

type Loaded = (
    i64,
    i64,
    Vec<bool>,
    Option<String>,
    Option<Uuid>,
    Option<Vec<i32>>,
    Option<i32>,
    Option<Vec<Time>>,
    Option<String>,
);

fn assemble(id: MatchId, row: Loaded) -> Result<Log> {
    let (_, revision, auto_play, invite_code, rematch_id, ratings, last, times, lines) = row;
    let (times, lines) = (times.unwrap_or_default(), lines.unwrap_or_default());
    if last != Some(times.len() as i32) {
        return Err(Error::internal(format_args!(
            "match {id}: events are missing from its log"
        )));
    }
    let rows = times.into_iter().zip(lines.lines()).map(|(at, line)| {
        let (kind, data) = line.split_once(' ').unwrap_or_default();
        (at, kind, data)
    });

    let mut log = events::decode(id, rows)?;
    log.revision = Revision(revision);
    log.aside = Aside {
        auto_play: BySeat(auto_play.try_into().unwrap_or_default()),
        invite_code: invite_code.as_deref().map(InviteCode::read),
        rematch_id: rematch_id.map(MatchId),
    };
    if let Some(&[before_0, after_0, before_1, after_1]) = ratings.as_deref() {
        let change = |before, after| RatingStep { before, after };
        log.ratings = Some(BySeat([
            change(before_0, after_0),
            change(before_1, after_1),
        ]));
    }
    Ok(log)
}

/// A log that has grown since it was read.
#[derive(Clone)]
pub struct Append {
    pub read_revision: Revision,
    pub read_version: u32,
    pub log: Arc<Log>,
    pub check_at: Option<Time>,
    pub notices: Vec<News>,
}

/// Appends to many logs in one statement, which is all that an ordinary move needs, and says of each whether it landed.
/// One does not if its match has changed, is locked, or comes twice: so no match can hold up the others.
pub fn append(conn: &mut Conn, appends: &[Append]) -> Result<Vec<bool>> {
    let mut seen = HashSet::new();
    let firsts: Vec<_> = appends
        .iter()
        .filter(|append| seen.insert(append.log.id))
        .collect();
    let rows: Vec<_> = firsts
        .iter()
        .flat_map(|append| events::encode(&append.log, append.read_version))
        .collect();

    // `unnest` in a select list stores nothing, and `ctid` spares a second look-up. A row that has changed since the
    // statement began is not found by it, and so does not land.
    let landed: Vec<i64> = sql("WITH free AS (
             SELECT * FROM (
                 SELECT unnest($1) AS id, unnest($2) AS read, unnest($3) AS revision, unnest($4) AS version,
                        unnest($5) AS turn, unnest($6) AS check_at, unnest($7) AS at, unnest($8) AS told
             ) AS move CROSS JOIN LATERAL (
                 SELECT ctid AS place FROM matches WHERE id = move.id AND revision = move.read
                 FOR NO KEY UPDATE SKIP LOCKED
             ) AS locked
         ), moved AS (
             UPDATE matches m
             SET revision = free.revision, version = free.version, turn = free.turn,
                 check_at = least(m.check_at, free.check_at)
             FROM free WHERE m.ctid = free.place
             RETURNING free.*
         ), logged AS (
             INSERT INTO events (match_id, version, at, kind, data)
             SELECT * FROM (
                 SELECT unnest($9) AS match_id, unnest($10), unnest($11), unnest($12), unnest($13)::jsonb
             ) AS event WHERE match_id = ANY(ARRAY(SELECT id FROM moved))
         ), queued AS (
             INSERT INTO outbox (endpoint_id, kind, match_id, version, created_at, due_at)
             SELECT endpoint.id, 'match.your_turn', moved.id, version, at, at
             FROM moved CROSS JOIN LATERAL (SELECT id FROM endpoints WHERE account_id = told AND enabled OFFSET 0) endpoint
         )
         SELECT revision FROM moved")
    .column(&firsts, |append| append.log.id.0)
    .column(&firsts, |append| append.read_revision.0)
    .column(&firsts, |append| append.log.revision.0)
    .column(&firsts, |append| append.log.version() as i32)
    .column(&firsts, |append| append.log.table().turn().map(|seat| i16::from(seat.number())))
    .column(&firsts, |append| append.check_at)
    .column(&firsts, |append| append.log.table().updated_at)
    .column(&firsts, |append| append.notices.iter().find(|news| news.kind == NoticeKind::YourTurn).map(|news| news.account.0))
    .events(&rows)
    .rows(conn)?;

    let landed: HashSet<_> = landed.into_iter().collect();
    Ok(appends
        .iter()
        .map(|append| landed.contains(&append.log.revision.0))
        .collect())
}

/// Appends within a transaction that has written the match's row.
pub(super) fn insert_events(tx: &mut Conn, log: &Log, after: u32) -> Result<()> {
    let rows: Vec<_> = events::encode(log, after).collect();
    sql("INSERT INTO events (match_id, version, at, kind, data)
         SELECT match_id, version, at, kind, data::jsonb
         FROM unnest($1, $2, $3, $4, $5) AS event (match_id, version, at, kind, data)")
    .events(&rows)
    .run(tx)?;
    Ok(())
}

impl<'a> super::sql::Sql<'a> {
    fn events(self, rows: &'a [events::Row]) -> Self {
        self.column(rows, |row| row.match_id)
            .column(rows, |row| row.version)
            .column(rows, |row| row.at)
            .column(rows, |row| row.kind)
            .column(rows, |row| row.data.as_str())
    }
}
