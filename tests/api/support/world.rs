//! Nodes in this process, on one database and one clock that moves only when a test moves it.

use std::{net::TcpListener, ops::Deref, process::Command};

use chrono::{DateTime, SubsecRound, TimeDelta, Utc};
use clap::{CommandFactory, FromArgMatches};
use preference::unstable::{self, Cli, Clock, Server};

use super::{Client, Database, preference};

pub const UNLIMITED: &[&str] = &["--rate-limits=off"];

pub struct World {
    pub db: Database,
    clock: Clock,
}

/// Calls as nobody.
pub struct Node {
    client: Client,
    pub server: Server,
}

impl Deref for Node {
    type Target = Client;

    fn deref(&self) -> &Client {
        &self.client
    }
}

impl World {
    pub fn new() -> Self {
        Self::at(Utc::now().trunc_subsecs(0))
    }

    pub fn at(now: DateTime<Utc>) -> Self {
        Self {
            db: Database::empty(),
            clock: Clock::stopped(now),
        }
    }

    pub fn with_node() -> (Self, Node) {
        let world = Self::new();
        let node = world.node(&[]);
        (world, node)
    }

    pub fn with_two_nodes() -> (Self, [Node; 2]) {
        let world = Self::new();
        let nodes = [world.node(&[]), world.node(&[])];
        (world, nodes)
    }

    pub fn node(&self, flags: &[&str]) -> Node {
        let command = Cli::command().mut_args(|argument| argument.env(None));
        let cli =
            Cli::from_arg_matches(&command.get_matches_from(["preference"].iter().chain(flags)))
                .unwrap();
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let client = Client::nobody(&format!("http://{}", listener.local_addr().unwrap()));
        let (url, direct) = self.db.urls();
        let database = unstable::Database::at(&url, direct).unwrap();
        Node {
            client,
            server: Server::start(cli.config, listener, &database, self.clock.clone()).unwrap(),
        }
    }

    pub fn now(&self) -> DateTime<Utc> {
        self.clock.now()
    }

    pub fn in_seconds(&self, seconds: i64) -> DateTime<Utc> {
        self.now() + TimeDelta::seconds(seconds)
    }

    /// Time passes, with the nodes serving throughout.
    pub fn advance(&self, seconds: i64) {
        self.db.run(&format!(
            "UPDATE heartbeat SET at = '{}'",
            self.in_seconds(seconds)
        ));
        self.jump(seconds);
    }

    /// Time passes with no heartbeat, which is an outage.
    pub fn jump(&self, seconds: i64) {
        self.clock.set(self.in_seconds(seconds));
    }

    /// A subcommand of the binary, on this database.
    pub fn command(&self, arguments: &[&str]) -> Command {
        let (mut command, (url, direct)) = (preference(arguments), self.db.urls());
        command
            .env("DATABASE_URL", url)
            .env("PREFERENCE_DIRECT_DATABASE_URL", direct.unwrap_or_default());
        command
    }
}
