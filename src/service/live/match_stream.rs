//! The stream of all of an account's matches.
//!
//! It usually passes on the logs that it is handed. When it opens, and whenever it may have missed
//! something, it scans the database: first the open matches, and then page by page those that have
//! ended since `sent_until`.

use std::{
    collections::{HashSet, VecDeque},
    sync::Arc,
};

use chrono::TimeDelta;
use futures_util::future::try_join_all;
use uuid::Uuid;

use super::{
    listener::{Cost, Listener, queued_read, should_retry},
    message_feed::{MessageFeed, MessageItem},
    render,
    sent::Sent,
};
use crate::{
    app::{App, Rendered, Signal, Update},
    model::{AccountId, MatchId, Reader, Result, Topic, Visitor, unless_gone},
    rules::Time,
    service::matches::read::visible,
    store::live::changes::{self, Marker},
};

/// A match's last event gets its time before it is committed, so the search for ended matches looks
/// back this far.
const LATE_COMMIT: TimeDelta = TimeDelta::seconds(60);

/// How many logs a stream holds at a time. Many streams open at once after a restart, so it is small.
const LOGS_AT_ONCE: usize = 8;

/// How many ended matches one query finds.
const PAGE: usize = 32;

pub enum Item {
    Match(Rendered),
    Message(MessageItem),
}

/// What a client wants besides the changes to its matches.
#[derive(Clone, Copy)]
pub struct Wanted {
    pub messages: bool,
    /// Each open match, when the stream opens.
    pub open_matches: bool,
}

/// How far a scan of the database has got.
#[derive(Clone, Copy)]
enum Scan {
    Due,
    /// The ended matches after this time and id are still to be found.
    EndedAfter(Time, MatchId),
    Done,
}

/// A match that is yet to be sent, as its id or as its log.
struct Pending<T> {
    item: T,
    /// The resume cursor to report once this match is sent. Only one that the scan of ended matches found has it.
    reaches: Option<Time>,
}

/// Yields each of an account's matches whenever it changes. It works only when its client is ready
/// for more, and holds only a few logs.
pub struct MatchStream {
    app: Arc<App>,
    listener: Listener,
    account: AccountId,
    sent: Sent,
    /// It is `None` unless the client has asked for messages.
    messages: Option<MessageFeed>,
    loaded: VecDeque<Pending<Arc<Update>>>,
    unloaded: VecDeque<Pending<MatchId>>,
    scan: Scan,
    /// When the latest scan began.
    scanned_at: Time,
    /// Every match that ended up to this time has been sent. A client resumes from it.
    pub sent_until: Time,
}

impl MatchStream {
    pub async fn open(
        app: &Arc<App>,
        visitor: Visitor,
        resume_from: Option<Time>,
        wanted: Wanted,
    ) -> Result<Self> {
        let account = visitor.require_caller()?.account;
        let mut listener = Listener::subscribe(app, visitor, Topic::Account(account));
        listener.admit(app)?;
        let now = app.clock.now();
        let mut stream = Self {
            app: app.clone(),
            listener,
            account,
            sent: Sent::new(account, now - LATE_COMMIT),
            messages: wanted.messages.then(|| MessageFeed::new(account)),
            loaded: VecDeque::new(),
            unloaded: VecDeque::new(),
            scan: Scan::Due,
            scanned_at: now,
            sent_until: resume_from.map_or(now, |time| time.min(now)),
        };
        stream.scan_open().await?;
        // The opponent's plan must not show even as a repeat, so the stream has to know how each match looks.
        while !wanted.open_matches && !stream.unloaded.is_empty() {
            let outages = app.liveness.heartbeat.outage_count();
            stream.load_page().await?;
            for Pending { item, .. } in stream.loaded.drain(..) {
                // One that has just ended is left for the scan of ended matches.
                if item.log.public().ended_at().is_none() {
                    stream.sent.record(&item.log, outages);
                }
            }
        }
        // A new client wants no ended match, but a later scan will find the recent ones.
        while resume_from.is_none() && !matches!(stream.scan, Scan::Done) {
            for marker in stream.next_ended().await? {
                stream.sent.pass_over(&marker);
            }
        }
        Ok(stream)
    }

    /// Waits for a match to change, or for a message. Returns `None` when the stream should end.
    pub async fn next(&mut self) -> Option<Item> {
        loop {
            let goes_on = match self.read().await {
                Ok(Some(item)) => return Some(item),
                Ok(None) => self.listener.subscription.woken().await,
                Err(error) => should_retry(&self.app, &error).await,
            };
            if !goes_on {
                return None;
            }
        }
    }

    /// Each step here changes the stream only once it has succeeded, so it can be tried again.
    async fn read(&mut self) -> Result<Option<Item>> {
        loop {
            self.listener.check_caller(&self.app).await?;
            if !self.loaded.is_empty() {
                if let Some(rendered) = self.send_first().await? {
                    return Ok(Some(Item::Match(rendered)));
                }
            } else if !self.has_caught_up() {
                // Boxing keeps a large future out of the memory of every idle stream.
                Box::pin(self.catch_up()).await?;
            } else if let Some(messages) = &mut self.messages
                && let Some(message) = messages.next(&self.app).await?
            {
                return Ok(Some(Item::Message(message)));
            } else if let Some(signal) = self.listener.subscription.take() {
                self.note(signal);
            } else {
                return Ok(None);
            }
        }
    }

