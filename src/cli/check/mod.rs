//! `check`: proves exported records, with no database.

mod input;
mod proof;

use std::{
    fs::File,
    io::{IsTerminal, Read, stdin},
    path::Path,
};

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use super::output::say;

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
    let checked = records(source, |fault| say(format_args!("{fault}\n")))?;
    say(format_args!(
        "Records checked: {checked}. Every deal, card, score and result holds.\n"
    ))
}

/// How many records there are, if all of them hold. `tell` gets a line for each that does not.
pub fn records(source: impl Read, mut tell: impl FnMut(String) -> Result<()>) -> Result<u64> {
    let (mut values, mut checked, mut wrong) = (input::Values::new(source), 0, 0);
    while let Some(value) = values
        .next()
        .with_context(|| format!("after {checked} records"))?
    {
        for record in records_in(&value) {
            checked += 1;
            if let Err(fault) = proof::prove(record) {
                wrong += 1;
                tell(format!("{}: {fault:#}", name(record, checked)))?;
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

/// An account's export has its records in a list. A record that is given such a list must still
/// hold itself.
fn records_in(value: &Value) -> impl Iterator<Item = &Value> {
    let listed = value["records"].as_array();
    let is_record = listed.is_none() || value.get("match").or(value.get("events")).is_some();
    is_record
        .then_some(value)
        .into_iter()
        .chain(listed.into_iter().flatten())
}

fn name(record: &Value, position: u64) -> String {
    match record["match"]["id"].as_str() {
        Some(id) => format!("match {}", id.escape_debug()),
        None => format!("record {position}"),
    }
}
