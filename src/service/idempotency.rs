//! Gives a request with an idempotency key one effect, however often and wherever it is sent. Moves have a cheaper way
//! of their own.

use std::sync::Arc;

use super::{apply::current, matches::view};
use crate::{
    model::{AccountId, IdempotencyKey, Log, MatchView, RequestKey, Result},
    node::App,
    store::request_keys,
};

/// Who sends a request, and under which key.
#[derive(Clone)]
pub struct Sender {
    pub account: AccountId,
    pub key: Option<IdempotencyKey>,
}

impl Sender {
    pub fn key_for(&self, path: &str, request: &str) -> Option<RequestKey> {
        self.key
            .as_ref()
            .map(|key| key.scoped(self.account, path, request))
    }
}

/// Runs `action` unless this request has succeeded before, and answers with the match as it now stands. An action that
/// changes something must store the key in the same transaction, and fail if it cannot.
pub async fn once(
    app: &App,
    account: AccountId,
    key: Option<RequestKey>,
    action: impl Future<Output = Result<Arc<Log>>>,
) -> Result<MatchView> {
    let Some(key) = key else {
        return view(app, action.await?, Some(account)).await;
    };

    let log = match app
        .db
        .run(move |conn| request_keys::find(conn, key))
        .await?
    {
        Some(id) => current(app, id).await?,
        None => {
            let outcome = action.await;
            let (reached, now) = (outcome.as_ref().ok().map(|log| log.id), app.clock.now());
            // A twin of this request may have won meanwhile, and be the very reason for a refusal. And an action that
            // found nothing to change has not stored the key.
            let winner = app.db.run(move |conn| match reached {
                Some(id) if request_keys::claim(conn, key, id, now)? => Ok(reached),
                _ => request_keys::find(conn, key),
            });
            match winner.await? {
                Some(id) if reached != Some(id) => current(app, id).await?,
                _ => outcome?,
            }
        }
    };
    view(app, log, Some(account)).await
}
