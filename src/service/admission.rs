//! Who may play whom, and how many matches at once. It is judged under the accounts' locks, so that no race passes a
//! limit, a block or a ban.

use chrono::TimeDelta;

use crate::{
    model::{Account, AccountId, AccountKind, AccountStatus, Error, Log, Origin, Result},
    rules::{Secret, Settings, Time},
    store::{self, Conn, matches::OpenCounts},
};

/// Returns the creator's next secret, which stays theirs alone until the transaction ends.
pub fn admit_creator(
    tx: &mut Conn,
    origin: Origin,
    settings: Settings,
    now: Time,
    limits: bool,
) -> Result<Secret> {
    let person = origin.invited.filter(|invited| invited.bot().is_none());
    let secret = admit(tx, origin.creator, person, settings, now, limits)?;
    if limits {
        let OpenCounts {
            active,
            waiting,
            challenges,
        } = store::matches::count_open(tx, origin.creator, person)?;
        let will_wait = origin.invited == person;
        check(active < MOST_ACTIVE, YOU_ARE_BUSY)?;
        check(
            !will_wait || waiting < 50,
            "You have 50 matches waiting for an opponent. Cancel one first.",
        )?;
        check(
            challenges < 5,
            "You have 5 challenges waiting for this player. Cancel one first.",
        )?;
    }
    Ok(secret)
}

pub fn admit_joiner(tx: &mut Conn, log: &Log, now: Time, limits: bool) -> Result<()> {
    let (creator, Some(joiner)) = (log.origin.creator, log.joiner) else {
        return Ok(());
    };
    admit(tx, joiner, Some(creator), log.table().settings, now, limits)?;
    if limits {
        for (account, advice) in [
            (joiner, YOU_ARE_BUSY),
            (creator, "Your opponent has 500 active matches. Try later."),
        ] {
            check(
                store::matches::count_open(tx, account, None)?.active < MOST_ACTIVE,
                advice,
            )?;
        }
    }
    Ok(())
}

const MOST_ACTIVE: i64 = 500;
const YOU_ARE_BUSY: &str = "You have 500 active matches. Finish or resign one first.";

fn admit(
    tx: &mut Conn,
    caller: AccountId,
    other: Option<AccountId>,
    settings: Settings,
    now: Time,
    limits: bool,
) -> Result<Secret> {
    let locked = store::accounts::lock(tx, &[caller].into_iter().chain(other).collect::<Vec<_>>())?;
    let accounts: Vec<&Account> = locked.iter().map(|stored| &stored.account).collect();
    accounts[0].status.admit()?;
    if settings.rated
        && accounts
            .iter()
            .any(|account| account.kind == AccountKind::Guest)
    {
        return Err(Error::Forbidden(
            "A guest cannot play a rated match. Leave out `rated`, or upgrade the account.",
        ));
    }
    if let Some(other) = other {
        if accounts[1].status != AccountStatus::Active
            || store::blocks::between(tx, [caller, other])?
        {
            return Err(Error::Forbidden(
                "You cannot play this player. Choose another opponent.",
            ));
        }
        if settings.rated && limits {
            let started =
                store::matches::count_rated_starts(tx, [caller, other], now - TimeDelta::days(1))?;
            check(
                started < 10,
                "You two have started 10 rated matches within a day. Play unrated, or wait.",
            )?;
        }
    }
    Ok(locked[0].next_secret)
}

fn check(within_limit: bool, advice: &'static str) -> Result<()> {
    within_limit
        .then_some(())
        .ok_or(Error::LimitReached(advice))
}
