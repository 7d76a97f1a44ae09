//! Writes what finished matches add up to: each player's rating and totals, the results between two
//! players, and the server's totals.

use std::collections::{BTreeMap, HashMap};

use serde::{Deserialize, Serialize};
use serde_json::Value;
use strum::VariantArray;

use crate::{
    model::{AccountId, Error, Log, Outcome, Rating, Result, Scope, Standing, Totals},
    rules::Seat,
    store::{Conn, sql::sql, types::row},
};

/// The stored form of [`Totals`]. It is kept apart from the API's form, so that a change to one
/// cannot change the other.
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

pub(super) fn read_totals(stored: &Value) -> Result<BTreeMap<Scope, Totals>> {
    let mut by_scope = BTreeMap::new();
    for &scope in Scope::VARIANTS {
        if let Some(totals) = stored.get(scope.into_str()) {
            let StoredTotals(totals) =
                StoredTotals::deserialize(totals).map_err(Error::internal)?;
            by_scope.insert(scope, totals);
        }
    }
    Ok(by_scope)
}

fn write_totals(by_scope: &BTreeMap<Scope, Totals>) -> Value {
    by_scope
        .iter()
        .map(|(scope, &totals)| (scope.into_str(), serde_json::json!(StoredTotals(totals))))
        .collect()
}

row! {
    struct StandingRow {
        account: AccountId,
        rating: f64,
        deviation: f64,
        volatility: f64,
        rated_matches: i32,
        totals: Value,
    }
}

/// Locks and loads these accounts' standings, in the order of their ids.
pub fn lock(tx: &mut Conn, accounts: &[AccountId]) -> Result<HashMap<AccountId, Standing>> {
    let rows: Vec<StandingRow> = sql(
        "SELECT account_id, rating, deviation, volatility, rated_matches, totals
         FROM standings WHERE account_id = ANY($1) ORDER BY account_id FOR NO KEY UPDATE",
    )
    .bind(accounts.to_vec())
    .rows(tx)?;
    let mut standings = HashMap::new();
    for row in rows {
        let rating = Rating {
            value: row.rating,
            deviation: row.deviation,
            volatility: row.volatility,
            matches: row.rated_matches as u32,
        };
        standings.insert(
            row.account,
            Standing {
                rating,
                totals: read_totals(&row.totals)?,
            },
        );
    }
    Ok(standings)
}

/// Only a transaction that has locked both players' standings touches their row of `rivalries`, so
/// those rows need no lock order of their own.
const WRITE: &str = "
    WITH rated AS (
        UPDATE standings s
        SET rating = new.rating, deviation = new.deviation, volatility = new.volatility,
            rated_matches = new.rated_matches, totals = new.totals
        FROM unnest($1, $2, $3, $4, $5, $6)
            AS new (id, rating, deviation, volatility, rated_matches, totals)
        WHERE s.account_id = new.id AND s.account_id = ANY($1)
    )
    INSERT INTO rivalries AS old
    SELECT account, opponent,
           count(*) FILTER (WHERE outcome = 'win'),
           count(*) FILTER (WHERE outcome = 'loss'),
           count(*) FILTER (WHERE outcome = 'draw')
    FROM unnest($7, $8, $9) AS result (account, opponent, outcome) GROUP BY account, opponent
    ON CONFLICT (account_id, opponent_id) DO UPDATE
    SET wins = old.wins + excluded.wins,
        losses = old.losses + excluded.losses,
        draws = old.draws + excluded.draws";

/// A match's result from the side of the player with the lower id, as `rivalries` counts it.
pub struct PairResult {
    account: AccountId,
    opponent: AccountId,
    outcome: Outcome,
}

impl PairResult {
    pub fn of(log: &Log) -> Option<Self> {
        let creator = log.origin.creator;
        let joiner = log.joiner?;
        let seat = if creator < joiner {
            Seat::Creator
        } else {
            Seat::Joiner
        };
        Some(Self {
            account: creator.min(joiner),
            opponent: creator.max(joiner),
            outcome: Outcome::of(log.public(), seat)?,
        })
    }
}

/// Stores standings, and adds results to the rivalries. It runs its statement even for none.
pub fn write(
    tx: &mut Conn,
    standings: &HashMap<AccountId, Standing>,
    results: &[PairResult],
) -> Result<()> {
    const ROWS_AT_ONCE: usize = 1000;
    let standings: Vec<_> = standings.iter().collect();
    let mut standings = standings.chunks(ROWS_AT_ONCE);
    let mut results = results.chunks(ROWS_AT_ONCE);
    for _ in 0..standings.len().max(results.len()).max(1) {
        write_chunk(
            tx,
            standings.next().unwrap_or_default(),
            results.next().unwrap_or_default(),
        )?;
    }
    Ok(())
}

fn write_chunk(
    tx: &mut Conn,
    standings: &[(&AccountId, &Standing)],
    results: &[PairResult],
) -> Result<()> {
    sql(WRITE)
        .column(standings, |(id, _)| **id)
        .column(standings, |(_, standing)| standing.rating.value)
        .column(standings, |(_, standing)| standing.rating.deviation)
        .column(standings, |(_, standing)| standing.rating.volatility)
        .column(standings, |(_, standing)| standing.rating.matches as i32)
        .column(standings, |(_, standing)| write_totals(&standing.totals))
        .column(results, |result| result.account)
        .column(results, |result| result.opponent)
        .column(results, |result| result.outcome.into_str())
        .run(tx)?;

    Ok(())
}

/// What finished matches add to the server's totals.
#[derive(Clone, Copy, Default)]
pub struct ServerSums {
    matches: i64,
    hands: i64,
    sweeps: i64,
}

impl ServerSums {
    pub fn add(&mut self, log: &Log) {
        self.matches += 1;
        for hand in &log.public().completed_hands {
            self.hands += 1;
            self.sweeps += i64::from(hand.tricks_won.0.contains(&0));
        }
    }
}

pub fn add_to_server_totals(tx: &mut Conn, sums: ServerSums) -> Result<()> {
    sql(
        "UPDATE server_totals SET matches = matches + $1, hands = hands + $2, sweeps = sweeps + $3",
    )
    .bind(sums.matches)
    .bind(sums.hands)
    .bind(sums.sweeps)
    .run(tx)?;
    Ok(())
}
