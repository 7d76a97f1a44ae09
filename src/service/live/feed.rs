//! The feed of changes.

use std::time::Duration;

use tokio::time::Instant;

use super::{
    listener::{Cost, Listener, queued_read},
    long_poll::pause,
};
use crate::{
    app::App,
    model::{Error, FeedItem, Result, Topic, Visitor},
    store::records::feed::{self, Numbered},
};

/// The changes after a sequence, or from the oldest that is kept. If there is none, waits up to `wait` for one.
pub async fn read(
    app: &App,
    visitor: Visitor,
    after: Option<i64>,
    limit: u32,
    wait: Duration,
) -> Result<Vec<FeedItem>> {
    if app.sandbox.is_some() {
        // An app's test should not have to wait for the background task.
        while number(app).await?.may_have_more() {}
    }
    let until = Instant::now() + wait;
    let mut listener = Listener::subscribe(app, visitor, Topic::Feed);
    let read = async |listener: &mut Listener| {
        while listener.subscription.take().is_some() {}
        listener.check_caller(app).await?;
        let items = app.db.run(move |conn| {
            let items = feed::after(conn, after.unwrap_or(0), visitor.into(), limit)?;
            // This is asked second, so that a deletion between the two cannot go unnoticed.
            match after {
                Some(after) if after < feed::last_expired(conn)? => Err(Error::ChangesExpired),
                _ => Ok(items),
            }
        });
        queued_read(app, Cost::Query, items).await
    };
    let mut outcome = Ok(read(&mut listener).await?);
    if wait.is_zero() || outcome.as_ref().is_ok_and(|items| !items.is_empty()) {
        return outcome;
    }
    listener.admit(app)?;
    while pause(app, &listener, outcome.as_ref().err(), until).await? {
        outcome = read(&mut listener).await;
        if outcome.as_ref().is_ok_and(|items| !items.is_empty()) {
            return outcome;
        }
    }
    read(&mut listener).await
}

/// Numbers some of the changes that have been committed.
pub async fn number(app: &App) -> Result<Numbered> {
    // This stores any outage first, which moves the sequences past those that may have been lost.
    app.read_clock().await?;
    let clock = app.clock.clone();
    let numbered = app
        .executors
        .outbox
        .run(move |conn| feed::number(conn, clock.now()));
    numbered.await
}
