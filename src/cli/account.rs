//! The `account` subcommands, with which an operator manages accounts.

use std::{
    io::{BufRead, BufReader, Write, stdin, stdout},
    pin::pin,
    sync::Arc,
};

use anyhow::{Context, Result, anyhow};
use clap::{Args, Subcommand};
use futures_util::TryStreamExt;

use super::output::print;
use crate::{
    app::App,
    clock::Clock,
    config::{Config, text_file},
    database::Database,
    http::{self, input::date_or_time},
    model::{
        self, Account, AccountKind, Authority, Caller, Credential, LoginId, Password, PlayerRef,
        RecoveryCode, Username, read_note,
    },
    rules::Time,
    server,
    service::{
        accounts::operator,
        moderation::{history, sanctions},
    },
};

#[derive(Subcommand)]
pub enum Command {
    /// Create an account, whatever the registration mode
    Create {
        username: Username,
        #[command(flatten)]
        password: PasswordSource,
    },
    /// Set a new password, and revoke the account's logins, personal tokens, identities, webhooks,
    /// email address and recovery code
    ResetPassword {
        /// A username or an id
        player: PlayerRef,
        #[command(flatten)]
        password: PasswordSource,
    },
    /// Give an account another name
    Rename {
        /// A username or an id
        player: PlayerRef,
        username: Username,
    },
    /// Refuse all of an account's requests, and resign and cancel its open matches
    Ban {
        /// A username or an id
        player: PlayerRef,
        /// What the player is told
        #[arg(long)]
        reason: Option<String>,
        /// The date or time at which the ban ends by itself [default: never]
        #[arg(long, value_parser = date_or_time)]
        until: Option<Time>,
    },
    /// Lift a ban
    Unban {
        /// A username or an id
        player: PlayerRef,
    },
    /// Make an account a moderator
    Promote {
        /// A username or an id
        player: PlayerRef,
    },
    /// Take the role of moderator away
    Demote {
        /// A username or an id
        player: PlayerRef,
    },
    /// Print an account's standing, former names, reports and sanctions, as JSON
    Show {
        /// A username or an id
        player: PlayerRef,
    },
    /// Print everything that is stored about an account, as its owner would get it
    Export {
        /// A username or an id
        player: PlayerRef,
    },
    /// Erase an account for good, also one that is banned
    Erase {
        /// A username or an id
        player: PlayerRef,
    },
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

impl PasswordSource {
    /// Returns the password, and the line that shows it to the operator if it was generated.
    fn get(&self) -> Result<(Password, String)> {
        let text = if self.password_stdin {
            let mut lines = BufReader::new(text_file::decoded(stdin())).lines();
            let line = lines.next().transpose()?.unwrap_or_default();
            let line = line.trim_end_matches('\r');
            let is_hidden =
                |symbol: char| symbol.is_control() || symbol.is_whitespace() && symbol != ' ';
            if line.trim() != line || line.contains(is_hidden) {
                eprintln!(
                    "warning: the password has a space at one end or an invisible character, which must be typed too"
                );
            }
            line.to_owned()
        } else {
            RecoveryCode::random().text()
        };
        let password = text
            .parse()
            .map_err(|advice| anyhow!("password: {advice}"))?;
        let shown = if self.password_stdin {
            String::new()
        } else {
            format!("Password: {text}\n")
        };
        Ok((password, shown))
    }
}

pub fn run(command: Command, config: Config, database: &Database) -> Result<()> {
    // Building the app migrates the database. That cannot be undone, so it must not happen as a
    // side effect of this command. The exception is an empty database, so that the first account
    // can be created before the server's first start.
    let is_first_account =
        matches!(command, Command::Create { .. }) && database.server_info()?.is_empty;
    if !is_first_account {
        database.connect_migrated()?;
    }
    let app = server::build_app(config, database, Clock::default())?;
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_time()
        .build()?;
    let outcome = runtime.block_on(execute(command, &app));
    // Ending an overdue match has registered this process as a node.
    runtime.block_on(app.liveness.leave()).ok();
    outcome
        .map_err(|error| {
            error
                .downcast::<model::Error>()
                .map_or_else(|other| other, model::Error::for_operator)
        })
        .with_context(|| format!("in {}", database.location))
}

async fn execute(command: Command, app: &Arc<App>) -> Result<()> {
    let find = async |player| operator::find(app, &player).await;
    match command {
        Command::Create { username, password } => {
            let (password, shown) = password.get()?;
            report("Created", &operator::create(app, username, password).await?)?;
            print(shown)
        }
        Command::ResetPassword { player, password } => {
            let account = find(player).await?;
            let (password, shown) = password.get()?;
            operator::reset_password(app, account.id, password).await?;
            report("Reset", &account)?;
            if account.kind == AccountKind::Guest {
                print("This was a guest. With its password, it is now a registered account.\n")?;
            }
            print(shown)
        }
        Command::Rename { player, username } => {
            let renamed = operator::rename(app, find(player).await?.id, username).await?;
            report("Renamed to", &renamed)
        }
        Command::Ban {
            player,
            reason,
            until,
        } => {
            let account = find(player).await?;
            let reason = reason.map(|text| read_note("reason", &text)).transpose()?;
            sanctions::ban(app, Authority::operator(reason), account.id, until).await?;
            report("Banned", &account)
        }
        Command::Unban { player } => {
            let account = find(player).await?;
            sanctions::unban(app, Authority::operator(None), account.id).await?;
            report("Unbanned", &account)
        }
        Command::Promote { player } => {
            let account = find(player).await?;
            operator::set_moderator(app, account.id, true).await?;
            report("Promoted", &account)
        }
        Command::Demote { player } => {
            let account = find(player).await?;
            operator::set_moderator(app, account.id, false).await?;
            report("Demoted", &account)
        }
        Command::Show { player } => {
            let history = history::of_player(app, None, find(player).await?.id).await?;
            print(serde_json::to_string_pretty(&http::PlayerHistory::from(history))? + "\n")
        }
        Command::Export { player } => export(app, find(player).await?).await,
        Command::Erase { player } => {
            let account = find(player).await?;
            operator::erase(app, account.id).await?;
            report("Erased", &account)
        }
    }
}

fn report(done: &str, account: &Account) -> Result<()> {
    print(format_args!(
        "{done} {} ({})\n",
        account.username, account.id.0
    ))
}

async fn export(app: &Arc<App>, account: Account) -> Result<()> {
    let owner = Caller {
        account: account.id,
        credential: Credential::Login(LoginId::MIN),
    };
    let mut parts = pin!(http::account_export(app, owner).await?);
    while let Some(part) = parts.try_next().await? {
        stdout().write_all(&part)?;
    }
    print("\n")
}
