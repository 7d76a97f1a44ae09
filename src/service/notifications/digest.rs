//! Gathers the notices of an email address into one mail.
//!
//! A notice stays in the outbox until a digest has told of it, so the outbox holds what is new. The
//! turns and challenges that a digest lists are read from the matches, and include those told before.

use std::time::Duration;

use chrono::TimeDelta;
use tokio::time::timeout;

use super::{
    compose::{Verdict, compose, details_of},
    mails, waiting,
};
use crate::{
    app::App,
    delivery::{Mail, Mailer},
    model::{
        About, AccountSettings, Asker, ClockReading, Endpoint, Log, Mailbox, MatchDetails, MatchId,
        Notice, NoticeId, NoticeKind, Result, Subject, unless_gone,
    },
    rules::Time,
    store::{
        accounts::settings,
        notifications::{
            mailboxes,
            outbox::{self, DeliveryOutcome, Queued},
        },
    },
};

/// How long something waits before it is mailed.
const DELAY: TimeDelta = TimeDelta::minutes(30);
/// The least time between two digests, unless a reminder sends the second.
const INTERVAL: TimeDelta = TimeDelta::hours(12);
/// A result or league news that could not be mailed for this long is dropped.
const GIVE_UP_AFTER: TimeDelta = TimeDelta::days(7);

/// A queued notice that is still true.
struct News {
    notice: Notice,
    /// Whether it has waited long enough to be in a digest.
    is_ripe: bool,
    /// When it may cause a digest.
    sends_at: Time,
}

impl News {
    /// The match, if this is about a turn or a challenge.
    fn waiting_match(&self) -> Option<MatchId> {
        let about = self.notice.about.as_match()?;
        (self.notice.kind != NoticeKind::Ended).then_some(about.match_id)
    }
}

struct Digest<'a> {
    app: &'a App,
    endpoint: &'a Endpoint,
    mailbox: &'a Mailbox,
    settings: AccountSettings,
    clock: ClockReading,
}

/// Sends a digest if one of the `due` notices calls for it, and otherwise holds or drops them.
pub async fn deliver(
    app: &App,
    endpoint: &mut Endpoint,
    mailbox: &Mailbox,
    due: Vec<Queued>,
    lease_until: Time,
) -> Result<DeliveryOutcome> {
    let (id, account) = (endpoint.id, endpoint.account);
    let db = &app.executors.outbox;
    let settings = db.run(move |conn| settings::get(conn, account)).await?;
    let mut outcome = DeliveryOutcome::default();
    if app.mailer.is_none() || settings.is_unsubscribed {
        outcome.done.extend(due.iter().map(|queued| queued.id));
        return Ok(outcome);
    }
    let clock = app.read_clock().await?;
    let now = clock.now;
    let digest = Digest {
        app,
        endpoint,
        mailbox,
        settings,
        clock,
    };
    let news = digest.sort(due, &mut outcome).await?;
    if news.iter().all(|news| news.sends_at > now) {
        hold(&mut outcome, &news, now);
        return Ok(outcome);
    }

    let Ok(_permit) = timeout(Duration::from_secs(5), app.limiters.digests.acquire()).await else {
        outcome.pause_until = Some(now + TimeDelta::seconds(rand::random_range(10..60)));
        return Ok(outcome);
    };
    let mut outcome = DeliveryOutcome::default();
    let all = db.run(move |conn| outbox::all_of(conn, id)).await?;
    let news = digest.sort(all, &mut outcome).await?;
    let mut lines = digest.waiting_lines(&news).await?;
    let is_listed = |id| {
        lines
            .iter()
            .filter_map(|line| line.about.as_match())
            .any(|about| about.match_id == id)
    };
    let (told, untold): (Vec<_>, Vec<_>) = news
        .into_iter()
        .partition(|news| news.waiting_match().map_or(news.is_ripe, is_listed));
    hold(&mut outcome, &untold, now);
    // The player may just have moved, and another node may send once the lease has run out.
    if told.iter().all(|news| news.sends_at > now)
        || app.clock.now() + Mailer::TIMEOUT >= lease_until
    {
        return Ok(outcome);
    }

    let others = told.iter().filter(|news| news.waiting_match().is_none());
    lines.extend(others.map(|news| news.notice.clone()));
    let url = app
        .config
        .link(&format!("/unsubscribe/{}", mailbox.unsubscribe_token));
    let mail = Mail::digest(
        mailbox.to.language,
        &lines,
        &digest.settings.time_zone,
        url,
        now,
    );
    let failing_for = endpoint
        .health
        .failing_since
        .map(|since| digest.clock.timeline().age(since));
    match mails::send(app, account, &mailbox.to, &mail, now).await {
        Ok(()) => {
            db.run(move |conn| mailboxes::note_digest(conn, id, now))
                .await?;
            endpoint.succeeded(now);
            outcome.done.extend(told.iter().map(|news| news.notice.id));
        }
        Err(error) => {
            endpoint.failed(error.cause, error.is_refusal, digest.clock.timeline());
            outcome.failures += 1;
            hold(
                &mut outcome,
                &told,
                mails::retry_time(app.clock.now(), failing_for.unwrap_or_default()),
            );
        }
    }
    Ok(outcome)
}

