//! Runs the solver and reviews, on threads of their own.

use std::time::Duration;

use tokio::time::timeout;

use super::read::finished;
use crate::{
    app::{App, RateLimit},
    bot::{self, HandReview, Position},
    model::{Error, Limits, MatchId, Result, Visitor},
    rules::Card,
};

/// A review counts against the rate limit once for each this many hands.
const HANDS_PER_CHARGE: usize = 20;

/// How long a review may wait for the same caller's earlier ones.
const MAX_WAIT: Duration = Duration::from_secs(15);

/// Reviews a finished match. Each caller has one hand in the queue at a time, so callers share the
/// threads evenly, however many reviews they ask for and however long those are.
pub async fn review(app: &App, visitor: Visitor, id: MatchId) -> Result<Vec<HandReview>> {
    let log = finished(app, visitor.into(), id).await?;
    let hands = log.public().completed_hands.len();
    let count = hands.div_ceil(HANDS_PER_CHARGE).max(1) as u32;
    let charge = app
        .limiters
        .rates
        .charge_visitor_for(count, RateLimit::SlowWork, visitor)?;
    let _queued =
        if app.ledger.limits == Limits::On {
            let guard = timeout(MAX_WAIT, app.limiters.reviews.lock(visitor)).await;
            if guard.is_err() {
                charge.refund();
            }
            // Nobody knows when the earlier ones will end, so this is a full queue and not a rate limit.
            Some(guard.map_err(|_| {
                Error::unavailable("the caller's earlier reviews are still running")
            })?)
        } else {
            None
        };

    let mut reviews = Vec::new();
    for number in 1.. {
        let log = log.clone();
        let work = move || Ok(bot::review_hand(log.events(), number));
        match app.executors.reviews.run(work).await? {
            Some(review) => reviews.push(review),
            None => break,
        }
    }
    Ok(reviews)
}

pub async fn solve(
    app: &App,
    leader: &[Card],
    follower: &[Card],
    led: Option<Card>,
) -> Result<Vec<(Card, u8)>> {
    let position =
        Position::new(leader, follower, led).map_err(|bad| Error::invalid(bad.field(), bad))?;
    app.executors
        .reviews
        .run(move || Ok(position.solve()))
        .await
}
