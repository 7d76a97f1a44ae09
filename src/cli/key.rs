//! The `key` subcommands, with which an operator manages service keys.

use anyhow::Result;
use clap::Subcommand;

use super::output::print;
use crate::{
    clock::Clock,
    database::Database,
    model::{Error, KeyInfo, KeyName, KeyPowers, timestamp},
    service::{accounts::service_keys, upgrade},
};

#[derive(Subcommand)]
pub enum Command {
    /// Create a key and print it, this once. It can read, finished private matches too, and cannot play
    Create {
        /// What `key list` and the moderation log call it
        name: KeyName,
        /// Let it also do all that a moderator can
        #[arg(long)]
        moderate: bool,
        /// Let it also get recovery codes, with which it can take over any account but a moderator's
        #[arg(long)]
        recover: bool,
    },
    /// List the keys, with what each may do and the hour of its last use
    List,
    /// Revoke a key. It stops working on every node within 5 seconds
    Revoke { name: KeyName },
}

pub fn run(command: Command, database: &Database) -> Result<()> {
    // The first key can be created before the server's first start.
    if matches!(command, Command::Create { .. }) && database.server_info()?.is_empty {
        database.query(upgrade::migrate)?;
    }
    let conn = &mut database.connect_migrated()?;
    let now = Clock::default().now();
    match command {
        Command::Create {
            name,
            moderate,
            recover,
        } => {
            let powers = KeyPowers { moderate, recover };
            let key = service_keys::create(conn, name, powers, now).map_err(Error::for_operator)?;
            if recover {
                eprintln!(
                    "warning: this key can take over any account but a moderator's, so guard it like the database"
                );
            }
            print(key.text() + "\n")
        }
        Command::List => print(table(
            &service_keys::list(conn).map_err(Error::for_operator)?,
        )),
        Command::Revoke { name } => {
            service_keys::revoke(conn, &name, now).map_err(Error::for_operator)?;
            print(format_args!("Revoked {}\n", name.0))
        }
    }
}

fn table(keys: &[KeyInfo]) -> String {
    let widths = keys.iter().map(|info| info.name.chars().count());
    let width = widths.fold("NAME".len(), usize::max);
    let line = |[name, powers, created, used]: [&str; 4]| {
        format!("{name:width$}  {powers:21}  {created:20}  {used}\n")
    };
    let rows = keys.iter().map(|info| {
        let KeyPowers { moderate, recover } = info.key.powers;
        let powers = [
            Some("read"),
            moderate.then_some("moderate"),
            recover.then_some("recover"),
        ];
        let powers = Vec::from_iter(powers.into_iter().flatten()).join(",");
        let used = info.last_used_at.map_or("never".to_owned(), timestamp);
        line([&info.name, &powers, &timestamp(info.created_at), &used])
    });
    line(["NAME", "MAY", "CREATED", "LAST USED"]) + &rows.collect::<String>()
}
