//! Waiting for a change, within the caller's limit and only while the caller's login lasts.

use std::time::{Duration, Instant};

use tokio::time::timeout_at;
use uuid::Uuid;

use super::trust;
use crate::{
    model::{Caller, Result, Visitor},
    node::{App, Slot, Waiter},
};

pub struct Watch {
    pub app: App,
    waiter: Waiter,
    caller: Option<Caller>,
    confirmed_at: Instant,
    _slot: Option<Slot>,
}

impl Watch {
    pub fn open(app: &App, visitor: Visitor, topic: Uuid) -> Result<Self> {
        let slot = app
            .config
            .has_limits()
            .then(|| app.streams.take(visitor))
            .transpose()?;
        let waiter = app
            .wakeups
            .subscribe(topic, visitor.caller.map(|caller| caller.credential.id()));
        Ok(Self {
            app: app.clone(),
            waiter,
            caller: visitor.caller,
            confirmed_at: Instant::now(),
            _slot: slot,
        })
    }

    /// False if the node is stopping.
    pub async fn woken(&self) -> bool {
        self.waiter.woken().await
    }

    /// Must pass before anything more is sent.
    pub async fn check_caller(&mut self) -> Result<()> {
        let Some(caller) = self.caller else {
            return Ok(());
        };
        // A stream can outlast the list of revocations, so now and then it asks the database itself.
        if self.confirmed_at.elapsed() < trust::REMEMBERED_FOR {
            return trust::check(&self.app, caller).await;
        }
        trust::confirm(&self.app, caller).await?;
        self.confirmed_at = Instant::now();
        Ok(())
    }
}

/// Starts from `value`, and reads it again after each change to `topic`, until it is `done` or the wait is over.
pub async fn wait_until<T, Read: Future<Output = Result<T>>>(
    app: &App,
    visitor: Visitor,
    topic: Uuid,
    wait: Duration,
    mut value: T,
    read: impl Fn() -> Read,
    done: impl Fn(&T) -> bool,
) -> Result<T> {
    if wait.is_zero() || done(&value) {
        return Ok(value);
    }
    let until = tokio::time::Instant::now() + wait;
    let mut watch = Watch::open(app, visitor, topic)?;
    let mut waiting = true;
    loop {
        watch.check_caller().await?;
        value = read().await?;
        if done(&value) || !waiting {
            return Ok(value);
        }
        waiting = timeout_at(until, watch.woken()).await.unwrap_or(false);
    }
}
