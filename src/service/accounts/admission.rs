//! Who may sign up.

use std::net::IpAddr;

use uuid::Uuid;

use crate::{
    app::{App, RateLimit},
    config::Registration,
    model::{
        Account, AccountId, AccountKind, Asker, Closure, Invitation, InviteCode, LeagueId,
        LeagueStatus, MatchId, Result, Username, Visitor, caps,
    },
    rules::{Status, Time},
    store::{
        Tx,
        accounts::{self, admissions},
        leagues::{self, players},
        matches::pairing,
    },
};

/// Fails unless the operator allows accounts of this kind. A guest who upgrades needs no invitation besides.
pub(super) fn require_registration(app: &App, kind: AccountKind) -> Result<()> {
    match (app.config.registration, kind) {
        (Registration::Closed, _) => Err(Closure::Closed.into()),
        (Registration::NoGuests, AccountKind::Guest) => Err(Closure::NoGuests.into()),
        _ => Ok(()),
    }
}

/// Permission to create one account.
pub(super) struct Admission(Option<Inviter>);

/// The member whose invitation was good when the request began.
struct Inviter {
    account: AccountId,
    to: Seats,
}

#[derive(Clone, Copy)]
enum Seats {
    Match(MatchId),
    League(LeagueId),
}

impl Admission {
    /// An invitation is looked at only where one is needed.
    pub async fn check(
        app: &App,
        address: IpAddr,
        kind: AccountKind,
        invitation: Option<Invitation>,
    ) -> Result<Self> {
        require_registration(app, kind)?;
        let Registration::Invite = app.config.registration else {
            return Ok(Self(None));
        };
        let invitation = invitation.ok_or(Closure::InviteNeeded)?;
        let limiter = &app.limiters.rates;
        let charge =
            limiter.charge_visitor(RateLimit::WrongInvites, Visitor::Anonymous(address))?;
        let found = match invitation {
            Invitation::Match(code) => of_match(app, code).await,
            Invitation::League(id) => of_league(app, id).await,
        };
        charge.refund_unless(matches!(found, Ok(None)));
        Ok(Self(Some(found?.ok_or(Closure::InviteInvalid)?)))
    }

    /// Creates the account, and uses up its place in the invitation. Without a password, it is a guest's.
    pub fn create_account(
        self,
        tx: &mut Tx,
        name: &Username,
        password_hash: Option<&str>,
        now: Time,
    ) -> Result<Account> {
        let invitation = self.0.map(|inviter| inviter.lock_place(tx)).transpose()?;
        let account = accounts::insert(tx, name, password_hash, now)?;
        if let Some(invitation) = invitation {
            admissions::insert(tx, invitation, account.id)?;
        }
        Ok(account)
    }
}

async fn of_match(app: &App, code: InviteCode) -> Result<Option<Inviter>> {
    let found = app.db.run(move |conn| pairing::find_by_invite(conn, &code));
    let Some(id) = found.await? else {
        return Ok(None);
    };
    let log = app.cache.logs.load(id, Asker::Bystander).await?;
    let clock = app.read_clock().await?;
    let is_open = log.public().status() == Status::Waiting
        && !log.may_not_begin()
        && log
            .deadline(clock.timeline())
            .is_none_or(|expiry| expiry >= clock.now);
    Ok(is_open.then(|| Inviter {
        account: log.origin.creator,
        to: Seats::Match(id),
    }))
}

async fn of_league(app: &App, id: LeagueId) -> Result<Option<Inviter>> {
    let Some(league) = app.db.run(move |conn| leagues::find(conn, id)).await? else {
        return Ok(None);
    };
    // A listed league's id is no secret.
    let invites = league.status == LeagueStatus::Open && league.settings.unlisted;
    Ok(invites.then_some(Inviter {
        account: league.organiser,
        to: Seats::League(id),
    }))
}

impl Inviter {
    /// Returns the invitation's id if it has a place left. Others who use it wait for the inviter's lock.
    fn lock_place(self, tx: &mut Tx) -> Result<Uuid> {
        let inviter = accounts::lock_one(tx, self.account)?.account;
        if inviter.kind != AccountKind::Registered || inviter.has_left() {
            return Err(Closure::InviteInvalid.into());
        }
        let (invitation, places, seated) = match self.to {
            Seats::Match(id) => (id.0, 1, Vec::new()),
            Seats::League(id) => (id.0, caps::LEAGUE_PLAYERS.max, players::list(tx, id)?),
        };
        // Somebody who was admitted holds a place, whether or not they have taken it.
        let admitted = admissions::admitted_by(tx, invitation)?;
        let others = seated
            .iter()
            .filter(|member| !admitted.contains(&Some(member.account)));
        if (admitted.len() + others.count()) as i64 >= places {
            return Err(Closure::InviteUsed.into());
        }
        Ok(invitation)
    }
}
