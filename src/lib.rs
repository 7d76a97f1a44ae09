//! A REST server for two-player Preference. Its interfaces are the `preference` command and its
//! HTTP API, and the only Rust item that it promises is [`main`].
//!
//! `docs/internals/architecture.md` describes the layers. Each uses only those below it.

mod cli;
mod server;

mod background;
mod http;

mod service;

mod app;

mod database;

mod delivery;
mod oidc;
mod store;

mod outbound;

mod model;

mod bot;

mod rules;

mod local_postgres;

mod clock;
mod config;
mod ledger;

pub use cli::main;

/// For this crate's own tests and benchmarks. Any release may change it.
#[doc(hidden)]
pub mod unstable {
    pub use crate::{
        cli::Cli,
        clock::Clock,
        config::Timeouts,
        database::Database,
        local_postgres::{LocalPostgres, program},
        server::Server,
    };

    pub mod bot {
        pub use crate::bot::*;
    }

    pub mod delivery {
        pub use crate::{
            config::Delivery,
            delivery::{Attempt, Courier},
            model::{
                About, AccountId, Destination, Language, MatchDetails, MatchId, Notice, NoticeKind,
                PushService, WebhookFormat, webhook_secret,
            },
        };
    }

    pub mod input {
        pub use crate::{
            cli::check_records,
            http::input::DateOrTime,
            model::{CursorTime, InviteCode, Paging, PlayerRef, Username, name_key, search_key},
        };
    }

    pub mod leagues {
        pub use crate::model::{
            AccountId, Fixture, FixtureResult, LeagueRow, Margins, MatchId, Scoring, rank,
            round_robin,
        };
    }

    pub mod plans {
        pub use crate::model::{Discard, Follow, Plan};
    }

    pub mod store {
        pub use crate::{
            model::MatchId,
            store::{
                Target,
                history::{archive_format, load::any as load},
            },
        };
    }

    pub mod rules {
        pub use crate::rules::*;
    }
}
