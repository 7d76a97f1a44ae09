//! `verify` and `rebuild`.

use anyhow::{Context, Result, ensure};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::output::{explain, say};
use crate::{database::Database, service::records::audit};

pub fn verify(database: &Database) -> Result<()> {
    let (bar, mut differences) = (bar()?, 0);
    let verified = audit::verify(
        database.connect_migrated()?,
        &|done, total| show(&bar, done, total),
        |difference| {
            differences += 1;
            bar.suspend(|| say(difference + "\n")).ok();
        },
    );
    drop(bar);
    let matches = verified.map_err(explain)?;
    ensure!(
        differences == 0,
        "differences found: {differences}, in {matches} matches. `preference rebuild` mends derived data, and only a \
         backup mends a log"
    );
    say(format_args!(
        "Matches verified: {matches}. No differences.\n"
    ))
}

pub fn rebuild(database: &Database) -> Result<()> {
    let bar = bar()?;
    let rebuilt = audit::rebuild(database.connect_migrated()?, &|done, total| {
        show(&bar, done, total)
    });
    drop(bar);
    say(format_args!(
        "Matches rebuilt: {}.\n",
        rebuilt.map_err(explain).context("nothing was changed")?
    ))
}

/// Drawn only on a terminal.
fn bar() -> Result<ProgressBar> {
    let style =
        ProgressStyle::with_template("{wide_bar} {human_pos}/{human_len} matches, {eta} left")?;
    Ok(ProgressBar::no_length()
        .with_style(style)
        .with_finish(ProgressFinish::AndClear))
}

fn show(bar: &ProgressBar, done: u64, total: u64) {
    bar.set_length(total);
    bar.set_position(done);
}