    fn note(&mut self, signal: Signal) {
        match (signal, &mut self.messages) {
            (Signal::Events(update), _) if self.sent.is_behind(&update.log) => {
                self.loaded.push_back(Pending::live(update));
            }
            (Signal::Edit(id), _) => self.unloaded.push_back(Pending::live(id)),
            (Signal::Message(id), Some(messages)) => messages.signalled = Some(id),
            (Signal::Events(_) | Signal::Message(_), _) => {}
            (Signal::Resync, messages) => {
                self.scan = Scan::Due;
                if let Some(messages) = messages {
                    messages.must_scan = true;
                }
            }
        }
        self.note_progress();
    }

    fn has_caught_up(&self) -> bool {
        self.loaded.is_empty() && self.unloaded.is_empty() && matches!(self.scan, Scan::Done)
    }

    /// Takes the first of the loaded matches, and renders it unless it looks as it did.
    async fn send_first(&mut self) -> Result<Option<Rendered>> {
        let first = &self.loaded[0];
        let outages = self.app.liveness.heartbeat.outage_count();
        let viewer = Some(self.account);
        let rendered = render::match_for(&self.app, &first.item, viewer).await?;
        let differs = self.sent.record(&first.item.log, outages);
        if let Some(time) = first.reaches {
            self.sent_until = self.sent_until.max(time);
        }
        self.loaded.pop_front();
        self.note_progress();
        Ok(differs.then_some(rendered))
    }

    /// Advances `sent_until`, if everything that the stream knows of has been sent.
    fn note_progress(&mut self) {
        if !self.has_caught_up() {
            return;
        }
        let signalled_until = self.app.clock.now() - self.app.pubsub.max_lag();
        if !self.listener.subscription.has_unread() {
            self.sent_until = self.sent_until.max(self.scanned_at).max(signalled_until);
            self.sent.forget_ended_before(self.sent_until - LATE_COMMIT);
        }
    }

    async fn catch_up(&mut self) -> Result<()> {
        if !self.unloaded.is_empty() {
            self.load_page().await?;
        } else if matches!(self.scan, Scan::Due) {
            self.scan_open().await?;
        } else {
            for marker in self.next_ended().await? {
                if self.sent.may_differ(&marker, 0) {
                    self.unloaded.push_back(Pending {
                        item: marker.id,
                        reaches: Some(marker.listed_at.min(self.scanned_at)),
                    });
                }
            }
        }
        self.note_progress();
        Ok(())
    }

    async fn load_page(&mut self) -> Result<()> {
        let page = self
            .unloaded
            .iter()
            .take(LOGS_AT_ONCE)
            .map(async |pending| {
                unless_gone(
                    visible(&self.app, Reader::Account(self.account), pending.item, 0).await,
                )
            });
        let logs = queued_read(&self.app, Cost::Query, try_join_all(page)).await?;
        for (pending, log) in self.unloaded.drain(..logs.len()).zip(logs) {
            match log {
                Some(log) => self.loaded.push_back(Pending {
                    item: Update::new(log),
                    reaches: pending.reaches,
                }),
                None => self.sent.forget(pending.item),
            }
        }
        Ok(())
    }

    /// Begins a scan, with the matches that are open or were when they were last sent.
    async fn scan_open(&mut self) -> Result<()> {
        let account = self.account;
        let scan = async {
            let clock = self.app.read_clock().await?;
            let open = self.app.db.run(move |conn| changes::open(conn, account));
            Ok((clock, open.await?))
        };
        let (clock, open) = queued_read(&self.app, Cost::Query, scan).await?;

        let ids: HashSet<_> = open.iter().map(|marker| marker.id).collect();
        let ended = self.sent.open().filter(|id| !ids.contains(id));
        let changed = open
            .iter()
            .filter(|marker| self.sent.may_differ(marker, clock.stored_outages))
            .map(|marker| marker.id);
        self.unloaded = ended.chain(changed).map(Pending::live).collect();
        self.scan = Scan::EndedAfter(self.sent_until - LATE_COMMIT, MatchId(Uuid::nil()));
        self.scanned_at = clock.now;
        Ok(())
    }

    /// The scan's next page of ended matches.
    async fn next_ended(&mut self) -> Result<Vec<Marker>> {
        let Scan::EndedAfter(time, id) = self.scan else {
            return Ok(Vec::new());
        };
        let account = self.account;
        let page = self
            .app
            .read_history(move |conn| changes::ended_after(conn, account, (time, id), PAGE));
        let page = queued_read(&self.app, Cost::Query, page).await?;
        self.scan = match page.get(PAGE - 1) {
            Some(last) => Scan::EndedAfter(last.listed_at, last.id),
            None => Scan::Done,
        };
        Ok(page)
    }
}

impl<T> Pending<T> {
    fn live(item: T) -> Self {
        Self {
            item,
            reaches: None,
        }
    }
}
