//! Sends announcements between nodes with Postgres's `LISTEN` and `NOTIFY`.
//!
//! A payload is the id of the sending node, and then announcements that each start with ` ; `. An
//! announcement is a word and its ids. A node of the first release splits a payload at its spaces
//! and wakes the subscribers of each id, and it sends nothing but ids.

use std::fmt::Write;

use diesel::connection::SimpleConnection;
use uuid::Uuid;

use crate::{
    model::{AccountId, Announcement, MatchId, Result},
    store::{Conn, sql::sql},
};

/// A payload must be shorter than 8,000 bytes, and an announcement takes up to 108.
const PER_PAYLOAD: usize = 70;

pub fn listen(conn: &mut Conn) -> Result<()> {
    Ok(conn
        .pg
        .batch_execute("SET application_name = 'preference wake-ups'; LISTEN preference")?)
}

/// Never call this within a transaction: there, `NOTIFY` takes a lock that serialises all commits.
pub fn send(conn: &mut Conn, node: Uuid, announcements: &[Announcement]) -> Result<()> {
    let payloads: Vec<_> = announcements
        .chunks(PER_PAYLOAD)
        .map(|announcements| encode(node, announcements))
        .collect();
    sql("SELECT pg_notify('preference', payload) FROM unnest($1) AS payload")
        .bind(payloads)
        .run(conn)?;
    Ok(())
}

/// What other nodes have sent since the last call. It does not block.
pub fn received(conn: &mut Conn, node: Uuid) -> Result<Vec<Announcement>> {
    let own_id = node.simple().to_string();
    let mut announcements = Vec::new();
    for notification in conn.pg.notifications_iter() {
        let payload = notification?.payload;
        if let Some((sender, rest)) = payload.split_once(' ')
            && sender != own_id
        {
            decode(rest, &mut announcements);
        }
    }
    Ok(announcements)
}

fn encode(node: Uuid, announcements: &[Announcement]) -> String {
    let mut payload = node.simple().to_string();
    for &announcement in announcements {
        let (word, ids) = match announcement {
            Announcement::Events {
                id,
                creator,
                opponent,
            } => (
                "events",
                [Some(id.0), Some(creator.0), opponent.map(|id| id.0)],
            ),
            Announcement::Edit { id, account } => ("edit", [Some(id.0), Some(account.0), None]),
            Announcement::Message { id, account } => ("message", [Some(id), Some(account.0), None]),
            Announcement::Id(id) => ("id", [Some(id), None, None]),
        };
        payload += " ; ";
        payload += word;
        for id in ids.into_iter().flatten() {
            write!(payload, " {}", id.simple()).expect("a string takes any text");
        }
    }
    payload
}

/// Reads a payload without its sender. Of an unknown word, only the ids are kept.
fn decode(text: &str, announcements: &mut Vec<Announcement>) {
    for part in text.split(';') {
        let mut words = part.split_whitespace().peekable();
        let word = words.peek().copied().unwrap_or_default();
        let ids: Vec<Uuid> = words.filter_map(|id| id.parse().ok()).collect();
        match (word, &ids[..]) {
            ("events", &[id, creator, ref opponent @ ..]) => {
                announcements.push(Announcement::Events {
                    id: MatchId(id),
                    creator: AccountId(creator),
                    opponent: opponent.first().copied().map(AccountId),
                });
            }
            ("edit", &[id, account]) => announcements.push(Announcement::Edit {
                id: MatchId(id),
                account: AccountId(account),
            }),
            ("message", &[id, account]) => announcements.push(Announcement::Message {
                id,
                account: AccountId(account),
            }),
            _ => announcements.extend(ids.into_iter().map(Announcement::Id)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(payload: &str) -> Vec<Announcement> {
        let mut announcements = Vec::new();
        decode(payload.split_once(' ').unwrap().1, &mut announcements);
        announcements
    }

    #[test]
    fn a_full_payload_fits_and_both_releases_can_read_each_others() {
        let [node, id, creator, opponent] = [1, 2, 3, 4].map(Uuid::from_u128);
        let events = |opponent: Option<Uuid>| Announcement::Events {
            id: MatchId(id),
            creator: AccountId(creator),
            opponent: opponent.map(AccountId),
        };
        assert!(encode(node, &[events(Some(opponent)); PER_PAYLOAD]).len() < 8000);

        let edit = Announcement::Edit {
            id: MatchId(id),
            account: AccountId(opponent),
        };
        let sent = [
            events(None),
            events(Some(opponent)),
            edit,
            Announcement::Id(node),
        ];
        assert_eq!(read(&encode(node, &sent)), sent);

        let as_the_first_release_reads_it: Vec<Uuid> = encode(node, &[events(Some(opponent))])
            .split(' ')
            .filter_map(|id| id.parse().ok())
            .collect();
        assert_eq!(as_the_first_release_reads_it, [node, id, creator, opponent]);
        let from_the_first_release = [node, id, creator].map(|id| id.simple().to_string());
        assert_eq!(
            read(&from_the_first_release.join(" ")),
            [id, creator].map(Announcement::Id)
        );
    }
}
