//! The server's settings. Each is both a flag and an environment variable.

mod delivery;
mod email;
pub mod environment;
mod near_miss;
mod parsers;
mod publishing;
pub mod text_file;
mod timeouts;

use std::{
    net::{IpAddr, SocketAddr},
    path::PathBuf,
};

use anyhow::{Result, ensure};
use clap::{Args, ValueEnum};
pub use delivery::Delivery;
pub use email::Email;
pub use parsers::{Switch, address};
use strum::IntoStaticStr;
pub use timeouts::Timeouts;

use self::parsers::{Proxy, base_url, contact, is_path, origin, path, proxy};

/// The settings that subcommands share with the server.
#[derive(Args, Clone)]
#[command(next_help_heading = "Database")]
pub struct Storage {
    /// A Postgres to use, such as postgres://user:password@host/database [default: a private one in
    /// the data folder]
    #[arg(
        long,
        env = "DATABASE_URL",
        value_name = "URL",
        global = true,
        hide_env_values = true
    )]
    pub database_url: Option<String>,

    /// The URL of Postgres itself, when DATABASE_URL is a transaction pooler. LISTEN and migrations
    /// then use this, and no statement is kept prepared
    #[arg(
        long,
        env = "PREFERENCE_DIRECT_DATABASE_URL",
        value_name = "URL",
        global = true,
        hide_env_values = true
    )]
    pub direct_database_url: Option<String>,

    /// Where the private Postgres keeps its data [default: the platform's data folder]
    #[arg(long, env = "PREFERENCE_DATA_DIR", value_name = "DIR", global = true)]
    #[arg(value_parser = path())]
    pub data_dir: Option<PathBuf>,
}

/// The settings of a node.
#[derive(Args, Clone)]
#[command(next_help_heading = "Server")]
pub struct Config {
    /// The address to serve on
    #[arg(long, env = "PREFERENCE_LISTEN", value_name = "ADDRESS")]
    #[arg(default_value = "127.0.0.1:8080", value_parser = address)]
    pub listen: SocketAddr,

    /// Where players reach this server, for invite links and notices [default: the listening
    /// address]
    #[arg(long, env = "PREFERENCE_PUBLIC_URL", value_name = "URL", value_parser = base_url)]
    pub public_url: Option<String>,

    /// Whether the node asks for a page at the public URL while no request comes through it, so that
    /// players' clocks stop when the proxy fails
    #[arg(long, env = "PREFERENCE_PROBE", value_name = "SWITCH")]
    #[arg(default_value = "on", ignore_case = true)]
    pub probe: Switch,

    /// A separate address for Prometheus's /metrics [default: none]
    #[arg(long, env = "PREFERENCE_METRICS_LISTEN", value_name = "ADDRESS", value_parser = address)]
    pub metrics_listen: Option<SocketAddr>,

    /// Database connections for requests. A node opens at most 3 more
    #[arg(
        long,
        env = "PREFERENCE_POOL_SIZE",
        value_name = "N",
        default_value_t = 20
    )]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=1000))]
    pub pool_size: u32,

    /// Who may create an account. `preference account create` always may
    #[arg(
        long,
        env = "PREFERENCE_REGISTRATION",
        value_name = "MODE",
        default_value = "open",
        ignore_case = true
    )]
    pub registration: Registration,

    /// Who may read matches, players and leagues. `members` are all who have a token [default:
    /// members if registration is by invite, and otherwise anyone]
    #[arg(
        long,
        env = "PREFERENCE_READERS",
        value_name = "WHO",
        ignore_case = true
    )]
    readers: Option<Readers>,

    /// A JSON list of OpenID Connect providers to sign in with, such as Apple and Google [default:
    /// none]
    #[arg(long, env = "PREFERENCE_SIGN_IN_FILE", value_name = "FILE", value_parser = path())]
    pub sign_in_file: Option<PathBuf>,

    /// How to reach the operator: an email address or an https URL. Players and push services see it
    #[arg(long, env = "PREFERENCE_CONTACT", value_name = "CONTACT", value_parser = contact)]
    pub contact: Option<String>,

    /// The web origins that may call the API, separated by commas [default: any, since the API
    /// uses no cookie]
    #[arg(long, env = "PREFERENCE_CORS_ORIGINS", value_name = "ORIGINS")]
    #[arg(value_delimiter = ',', value_parser = origin)]
    pub cors_origins: Vec<String>,

    /// The secret that signs access tokens, of at least 32 characters [default: generated on first
    /// start and kept in the database]
    #[arg(
        long,
        env = "PREFERENCE_JWT_SECRET",
        value_name = "SECRET",
        hide_env_values = true
    )]
    jwt_secret: Option<String>,

    /// `off` is for benchmarks. It lifts the rate limits, the limits on matches, leagues, messages,
    /// renames and streams, and the report of farming
    #[arg(
        long,
        env = "PREFERENCE_RATE_LIMITS",
        value_name = "SWITCH",
        default_value = "on",
        ignore_case = true
    )]
    pub rate_limits: Switch,

    /// Whether the players of a match may write to each other
    #[arg(
        long,
        env = "PREFERENCE_MESSAGES",
        value_name = "SWITCH",
        default_value = "on",
        ignore_case = true
    )]
    pub messages: Switch,

    /// The proxies whose X-Forwarded-For is trusted: addresses or CIDR ranges, separated by commas,
    /// or `none` [default: loopback, if the server listens only there]
    #[arg(long, env = "PREFERENCE_TRUSTED_PROXIES", value_name = "RANGES")]
    #[arg(value_delimiter = ',', value_parser = proxy)]
    trusted_proxies: Vec<Proxy>,

    #[command(flatten)]
    pub delivery: Delivery,

    #[command(flatten)]
    pub email: Email,

    #[command(flatten)]
    pub publishing: publishing::Publishing,

    #[arg(skip)]
    pub timeouts: Timeouts,
}

