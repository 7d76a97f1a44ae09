//! Who may play whom, and in how many matches at once.
//!
//! These checks run under the accounts' row locks, so that no race can get past a limit, a block or
//! a ban.

use chrono::TimeDelta;

use crate::{
    model::{Account, AccountId, AccountKind, Denial, Error, Limit, Log, Origin, Result},
    rules::{BySeat, Secret, Settings, Time},
    service::accounts::friends,
    store::{
        Conn,
        accounts::{self, StoredAccount},
        matches::admission::{count_open, count_rated_starts, count_unaccepted},
    },
};

/// A limit on a count, with what a caller who has reached it is told.
struct Cap {
    limit: Limit,
    max: i64,
    advice: &'static str,
}

const OWN_ACTIVE: Cap = Cap {
    limit: Limit::ActiveMatches,
    max: 500,
    advice: "You have 500 active matches. Finish or resign one first.",
};
const OPPONENTS_ACTIVE: Cap = Cap {
    limit: Limit::OpponentBusy,
    max: OWN_ACTIVE.max,
    advice: "Your opponent has 500 active matches. Try later.",
};
const WAITING: Cap = Cap {
    limit: Limit::WaitingMatches,
    max: 50,
    advice: "You have 50 matches waiting for an opponent. Cancel one first.",
};
const CHALLENGES: Cap = Cap {
    limit: Limit::Challenges,
    max: 5,
    advice: "You have 5 challenges waiting for this player. Cancel one first.",
};
const UNACCEPTED_PER_DAY: Cap = Cap {
    limit: Limit::Challenges,
    max: 20,
    advice: "This player has not accepted 20 of your challenges within a day. Try again tomorrow.",
};
const RATED_PER_DAY: Cap = Cap {
    limit: Limit::RatedPair,
    max: 10,
    advice: "You two have started 10 rated matches within a day. Play unrated, or wait.",
};

impl Cap {
    fn check(&self, count: i64) -> Result<()> {
        if count >= self.max {
            return Err(Error::LimitReached(self.limit, self.advice.into()));
        }
        Ok(())
    }
}

/// Checks that a match may be created, and returns its secret: the creator's next one. No other
/// transaction can read that secret until this one ends.
pub fn admit_creator(
    tx: &mut Conn,
    origin: Origin,
    settings: Settings,
    now: Time,
    has_limits: bool,
) -> Result<Secret> {
    let is_against_bot = origin
        .invited
        .is_some_and(|invited| invited.bot().is_some());
    let challenged = if is_against_bot { None } else { origin.invited };
    let locked = admit(tx, origin.creator, challenged, settings, now, has_limits)?;
    if let Some(challenged) = challenged {
        let audience = accounts::settings::get(tx, challenged)?.challenges_from;
        if !friends::is_in_audience(tx, challenged, audience, &locked[0].account)? {
            return Err(Error::Forbidden(
                Denial::NotAccepting,
                "This player takes no challenges from you. Choose another opponent.",
            ));
        }
    }
    if has_limits {
        let open = count_open(tx, origin.creator, challenged)?;
        OWN_ACTIVE.check(open.active)?;
        if !is_against_bot {
            WAITING.check(open.waiting)?;
        }
        CHALLENGES.check(open.challenges)?;
        if let Some(challenged) = challenged {
            let since = now - TimeDelta::days(1);
            UNACCEPTED_PER_DAY.check(count_unaccepted(tx, origin.creator, challenged, since)?)?;
        }
    }
    Ok(locked[0].next_secret)
}

/// Checks that the player who has just joined in `log` may do so, and returns both players' locked
/// accounts.
pub fn admit_joiner(tx: &mut Conn, log: &Log, has_limits: bool) -> Result<BySeat<Account>> {
    let joiner = log
        .joiner
        .ok_or_else(|| Error::internal("a match started without a joiner"))?;
    let creator = log.origin.creator;
    let public = log.public();
    let locked = admit(
        tx,
        joiner,
        Some(creator),
        public.settings,
        public.updated_at,
        has_limits,
    )?;
    if has_limits {
        OWN_ACTIVE.check(count_open(tx, joiner, None)?.active)?;
        OPPONENTS_ACTIVE.check(count_open(tx, creator, None)?.active)?;
    }
    Ok(BySeat([
        locked[1].account.clone(),
        locked[0].account.clone(),
    ]))
}

/// Locks both accounts, and checks that they may play each other. Returns the caller's account, and
/// then the opponent's.
fn admit(
    tx: &mut Conn,
    caller: AccountId,
    opponent: Option<AccountId>,
    settings: Settings,
    now: Time,
    has_limits: bool,
) -> Result<Vec<StoredAccount>> {
    let ids: Vec<_> = [caller].into_iter().chain(opponent).collect();
    let locked = accounts::lock(tx, &ids)?;
    locked[0].account.require_active()?;
    if settings.rated
        && locked
            .iter()
            .any(|stored| stored.account.kind == AccountKind::Guest)
    {
        return Err(Error::Forbidden(
            Denial::Guest,
            "A guest cannot play a rated match. Leave out `rated`, or upgrade the account.",
        ));
    }
    if let Some(opponent) = opponent {
        let pair = [caller, opponent];
        let cannot_play = "You cannot play this player. Choose another opponent.";
        if locked[1].account.has_left() {
            return Err(Error::Forbidden(Denial::OpponentGone, cannot_play));
        }
        if accounts::blocks::between(tx, pair)? {
            return Err(Error::Forbidden(Denial::Blocked, cannot_play));
        }
        if settings.rated && has_limits {
            RATED_PER_DAY.check(rated_today(tx, pair, now)?)?;
        }
    }
    Ok(locked)
}

/// Whether two players have started as many rated matches within a day as they may.
pub fn is_at_rated_cap(tx: &mut Conn, pair: [AccountId; 2], now: Time) -> Result<bool> {
    Ok(rated_today(tx, pair, now)? >= RATED_PER_DAY.max)
}

fn rated_today(tx: &mut Conn, pair: [AccountId; 2], now: Time) -> Result<i64> {
    count_rated_starts(tx, pair, now - TimeDelta::days(1))
}
