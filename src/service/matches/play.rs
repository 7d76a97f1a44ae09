//! What the players of a match do in it.

use std::sync::Arc;

use super::{
    apply::{Options, apply},
    idempotency::once,
    read::view,
};
use crate::{
    app::{App, Arrival},
    model::{
        Bearer, Caller, Error, KeyedCaller, Log, MatchId, MatchView, MoveRequest, Result, SentCard,
    },
    rules::Command,
    service::accounts::vacation,
};

/// Plays a card. With `expected_version`, it is played only if the match is still at that version.
/// A card in a match whose clock the caller's vacation has stopped ends that vacation.
///
/// The card counts from now, however long `caller` takes to confirm the token.
pub async fn play(
    app: &App,
    bearer: Bearer,
    caller: impl Future<Output = Result<Caller>>,
    request: MoveRequest,
) -> Result<MatchView> {
    let arrival = app.liveness.roll_call.arrivals.add(bearer, request.clone());
    let stored = async {
        let account = caller.await?.account;
        Ok((
            store(app, request.sent_by(account), &arrival).await?,
            account,
        ))
    };
    let stored = stored.await;
    arrival.settle(&stored);
    let (log, account) = stored?;
    view(app, log, Some(account)).await
}

async fn store(app: &App, sent: SentCard, arrival: &Arrival<'_>) -> Result<Arc<Log>> {
    let SentCard {
        match_id: id,
        account,
        card,
        expected_version,
        request,
    } = sent;
    let _permit = app
        .limiters
        .moves
        .try_acquire()
        .map_err(|_| Error::unavailable("too many moves at once"))?;
    // Without a version, the card is meant for the hand that the first attempt sees. A retry must
    // not play it in the next hand, where it may be legal again. So that first attempt needs the
    // current state, and not a cached one.
    let options = Options {
        optimistic: expected_version.is_some(),
        arrived_at: Some(arrival.at),
        ..Options::by(account, None)
    };
    let mut first_seen_hands = None;

    loop {
        let mut is_on_vacation = false;
        let played = apply(app, id, options, |draft| {
            let log = draft.log();
            let seat = log.require_seat(account)?;
            is_on_vacation = false;
            if let Some(request) = request
                && log.has_played(request)?
            {
                return Ok(());
            }
            let hands = log.public().completed_hands.len();
            let is_stale = match expected_version {
                Some(expected) => expected != log.version(),
                // A request that is slow to start may find that the server has played its card already.
                None => {
                    *first_seen_hands.get_or_insert(hands) != hands
                        || log.has_played_within(
                            seat,
                            card,
                            &arrival.waiting_spans(draft.clock.now),
                        )
                }
            };
            if is_stale {
                // The server may have played this very card for an earlier try that it failed.
                if let Some(request) = sent.repeats_as()
                    && log.has_played(request)?
                {
                    return Ok(());
                }
                return Err(Error::StaleVersion {
                    version: log.version(),
                });
            }
            is_on_vacation = log.paused_until(seat, draft.clock.now).is_some();
            if is_on_vacation {
                draft.check(Command::Play { seat, card })
            } else {
                draft.play_sent(seat, card, arrival.at, request)
            }
        });
        let log = played.await?;
        if !is_on_vacation {
            return Ok(log);
        }
        // The card is legal, so it ends the vacation. That comes first, so that no crash can leave
        // a card played on a stopped clock.
        vacation::end(app, account).await?;
    }
}

pub async fn resign(app: &App, caller: KeyedCaller, id: MatchId) -> Result<MatchView> {
    let key = caller.key_for(&format!("{id}/resign"), "");
    let resigned = apply(app, id, Options::by(caller.account, key), |draft| {
        let seat = draft.log().require_seat(caller.account)?;
        draft.run(Command::Resign { seat })
    });
    once(app, caller.account, key, resigned).await
}
