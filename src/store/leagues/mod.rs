//! The `leagues` table, and in the submodules a league's players and fixtures.

pub mod fixtures;
pub mod players;

use diesel::{
    dsl::{exists, not},
    prelude::*,
};

use super::{
    Conn, Tx,
    schema::{league_players, leagues},
};
use crate::{
    model::{
        AccountId, Error, League, LeagueId, LeagueSettings, LeagueStatus, Membership, Page, Paging,
        Result, Scoring,
    },
    rules::{Time, TimeControl},
};

#[derive(Queryable, Selectable)]
#[diesel(table_name = leagues)]
struct LeagueRow {
    id: LeagueId,
    name: String,
    status: LeagueStatus,
    organiser: AccountId,
    #[diesel(deserialize_as = i32)]
    days: u32,
    #[diesel(deserialize_as = i32)]
    hands: u8,
    #[diesel(deserialize_as = i32)]
    turn_seconds: u32,
    #[diesel(deserialize_as = i32)]
    bank_seconds: u32,
    allow_vacation: bool,
    rated: bool,
    unlisted: bool,
    scoring: Scoring,
    created_at: Time,
    started_at: Option<Time>,
    previous_id: Option<LeagueId>,
    next_id: Option<LeagueId>,
    ends_at: Option<Time>,
}

impl From<LeagueRow> for League {
    fn from(row: LeagueRow) -> Self {
        Self {
            id: row.id,
            name: row.name,
            status: row.status,
            organiser: row.organiser,
            settings: LeagueSettings {
                days: row.days,
                hands: row.hands,
                clock: TimeControl::unless_zero(row.turn_seconds, row.bank_seconds),
                allow_vacation: row.allow_vacation,
                rated: row.rated,
                unlisted: row.unlisted,
                scoring: row.scoring,
            },
            created_at: row.created_at,
            started_at: row.started_at,
            final_ends_at: row.ends_at,
            previous_id: row.previous_id,
            next_id: row.next_id,
        }
    }
}

pub fn insert(tx: &mut Tx, league: &League) -> Result<()> {
    let settings = league.settings;
    let row = (
        leagues::id.eq(league.id),
        leagues::name.eq(&league.name),
        leagues::status.eq(league.status),
        leagues::organiser.eq(league.organiser),
        leagues::days.eq(settings.days.cast_signed()),
        leagues::hands.eq(i32::from(settings.hands)),
        leagues::turn_seconds.eq(settings
            .clock
            .unwrap_or_default()
            .turn_seconds
            .cast_signed()),
        leagues::bank_seconds.eq(settings
            .clock
            .unwrap_or_default()
            .bank_seconds
            .cast_signed()),
        leagues::allow_vacation.eq(settings.allow_vacation),
        leagues::rated.eq(settings.rated),
        leagues::unlisted.eq(settings.unlisted),
        leagues::scoring.eq(settings.scoring),
        leagues::created_at.eq(league.created_at),
        leagues::previous_id.eq(league.previous_id),
    );
    diesel::insert_into(leagues::table)
        .values(row)
        .execute(&mut tx.pg)?;
    Ok(())
}

/// Stores what may change about a locked league.
pub fn update(tx: &mut Tx, league: &League) -> Result<()> {
    let changes = (
        leagues::name.eq(&league.name),
        leagues::status.eq(league.status),
        leagues::started_at.eq(league.started_at),
        leagues::ends_at.eq(league.final_ends_at),
        leagues::next_id.eq(league.next_id),
    );
    diesel::update(leagues::table.find(league.id))
        .set(changes)
        .execute(&mut tx.pg)?;
    Ok(())
}

const NO_LEAGUE: Error = Error::NotFound("league");

pub fn find(conn: &mut Conn, id: LeagueId) -> Result<Option<League>> {
    let query = leagues::table.find(id).select(LeagueRow::as_select());
    Ok(query.first(&mut conn.pg).optional()?.map(League::from))
}

pub fn get(conn: &mut Conn, id: LeagueId) -> Result<League> {
    find(conn, id)?.ok_or(NO_LEAGUE)
}

