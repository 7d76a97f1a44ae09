//! Sends messages between nodes with Postgres's `LISTEN` and `NOTIFY`.
//!
//! A payload is the id of the sending node and its node messages, as `postcard` in Base64.

use base64::{Engine, engine::general_purpose::STANDARD};
use diesel::connection::SimpleConnection;
use uuid::Uuid;

use crate::{
    model::{NodeMessage, Result},
    store::{Conn, sql::sql},
};

/// A payload must be shorter than 8,000 bytes, and a node message takes up to 71.
const PER_PAYLOAD: usize = 100;

pub fn listen(conn: &mut Conn) -> Result<()> {
    Ok(conn
        .pg
        .batch_execute("SET application_name = 'preference wake-ups'; LISTEN preference")?)
}

/// Never call this within a transaction: there, `NOTIFY` takes a lock that serialises all commits.
pub fn send(conn: &mut Conn, node: Uuid, messages: &[NodeMessage]) -> Result<()> {
    let payloads: Vec<_> = messages
        .chunks(PER_PAYLOAD)
        .map(|messages| encode(node, messages))
        .collect();
    sql("SELECT pg_notify('preference', payload) FROM unnest($payloads::text[]) AS payload")
        .bind("payloads", payloads)
        .run(conn)?;
    Ok(())
}

/// What other nodes have sent since the last call. It does not block.
pub fn received(conn: &mut Conn, node: Uuid) -> Result<Vec<NodeMessage>> {
    let mut all = Vec::new();
    for notification in conn.pg.notifications_iter() {
        if let Some((sender, messages)) = decode(&notification?.payload)
            && sender != node
        {
            all.extend(messages);
        }
    }
    Ok(all)
}

fn encode(node: Uuid, messages: &[NodeMessage]) -> String {
    let bytes = postcard::to_allocvec(&(node, messages));
    STANDARD.encode(bytes.expect("ids always serialise"))
}

/// Any role may notify a channel, so a payload that is not ours is no error.
fn decode(payload: &str) -> Option<(Uuid, Vec<NodeMessage>)> {
    postcard::from_bytes(&STANDARD.decode(payload).ok()?).ok()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{AccountId, MatchId};

    #[test]
    fn a_full_payload_of_the_longest_messages_fits_and_reads_back() {
        let [node, id, creator, opponent] = [1, 2, 3, 4].map(Uuid::from_u128);
        let longest = NodeMessage::Events {
            id: MatchId(id),
            creator: AccountId(creator),
            opponent: Some(AccountId(opponent)),
        };
        let sent = vec![longest; PER_PAYLOAD];
        let payload = encode(node, &sent);
        assert!(payload.len() < 8000);
        assert_eq!(decode(&payload), Some((node, sent)));
    }
}
