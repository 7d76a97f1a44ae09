//! `account`.

use std::io::stdin;

use anyhow::{Result, anyhow};
use clap::{Args, Subcommand};

use super::output::{explain, say};
use crate::{
    app::Clock,
    config::Config,
    database::Database,
    model::{Password, PlayerRef, RecoveryCode, Username},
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
    /// Set a new password, and end the account's logins, personal tokens, webhooks and recovery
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
    /// Refuse an account's every request, and resign and cancel its open matches
    Ban { player: PlayerRef },
    /// Lift a ban
    Unban { player: PlayerRef },
}

/// There is no flag for the password itself, since other users can read a command line.
#[derive(Args)]
pub struct PasswordSource {
    /// Read the password from the first line of standard input [default: make one up, and print it]
    #[arg(long)]
    password_stdin: bool,
}

impl PasswordSource {
    /// The password, and what to tell the operator of it.
    fn get(&self) -> Result<(Password, String)> {
        let text = match self.password_stdin {
            true => stdin().lines().next().transpose()?.unwrap_or_default(),
            false => RecoveryCode::random().text(),
        };
        let password = text
            .trim_start_matches('\u{feff}')
            .parse()
            .map_err(|advice| anyhow!("password: {advice}"))?;
        Ok((
            password,
            if self.password_stdin {
                String::new()
            } else {
                format!("Password: {text}\n")
            },
        ))
    }
}

pub fn run(command: Command, config: Config, database: &Database) -> Result<()> {
    let (password, note) = match &command {
        Command::Create { password, .. } | Command::ResetPassword { password, .. } => {
            password.get()?
        }
        _ => (Password::attempt(""), String::new()),
    };
    // An upgrade cannot be undone, so it must be no side effect. Only the first account may come
    // before the first start.
    if !(matches!(command, Command::Create { .. }) && database.server_info()?.is_empty) {
        database.connect_migrated()?;
    }
    let app = &server::build_app(config, database, Clock::default())?;
    let work = async {
        let outcome = match command {
            Command::Create { username, .. } => {
                ("Created", operator::create(app, username, password).await)
            }
            Command::ResetPassword { player, .. } => (
                "Reset",
                operator::reset_password(app, &player, password).await,
            ),
            Command::Rename { player, username } => {
                ("Renamed to", operator::rename(app, &player, username).await)
            }
            Command::Ban { player } => ("Banned", operator::set_banned(app, &player, true).await),
            Command::Unban { player } => {
                ("Unbanned", operator::set_banned(app, &player, false).await)
            }
        };
        // Ending a match takes a heartbeat, which has made this process count as a node.
        app.heartbeat.leave().await.ok();
        outcome
    };
    let (done, account) = tokio::runtime::Builder::new_current_thread()
        .enable_time()
        .build()?
        .block_on(work);
    let account = account.map_err(explain)?;
    say(format_args!(
        "{done} {} ({})\n{note}",
        account.username, account.id.0
    ))
}
