//! A REST server for two-player Preference. Its interfaces are the `preference` command and its HTTP API, and the only
//! Rust item that it promises is [`main`].
//!
//! `docs/architecture.md` describes the layers. Each uses only those below it.

mod cli;
mod server;

mod http;
mod jobs;

mod service;

mod node;

mod database;

mod delivery;
mod store;

mod model;

mod bot;

mod rules;

mod config;
mod local_postgres;

pub use cli::main;

/// For this crate's own tests and benchmarks. Any release may change it.
#[doc(hidden)]
pub mod unstable {
    pub use crate::{
        cli::Cli,
        database::Database,
        local_postgres::{LocalPostgres, program},
        node::Clock,
        server::Server,
    };

    pub mod bot {
        pub use crate::bot::*;
    }

    pub mod delivery {
        pub use crate::{
            delivery::*,
            model::{
                About, AccountId, Destination, Language, MatchId, Notice, NoticeKind, Provider,
                WebhookFormat, webhook_secret,
            },
        };
    }

    pub mod input {
        pub use crate::{
            cli::check_records,
            http::wire::input::DateOrTime,
            model::{InviteCode, Paging, PlayerRef, Stamp, Username, name_key, search_key},
        };
    }

    pub mod store {
        pub use crate::{
            model::MatchId,
            store::{Target, logs::load},
        };
    }

    pub mod rules {
        pub use crate::rules::*;
    }
}
