//! What a stream of an account's matches has sent, so that it seldom repeats and never goes back.

use std::collections::{HashMap, VecDeque};

use crate::{
    model::{AccountId, Log, MatchId, Revision},
    rules::Time,
    store::live::changes::Marker,
};

struct SentMatch {
    version: u32,
    revision: Revision,
    /// See [`Log::appearance`]. It is `None` for a match that ended before the stream opened.
    appearance: Option<u64>,
    /// How many outages its deadline was extended by.
    outages: usize,
    is_over: bool,
}

pub struct Sent {
    account: AccountId,
    matches: HashMap<MatchId, SentMatch>,
    /// The ended ones among `matches` and their ends, in the order in which they were added.
    ended: VecDeque<(MatchId, Time)>,
    /// A match that ended before this is not remembered. No older version of it can still arrive,
    /// but a very late node message makes the stream send its ending again.
    remembers_from: Time,
}

impl Sent {
    pub fn new(account: AccountId, remembers_from: Time) -> Self {
        Self {
            account,
            matches: HashMap::new(),
            ended: VecDeque::new(),
            remembers_from,
        }
    }

    /// Whether the log has events that have not been sent.
    pub fn is_behind(&self, log: &Log) -> bool {
        let sent = self.matches.get(&log.id);
        sent.is_none_or(|sent| sent.version < log.version())
    }

    /// Whether a match may look different from what was sent, so that it must be loaded.
    pub fn may_differ(&self, marker: &Marker, outages: usize) -> bool {
        match self.matches.get(&marker.id) {
            None => true,
            Some(sent) if sent.appearance.is_none() => false,
            Some(sent) => {
                sent.revision != marker.revision || !sent.is_over && sent.outages != outages
            }
        }
    }

    /// Records a log, and returns whether it looks different from the last. It does not if only the
    /// opponent's plan has changed, which must not show even as a repeat.
    pub fn record(&mut self, log: &Log, outages: usize) -> bool {
        let ended_at = log.public().ended_at();
        let new = SentMatch {
            version: log.version(),
            revision: log.revision,
            appearance: Some(log.appearance(self.account)),
            outages,
            is_over: ended_at.is_some(),
        };
        let differs = self.matches.get(&log.id).is_none_or(|old| {
            old.appearance != new.appearance || !new.is_over && old.outages != outages
        });
        self.insert(log.id, new, ended_at);
        differs
    }

    /// Records an ended match that the client does not want.
    pub fn pass_over(&mut self, marker: &Marker) {
        let passed = SentMatch {
            version: marker.version as u32,
            revision: marker.revision,
            appearance: None,
            outages: 0,
            is_over: true,
        };
        self.insert(marker.id, passed, Some(marker.listed_at));
    }

    fn insert(&mut self, id: MatchId, sent: SentMatch, ended_at: Option<Time>) {
        if ended_at.is_some_and(|end| end < self.remembers_from) {
            self.matches.remove(&id);
            return;
        }
        let old = self.matches.insert(id, sent);
        if let Some(end) = ended_at
            && old.is_none_or(|old| !old.is_over)
        {
            self.ended.push_back((id, end));
        }
    }

    /// The matches that were open when they were last sent.
    pub fn open(&self) -> impl Iterator<Item = MatchId> {
        let open = self.matches.iter().filter(|(_, sent)| !sent.is_over);
        open.map(|(&id, _)| id)
    }

    pub fn forget(&mut self, id: MatchId) {
        self.matches.remove(&id);
    }

    pub fn forget_ended_before(&mut self, time: Time) {
        while let Some((id, _)) = self.ended.pop_front_if(|(_, end)| *end < time) {
            self.matches.remove(&id);
        }
    }
}
