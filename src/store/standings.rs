//! What finished matches add up to: ratings and totals, results between two players, and the order of records.

use std::{
    collections::{BTreeMap, HashMap},
    ops::RangeFrom,
};

use diesel::prelude::*;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use uuid::Uuid;

use super::{Conn, schema::standings, sql::sql};
use crate::{
    model::{AccountId, Error, Log, MatchId, Outcome, Rating, Result, Scope, Standing, Totals},
    rules::Seat,
};

const SCOPES: [(Scope, &str); 6] = [
    (Scope::All, "all"),
    (Scope::Rated, "rated"),
    (Scope::Unrated, "unrated"),
    (Scope::WithBots, "bots"),
    (Scope::WithPeople, "people"),
    (Scope::UnratedWithPeople, "unrated_people"),
];

/// The stored form of [`Totals`].
#[derive(Serialize, Deserialize)]
#[serde(remote = "Totals")]
struct TotalsForm {
    wins: i64,
    losses: i64,
    draws: i64,
    resignations: i64,
    timeouts: i64,
    hands: i64,
    tricks: i64,
    points: i64,
    sweeps_made: i64,
    sweeps_suffered: i64,
    current_win_streak: i64,
    best_win_streak: i64,
}

#[derive(Serialize, Deserialize)]
struct StoredTotals(#[serde(with = "TotalsForm")] Totals);

#[derive(Queryable, Selectable)]
#[diesel(table_name = standings)]
pub(super) struct RatingRow {
    rating: f64,
    deviation: f64,
    volatility: f64,
    rated_matches: i32,
}

impl From<RatingRow> for Rating {
    fn from(row: RatingRow) -> Self {
        Self {
            value: row.rating,
            deviation: row.deviation,
            volatility: row.volatility,
            matches: row.rated_matches as u32,
        }
    }
}

pub(super) fn read_totals(stored: &Value) -> Result<BTreeMap<Scope, Totals>> {
    let present = SCOPES
        .iter()
        .filter_map(|&(scope, name)| Some((scope, stored.get(name)?)));
    let read = |(scope, totals)| {
        Ok((
            scope,
            StoredTotals::deserialize(totals)
                .map_err(Error::internal)?
                .0,
        ))
    };
    present.map(read).collect()
}

fn write_totals(totals: &BTreeMap<Scope, Totals>) -> Value {
    let present = SCOPES.iter().filter_map(|(scope, name)| {
        Some((*name, serde_json::json!(StoredTotals(*totals.get(scope)?))))
    });
    present.collect()
}

pub(super) fn lock(tx: &mut Conn, accounts: &[AccountId]) -> Result<HashMap<AccountId, Standing>> {
    let rows = standings::table
        .filter(standings::account_id.eq_any(accounts.iter().map(|id| id.0)))
        .select((
            standings::account_id,
            RatingRow::as_select(),
            standings::totals,
        ))
        .order(standings::account_id)
        .for_no_key_update()
        .load::<(Uuid, RatingRow, Value)>(&mut tx.pg)?;
    let read = |(id, rating, totals): (_, RatingRow, _)| {
        Ok((
            AccountId(id),
            Standing {
                rating: rating.into(),
                totals: read_totals(&totals)?,
            },
        ))
    };
    rows.into_iter().map(read).collect()
}

/// Stores the standings that these finished matches have left, and adds the matches to the totals that are plain sums.
pub(super) fn write(
    tx: &mut Conn,
    standings: &HashMap<AccountId, Standing>,
    logs: &[&Log],
) -> Result<()> {
    let standings: Vec<_> = standings.iter().collect();
    let results: Vec<_> = (logs.iter())
        .filter_map(|log| {
            let (creator, joiner) = (log.origin.creator, log.joiner?);
            let seat = if creator < joiner {
                Seat::Creator
            } else {
                Seat::Joiner
            };
            Some((
                creator.min(joiner).0,
                creator.max(joiner).0,
                Outcome::of(log.table(), seat)?.name(),
            ))
        })
        .collect();
    let hands = || logs.iter().flat_map(|log| &log.table().completed_hands);

    // Only the holder of both standings touches a pair's row, so the order of these parts does not matter.
    sql("WITH rated AS (
             UPDATE standings s
             SET rating = new.rating, deviation = new.deviation, volatility = new.volatility,
                 rated_matches = new.rated_matches, totals = new.totals
             FROM unnest($1, $2, $3, $4, $5, $6) AS new (id, rating, deviation, volatility, rated_matches, totals)
             WHERE s.account_id = new.id AND s.account_id = ANY($1)
         )
         INSERT INTO rivalries AS old
         SELECT account, opponent, count(*) FILTER (WHERE outcome = 'win'), count(*) FILTER (WHERE outcome = 'loss'),
                count(*) FILTER (WHERE outcome = 'draw')
         FROM unnest($7, $8, $9) AS result (account, opponent, outcome) GROUP BY account, opponent
         ON CONFLICT (account_id, opponent_id) DO UPDATE
         SET wins = old.wins + excluded.wins, losses = old.losses + excluded.losses, draws = old.draws + excluded.draws")
    .column(&standings, |(id, _)| id.0)
    .column(&standings, |(_, standing)| standing.rating.value)
    .column(&standings, |(_, standing)| standing.rating.deviation)
    .column(&standings, |(_, standing)| standing.rating.volatility)
    .column(&standings, |(_, standing)| standing.rating.matches as i32)
    .column(&standings, |(_, standing)| write_totals(&standing.totals))
    .column(&results, |result| result.0)
    .column(&results, |result| result.1)
    .column(&results, |result| result.2)
    .run(tx)?;

    sql(
        "UPDATE server_totals SET matches = matches + $1, hands = hands + $2, sweeps = sweeps + $3",
    )
    .bind(logs.len() as i64)
    .bind(hands().count() as i64)
    .bind(
        hands()
            .filter(|hand| hand.tricks_won.0.contains(&0))
            .count() as i64,
    )
    .run(tx)?;
    Ok(())
}

/// Gives finished matches their sequences, in order. Every other finish waits from here until this transaction ends.
pub(super) fn number(tx: &mut Conn, ids: &[MatchId]) -> Result<RangeFrom<i64>> {
    if ids.is_empty() {
        return Ok(0..);
    }
    let before: i64 = sql("WITH counter AS (
             UPDATE finish_counter SET sequence = sequence + cardinality($1) RETURNING sequence - cardinality($1) AS before
         ), numbered AS (
             INSERT INTO finishes SELECT before + position, id FROM counter, unnest($1) WITH ORDINALITY AS finished (id, position)
         )
         SELECT before FROM counter")
    .column(ids, |id| id.0)
    .row(tx)?;
    Ok(before + 1..)
}
