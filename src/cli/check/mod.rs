//! The `check` subcommand, which verifies exported records without a database.

mod input;
pub mod proof;

use std::{
    fs::File,
    io::{IsTerminal, Read, stdin},
    path::Path,
};

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use super::output::print;

/// Opens a file of records, or standard input for `-`.
pub fn open(file: &Path) -> Result<Box<dyn Read>> {
    if file == Path::new("-") {
        ensure!(
            !stdin().is_terminal(),
            "name a file of records, or pipe one in"
        );
        return Ok(Box::new(stdin()));
    }
    let opened = File::open(file).with_context(|| format!("cannot open {}", file.display()))?;
    Ok(Box::new(opened))
}

pub fn run(file: &Path) -> Result<()> {
    let checked = records(open(file)?, |fault| print(format_args!("{fault}\n")))?;
    print(format_args!(
        "Records checked: {checked}. Every deal, card, score and result holds.\n"
    ))
}

/// Checks every record in `source`, and returns their number if all are valid. `report` is called
/// with one line for each record that is not.
pub fn records(source: impl Read, mut report: impl FnMut(String) -> Result<()>) -> Result<u64> {
    let mut wrong = 0;
    let checked = each_record(source, |record, position| match proof::prove(&record) {
        Ok(_) => Ok(()),
        Err(fault) => {
            wrong += 1;
            report(format!("{}: {fault:#}", name(&record, position)))
        }
    })?;
    ensure!(
        checked > 0,
        "the input holds no record of a finished match, so nothing is proved"
    );
    ensure!(wrong == 0, "records that do not hold: {wrong} of {checked}");
    Ok(checked)
}

/// Calls `visit` with each record in `source` and its position from 1, and returns their number.
pub fn each_record(
    source: impl Read,
    mut visit: impl FnMut(Value, u64) -> Result<()>,
) -> Result<u64> {
    let mut objects = input::ObjectReader::new(source);
    let mut count = 0;
    while let Some(value) = objects
        .next()
        .with_context(|| format!("after {count} records"))?
    {
        for record in records_in(value) {
            count += 1;
            visit(record, count)?;
        }
    }
    Ok(count)
}

/// Returns the records in one object, which is either a record or an account's export with a
/// `records` array. An object that looks like both is checked as both, so that a forged record
/// cannot pass by being given such an array.
fn records_in(mut value: Value) -> Vec<Value> {
    let Some(mut records) = value
        .get_mut("records")
        .and_then(Value::as_array_mut)
        .map(std::mem::take)
    else {
        return vec![value];
    };
    if value.get("match").is_some() || value.get("events").is_some() {
        records.insert(0, value);
    }
    records
}

pub fn name(record: &Value, position: u64) -> String {
    match record["match"]["id"].as_str() {
        Some(id) => format!("match {}", id.escape_debug()),
        None => format!("record {position}"),
    }
}
