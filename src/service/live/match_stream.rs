//! The stream of all of an account's matches.

use std::{
    collections::{HashMap, VecDeque},
    sync::Arc,
};

use chrono::TimeDelta;

use super::listener::{Listener, should_retry};
use crate::{
    app::App,
    model::{AccountId, Error, MatchId, MatchView, Result, Visitor, unless_unreadable},
    rules::Time,
    service::matches::read::{view, visible},
    store::live::changes::{self, MatchMarker},
};

/// A match's last event gets its time before it is committed, so the search for ended matches looks
/// back this far.
const LATE_COMMIT: TimeDelta = TimeDelta::seconds(60);

/// Yields each of an account's matches whenever it changes. It reads only when its client is ready
/// for more, so a slow client piles nothing up.
pub struct MatchStream {
    app: Arc<App>,
    listener: Listener,
    account: AccountId,
    /// What the last scan found.
    seen: HashMap<MatchId, MatchMarker>,
    unsent: VecDeque<MatchId>,
    scanned_at: Time,
    /// Every match that ended up to this time has been sent. A client resumes from it.
    pub sent_until: Time,
    /// How many outages were known at the last scan.
    outages: usize,
    must_scan: bool,
}

impl MatchStream {
    pub async fn open(app: &Arc<App>, visitor: Visitor, resume_from: Option<Time>) -> Result<Self> {
        let account = visitor.account().ok_or(Error::Unauthenticated)?;
        let now = app.clock.now();
        let since = resume_from.map_or(now, |time| time.min(now));
        let mut stream = Self {
            app: app.clone(),
            listener: Listener::open(app, visitor, account.0)?,
            account,
            seen: HashMap::new(),
            unsent: VecDeque::new(),
            scanned_at: since,
            sent_until: since,
            outages: 0,
            must_scan: false,
        };
        stream.scan().await?;
        if resume_from.is_none() {
            stream.unsent.retain(|id| !stream.seen[id].is_over);
        }
        Ok(stream)
    }

    /// Waits for a match to change. Returns `None` when the stream should end.
    pub async fn next(&mut self) -> Option<MatchView> {
        loop {
            let goes_on = match self.read().await {
                Ok(Some(view)) => return Some(view),
                Ok(None) => {
                    self.must_scan = true;
                    self.listener.woken().await
                }
                Err(error) => should_retry(&self.app, error).await,
            };
            if !goes_on {
                return None;
            }
        }
    }

    async fn read(&mut self) -> Result<Option<MatchView>> {
        self.listener.check_caller(&self.app).await?;
        if self.must_scan {
            self.scan().await?;
        }
        let viewer = Some(self.account);
        while let Some(&id) = self.unsent.front() {
            let view = match unless_unreadable(visible(&self.app, viewer, id, 0).await)? {
                Some(log) => Some(view(&self.app, log, viewer).await?),
                None => None,
            };
            self.unsent.pop_front();
            if self.unsent.is_empty() {
                self.sent_until = self.scanned_at;
            }
            if view.is_some() {
                return Ok(view);
            }
        }
        Ok(None)
    }

    /// Finds the matches that have changed since the last scan.
    async fn scan(&mut self) -> Result<()> {
        let account = self.account;
        let since = self.scanned_at - LATE_COMMIT;
        let clock = self.app.read_clock().await?;
        let open: Vec<_> = self
            .seen
            .values()
            .filter(|marker| !marker.is_over)
            .map(|marker| marker.id)
            .collect();
        let found = self
            .app
            .db
            .run(move |conn| changes::markers(conn, account, since, &open))
            .await?;

        // An outage moves deadlines without changing any version.
        let deadlines_moved = clock.outages.len() != self.outages;
        let has_changed = |marker: &&MatchMarker| {
            self.seen.get(&marker.id) != Some(marker) || deadlines_moved && !marker.is_over
        };
        self.unsent = found
            .iter()
            .filter(has_changed)
            .map(|marker| marker.id)
            .collect();
        self.seen = found
            .into_iter()
            .map(|marker| (marker.id, marker))
            .collect();
        self.scanned_at = clock.now;
        self.outages = clock.outages.len();
        self.must_scan = false;
        Ok(())
    }
}
