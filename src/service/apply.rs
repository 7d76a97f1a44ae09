//! The one path by which a match is read as it stands, or changed.

use std::sync::Arc;

use super::{commit::commit, draft::Draft};
use crate::{
    model::{AccountId, Error, Log, MatchId, RequestKey, Result},
    node::App,
    rules::Command,
};

/// Each lost race is another writer's progress, so this many in a row is a stampede.
pub const MOST_ATTEMPTS: usize = 50;

#[derive(Clone, Copy, Default)]
pub struct Options {
    /// Whether the plan may first be tried on a cached state. The write then proves the cache, which saves a read.
    pub optimistic: bool,
    /// Gets the new state as an answer, and so needs no notice of it.
    pub actor: Option<AccountId>,
    /// Stored with the change.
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

/// Runs `plan` on the current state of a match and commits what it changed, with any replies. If another writer was
/// first, it runs again on the new state. An overdue match ends before `plan` sees it.
pub async fn apply(
    app: &App,
    id: MatchId,
    options: Options,
    mut plan: impl FnMut(&mut Draft) -> Result<()>,
) -> Result<Arc<Log>> {
    let mut guess = options.optimistic.then(|| app.logs.guess(id)).flatten();
    for _ in 0..MOST_ATTEMPTS {
        let is_current = guess.is_none();
        let read = match guess.take() {
            Some(guess) => guess,
            None => app.logs.load(id).await?,
        };
        let mut draft = Draft {
            log: read.clone(),
            moment: app.heartbeat.moment().await?,
        };
        if read
            .table()
            .is_overdue(draft.moment.now, &draft.moment.outages)
        {
            call_time(app, &read, draft).await?;
            continue;
        }

        let planned = plan(&mut draft);
        if planned.is_err() || Arc::ptr_eq(&read, &draft.log) {
            // No write will prove this state, so a guess is not enough.
            if is_current {
                return planned.map(|()| read);
            }
            continue;
        }
        if draft.log.version() > read.version() {
            draft = with_replies(app, draft).await?;
        }
        match commit(app, &read, draft, options).await {
            Err(Error::Raced) => {}
            outcome => return outcome,
        }
    }
    Err(Error::Raced)
}

/// The match as it stands.
pub async fn current(app: &App, id: MatchId) -> Result<Arc<Log>> {
    apply(app, id, Options::default(), |_| Ok(())).await
}

async fn call_time(app: &App, read: &Log, mut draft: Draft) -> Result<()> {
    // Only a beat after the deadline proves that no outage has moved it.
    if !read
        .table()
        .is_overdue(draft.moment.known_until, &draft.moment.outages)
    {
        return app.heartbeat.beat().await;
    }
    draft.run(Command::CallTime)?;
    match commit(app, read, draft, Options::default()).await {
        Ok(_) | Err(Error::Raced) => Ok(()),
        Err(error) => Err(error),
    }
}

async fn with_replies(app: &App, mut draft: Draft) -> Result<Draft> {
    if draft.awaits_bot() {
        return app
            .thinking
            .run(move || draft.reply().map(|()| draft))
            .await;
    }
    draft.reply().map(|()| draft)
}
