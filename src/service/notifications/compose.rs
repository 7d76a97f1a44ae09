//! Turns a queued notice into one that can be sent, from the state at the time of delivery.

use chrono::TimeDelta;

use crate::{
    app::App,
    model::{
        About, AccountId, AccountSettings, Endpoint, Error, LeagueId, LeagueStatus, Log,
        MatchDetails, MessageId, Notice, NoticeKind, Result, Subject, VACATION_WARNING,
        unless_gone,
    },
    rules::{Event, Seat, Time},
    store::{
        leagues,
        matches::{lists, messages},
        notifications::outbox::Queued,
    },
};

/// What to do with a queued notice.
pub enum Verdict {
    Send(Notice),
    /// Keep it until the recipient's quiet hours or vacation end, or they have had time to play.
    Hold(Time),
    /// It is out of date, or not wanted.
    Discard,
}

/// `settings` are the recipient's if the endpoint is a device. Muting and quiet hours do not apply
/// to a webhook.
pub async fn compose(
    app: &App,
    endpoint: &Endpoint,
    settings: Option<&AccountSettings>,
    queued: &Queued,
) -> Result<Verdict> {
    let account = endpoint.account;
    let kind = queued.kind;
    let is_muted = settings.is_some_and(|settings| settings.muted.contains(&kind));
    let is_disabled = !endpoint.health.enabled && kind != NoticeKind::Ping;
    if is_muted || is_disabled || queued.is_overtaken && lapses(queued) {
        return Ok(Verdict::Discard);
    }

    let about = match queued.subject {
        Subject::Match(id, version) | Subject::Message(_, id, version) => {
            let loaded = app.cache.logs.at_least(id, queued.match_revision).await;
            // A match that is gone must not hold up the notices behind it.
            let Some(log) = unless_gone(loaded)? else {
                return Ok(Verdict::Discard);
            };
            if log.version() != version && lapses(queued) {
                return Ok(Verdict::Discard);
            }
            let seat = log.side_of(account).ok_or(Error::NotAPlayer)?;
            if kind == NoticeKind::Reminder
                && let Some(until) = log.paused_until(seat, app.clock.now())
            {
                return Ok(Verdict::Hold(until));
            }
            if kind == NoticeKind::YourTurn
                && endpoint.is_push()
                && let Some(until) = wait_for_player_at_table(&log, seat, queued.created_at)
                && (queued.created_at..until).contains(&app.clock.now())
            {
                return Ok(Verdict::Hold(until));
            }
            let details = details_of(app, &log, account, seat, version).await?;
            match queued.subject {
                Subject::Message(message, ..) => {
                    about_message(app, endpoint, details, message).await?
                }
                _ => Some(About::Match(details)),
            }
        }
        Subject::League(league) => about_league(app, account, kind, league).await?,
        Subject::Vacation => about_vacation(app, account).await?,
        Subject::Ping => Some(About::Ping),
    };
    let Some(about) = about else {
        return Ok(Verdict::Discard);
    };

    let mut badge = 0;
    if let Some(settings) = settings {
        // In `match.started`, the deadline is the opponent's.
        let own_deadline = if kind == NoticeKind::Started {
            None
        } else {
            about.deadline()
        };
        if let Some(until) = settings.hold_push_until(app.clock.now(), own_deadline) {
            return Ok(Verdict::Hold(until));
        }
        badge = app
            .executors
            .outbox
            .run(move |conn| lists::awaiting_card(conn, account))
            .await?
            .len() as u32;
    }
    Ok(Verdict::Send(Notice {
        id: queued.id,
        kind,
        timestamp: queued.created_at,
        about,
        badge,
    }))
}

/// Until when the push for a turn that began at `began` waits, if its player has only just played a
/// card. A plan's card does not show that they are there.
fn wait_for_player_at_table(log: &Log, seat: Seat, began: Time) -> Option<Time> {
    const MINUTE: TimeDelta = TimeDelta::minutes(1);
    let by_hand = log.entries().filter(|entry| {
        !entry.automatic && matches!(entry.event, Event::Played { seat: own, .. } if own == seat)
    });
    let is_at_table = (TimeDelta::zero()..MINUTE).contains(&(began - by_hand.last()?.at));
    let clock = log.public().settings.clock;
    let half_turn = clock.map(|clock| TimeDelta::seconds(clock.turn_seconds.into()) / 2);
    let wait = half_turn.map_or(MINUTE, |half| half.min(MINUTE));
    is_at_table.then(|| began + wait)
}

/// Whether a notice is discarded once its match has had another event.
fn lapses(queued: &Queued) -> bool {
    match queued.kind {
        NoticeKind::YourTurn | NoticeKind::Reminder => true,
        NoticeKind::Challenged | NoticeKind::Started => queued.held_until.is_some(),
        _ => false,
    }
}

pub(super) async fn details_of(
    app: &App,
    log: &Log,
    recipient: AccountId,
    seat: Seat,
    version: u32,
) -> Result<MatchDetails> {
    let id = log.id;
    let opponent = app
        .cache
        .players
        .get(log.accounts().filter(|&other| other != recipient))
        .await?
        .pop();
    let mut details = MatchDetails {
        match_id: id,
        version,
        seat,
        opponent: opponent.map(|player| (player.id, player.username.clone())),
        deadline: None,
        url: app.config.link(&format!("/match/{id}")),
        result: None,
    };
    if log.version() == version {
        details.deadline = log.deadline(app.liveness.heartbeat.peek_clock().timeline());
        details.result = log.public().ending;
    }
    Ok(details)
}

/// Returns `None` if the message has been read or deleted.
async fn about_message(
    app: &App,
    endpoint: &Endpoint,
    details: MatchDetails,
    id: MessageId,
) -> Result<Option<About>> {
    let recipient = endpoint.account;
    let found = app
        .executors
        .outbox
        .run(move |conn| messages::find(conn, recipient, id));
    let unread = found.await?.filter(|message| !message.is_read);
    Ok(unread.map(|message| About::Message {
        // A message is never urgent, so it waits for the end of the quiet hours.
        at: MatchDetails {
            deadline: None,
            result: None,
            ..details
        },
        text: endpoint.is_push().then_some(message.text),
    }))
}

/// Returns `None` if the league has moved on, or if the recipient has already joined a new season.
async fn about_league(
    app: &App,
    recipient: AccountId,
    kind: NoticeKind,
    id: LeagueId,
) -> Result<Option<About>> {
    let found = app.executors.outbox.run(move |conn| {
        let membership = leagues::players::membership(conn, id, recipient)?;
        Ok((leagues::get(conn, id)?, membership))
    });
    let (league, membership) = found.await?;
    let is_true = match kind {
        NoticeKind::LeagueOpened => league.status == LeagueStatus::Open && membership.is_none(),
        NoticeKind::LeagueStarted => league.status == LeagueStatus::Running,
        _ => true,
    };
    Ok(is_true.then(|| About::League {
        id,
        first_deadline: league
            .first_deadline()
            .filter(|_| kind == NoticeKind::LeagueStarted),
        name: league.name,
        url: app.config.link(&id.page()),
    }))
}

/// Returns `None` if the vacation has ended or been extended since the notice was queued.
async fn about_vacation(app: &App, recipient: AccountId) -> Result<Option<About>> {
    let until = app.cache.players.load(recipient).await?.away_until;
    let until = until.filter(|&until| until - app.clock.now() <= VACATION_WARNING);
    Ok(until.map(|until| About::Vacation {
        until,
        url: app.config.link("/vacation"),
    }))
}
