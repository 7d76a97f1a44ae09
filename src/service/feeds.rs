//! What the two event streams send. A feed reads only when its reader is ready, so a slow one piles nothing up.

use std::{
    collections::{HashMap, VecDeque},
    time::Duration,
};

use chrono::TimeDelta;

use super::{
    matches::{view, visible},
    watch::Watch,
};
use crate::{
    model::{AccountId, Error, EventView, MatchId, MatchView, Result, Visitor},
    node::App,
    rules::Time,
    store::lists::{self, Progress},
};

/// A match's events, in order and each once.
pub struct EventFeed {
    watch: Watch,
    viewer: Option<AccountId>,
    id: MatchId,
    after: u32,
    is_over: bool,
}

impl EventFeed {
    /// None if the match is over and all of it has been read.
    pub async fn open(
        app: &App,
        visitor: Visitor,
        id: MatchId,
        after: u32,
    ) -> Result<Option<Self>> {
        let viewer = visitor.account();
        let log = visible(app, viewer, id, after).await?;
        if log.table().ending.is_some() && after == log.version() {
            return Ok(None);
        }
        Ok(Some(Self {
            watch: Watch::open(app, visitor, id.0)?,
            viewer,
            id,
            after,
            is_over: false,
        }))
    }

    /// Waits for more events. None ends the stream.
    pub async fn next(&mut self) -> Option<Vec<EventView>> {
        while !self.is_over {
            match self.read().await {
                Ok(events) if events.is_empty() => self.watch.woken().await.then_some(())?,
                Ok(events) => return Some(events),
                Err(error) => ride_out(&self.watch.app, error).await?,
            }
        }
        None
    }

    async fn read(&mut self) -> Result<Vec<EventView>> {
        self.watch.check_caller().await?;
        let log = visible(&self.watch.app, self.viewer, self.id, self.after).await?;
        let events = EventView::list(&log, self.viewer, self.after, 100);
        if let Some(last) = events.last() {
            (self.after, self.is_over) = (last.version, last.result.is_some());
        }
        Ok(events)
    }
}

/// A match's end is stamped before it commits, so the search for ended matches reaches this far back.
const LATE_COMMIT: TimeDelta = TimeDelta::seconds(60);

/// An account's matches, each time that one changes.
pub struct MatchFeed {
    watch: Watch,
    account: AccountId,
    seen: HashMap<MatchId, Progress>,
    unsent: VecDeque<MatchId>,
    scanned_at: Time,
    /// Every ending up to this time has been sent. A client resumes from it.
    pub sent_until: Time,
    outages: usize,
    must_scan: bool,
}

impl MatchFeed {
    pub async fn open(app: &App, visitor: Visitor, resume_from: Option<Time>) -> Result<Self> {
        let account = visitor.account().ok_or(Error::Unauthenticated)?;
        let now = app.clock.now();
        let since = resume_from.map_or(now, |time| time.min(now));
        let mut feed = Self {
            watch: Watch::open(app, visitor, account.0)?,
            account,
            seen: HashMap::new(),
            unsent: VecDeque::new(),
            scanned_at: since,
            sent_until: since,
            outages: 0,
            must_scan: false,
        };
        feed.scan().await?;
        if resume_from.is_none() {
            feed.unsent.retain(|id| !feed.seen[id].over);
        }
        Ok(feed)
    }

    /// Waits for a match to change. None ends the stream.
    pub async fn next(&mut self) -> Option<MatchView> {
        loop {
            match self.read().await {
                Ok(Some(view)) => return Some(view),
                Ok(None) => self.must_scan = self.watch.woken().await.then_some(true)?,
                Err(error) => ride_out(&self.watch.app, error).await?,
            }
        }
    }

    async fn read(&mut self) -> Result<Option<MatchView>> {
        self.watch.check_caller().await?;
        if self.must_scan {
            self.scan().await?;
        }
        let Some(&id) = self.unsent.front() else {
            return Ok(None);
        };
        let (app, viewer) = (&self.watch.app, Some(self.account));
        let view = view(app, visible(app, viewer, id, 0).await?, viewer).await?;
        self.unsent.pop_front();
        if self.unsent.is_empty() {
            self.sent_until = self.scanned_at;
        }
        Ok(Some(view))
    }

    async fn scan(&mut self) -> Result<()> {
        let (app, account, since) = (&self.watch.app, self.account, self.scanned_at - LATE_COMMIT);
        let moment = app.heartbeat.moment().await?;
        let open: Vec<_> = self
            .seen
            .iter()
            .filter(|(_, progress)| !progress.over)
            .map(|(&id, _)| id)
            .collect();
        let found = app
            .db
            .run(move |conn| lists::progress(conn, account, since, &open))
            .await?;

        // An outage moves deadlines without a new version.
        let deadlines_moved = moment.outages.len() != self.outages;
        let changed = |(id, progress): &&(_, Progress)| {
            self.seen.get(id) != Some(progress) || deadlines_moved && !progress.over
        };
        self.unsent = found.iter().filter(changed).map(|&(id, _)| id).collect();
        self.seen = found.into_iter().collect();
        (self.scanned_at, self.outages, self.must_scan) = (moment.now, moment.outages.len(), false);
        Ok(())
    }
}

/// Pauses if the error may pass, and returns None if it ends the stream. Closing every stream whenever the database
/// stumbles would bring all their clients back at once.
async fn ride_out(app: &App, error: Error) -> Option<()> {
    match error {
        Error::Unavailable { .. } | Error::Raced => {
            tokio::time::sleep(Duration::from_millis(rand::random_range(200..1500))).await;
            (!app.wakeups.is_closed()).then_some(())
        }
        Error::Internal { cause } => {
            tracing::error!(cause, "a stream failed");
            None
        }
        _ => None,
    }
}
