//! The feed of changes. A transaction adds its changes unnumbered, and they are numbered after its
//! commit, so no writer takes a lock for the feed.

use diesel::prelude::*;
use uuid::Uuid;

use crate::{
    model::{AccountId, FeedItem, FeedKind, Log, MatchId, Reader, Result},
    rules::Time,
    store::{
        Conn, Tx,
        functions::greatest,
        schema::{feed, feed_counter},
        sql::sql,
        types::row,
    },
};

/// How many changes one step numbers or deletes.
const BATCH: i64 = 1000;

struct NewChange {
    subject: Uuid,
    is_private: bool,
}

impl NewChange {
    fn public(subject: Uuid) -> Self {
        Self {
            subject,
            is_private: false,
        }
    }
}

pub fn add_finishes(tx: &mut Tx, logs: &[&Log]) -> Result<()> {
    let change = |log: &&Log| NewChange {
        subject: log.id.0,
        is_private: log.is_hidden(),
    };
    add(tx, FeedKind::MatchFinished, logs.iter().map(change))
}

/// Only a rated match can be annulled, and none of those is private.
pub(super) fn add_annulments(tx: &mut Tx, ids: impl Iterator<Item = MatchId>) -> Result<()> {
    add(
        tx,
        FeedKind::MatchAnnulled,
        ids.map(|id| NewChange::public(id.0)),
    )
}

pub(in crate::store) fn add_for_player(tx: &mut Tx, kind: FeedKind, id: AccountId) -> Result<()> {
    add(tx, kind, [NewChange::public(id.0)])
}

fn add(tx: &mut Tx, kind: FeedKind, changes: impl IntoIterator<Item = NewChange>) -> Result<()> {
    let changes = Vec::from_iter(changes);
    sql("INSERT INTO unnumbered_changes (kind, subject, is_private)
         SELECT $kind::text, * FROM unnest($subjects::uuid[], $are_private::boolean[]) ON CONFLICT DO NOTHING")
    .bind("kind", kind)
    .column("subjects", &changes, |change| change.subject)
    .column("are_private", &changes, |change| change.is_private)
    .run(tx)?;
    Ok(())
}

row! {
    pub struct Numbered {
        count: i64,
        /// The last sequence that any node has given out.
        pub last: i64,
    }
}

impl Numbered {
    pub fn may_have_more(&self) -> bool {
        self.count == BATCH
    }
}

/// Moves the oldest of the committed changes into the feed.
pub fn number(conn: &mut Conn, now: Time) -> Result<Numbered> {
    sql(include_str!("number_changes.sql"))
        .bind("limit", BATCH)
        .bind("now", now)
        .row(conn)
}

/// The first changes after a sequence.
pub fn after(conn: &mut Conn, sequence: i64, reader: Reader, limit: u32) -> Result<Vec<FeedItem>> {
    let rows = feed::table
        .filter(feed::sequence.gt(sequence))
        .filter(
            feed::is_private
                .eq(false)
                .or(feed::is_private.eq(matches!(reader, Reader::Service))),
        )
        .select((feed::sequence, feed::kind, feed::subject, feed::at))
        .order(feed::sequence)
        .limit(limit.into())
        .load(&mut conn.pg)?;
    let item = |(sequence, kind, subject, at)| FeedItem {
        sequence,
        kind,
        subject,
        at,
    };
    Ok(rows.into_iter().map(item).collect())
}

/// The last sequence that has been deleted, or 0.
pub fn last_expired(conn: &mut Conn) -> Result<i64> {
    Ok(feed_counter::table
        .select(feed_counter::expired)
        .get_result(&mut conn.pg)?)
}

/// Deletes some of the first changes, for as long as they are from before a time. Returns whether there were any.
pub fn delete_expired(conn: &mut Conn, before: Time) -> Result<bool> {
    let mut last_among = |count| {
        let first = feed::table
            .select((feed::sequence, feed::at))
            .order(feed::sequence);
        let first: Vec<(i64, Time)> = first.limit(count).load(&mut conn.pg)?;
        let expired = first.into_iter().take_while(|&(_, at)| at < before);
        QueryResult::Ok(expired.last().map(|(sequence, _)| sequence))
    };
    let Some(oldest) = last_among(1)? else {
        return Ok(false);
    };
    let last = last_among(BATCH)?.unwrap_or(oldest);
    // Readers are refused before anything is missing, so this needs no transaction that would hold the counter.
    diesel::update(feed_counter::table)
        .set(feed_counter::expired.eq(greatest(feed_counter::expired, last)))
        .execute(&mut conn.pg)?;
    diesel::delete(feed::table.filter(feed::sequence.le(last))).execute(&mut conn.pg)?;
    Ok(true)
}
