//! A league's matches, and what each counts for.

use std::collections::HashMap;

use chrono::TimeDelta;

use crate::{
    model::{
        AccountId, Fixture, FixtureResult, FixtureTerms, LeagueId, Log, MatchId, Result, Revision,
        Scoring,
    },
    rules::{BySeat, Seat, Time},
    store::{Conn, sql::sql, types::row},
};

/// Adds the fixtures of matches that have just started.
pub fn insert(tx: &mut Conn, league: LeagueId, logs: &[&Log]) -> Result<()> {
    sql("INSERT INTO fixtures (league_id, match_id, creator, joiner)
         SELECT $1, * FROM unnest($2, $3, $4)")
    .bind(league)
    .column(logs, |log| log.id)
    .column(logs, |log| log.origin.creator)
    .column(logs, |log| log.joiner)
    .run(tx)?;
    Ok(())
}

row! {
    struct FixtureRow {
        match_id: MatchId,
        creator: AccountId,
        joiner: AccountId,
        winner: Option<Seat>,
        spread: Option<i32>,
        over_par: Option<i32>,
    }
}

/// All of a league's fixtures, in the order of their matches' ids. There are at most 190.
pub fn list(conn: &mut Conn, league: LeagueId) -> Result<Vec<Fixture>> {
    let rows: Vec<FixtureRow> = sql("SELECT match_id, creator, joiner, winner, spread, over_par
         FROM fixtures WHERE league_id = $1")
    .bind(league)
    .rows(conn)?;
    let fixture = |row: FixtureRow| Fixture {
        match_id: row.match_id,
        players: BySeat([row.creator, row.joiner]),
        result: row
            .spread
            .zip(row.over_par)
            .map(|(spread, over_par)| FixtureResult {
                winner: row.winner,
                spread,
                over_par,
            }),
    };
    let mut fixtures: Vec<_> = rows.into_iter().map(fixture).collect();
    fixtures.sort_by_key(|fixture| fixture.match_id);
    Ok(fixtures)
}

row! {
    struct TermsRow {
        match_id: MatchId,
        scoring: Scoring,
        started_at: Time,
        days: i32,
        cut_version: Option<i32>,
    }
}

/// The terms by which these matches are judged.
pub fn terms(conn: &mut Conn, ids: &[MatchId]) -> Result<HashMap<MatchId, FixtureTerms>> {
    let rows: Vec<TermsRow> = sql("SELECT match_id, scoring, started_at, days, cut_version
         FROM fixtures CROSS JOIN LATERAL (SELECT * FROM leagues WHERE id = league_id LIMIT 1) league
         WHERE match_id = ANY($1)")
    .bind(ids.to_vec())
    .rows(conn)?;
    let terms = |row: TermsRow| {
        let terms = FixtureTerms {
            scoring: row.scoring,
            started_at: row.started_at,
            ends_at: row.started_at + TimeDelta::days(row.days.into()),
            cut_version: row.cut_version.map(|version| version as u32),
        };
        (row.match_id, terms)
    };
    Ok(rows.into_iter().map(terms).collect())
}

/// Stores the results of fixtures whose matches this transaction has locked.
pub fn write_results(tx: &mut Conn, results: &[(MatchId, FixtureResult)]) -> Result<()> {
    sql(
        "UPDATE fixtures f SET winner = new.winner, spread = new.spread, over_par = new.over_par
         FROM unnest($1, $2, $3, $4) AS new (id, winner, spread, over_par)
         WHERE f.match_id = new.id AND f.match_id = ANY($1)",
    )
    .column(results, |&(id, _)| id)
    .column(results, |(_, result)| {
        result.winner.map(|seat| i16::from(seat.number()))
    })
    .column(results, |(_, result)| result.spread)
    .column(results, |(_, result)| result.over_par)
    .run(tx)?;
    Ok(())
}

/// Locks the matches of a league's undecided fixtures, records their versions as the last that
/// count, and returns them.
///
/// Each gets a new revision. A move that was stamped in time and is still on its way is therefore
/// decided again, with a time that shows it to be late.
pub fn cut(tx: &mut Conn, league: LeagueId) -> Result<Vec<MatchId>> {
    sql("UPDATE matches SET revision = revision # $2
         WHERE id = ANY(ARRAY(
             SELECT id FROM matches
             WHERE id = ANY(ARRAY(SELECT match_id FROM fixtures WHERE league_id = $1 AND spread IS NULL))
             ORDER BY id FOR NO KEY UPDATE
         ))")
    .bind(league)
    .bind(Revision::random())
    .run(tx)?;
    // A match that has been set aside has no row.
    sql("UPDATE fixtures SET cut_version = coalesce((SELECT version FROM matches WHERE id = match_id), 0)
         WHERE league_id = $1 AND spread IS NULL AND cut_version IS NULL
         RETURNING match_id")
    .bind(league)
    .rows(tx)
}

row! {
    pub struct Forfeit {
        pub match_id: MatchId,
        pub leaver: AccountId,
    }
}

/// The undecided fixtures of the players who have left a league.
pub fn of_leavers(conn: &mut Conn, league: LeagueId) -> Result<Vec<Forfeit>> {
    sql("SELECT match_id, account_id FROM fixtures f
         JOIN league_players p ON p.league_id = $1 AND account_id IN (creator, joiner)
         WHERE f.league_id = $1 AND spread IS NULL AND cut_version IS NULL AND membership = 'left'")
    .bind(league)
    .rows(conn)
}
