//! A caller's subscription, which counts against their limit and lasts only as long as their login.

use std::time::{Duration, Instant};

use tokio::sync::OwnedSemaphorePermit;
use uuid::Uuid;

use crate::{
    app::{App, Permit, Subscription},
    model::{Caller, Error, Result, Visitor},
    service::accounts::authentication,
};

pub struct Listener {
    subscription: Subscription,
    caller: Option<Caller>,
    /// When the database last confirmed the caller's credential.
    verified_at: Instant,
    _permit: Option<Permit>,
    _room: OwnedSemaphorePermit,
}

impl Listener {
    pub fn open(app: &App, visitor: Visitor, topic: Uuid) -> Result<Self> {
        let permit = if app.config.has_limits() {
            Some(app.streams_per_caller.acquire(visitor)?)
        } else {
            None
        };
        let room = app.open_streams.clone().try_acquire_owned();
        let room = room.map_err(|_| Error::NoRoomForStream)?;
        let credential = visitor.caller().map(|caller| caller.credential.id());
        Ok(Self {
            subscription: app.pubsub.subscribe(topic, credential),
            caller: visitor.caller(),
            verified_at: Instant::now(),
            _permit: permit,
            _room: room,
        })
    }

    /// Waits for a wake-up. Returns false if the node is stopping.
    pub async fn woken(&self) -> bool {
        self.subscription.woken().await
    }

    /// Fails if the caller's credential has been revoked. Call this before sending anything more.
    pub async fn check_caller(&mut self, app: &App) -> Result<()> {
        let Some(caller) = self.caller else {
            return Ok(());
        };
        // A stream can outlive an entry in the list of revocations, so now and then it asks the
        // database.
        if self.verified_at.elapsed() < authentication::MAX_CACHE_AGE {
            return authentication::check(app, caller).await;
        }
        authentication::verify(app, caller).await?;
        self.verified_at = Instant::now();
        Ok(())
    }
}

/// Returns whether a stream should try again after an error, and pauses first if so. Closing every
/// stream whenever the database has a hiccup would bring all their clients back at once.
pub async fn should_retry(app: &App, error: Error) -> bool {
    if let Error::Internal { cause } = &error {
        tracing::error!(cause, "a stream failed");
    }
    if !error.is_temporary() {
        return false;
    }
    tokio::time::sleep(Duration::from_millis(rand::random_range(200..1500))).await;
    !app.pubsub.is_closed()
}