pub fn lock(tx: &mut Tx, id: LeagueId) -> Result<League> {
    let query = leagues::table.find(id).select(LeagueRow::as_select());
    let row = query.for_no_key_update().first(&mut tx.pg).optional()?;
    row.map(League::from).ok_or(NO_LEAGUE)
}

/// The leagues that are listed and have one of these statuses, newest first.
pub fn listed(conn: &mut Conn, statuses: &[LeagueStatus], paging: &Paging) -> Result<Page<League>> {
    page(
        conn,
        leagues::table.filter(not(leagues::unlisted)).into_boxed(),
        statuses,
        paging,
    )
}

/// The leagues with one of these statuses that an account organises or plays in, newest first.
pub fn of_account(
    conn: &mut Conn,
    account: AccountId,
    statuses: &[LeagueStatus],
    paging: &Paging,
) -> Result<Page<League>> {
    let joined = league_players::table
        .filter(league_players::account_id.eq(account))
        .filter(league_players::membership.ne(Membership::Removed))
        .select(league_players::league_id);
    let ids: Vec<LeagueId> = organised_by(account)
        .select(leagues::id)
        .union(joined)
        .load(&mut conn.pg)?;
    page(
        conn,
        leagues::table.filter(leagues::id.eq_any(ids)).into_boxed(),
        statuses,
        paging,
    )
}

fn page(
    conn: &mut Conn,
    among: leagues::BoxedQuery<diesel::pg::Pg>,
    statuses: &[LeagueStatus],
    paging: &Paging,
) -> Result<Page<League>> {
    let rows = among
        .filter(leagues::status.eq_any(statuses.to_vec()))
        .filter(leagues::id.lt(paging.after()?.unwrap_or(LeagueId::MAX)))
        .select(LeagueRow::as_select())
        .order(leagues::id.desc())
        .limit(paging.rows().into())
        .load(&mut conn.pg)?;
    Ok(paging.page(rows, |row| row.id).map(League::from))
}

#[diesel::dsl::auto_type(no_type_alias)]
fn organised_by(organiser: AccountId) -> _ {
    leagues::table.filter(leagues::organiser.eq(organiser))
}

/// How many of an organiser's leagues are open or running.
pub fn count_unfinished(conn: &mut Conn, organiser: AccountId) -> Result<i64> {
    let is_unfinished = leagues::status.eq_any([LeagueStatus::Open, LeagueStatus::Running]);
    Ok(organised_by(organiser)
        .filter(is_unfinished)
        .count()
        .get_result(&mut conn.pg)?)
}

/// Finishes a league if it is running and has no fixture left to decide, and returns it then.
pub fn finish_if_decided(tx: &mut Tx, id: LeagueId) -> Result<Option<League>> {
    let decided = leagues::table
        .find(id)
        .filter(leagues::status.eq(LeagueStatus::Running))
        .filter(not(exists(fixtures::undecided(id))));
    let finish = diesel::update(decided).set(leagues::status.eq(LeagueStatus::Finished));
    let row = finish
        .returning(LeagueRow::as_returning())
        .get_result(&mut tx.pg);
    Ok(row.optional()?.map(League::from))
}

/// Gives a league a made-up name.
pub fn replace_name(conn: &mut Conn, id: LeagueId) -> Result<()> {
    let name = format!("league-{}", hex::encode(&id.0.as_bytes()[12..]));
    diesel::update(leagues::table.find(id))
        .set(leagues::name.eq(name))
        .execute(&mut conn.pg)?;
    Ok(())
}

/// Replaces the names that an organiser chose.
pub fn replace_names_of(conn: &mut Conn, organiser: AccountId) -> Result<()> {
    let ids: Vec<LeagueId> = organised_by(organiser)
        .select(leagues::id)
        .load(&mut conn.pg)?;
    ids.into_iter().try_for_each(|id| replace_name(conn, id))
}

/// Cancels the open leagues of an organiser who has left, since nobody else can start them.
pub fn cancel_open_of(conn: &mut Conn, organiser: AccountId) -> Result<()> {
    diesel::update(organised_by(organiser).filter(leagues::status.eq(LeagueStatus::Open)))
        .set(leagues::status.eq(LeagueStatus::Cancelled))
        .execute(&mut conn.pg)?;
    Ok(())
}
