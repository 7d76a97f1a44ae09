//! The `verify`, `rebuild` and `set-aside` subcommands.

use anyhow::{Context, Result, ensure};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::output::print;
use crate::{
    database::Database,
    model::{Error, MatchId},
    service::records::audit,
};

pub fn verify(database: &Database) -> Result<()> {
    let bar = progress_bar()?;
    let mut differences = 0;
    let verified = audit::verify(
        database.connect_migrated()?,
        &|done, total| show_progress(&bar, done, total),
        |difference| {
            differences += 1;
            bar.suspend(|| print(difference + "\n")).ok();
        },
    );
    drop(bar);
    let matches = verified.map_err(Error::for_operator)?;
    ensure!(
        differences == 0,
        "differences found: {differences}, in {matches} matches. `preference rebuild` repairs \
         derived data. Only a backup repairs a log, and `preference set-aside` takes its match out of service"
    );
    print(format_args!(
        "Matches verified: {matches}. No differences.\n"
    ))
}

pub fn rebuild(database: &Database) -> Result<()> {
    let bar = progress_bar()?;
    let rebuilt = audit::rebuild(database.connect_migrated()?, &|done, total| {
        show_progress(&bar, done, total)
    });
    drop(bar);
    let matches = rebuilt
        .map_err(Error::for_operator)
        .context("nothing was changed")?;
    print(format_args!("Matches rebuilt: {matches}.\n"))
}

pub fn set_aside(database: &Database, id: MatchId) -> Result<()> {
    let fault = audit::set_aside(database.connect_migrated()?, id).map_err(Error::for_operator)?;
    print(format_args!(
        "Set aside {fault}.\nIf it had finished, `preference rebuild` takes it out of ratings and stats.\n"
    ))
}

pub fn take_back(database: &Database, id: MatchId) -> Result<()> {
    audit::take_back(database.connect_migrated()?, id).map_err(Error::for_operator)?;
    print(format_args!(
        "Match {id} is no longer set aside. `preference rebuild` puts it back into service.\n"
    ))
}

/// Makes a progress bar, which is drawn only on a terminal.
fn progress_bar() -> Result<ProgressBar> {
    let style =
        ProgressStyle::with_template("{wide_bar} {human_pos}/{human_len} matches, {eta} left")?;
    Ok(ProgressBar::no_length()
        .with_style(style)
        .with_finish(ProgressFinish::AndClear))
}

fn show_progress(bar: &ProgressBar, done: u64, total: u64) {
    bar.set_length(total);
    bar.set_position(done);
}
