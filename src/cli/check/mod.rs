//! The `check` subcommand, which verifies exported records without a database.

mod input;
mod proof;

use std::{
    fs::File,
    io::{IsTerminal, Read, stdin},
    path::Path,
};

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use super::output::print;

pub fn run(file: &Path) -> Result<()> {
    let source: Box<dyn Read> = if file == Path::new("-") {
        ensure!(
            !stdin().is_terminal(),
            "name a file of records, or pipe one in"
        );
        Box::new(stdin())
    } else {
        Box::new(File::open(file).with_context(|| format!("cannot open {}", file.display()))?)
    };
    let checked = records(source, |fault| print(format_args!("{fault}\n")))?;
    print(format_args!(
        "Records checked: {checked}. Every deal, card, score and result holds.\n"
    ))
}

/// Checks every record in `source`, and returns their number if all are valid. `report` is called
/// with one line for each record that is not.
pub fn records(source: impl Read, mut report: impl FnMut(String) -> Result<()>) -> Result<u64> {
    let mut objects = input::ObjectReader::new(source);
    let mut checked = 0;
    let mut wrong = 0;
    while let Some(value) = objects
        .next()
        .with_context(|| format!("after {checked} records"))?
    {
        for record in records_in(&value) {
            checked += 1;
            if let Err(fault) = proof::prove(record) {
                wrong += 1;
                report(format!("{}: {fault:#}", name(record, checked)))?;
            }
        }
    }
    ensure!(
        checked > 0,
        "the input holds no record of a finished match, so nothing is proved"
    );
    ensure!(wrong == 0, "records that do not hold: {wrong} of {checked}");
    Ok(checked)
}

/// Returns the records in one object, which is either a record or an account's export with a
/// `records` array. An object that looks like both is checked as both, so that a forged record
/// cannot pass by being given such an array.
fn records_in(value: &Value) -> Vec<&Value> {
    let Some(listed) = value["records"].as_array() else {
        return vec![value];
    };
    let mut records = Vec::new();
    if value.get("match").is_some() || value.get("events").is_some() {
        records.push(value);
    }
    records.extend(listed);
    records
}

fn name(record: &Value, position: u64) -> String {
    match record["match"]["id"].as_str() {
        Some(id) => format!("match {}", id.escape_debug()),
        None => format!("record {position}"),
    }
}
