//! Runs the solver and reviews, on threads of their own.

use super::read::finished;
use crate::{
    app::{App, RateLimit},
    bot::{self, HandReview, Position},
    model::{Error, MatchId, Result, Visitor},
    rules::Card,
};

pub async fn review(app: &App, visitor: Visitor, id: MatchId) -> Result<Vec<HandReview>> {
    let log = finished(app, visitor.account(), id).await?;
    app.rate_limiter
        .charge_visitor(RateLimit::SlowWork, visitor)?;
    app.review_workers
        .run(move || Ok(bot::review(log.entries().map(|entry| &entry.event))))
        .await
}

pub async fn solve(
    app: &App,
    leader: &[Card],
    follower: &[Card],
    led: Option<Card>,
) -> Result<Vec<(Card, u8)>> {
    let position =
        Position::new(leader, follower, led).map_err(|bad| Error::invalid(bad.field(), bad))?;
    app.review_workers.run(move || Ok(position.solve())).await
}
