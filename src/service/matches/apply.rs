//! Reads or changes an existing match, with optimistic concurrency.

use std::sync::Arc;

use super::{commit::commit, draft::Draft};
use crate::{
    app::App,
    model::{AccountId, Error, Log, MatchId, RequestKey, Result},
    rules::Command,
};

/// How often a use case retries after another writer got there first. Each lost race is another
/// writer's success, so this many in a row means a stampede on one match.
pub const MAX_ATTEMPTS: usize = 50;

#[derive(Clone, Copy, Default)]
pub struct Options {
    /// Whether the first attempt may use the cached log without checking it. That saves a query,
    /// and is safe because the write's compare-and-swap fails if the cache was stale.
    pub optimistic: bool,
    /// The account that makes the change, which gets no notice of it.
    pub actor: Option<AccountId>,
    /// An idempotency key to store with the change.
    pub key: Option<RequestKey>,
}

impl Options {
    pub fn by(actor: AccountId, key: Option<RequestKey>) -> Self {
        Self {
            optimistic: true,
            actor: Some(actor),
            key,
        }
    }
}

/// Runs `edit` on a draft of the match, adds any automatic cards that follow, and commits the
/// result. If another writer changed the match meanwhile, it starts again from the new state.
///
/// An overdue match is ended first, so `edit` never sees one.
pub async fn apply(
    app: &App,
    id: MatchId,
    options: Options,
    mut edit: impl FnMut(&mut Draft) -> Result<()>,
) -> Result<Arc<Log>> {
    let mut cached = if options.optimistic {
        app.logs.cached(id)
    } else {
        None
    };
    for _ in 0..MAX_ATTEMPTS {
        let may_be_stale = cached.is_some();
        let stored = match cached.take() {
            Some(cached) => cached,
            None => app.logs.load(id).await?,
        };
        let mut draft = Draft::of(stored.clone(), app.read_clock().await?);
        if stored.is_overdue(draft.clock.now, &draft.clock.outages) {
            end_overdue(app, draft).await?;
            continue;
        }

        let edited = edit(&mut draft);
        if edited.is_err() || !draft.is_changed() {
            // With nothing to write, no compare-and-swap would catch a stale cache.
            if may_be_stale {
                continue;
            }
            return edited.map(|()| stored);
        }
        if draft.has_new_events() {
            draft = with_automatic_cards(app, draft).await?;
        }
        match commit(app, draft.into_change(options.actor, options.key)).await {
            Err(Error::Raced) => {}
            outcome => return outcome,
        }
    }
    Err(Error::Raced)
}

/// The current state of a match, after ending it if it is overdue.
pub async fn load_or_time_out(app: &App, id: MatchId) -> Result<Arc<Log>> {
    apply(app, id, Options::default(), |_| Ok(())).await
}

/// Takes one step towards ending a match that looks overdue. The caller then reads the match again.
async fn end_overdue(app: &App, mut draft: Draft) -> Result<()> {
    // An outage may have begun since the last beat, which would extend the deadline. Only a beat
    // after the deadline rules that out.
    let clock = &draft.clock;
    if !draft.log().is_overdue(clock.known_until, &clock.outages) {
        return app.beat().await;
    }
    draft.run(Command::EndIfOverdue)?;
    match commit(app, draft.into_change(None, None)).await {
        Ok(_) | Err(Error::Raced) => Ok(()),
        Err(error) => Err(error),
    }
}

async fn with_automatic_cards(app: &App, mut draft: Draft) -> Result<Draft> {
    let bot = draft.bot_that_may_play();
    let play = move || draft.play_automatic_cards().map(|()| draft);
    match bot {
        Some(level) => app.bot_workers(level).run(play).await,
        None => play(),
    }
}
