//! Answering a waiting match: by joining it, or by cancelling it.

use std::sync::Arc;

use super::{
    Sender,
    apply::{Options, apply, current},
    idempotency::once,
    matches::view,
};
use crate::{
    model::{
        AccountId, Error, InviteCode, Log, MatchId, MatchView, Preferences, RequestKey, Result,
        Visitor,
    },
    node::{Allowance, App, Spent},
    rules::{Command, Refusal, Status},
    store,
};

pub async fn join(
    app: &App,
    sender: Sender,
    id: MatchId,
    preferences: Preferences,
) -> Result<MatchView> {
    let key = sender.key_for(&format!("{id}/join"), &preferences.canonical());
    once(
        app,
        sender.account,
        key,
        seat(app, sender.account, id, false, &preferences, key),
    )
    .await
}

pub async fn join_by_invite(
    app: &App,
    sender: Sender,
    code: InviteCode,
    preferences: Preferences,
) -> Result<MatchView> {
    let key = sender.key_for(&format!("{}/join", code.as_str()), &preferences.canonical());
    let joined = async {
        let id = find(
            app,
            app.rates
                .spend_by(Allowance::WrongInvites, sender.account)?,
            code,
        )
        .await?;
        seat(app, sender.account, id, true, &preferences, key).await
    };
    once(app, sender.account, key, joined).await
}

/// The match behind a code, while it waits. After that, only the player who used the code gets it.
pub async fn invite(app: &App, visitor: Visitor, code: InviteCode) -> Result<MatchView> {
    let id = find(
        app,
        app.rates.spend(Allowance::WrongInvites, visitor)?,
        code,
    )
    .await?;
    let (log, viewer) = (current(app, id).await?, visitor.account());
    if log.table().status() != Status::Waiting && (viewer.is_none() || log.joiner != viewer) {
        return Err(Refusal::NotWaiting.into());
    }
    view(app, log, viewer).await
}

/// The creator withdraws, or the invited player declines.
pub async fn cancel(app: &App, sender: Sender, id: MatchId) -> Result<MatchView> {
    let key = sender.key_for(&format!("{id}/cancel"), "");
    let cancelled = apply(app, id, Options::by(sender.account, key), |draft| {
        draft.log.require_visible(Some(sender.account))?;
        draft.run(Command::Cancel {
            seat: draft.log.side_of(sender.account).ok_or(Error::NotAPlayer)?,
        })
    });
    once(app, sender.account, key, cancelled).await
}

/// Seats the caller and deals. The player who joined may repeat it.
pub(super) async fn seat(
    app: &App,
    caller: AccountId,
    id: MatchId,
    has_code: bool,
    preferences: &Preferences,
    key: Option<RequestKey>,
) -> Result<Arc<Log>> {
    let joined = apply(app, id, Options::by(caller, key), |draft| {
        let log = &draft.log;
        if !has_code {
            log.require_visible(Some(caller))?;
        }
        if log.joiner == Some(caller) {
            Ok(())
        } else if log.table().status() != Status::Waiting {
            Err(Refusal::NotWaiting.into())
        } else if log.origin.creator == caller {
            Err(Error::OwnMatch)
        } else if log.origin.invited.is_some_and(|invited| invited != caller) {
            Err(Error::Forbidden(
                "This challenge is meant for another player. Find an open match in GET /v1/lobby.",
            ))
        } else {
            draft.join(caller, preferences)
        }
    });
    joined.await
}

async fn find(app: &App, guess: Spent, code: InviteCode) -> Result<MatchId> {
    let found = app
        .db
        .run(move |conn| store::matches::find_by_invite(conn, &code))
        .await;
    guess.refund_unless(matches!(found, Ok(None)));
    found?.ok_or(Error::NotFound("invite code"))
}
