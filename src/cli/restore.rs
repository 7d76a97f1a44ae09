//! The `restore` and `after-restore` subcommands.

use std::path::Path;

use anyhow::{Context, Result};

use super::output::print;
use crate::{
    database::{self, Database},
    service::{rewind, upgrade},
};

pub fn restore(empty: &Database, file: &Path, nothing_lost: bool) -> Result<()> {
    database::restore(empty, file)?;
    print(format_args!(
        "Restored {} into {}\n",
        file.display(),
        empty.location
    ))?;
    if nothing_lost {
        empty.query(upgrade::migrate)?;
        return empty.query(rewind::deny);
    }
    after_restore(empty)
        .context("the data is restored, but run `preference after-restore` before serving it")
}

pub fn after_restore(rewound: &Database) -> Result<()> {
    rewound.query(upgrade::migrate)?;
    let exposed = rewound.query(rewind::declare)?;
    print(format_args!(
        "Open matches whose cards may be known: {exposed}. Those that wait are cancelled, and active ones move no rating.\n\
         The database cannot know what happened in the lost time. Repeat any erasure, ban or annulment from then. Passwords, \
         logins, tokens and identities that were changed or ended then work again, so tell your players.\n"
    ))
}