fn hold(outcome: &mut DeliveryOutcome, news: &[News], at_least_until: Time) {
    let until = |news: &News| (news.notice.id, news.sends_at.max(at_least_until));
    outcome.held.extend(news.iter().map(until));
}

impl Digest<'_> {
    /// Returns the news among some notices. The others go into `outcome`.
    async fn sort(&self, notices: Vec<Queued>, outcome: &mut DeliveryOutcome) -> Result<Vec<News>> {
        let mut news = Vec::new();
        for queued in notices {
            let verdict = if self.is_wanted(&queued).await? {
                compose(self.app, self.endpoint, None, &queued).await?
            } else {
                Verdict::Discard
            };
            match verdict {
                Verdict::Send(notice) => news.push(self.schedule(notice)),
                Verdict::Hold(until) => outcome.held.push((queued.id, until)),
                Verdict::Discard => outcome.done.push(queued.id),
            }
        }
        Ok(news)
    }

    async fn is_wanted(&self, queued: &Queued) -> Result<bool> {
        let timeline = self.clock.timeline();
        if self.settings.muted.contains(&queued.kind) {
            return Ok(false);
        }
        let is_recent = timeline.age(queued.created_at) < GIVE_UP_AFTER;
        let Some((id, _)) = queued.subject.at() else {
            return Ok(is_recent && matches!(queued.subject, Subject::League(_)));
        };
        let Some(log) = unless_gone(self.app.cache.logs.load(id, Asker::Bystander).await)? else {
            return Ok(false);
        };
        Ok(match queued.kind {
            NoticeKind::Challenged | NoticeKind::YourTurn => {
                waiting::awaited(&log, self.endpoint.account) == Some(queued.kind)
            }
            // A digest since the reminder's time has already said that time is running out.
            NoticeKind::Reminder => !(log.reminder_time(timeline).zip(self.mailbox.last_digest_at))
                .is_some_and(|(time, sent)| (time..=timeline.now).contains(&sent)),
            NoticeKind::Ended => is_recent && log.is_mailed(),
            _ => false,
        })
    }

    fn schedule(&self, notice: Notice) -> News {
        let now = self.clock.now;
        let after =
            |period: TimeDelta, time| now + (period - self.clock.timeline().age(time)).min(period);
        let (ripe_at, allowed_at) = match self.mailbox.last_digest_at {
            _ if notice.kind == NoticeKind::Reminder => (now, now),
            last => (
                after(DELAY, notice.timestamp),
                last.map_or(now, |last| after(INTERVAL, last)),
            ),
        };
        let earliest = ripe_at.max(allowed_at).max(now);
        let awake_at = self
            .settings
            .hold_push_until(earliest, notice.about.deadline());
        News {
            notice,
            is_ripe: ripe_at <= now,
            sends_at: awake_at.unwrap_or(earliest),
        }
    }

    /// A line for each turn and challenge that has waited long enough, the most urgent first.
    async fn waiting_lines(&self, news: &[News]) -> Result<Vec<Notice>> {
        let account = self.endpoint.account;
        let mut lines = Vec::new();
        for (kind, log) in waiting::list(self.app, account).await? {
            if let (Some(kind), Some(seat)) =
                (self.line_kind(kind, &log, news), log.side_of(account))
            {
                lines.push(Notice {
                    id: NoticeId::generate(),
                    kind,
                    timestamp: log.public().updated_at,
                    about: About::Match(
                        details_of(self.app, &log, account, seat, log.version()).await?,
                    ),
                    badge: 0,
                });
            }
        }
        lines.sort_by_key(|line| {
            (
                line.kind != NoticeKind::Reminder,
                line.about.deadline().unwrap_or(Time::MAX_UTC),
            )
        });
        Ok(lines)
    }

    /// How a match that waits for the player is told of, if it is.
    fn line_kind(&self, awaited: NoticeKind, log: &Log, news: &[News]) -> Option<NoticeKind> {
        let timeline = self.clock.timeline();
        let has_ripe = |kind| {
            let is_current =
                |about: &MatchDetails| (about.match_id, about.version) == (log.id, log.version());
            news.iter().any(|news| {
                news.is_ripe
                    && news.notice.kind == kind
                    && news.notice.about.as_match().is_some_and(is_current)
            })
        };
        let is_running_out = log
            .reminder_time(timeline)
            .is_some_and(|time| time <= timeline.now);
        let has_waited = timeline.age(log.public().updated_at) >= DELAY;
        [
            (NoticeKind::Reminder, is_running_out),
            (awaited, has_waited),
        ]
        .into_iter()
        .find(|&(kind, is_due)| (is_due || has_ripe(kind)) && !self.settings.muted.contains(&kind))
        .map(|(kind, _)| kind)
    }
}