impl Config {
    /// These settings as the sandbox uses them. They may come from a real server's environment, so
    /// its signing key and push keys are left out. Its sign-in providers and public URL are kept.
    pub fn for_sandbox(mut self) -> Self {
        self.rate_limits = Switch::Off;
        self.probe = Switch::Off;
        self.jwt_secret = None;
        self.delivery = self.delivery.for_sandbox();
        self
    }

    pub fn readers(&self) -> Readers {
        self.readers.unwrap_or(match self.registration {
            Registration::Invite => Readers::Members,
            _ => Readers::Anyone,
        })
    }

    /// Whether a peer's `X-Forwarded-For` is believed. A server that listens on loopback is public
    /// only through a proxy there, so that one is trusted by default.
    pub fn trusts_proxy(&self, peer: IpAddr) -> bool {
        if self.trusted_proxies.is_empty() {
            return self.listen.ip().to_canonical().is_loopback() && peer.is_loopback();
        }
        let mut ranges = self.trusted_proxies.iter().filter_map(|proxy| proxy.0);
        ranges.any(|range| range.contains(&peer))
    }

    /// Whether forwarding headers are ignored without the operator having chosen that.
    pub fn ignores_proxies_by_default(&self) -> bool {
        self.trusted_proxies.is_empty() && !self.listen.ip().to_canonical().is_loopback()
    }

    /// The operator's key for access tokens, if there is one. It is not checked while parsing,
    /// because clap's errors quote the value.
    pub fn signing_key(&self) -> Result<Option<Vec<u8>>> {
        let Some(secret) = &self.jwt_secret else {
            return Ok(None);
        };
        ensure!(
            !is_path(secret),
            "PREFERENCE_JWT_SECRET is a path, which anybody could guess: give it in PREFERENCE_JWT_SECRET_FILE"
        );
        ensure!(
            secret.len() >= 32,
            "PREFERENCE_JWT_SECRET is too short to be safe: use at least 32 random characters, or leave it unset"
        );
        Ok(Some(secret.clone().into_bytes()))
    }

    /// Returns the listening address as a browser on this machine reaches it.
    pub fn local_url(&self) -> String {
        if self.listen.ip().is_unspecified() {
            format!("http://localhost:{}", self.listen.port())
        } else {
            format!("http://{}", self.listen)
        }
    }

    /// Builds a link for players, from a path that starts with a slash.
    pub fn link(&self, path: &str) -> String {
        self.public_url.clone().unwrap_or_else(|| self.local_url()) + path
    }

    /// The path of the public URL, such as `/cards`, which a proxy strips from each request. It is
    /// usually empty.
    pub fn path_prefix(&self) -> String {
        let url = self
            .public_url
            .as_deref()
            .and_then(|url| url::Url::parse(url).ok());
        url.map_or_else(String::new, |url| {
            url.path().trim_end_matches('/').to_owned()
        })
    }
}

#[derive(Args, Clone)]
#[command(next_help_heading = "Log")]
pub struct Logging {
    /// The lowest level to log. `info` includes a line for each request
    #[arg(
        long,
        env = "PREFERENCE_LOG_LEVEL",
        value_name = "LEVEL",
        default_value = "info",
        global = true
    )]
    pub log_level: tracing::Level,

    /// How lines are written to standard error
    #[arg(
        long,
        env = "PREFERENCE_LOG_FORMAT",
        value_name = "FORMAT",
        default_value = "text",
        global = true
    )]
    #[arg(ignore_case = true)]
    pub log_format: LogFormat,
}

#[derive(ValueEnum, IntoStaticStr, Clone, Copy)]
#[strum(serialize_all = "kebab-case")]
pub enum Registration {
    Open,
    NoGuests,
    Invite,
    Closed,
}

#[derive(ValueEnum, IntoStaticStr, Clone, Copy, PartialEq, Eq)]
#[strum(serialize_all = "kebab-case")]
pub enum Readers {
    Anyone,
    Members,
}

#[derive(ValueEnum, Clone, Copy)]
pub enum LogFormat {
    Text,
    Json,
}
