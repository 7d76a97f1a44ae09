//! Offering a match: to anybody, to one player, as a quick match or as a rematch.

use std::{sync::Arc, time::Duration};

use tokio::time::timeout;

use super::{
    Sender,
    apply::{MOST_ATTEMPTS, current},
    commit::{announce, append_of},
    draft::Draft,
    idempotency::once,
    joining::seat,
    opening::Opening,
    players,
};
use crate::{
    model::{
        AccountId, Error, Log, MatchId, MatchView, Offer, Origin, Preferences, RequestKey, Result,
    },
    node::App,
    rules::{FirstDealer, Refusal, Settings, Status},
    store,
};

pub async fn create(app: &App, sender: Sender, offer: Offer) -> Result<MatchView> {
    let key = sender.key_for("matches", &offer.canonical());
    let created = async {
        let invited = match &offer.opponent {
            Some(opponent) => Some(players::opponent(app, sender.account, opponent).await?),
            None => None,
        };
        let origin = Origin {
            creator: sender.account,
            invited,
            rematch_of: None,
        };
        let settings = offer.settings(invited.and_then(AccountId::bot).is_some())?;
        Opening::new(
            app,
            origin,
            settings,
            offer.expires_in,
            &offer.preferences,
            key,
        )
        .await?
        .open(app, None)
        .await
    };
    once(app, sender.account, key, created).await
}

/// Joins the closest-rated player who waits with the same settings, or else waits.
pub async fn quick(app: &App, sender: Sender, offer: Offer) -> Result<MatchView> {
    enum Found {
        Waiting(MatchId, AccountId),
        Opened(Arc<Log>),
    }
    let (caller, key) = (sender.account, sender.key_for("quick", &offer.canonical()));
    let paired = async {
        let (origin, settings) = (
            Origin {
                creator: caller,
                invited: None,
                rematch_of: None,
            },
            offer.settings(false)?,
        );
        let turn = timeout(Duration::from_secs(10), app.pairing.lock()).await;
        let _turn = turn.map_err(|_| Error::unavailable("too many quick-match callers at once"))?;
        let mut refused = Vec::new();
        for _ in 0..MOST_ATTEMPTS {
            let opening = Opening::new(
                app,
                origin,
                settings,
                offer.expires_in,
                &offer.preferences,
                key,
            )
            .await?;
            let except = refused.clone();
            // Looking and opening are one step, so of two callers at once the second finds the first.
            let found = app.db.transaction(move |tx| {
                match store::matches::lock_and_find_open(
                    tx,
                    &Offer::terms(settings),
                    caller,
                    &except,
                )? {
                    // After this many refusals the cause is likely the caller's own, and opening a match will name it.
                    Some((id, creator)) if except.len() < 10 => Ok(Found::Waiting(id, creator)),
                    _ => opening.insert(tx, None, None).map(Found::Opened),
                }
            });
            match found.await? {
                Found::Opened(log) => {
                    announce(app, &log);
                    return Ok(log);
                }
                Found::Waiting(id, creator) if creator == caller => match current(app, id).await? {
                    log if log.table().status() == Status::Cancelled => {}
                    log => return Ok(log),
                },
                Found::Waiting(id, _) => {
                    match seat(app, caller, id, false, &offer.preferences, key).await {
                        Err(Error::Refused(Refusal::NotWaiting)) => {}
                        Err(Error::LimitReached(_) | Error::Forbidden(_)) => refused.push(id),
                        outcome => return outcome,
                    }
                }
            }
        }
        Err(Error::Raced)
    };
    once(app, caller, key, paired).await
}

/// The first of the two players to ask challenges the other, and the second accepts.
pub async fn rematch(
    app: &App,
    sender: Sender,
    id: MatchId,
    preferences: Preferences,
) -> Result<MatchView> {
    let key = sender.key_for(&format!("{id}/rematch"), &preferences.canonical());
    let agreed = async {
        for _ in 0..MOST_ATTEMPTS {
            match offer_or_accept(app, sender.account, id, &preferences, key).await {
                Err(Error::Raced | Error::Refused(Refusal::NotWaiting)) => {}
                outcome => return outcome,
            }
        }
        Err(Error::Raced)
    };
    once(app, sender.account, key, agreed).await
}

async fn offer_or_accept(
    app: &App,
    caller: AccountId,
    id: MatchId,
    preferences: &Preferences,
    key: Option<RequestKey>,
) -> Result<Arc<Log>> {
    let old = current(app, id).await?;
    let invited = old.player(old.require_seat(caller)?.other());
    if old.table().status() != Status::Finished {
        return Err(Error::MatchNotFinished);
    }
    if let Some(offered) = old.aside.rematch_id {
        let offered = current(app, offered).await?;
        match offered.table().status() {
            Status::Cancelled => {}
            Status::Waiting if offered.origin.creator != caller => {
                return seat(app, caller, offered.id, false, preferences, key).await;
            }
            _ => return Ok(offered),
        }
    }

    let origin = Origin {
        creator: caller,
        invited,
        rematch_of: Some(id),
    };
    let settings = Settings {
        first_dealer: FirstDealer::Drawn,
        ..old.table().settings
    };
    let opening = Opening::new(app, origin, settings, None, preferences, key).await?;
    let mut linked = Draft {
        log: old.clone(),
        moment: opening.moment.clone(),
    };
    linked.edit().aside.rematch_id = Some(opening.id);
    opening
        .open(app, Some(append_of(&old, &mut linked, None)))
        .await
}
