//! Quick match: pairs the caller with somebody who wants the same settings.

use std::{sync::Arc, time::Duration};

use tokio::time::timeout;

use super::{
    apply::{MAX_ATTEMPTS, load_or_time_out},
    create::NewMatch,
    idempotency::once,
    join::{Access, take_seat},
    plans,
};
use crate::{
    app::App,
    model::{
        AccountId, Asker, Denial, Error, KeyedCaller, Log, MatchView, Offer, Origin, RequestKey,
        Result, unless_unreadable,
    },
    rules::{Refusal, Status},
    service::accounts::profile,
    store::matches::pairing::{self, OpenMatch},
};

/// After this many matches have refused the caller, the cause is probably the caller's own. Trying
/// to create a match then gives the error that names it.
const MAX_REFUSALS: usize = 10;

enum Found {
    Waiting(OpenMatch),
    Created(Arc<Log>),
}

/// Joins the waiting match with the same settings whose creator's rating is closest. If there is
/// none, creates one.
pub async fn quick(app: &App, caller: KeyedCaller, offer: Offer) -> Result<MatchView> {
    let key = caller.key_for("quick", &offer.canonical());
    once(
        app,
        caller.account,
        key,
        pair(app, caller.account, &offer, key),
    )
    .await
}

async fn pair(
    app: &App,
    caller: AccountId,
    offer: &Offer,
    key: Option<RequestKey>,
) -> Result<Arc<Log>> {
    if profile::me(app, caller).await?.is_bot {
        return Err(Error::Forbidden(
            Denial::Bot,
            "Quick match pairs people. A bot can challenge a player, or join a match in GET /v1/lobby.",
        ));
    }
    let origin = Origin {
        creator: caller,
        invited: None,
        rematch_of: None,
        league: None,
    };
    let settings = offer.checked_settings(None)?;
    let choices = plans::choices(app, caller, &offer.preferences).await?;
    let _queued = timeout(
        Duration::from_secs(10),
        app.limiters.pairings.lock(Offer::terms(settings)),
    )
    .await
    .map_err(|_| Error::unavailable("too many quick-match callers at once"))?;

    let mut refused = Vec::new();
    for _ in 0..MAX_ATTEMPTS {
        let new = NewMatch::new(
            app,
            origin,
            settings,
            offer.expires_in,
            choices.clone(),
            key,
        )
        .await?;
        let except = refused.clone();
        // Searching and creating happen under one lock, so of two concurrent callers the second
        // finds the first one's match.
        let found = app.db.transaction(move |tx| {
            match pairing::lock_and_find_open(
                tx,
                &Offer::terms(settings),
                caller,
                &except,
                new.decided.now,
            )? {
                Some(open) if except.len() < MAX_REFUSALS => Ok(Found::Waiting(open)),
                _ => {
                    let log = new.write(tx, None)?;
                    pairing::mark_quick(tx, log.id)?;
                    Ok(Found::Created(log))
                }
            }
        });
        match found.await? {
            Found::Created(log) => return Ok(log),
            Found::Waiting(own) if own.creator == caller => {
                match unless_unreadable(
                    load_or_time_out(app, own.id, Asker::Account(caller)).await,
                )? {
                    Some(log) if log.public().status() == Status::Cancelled => {}
                    Some(log) => return Ok(log),
                    None => refused.push(own.id),
                }
            }
            Found::Waiting(open) => {
                match take_seat(app, caller, open.id, Access::ById, &choices, key).await {
                    Err(Error::Refused(Refusal::NotWaiting)) => {}
                    Err(
                        Error::LimitReached(..)
                        | Error::Forbidden(..)
                        | Error::UnreadableLog { .. },
                    ) => refused.push(open.id),
                    outcome => return outcome,
                }
            }
        }
    }
    Err(Error::Raced)
}
