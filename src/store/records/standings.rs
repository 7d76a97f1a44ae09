//! Writes what finished matches add up to: each player's rating and totals, and the server's totals.

use std::collections::{BTreeMap, HashMap};

use diesel::prelude::*;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use strum::VariantArray;

use crate::{
    model::{AccountId, Error, Log, PlayerTotals, Rating, Result, Scope, Totals},
    store::{Tx, schema::standings, sql::sql},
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

#[derive(Queryable, Selectable)]
#[diesel(table_name = standings)]
pub(in crate::store) struct RatingColumns {
    rating: f64,
    deviation: f64,
    volatility: f64,
    rated_matches: i32,
}

impl From<RatingColumns> for Rating {
    fn from(row: RatingColumns) -> Self {
        Self {
            value: row.rating,
            deviation: row.deviation,
            volatility: row.volatility,
            matches: row.rated_matches.cast_unsigned(),
        }
    }
}

/// Locks and loads these accounts' standings, in the order of their ids.
pub fn lock(tx: &mut Tx, accounts: &[AccountId]) -> Result<HashMap<AccountId, PlayerTotals>> {
    let rows: Vec<(AccountId, RatingColumns, Value)> = standings::table
        .filter(standings::account_id.eq_any(accounts))
        .select((
            standings::account_id,
            RatingColumns::as_select(),
            standings::totals,
        ))
        .order(standings::account_id)
        .for_no_key_update()
        .load(&mut tx.pg)?;
    let mut locked = HashMap::new();
    for (account, rating, totals) in rows {
        locked.insert(
            account,
            PlayerTotals {
                rating: rating.into(),
                totals: read_totals(&totals)?,
            },
        );
    }
    Ok(locked)
}

/// Stores locked standings. It runs its statement even if there are none, so that an empty batch tests it.
pub fn write(tx: &mut Tx, standings: &HashMap<AccountId, PlayerTotals>) -> Result<()> {
    let standings: Vec<_> = standings.iter().collect();
    for standings in standings
        .chunks(1000)
        .chain(standings.is_empty().then_some(&[][..]))
    {
        sql(include_str!("write_standings.sql"))
            .column("ids", standings, |(id, _)| **id)
            .column("ratings", standings, |(_, own)| own.rating.value)
            .column("deviations", standings, |(_, own)| own.rating.deviation)
            .column("volatilities", standings, |(_, own)| own.rating.volatility)
            .column("counts", standings, |(_, own)| {
                own.rating.matches.cast_signed()
            })
            .column("totals", standings, |(_, own)| write_totals(&own.totals))
            .run(tx)?;
    }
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

pub fn add_to_server_totals(tx: &mut Tx, sums: ServerSums) -> Result<()> {
    use crate::store::schema::server_totals::{hands, matches, sweeps, table};
    let changes = (
        matches.eq(matches + sums.matches),
        hands.eq(hands + sums.hands),
        sweeps.eq(sweeps + sums.sweeps),
    );
    diesel::update(table).set(changes).execute(&mut tx.pg)?;
    Ok(())
}
