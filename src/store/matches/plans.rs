//! The stored form of plans, in the columns `creator_plan` and `joiner_plan`.

use std::{error::Error, sync::Arc};

use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_with::skip_serializing_none;

use crate::{
    model::{self, AccountId, HandPlan, Plan, Reply, Revision},
    rules::Card,
    store::{Conn, sql::sql},
};

#[skip_serializing_none]
#[derive(Serialize, Deserialize)]
struct StoredPlan<'a> {
    follow: &'a str,
    discard: &'a str,
    #[serde(borrow)]
    hand: Option<StoredHandPlan<'a>>,
}

#[derive(Serialize, Deserialize)]
struct StoredHandPlan<'a> {
    number: u8,
    /// Each is the led card, and the card to play.
    #[serde(borrow)]
    replies: Vec<[&'a str; 2]>,
    discards: Vec<&'a str>,
    leads: Vec<&'a str>,
}

/// An empty plan is stored as null.
pub(in crate::store) fn encode(plan: &Plan) -> Option<Value> {
    if plan.is_empty() {
        return None;
    }
    let names = |cards: &[Card]| cards.iter().map(|card| card.name()).collect();
    let hand = plan.hand.as_ref().map(|hand| StoredHandPlan {
        number: hand.number,
        replies: hand
            .replies
            .iter()
            .map(|reply| [reply.led.name(), reply.card.name()])
            .collect(),
        discards: names(&hand.discards),
        leads: names(&hand.leads),
    });
    Some(serde_json::json!(StoredPlan {
        follow: plan.follow.into_str(),
        discard: plan.discard.into_str(),
        hand
    }))
}

/// It gives no cause for a failure, since that could quote a hidden card.
pub(in crate::store) fn decode(stored: Option<&Value>) -> Option<Plan> {
    parse(stored).ok()
}

fn parse(stored: Option<&Value>) -> Result<Plan, Box<dyn Error>> {
    let Some(stored) = stored else {
        return Ok(Plan::default());
    };
    let stored = StoredPlan::deserialize(stored)?;
    let mut plan = Plan {
        follow: stored.follow.parse()?,
        discard: stored.discard.parse()?,
        hand: None,
    };
    if let Some(hand) = stored.hand {
        let cards = |names: Vec<&str>| names.into_iter().map(str::parse).collect::<Result<_, _>>();
        let mut replies = Vec::new();
        for [led, card] in hand.replies {
            replies.push(Reply {
                led: led.parse()?,
                card: card.parse()?,
            });
        }
        plan.hand = Some(Arc::new(HandPlan {
            number: hand.number,
            replies,
            discards: cards(hand.discards)?,
            leads: cards(hand.leads)?,
        }));
    }
    Ok(plan)
}

/// Deletes an account's plans and `auto_play` from some of its matches, and returns from how many.
pub fn delete_some(conn: &mut Conn, account: AccountId) -> model::Result<usize> {
    sql(include_str!("delete_plans.sql"))
        .bind("account", account)
        .bind("mask", Revision::random())
        .run(conn)
}
