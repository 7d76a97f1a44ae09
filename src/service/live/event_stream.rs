//! The stream of one match's events.

use std::sync::Arc;

use super::listener::{Listener, should_retry};
use crate::{
    app::App,
    model::{AccountId, EventView, MatchId, Result, Visitor},
    service::matches::read::visible,
};

/// Yields a match's events in order, each once. It reads only when its client is ready for more, so
/// a slow client piles nothing up.
pub struct EventStream {
    app: Arc<App>,
    listener: Listener,
    viewer: Option<AccountId>,
    id: MatchId,
    /// The version of the last event that was yielded.
    after: u32,
    is_over: bool,
}

impl EventStream {
    /// Returns `None` if the match is over and has no event after version `after`.
    pub async fn open(
        app: &Arc<App>,
        visitor: Visitor,
        id: MatchId,
        after: u32,
    ) -> Result<Option<Self>> {
        let viewer = visitor.account();
        let log = visible(app, viewer, id, after).await?;
        if log.public().ending.is_some() && after == log.version() {
            return Ok(None);
        }
        let listener = Listener::open(app, visitor, id.0)?;
        Ok(Some(Self {
            app: app.clone(),
            listener,
            viewer,
            id,
            after,
            is_over: false,
        }))
    }

    /// Waits for more events. Returns `None` when the stream should end.
    pub async fn next(&mut self) -> Option<Vec<EventView>> {
        while !self.is_over {
            let goes_on = match self.read().await {
                Ok(events) if events.is_empty() => self.listener.woken().await,
                Ok(events) => return Some(events),
                Err(error) => should_retry(&self.app, error).await,
            };
            if !goes_on {
                break;
            }
        }
        None
    }

    async fn read(&mut self) -> Result<Vec<EventView>> {
        self.listener.check_caller(&self.app).await?;
        let log = visible(&self.app, self.viewer, self.id, self.after).await?;
        let events = EventView::list(&log, self.viewer, self.after, 100);
        if let Some(last) = events.last() {
            self.after = last.version;
            self.is_over = last.result.is_some();
        }
        Ok(events)
    }
}
