//! Creates a match: for anybody to join, as a challenge, or against a bot.

use std::sync::Arc;

use super::{idempotency::once, plans};
use crate::{
    app::App,
    ledger::{Draft, Ledger, admission},
    model::{
        AccountId, Change, ClockReading, Error, InviteCode, KeyedCaller, Log, MatchId, MatchView,
        Offer, Origin, RequestKey, Result, SeatChoices,
    },
    rules::{Seat, Settings, Setup},
    service::accounts::players,
    store::{
        Tx,
        accounts::{self, StoredAccount},
    },
};

pub async fn create(app: &App, caller: KeyedCaller, offer: Offer) -> Result<MatchView> {
    let key = caller.key_for("matches", &offer.canonical());
    let created = async {
        let invited = match &offer.opponent {
            Some(opponent) => Some(players::opponent(app, caller.account, opponent).await?),
            None => None,
        };
        let origin = Origin {
            creator: caller.account,
            invited,
            rematch_of: None,
            league: None,
        };
        let settings = offer.checked_settings(invited)?;
        let choices = plans::choices(app, caller.account, &offer.preferences).await?;
        let new = NewMatch::new(app, origin, settings, offer.expires_in, choices, key).await?;
        new.commit(app, None).await
    };
    once(app, caller.account, key, created).await
}

/// Everything about a new match except its secret, which can only be read under the creator's lock.
#[derive(Clone)]
pub(super) struct NewMatch {
    pub id: MatchId,
    pub decided: ClockReading,
    ledger: Ledger,
    origin: Origin,
    settings: Settings,
    expires_in: u32,
    choices: SeatChoices,
    key: Option<RequestKey>,
}

impl NewMatch {
    pub async fn new(
        app: &App,
        origin: Origin,
        settings: Settings,
        expires_in: Option<u32>,
        choices: SeatChoices,
        key: Option<RequestKey>,
    ) -> Result<Self> {
        Ok(Self {
            id: MatchId::generate(),
            decided: app.read_clock().await?,
            ledger: app.ledger.clone(),
            origin,
            settings,
            expires_in: expires_in.unwrap_or(Offer::default_expiry(settings)),
            choices,
            key,
        })
    }

    /// Commits the match. For a rematch, `link` is the change that points the old
    /// match at this one, and both are committed together.
    pub async fn commit(self, app: &App, link: Option<Change>) -> Result<Arc<Log>> {
        let prepared = self.prepare_against_bot(app).await?;
        let written = app.db.transaction(move |tx| {
            if let Some(link) = link {
                self.ledger.write(tx, &link)?;
            }
            self.write(tx, prepared)
        });
        written.await
    }

    /// Writes the match in the caller's transaction, and uses up the creator's next secret.
    pub fn write(&self, tx: &mut Tx, prepared: Option<Change>) -> Result<Arc<Log>> {
        let creator = admission::admit_creator(
            tx,
            self.origin,
            self.settings,
            self.decided.now,
            self.ledger.limits,
        )?;
        accounts::replace_secret(tx, self.origin.creator)?;
        let change = match prepared {
            Some(change)
                if change.log.public().commitment == creator.account.next_commitment
                    && change.log.bot_accounts[Seat::Creator] == creator.account.is_bot =>
            {
                change
            }
            _ => self.change(&creator)?,
        };
        self.ledger.write(tx, &change)
    }

    /// Lets a bot choose its lead before any lock is taken, from the secret that the match will
    /// almost surely get. Only if another request uses that secret first does the bot think again,
    /// under the lock.
    async fn prepare_against_bot(&self, app: &App) -> Result<Option<Change>> {
        let Some(level) = self.origin.invited.and_then(AccountId::bot) else {
            return Ok(None);
        };
        let creator = self.origin.creator;
        let creator = app
            .db
            .run(move |conn| accounts::find(conn, creator))
            .await?;
        let creator = creator.ok_or(Error::Unauthenticated)?;
        let new = self.clone();
        app.executors
            .bot(level)
            .run(move || new.change(&creator).map(Some))
            .await
    }

    /// The change that creates the match with its creator's next secret. A built-in bot joins at once,
    /// and leads if it is first.
    fn change(&self, creator: &StoredAccount) -> Result<Change> {
        let setup = Setup {
            settings: self.settings,
            expires_in: self.expires_in,
            secret: creator.next_secret,
            entropy: self.choices.entropy.clone(),
        };
        let log = Log::new(self.id, self.origin, setup, self.decided.now);
        let mut draft = Draft::of_new_match(log, self.decided.clone());
        draft.note_account(Seat::Creator, &creator.account);
        draft.set_choices(Seat::Creator, &self.choices);
        draft.metadata_mut().invite_code = self.origin.invited.is_none().then(InviteCode::random);
        if let Some(bot) = self.bot() {
            draft.join(bot, &SeatChoices::default())?;
            draft.play_automatic_cards(self.ledger.bot_dice)?;
        }
        Ok(draft.into_change(Some(self.origin.creator), self.key))
    }

    fn bot(&self) -> Option<AccountId> {
        self.origin
            .invited
            .filter(|invited| invited.bot().is_some())
    }
}
