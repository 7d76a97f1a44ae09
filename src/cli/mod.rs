//! The `preference` command.

mod account;
mod audit;
mod check;
mod logging;
mod output;
mod serve;

use std::{path::PathBuf, process::ExitCode};

use anyhow::Result;
pub use check::records as check_records;
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use self::output::say;
use crate::{
    config::{Config, Logging, Storage},
    database::{self, Database},
    http::Document,
    local_postgres::LocalPostgres,
};

/// A server for two-player Preference. With no command, it serves.
#[derive(Parser)]
#[command(name = "preference", version, max_term_width = 120)]
pub struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    pub config: Config,
    #[command(flatten)]
    storage: Storage,
    #[command(flatten)]
    logging: Logging,
}

#[derive(Subcommand)]
enum Command {
    /// Bring the database up to this version's schema, which serving also does
    Migrate,
    /// Print the OpenAPI document
    Openapi,
    /// Replay every log, check every deal and compare all derived data; fails on any difference
    Verify,
    /// Write all derived data anew from the logs; refused while a node serves
    Rebuild,
    /// Prove exported records, with no database: the deal, each card, the scores and the result
    Check {
        /// One record or many, as NDJSON or JSON, of at most 8 MiB each; `-` for standard input
        #[arg(default_value = "-")]
        file: PathBuf,
    },
    /// Write a backup, also while nodes serve
    Backup { file: PathBuf },
    /// Read a backup into an empty database
    Restore { file: PathBuf },
    /// Make a database safe that lost its latest writes by other means: a snapshot, a point in
    /// time, a lagging standby
    AfterRestore,
    /// Create an account, reset its password, rename it, ban it or lift a ban
    #[command(subcommand)]
    Account(account::Command),
}

/// Runs the `preference` command with this process's arguments and environment.
pub fn main() -> ExitCode {
    // Compose files and shell scripts often pass on a variable that nobody set.
    let is_empty = |variable| std::env::var_os(variable).is_some_and(|value| value.is_empty());
    let command = Cli::command().mut_args(|arg| {
        match arg.get_env().map(ToOwned::to_owned).is_some_and(is_empty) {
            true => arg.env(None),
            false => arg,
        }
    });
    let cli = Cli::from_arg_matches(&command.get_matches()).unwrap_or_else(|error| error.exit());

    let log = logging::start(&cli.logging);
    let outcome = run(cli);
    drop(log);
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn run(cli: Cli) -> Result<()> {
    let borrow = || Database::open(&cli.storage, LocalPostgres::borrow);
    let existing = || Database::open(&cli.storage, LocalPostgres::borrow_existing);
    match cli.command {
        None => serve::run(cli.config, &cli.storage),
        Some(Command::Migrate) => {
            let database = borrow()?;
            say(format_args!(
                "{} is up to date; migrations run: {}\n",
                database.location,
                database.migrate()?
            ))
        }
        Some(Command::Verify) => audit::verify(&existing()?),
        Some(Command::Rebuild) => audit::rebuild(&existing()?),
        Some(Command::Check { file }) => check::run(&file),
        Some(Command::Backup { file }) => {
            let source = existing()?;
            database::backup(&source, &file)?;
            say(format_args!(
                "Backed up {} to {}\n",
                source.location,
                file.display()
            ))
        }
        Some(Command::Restore { file }) => {
            let empty = borrow()?;
            database::restore(&empty, &file)?;
            say(format_args!(
                "Restored {} into {}\n",
                file.display(),
                empty.location
            ))
        }
        Some(Command::AfterRestore) => {
            let rewound = existing()?;
            database::after_restore(&rewound)?;
            say(format_args!(
                "{} has new secrets and sequences, and may serve\n",
                rewound.location
            ))
        }
        Some(Command::Account(create @ account::Command::Create { .. })) => {
            account::run(create, cli.config, &borrow()?)
        }
        Some(Command::Account(command)) => account::run(command, cli.config, &existing()?),
        Some(Command::Openapi) => say(Document::generate("").text()),
    }
}
