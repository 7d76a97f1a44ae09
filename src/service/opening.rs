//! Writes a new match.

use std::sync::Arc;

use uuid::Uuid;

use super::{
    admission, clocks,
    commit::{announce, claim, update},
    draft::Draft,
    notices,
};
use crate::{
    model::{
        AccountId, Error, InviteCode, Log, MatchId, Offer, Origin, Preferences, RequestKey, Result,
    },
    node::{App, Moment},
    rules::{Seat, Secret, Settings, Setup},
    store::{self, Conn, logs::Append},
};

/// All of a new match but its secret.
#[derive(Clone)]
pub struct Opening {
    pub id: MatchId,
    origin: Origin,
    settings: Settings,
    expires_in: u32,
    preferences: Preferences,
    key: Option<RequestKey>,
    pub moment: Moment,
    limits: bool,
}

impl Opening {
    pub async fn new(
        app: &App,
        origin: Origin,
        settings: Settings,
        expires_in: Option<u32>,
        preferences: &Preferences,
        key: Option<RequestKey>,
    ) -> Result<Self> {
        Ok(Self {
            id: MatchId(Uuid::now_v7()),
            origin,
            settings,
            expires_in: expires_in.unwrap_or(Offer::default_expiry(settings)),
            preferences: preferences.clone(),
            key,
            moment: app.heartbeat.moment().await?,
            limits: app.config.has_limits(),
        })
    }

    fn bot(&self) -> Option<AccountId> {
        self.origin
            .invited
            .filter(|invited| invited.bot().is_some())
    }

    /// A bot accepts at once, and leads if it is first.
    fn draft(&self, secret: Secret) -> Result<Arc<Log>> {
        let entropy = self.preferences.entropy.clone();
        let setup = Setup {
            settings: self.settings,
            expires_in: self.expires_in,
            secret,
            entropy,
        };
        let mut log = Log::new(self.id, self.origin, setup, self.moment.now);
        log.aside.auto_play[Seat::Creator] = self.preferences.auto_play;
        log.aside.invite_code = self.origin.invited.is_none().then(InviteCode::random);

        let mut draft = Draft {
            log: Arc::new(log),
            moment: self.moment.clone(),
        };
        if let Some(bot) = self.bot() {
            draft.join(bot, &Preferences::default())?;
            draft.reply()?;
        }
        Ok(draft.log)
    }

    /// `link` is the change to the match that this is a rematch of.
    pub async fn open(self, app: &App, link: Option<Append>) -> Result<Arc<Log>> {
        // A bot thinks before any lock is taken, on the secret that the match will almost surely get.
        let mut prepared = None;
        if self.bot().is_some() {
            let (creator, opening) = (self.origin.creator, self.clone());
            let creator = app
                .db
                .run(move |conn| store::accounts::find(conn, creator))
                .await?;
            let secret = creator.ok_or(Error::Unauthenticated)?.next_secret;
            prepared = Some(app.thinking.run(move || opening.draft(secret)).await?);
        }
        let old = link.as_ref().map(|link| link.log.clone());
        let log = app
            .db
            .transaction(move |tx| self.insert(tx, link, prepared))
            .await?;
        old.iter().chain([&log]).for_each(|log| announce(app, log));
        Ok(log)
    }

    pub fn insert(
        &self,
        tx: &mut Conn,
        link: Option<Append>,
        prepared: Option<Arc<Log>>,
    ) -> Result<Arc<Log>> {
        claim(tx, self.key, self.id, self.moment.now)?;
        if let Some(link) = link {
            update(tx, &link)?;
        }
        let secret =
            admission::admit_creator(tx, self.origin, self.settings, self.moment.now, self.limits)?;
        store::accounts::replace_secret(tx, self.origin.creator)?;
        let log = match prepared {
            Some(log) if log.table().commitment == secret.commitment() => log,
            _ => self.draft(secret)?,
        };
        store::matches::insert(tx, &log, clocks::next_check(&log, &self.moment))?;
        store::outbox::push(tx, &notices::of(None, &log, Some(self.origin.creator)))?;
        store::matches::write_seats(tx, &[(&log, None)])?;
        Ok(log)
    }
}
