//! Who plays in a league.

use diesel::{dsl::exists, prelude::*};
use serde_json::Value;

use crate::{
    model::{
        AccountId, Error, LeagueEntry, LeagueId, LeagueStatus, Membership, Result, SeatChoices,
    },
    rules::Time,
    store::{
        Conn, Tx,
        matches::plans,
        schema::{league_players as players, leagues},
    },
};

#[derive(Queryable, Selectable, Insertable, AsChangeset)]
#[diesel(table_name = players, treat_none_as_null = true)]
pub struct ChoiceColumns {
    entropy: String,
    auto_play: bool,
    plan: Option<Value>,
}

impl From<&SeatChoices> for ChoiceColumns {
    fn from(choices: &SeatChoices) -> Self {
        Self {
            entropy: choices.entropy.as_str().to_owned(),
            auto_play: choices.auto_play,
            plan: plans::encode(&choices.plan),
        }
    }
}

#[derive(Queryable, Selectable)]
#[diesel(table_name = players)]
pub struct Member {
    league_id: LeagueId,
    #[diesel(column_name = account_id)]
    pub account: AccountId,
    pub membership: Membership,
    joined_at: Time,
    #[diesel(embed)]
    choices: ChoiceColumns,
}

impl Member {
    /// What the player's seats start with.
    pub fn choices(&self) -> Result<SeatChoices> {
        Ok(SeatChoices {
            entropy: self.choices.entropy.parse().map_err(Error::internal)?,
            auto_play: self.choices.auto_play,
            plan: plans::decode(self.choices.plan.as_ref())
                .ok_or_else(|| Error::internal("a plan is damaged"))?,
        })
    }
}

/// A league's players in the order in which they joined, with those who have left since its start.
pub fn list(conn: &mut Conn, league: LeagueId) -> Result<Vec<Member>> {
    Ok(players::table
        .filter(players::league_id.eq(league))
        .filter(players::membership.ne(Membership::Removed))
        .select(Member::as_select())
        .order((players::joined_at, players::account_id))
        .load(&mut conn.pg)?)
}

/// Every league that an account has joined, with those that removed it.
pub fn of_account(conn: &mut Conn, account: AccountId) -> Result<Vec<LeagueEntry>> {
    let members = players::table
        .filter(players::account_id.eq(account))
        .select(Member::as_select())
        .order(players::league_id.desc())
        .load(&mut conn.pg)?;
    let entry = |member: Member| {
        Ok(LeagueEntry {
            league: member.league_id,
            membership: member.membership,
            joined_at: member.joined_at,
            choices: member.choices()?,
        })
    };
    members.into_iter().map(entry).collect()
}

pub fn membership(
    conn: &mut Conn,
    league: LeagueId,
    account: AccountId,
) -> Result<Option<Membership>> {
    let query = players::table
        .find((league, account))
        .select(players::membership);
    Ok(query.get_result(&mut conn.pg).optional()?)
}

/// Adds a player to a locked league, or replaces their membership and choices.
pub fn put(
    tx: &mut Tx,
    league: LeagueId,
    account: AccountId,
    membership: Membership,
    choices: &SeatChoices,
    now: Time,
) -> Result<()> {
    let changes = || {
        (
            players::membership.eq(membership),
            ChoiceColumns::from(choices),
        )
    };
    let key = (
        players::league_id.eq(league),
        players::account_id.eq(account),
    );
    diesel::insert_into(players::table)
        .values((key, players::joined_at.eq(now), changes()))
        .on_conflict((players::league_id, players::account_id))
        .do_update()
        .set(changes())
        .execute(&mut tx.pg)?;
    Ok(())
}

pub fn delete(tx: &mut Tx, league: LeagueId, account: AccountId) -> Result<()> {
    diesel::delete(players::table.find((league, account))).execute(&mut tx.pg)?;
    Ok(())
}

pub fn clear_choices(tx: &mut Tx, league: LeagueId) -> Result<()> {
    diesel::update(players::table.filter(players::league_id.eq(league)))
        .set(ChoiceColumns::from(&SeatChoices::default()))
        .execute(&mut tx.pg)?;
    Ok(())
}

/// Takes an account out of the leagues that have not started, and marks it as having left those that are running.
pub fn leave_all(conn: &mut Conn, account: AccountId) -> Result<()> {
    let playing = players::table
        .filter(players::account_id.eq(account))
        .filter(players::membership.eq(Membership::Playing));
    let league = leagues::table.find(players::league_id);
    diesel::delete(playing.filter(exists(league.filter(leagues::started_at.is_null()))))
        .execute(&mut conn.pg)?;
    diesel::update(playing.filter(exists(
        league.filter(leagues::status.eq(LeagueStatus::Running)),
    )))
    .set(players::membership.eq(Membership::Left))
    .execute(&mut conn.pg)?;
    Ok(())
}

/// Forgets which leagues have removed an account.
pub fn forget_removals(conn: &mut Conn, account: AccountId) -> Result<()> {
    let own = players::table.filter(players::account_id.eq(account));
    diesel::delete(own.filter(players::membership.eq(Membership::Removed)))
        .execute(&mut conn.pg)?;
    Ok(())
}
