//! The solver and the review, on their own share of threads.

use super::records::finished;
use crate::{
    bot::{self, HandReview, Position},
    model::{Error, MatchId, Result, Visitor},
    node::{Allowance, App},
    rules::Card,
};

pub async fn review(app: &App, visitor: Visitor, id: MatchId) -> Result<Vec<HandReview>> {
    let log = finished(app, visitor.account(), id).await?;
    app.rates.spend(Allowance::SlowWork, visitor)?;
    app.reviewing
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
    app.reviewing.run(move || Ok(position.solve())).await
}
