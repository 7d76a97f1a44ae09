//! The `account` subcommands, with which an operator manages accounts.

use std::io::stdin;

use anyhow::{Context, Result, anyhow};
use clap::{Args, Subcommand};

use super::output::{for_operator, print};
use crate::{
    app::{App, Clock},
    config::Config,
    database::Database,
    model::{self, Account, AccountKind, Password, PlayerRef, RecoveryCode, Username},
    server,
    service::accounts::operator,
};

#[derive(Subcommand)]
pub enum Command {
    /// Create an account, whatever the registration mode
    Create {
        username: Username,
        #[command(flatten)]
        password: PasswordSource,
    },
    /// Set a new password, and revoke the account's logins, personal tokens, webhooks and recovery
    /// code
    ResetPassword {
        /// A username or an id
        player: PlayerRef,
        #[command(flatten)]
        password: PasswordSource,
    },
    /// Give an account another name
    Rename {
        player: PlayerRef,
        username: Username,
    },
    /// Refuse all of an account's requests, and resign and cancel its open matches
    Ban { player: PlayerRef },
    /// Lift a ban
    Unban { player: PlayerRef },
}

/// Where a new password comes from. No flag takes the password itself, since other users of the
/// machine can read a command line.
#[derive(Args)]
pub struct PasswordSource {
    /// Read the password from the first line of standard input [default: generate one, and print
    /// it]
    #[arg(long)]
    password_stdin: bool,
}

struct NewPassword {
    password: Password,
    /// The password's text, if it was generated and so must be shown to the operator.
    generated: Option<String>,
}

impl PasswordSource {
    fn get(&self) -> Result<NewPassword> {
        let text = if self.password_stdin {
            stdin().lines().next().transpose()?.unwrap_or_default()
        } else {
            RecoveryCode::random().text()
        };
        let password = text
            .trim_start_matches('\u{feff}')
            .parse()
            .map_err(|advice| anyhow!("password: {advice}"))?;
        let generated = if self.password_stdin {
            None
        } else {
            Some(text)
        };
        Ok(NewPassword {
            password,
            generated,
        })
    }
}

impl Command {
    /// The words that report success, before the account's name.
    fn past_tense(&self) -> &'static str {
        match self {
            Self::Create { .. } => "Created",
            Self::ResetPassword { .. } => "Reset",
            Self::Rename { .. } => "Renamed to",
            Self::Ban { .. } => "Banned",
            Self::Unban { .. } => "Unbanned",
        }
    }

    /// Runs the command. Only `Create` and `ResetPassword` use `password`.
    async fn execute(self, app: &App, password: Password) -> model::Result<Account> {
        match self {
            Self::Create { username, .. } => operator::create(app, username, password).await,
            Self::ResetPassword { player, .. } => {
                operator::reset_password(app, &player, password).await
            }
            Self::Rename { player, username } => operator::rename(app, &player, username).await,
            Self::Ban { player } => operator::set_banned(app, &player, true).await,
            Self::Unban { player } => operator::set_banned(app, &player, false).await,
        }
    }
}

pub fn run(command: Command, config: Config, database: &Database) -> Result<()> {
    let NewPassword {
        password,
        generated,
    } = match &command {
        Command::Create { password, .. } | Command::ResetPassword { password, .. } => {
            password.get()?
        }
        _ => NewPassword {
            password: Password::attempt(""),
            generated: None,
        },
    };
    // Building the app migrates the database. That cannot be undone, so it must not happen as a
    // side effect of this command. The exception is an empty database, so that the first account
    // can be created before the server's first start.
    let is_first_account =
        matches!(command, Command::Create { .. }) && database.server_info()?.is_empty;
    if !is_first_account {
        database.connect_migrated()?;
    }
    let app = server::build_app(config, database, Clock::default())?;

    let done = command.past_tense();
    let sets_password = matches!(command, Command::ResetPassword { .. });
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_time()
        .build()?;
    let outcome = runtime.block_on(command.execute(&app, password));
    // Ending a match writes a heartbeat, which has registered this process as a node.
    runtime.block_on(app.heartbeat.leave()).ok();

    let account = outcome
        .map_err(for_operator)
        .with_context(|| format!("in {}", database.location))?;
    print(format_args!(
        "{done} {} ({})\n",
        account.username, account.id.0
    ))?;
    // The account is returned as it was before the reset.
    if sets_password && account.kind == AccountKind::Guest {
        print("This was a guest. With its password, it is now a registered account.\n")?;
    }
    if let Some(password) = generated {
        print(format_args!("Password: {password}\n"))?;
    }
    Ok(())
}
