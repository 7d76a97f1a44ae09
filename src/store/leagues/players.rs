//! Who plays in a league.

use serde_json::Value;

use crate::{
    model::{AccountId, Error, LeagueEntry, LeagueId, Membership, Result, SeatChoices},
    rules::Time,
    store::{Conn, matches::plans, sql::sql, types::row},
};

row! {
    pub struct Member {
        league: LeagueId,
        pub account: AccountId,
        pub membership: Membership,
        joined_at: Time,
        entropy: String,
        auto_play: bool,
        plan: Option<Value>,
    }
}

impl Member {
    /// What the player's seats start with.
    pub fn choices(&self) -> Result<SeatChoices> {
        Ok(SeatChoices {
            entropy: self.entropy.parse().map_err(Error::internal)?,
            auto_play: self.auto_play,
            plan: plans::decode(self.plan.as_ref()).map_err(Error::internal)?,
        })
    }
}

/// A league's players in the order in which they joined, with those who have left since its start.
pub fn list(conn: &mut Conn, league: LeagueId) -> Result<Vec<Member>> {
    sql(
        "SELECT league_id, account_id, membership, joined_at, entropy, auto_play, plan FROM league_players
         WHERE league_id = $1 AND membership <> 'removed' ORDER BY joined_at, account_id",
    )
    .bind(league)
    .rows(conn)
}

/// Every league that an account has joined, with those that removed it.
pub fn of_account(conn: &mut Conn, account: AccountId) -> Result<Vec<LeagueEntry>> {
    let members: Vec<Member> = sql(
        "SELECT league_id, account_id, membership, joined_at, entropy, auto_play, plan FROM league_players
         WHERE account_id = $1 ORDER BY league_id DESC",
    )
    .bind(account)
    .rows(conn)?;
    let entry = |member: Member| {
        Ok(LeagueEntry {
            league: member.league,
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
    sql("SELECT membership FROM league_players WHERE league_id = $1 AND account_id = $2")
        .bind(league)
        .bind(account)
        .optional(conn)
}

/// Adds a player to a locked league, or replaces their membership and choices.
pub fn put(
    tx: &mut Conn,
    league: LeagueId,
    account: AccountId,
    membership: Membership,
    choices: &SeatChoices,
    now: Time,
) -> Result<()> {
    sql(
        "INSERT INTO league_players VALUES ($1, $2, $3, $4, $5, $6, $7)
         ON CONFLICT (league_id, account_id) DO UPDATE
         SET membership = $3, entropy = $5, auto_play = $6, plan = $7",
    )
    .bind(league)
    .bind(account)
    .bind(membership.into_str())
    .bind(now)
    .bind(choices.entropy.as_str())
    .bind(choices.auto_play)
    .bind(plans::encode(&choices.plan))
    .run(tx)?;
    Ok(())
}

pub fn delete(tx: &mut Conn, league: LeagueId, account: AccountId) -> Result<()> {
    sql("DELETE FROM league_players WHERE league_id = $1 AND account_id = $2")
        .bind(league)
        .bind(account)
        .run(tx)?;
    Ok(())
}

pub fn clear_choices(tx: &mut Conn, league: LeagueId) -> Result<()> {
    sql(
        "UPDATE league_players SET entropy = DEFAULT, auto_play = DEFAULT, plan = DEFAULT
         WHERE league_id = $1",
    )
    .bind(league)
    .run(tx)?;
    Ok(())
}

/// Takes an account out of the leagues that have not started, and marks it as having left those
/// that are running. A removal is kept for an account that may come back from a ban.
pub fn leave_all(conn: &mut Conn, account: AccountId, is_erased: bool) -> Result<()> {
    sql("WITH unstarted AS (
             DELETE FROM league_players
             WHERE account_id = $1 AND CASE WHEN membership = 'removed' THEN $2
                 ELSE (SELECT started_at IS NULL FROM leagues WHERE id = league_id) END
         )
         UPDATE league_players SET membership = 'left'
         WHERE account_id = $1 AND membership = 'playing'
             AND (SELECT status = 'running' FROM leagues WHERE id = league_id)")
    .bind(account)
    .bind(is_erased)
    .run(conn)?;
    Ok(())
}
