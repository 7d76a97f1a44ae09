//! What the players of a match do in it.

use super::{
    Sender,
    apply::{Options, apply},
    idempotency::once,
    matches::view,
};
use crate::{
    model::{AccountId, Error, MatchId, MatchView, Result},
    node::App,
    rules::{Card, Command},
};

pub async fn play(
    app: &App,
    sender: Sender,
    id: MatchId,
    card: Card,
    expected: Option<u32>,
) -> Result<MatchView> {
    let _permit = app
        .moves
        .try_acquire()
        .map_err(|_| Error::unavailable("too many moves at once"))?;
    let request = sender.key.as_ref().map(|key| {
        let version = expected
            .map(|version| version.to_string())
            .unwrap_or_default();
        key.scoped(sender.account, "moves", &format!("{card} {version}"))
            .fingerprint
    });
    // Without a version, the first state that this sees says which hand the card is meant for, so it must be current.
    let options = Options {
        optimistic: expected.is_some(),
        ..Options::by(sender.account, None)
    };
    let mut meant_for = None;

    let played = apply(app, id, options, |draft| {
        let seat = draft.log.require_seat(sender.account)?;
        if request.map_or(Ok(false), |request| draft.log.has_played(request))? {
            return Ok(());
        }
        let (version, hands) = (draft.log.version(), draft.log.table().completed_hands.len());
        if expected.map_or_else(
            || *meant_for.get_or_insert(hands) != hands,
            |expected| expected != version,
        ) {
            return Err(Error::StaleVersion { version });
        }
        draft.run_keyed(Command::Play { seat, card }, request)
    });
    view(app, played.await?, Some(sender.account)).await
}

pub async fn resign(app: &App, sender: Sender, id: MatchId) -> Result<MatchView> {
    let key = sender.key_for(&format!("{id}/resign"), "");
    let resigned = apply(app, id, Options::by(sender.account, key), |draft| {
        draft.run(Command::Resign {
            seat: draft.log.require_seat(sender.account)?,
        })
    });
    once(app, sender.account, key, resigned).await
}

/// Takes effect from the caller's next turn on. It adds no event, so the opponent cannot tell.
pub async fn set_auto_play(
    app: &App,
    caller: AccountId,
    id: MatchId,
    auto_play: Option<bool>,
) -> Result<MatchView> {
    let changed = apply(app, id, Options::default(), |draft| {
        let seat = draft.log.require_seat(caller)?;
        if let Some(wanted) = auto_play.filter(|&wanted| wanted != draft.log.aside.auto_play[seat])
        {
            draft.edit().aside.auto_play[seat] = wanted;
        }
        Ok(())
    });
    view(app, changed.await?, Some(caller)).await
}
