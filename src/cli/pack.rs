//! The `pack` subcommand.

use anyhow::{Context, Result, ensure};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::output::print;
use crate::{
    clock::Clock,
    database::Database,
    model::{Error, KEY_RETENTION},
    rules::Time,
    service::records::packing,
};

pub fn run(database: &Database, all: bool) -> Result<()> {
    let ended_by = if all {
        Time::MAX_UTC
    } else {
        Clock::default().now() - KEY_RETENTION
    };
    let bar = ProgressBar::no_length()
        .with_style(ProgressStyle::with_template(
            "{spinner} {human_pos} matches packed",
        )?)
        .with_finish(ProgressFinish::AndClear);
    let mut faults = 0;
    let outcome = packing::pack_all(database.connect_migrated()?, ended_by, |step| {
        bar.inc(step.packed);
        for fault in step.faults {
            faults += 1;
            bar.suspend(|| print(fault + "\n")).ok();
        }
    });
    let packed = bar.position();
    drop(bar);
    outcome
        .map_err(Error::for_operator)
        .with_context(|| format!("stopped after {packed} matches"))?;
    print(format_args!("Matches packed: {packed}.\n"))?;
    ensure!(faults == 0, "logs that had to stay as they are: {faults}");
    Ok(())
}
