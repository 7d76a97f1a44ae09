//! The same game on boardgame.io, beside the server and in the same Postgres.

mod server;
mod socket;
mod table;

use std::time::{Duration, Instant};

use futures_util::future::join_all;
use reqwest::Client;

use self::{server::Server, table::Table};
use crate::{
    Options,
    crowd::CLIENTS,
    game::TWENTY_HANDS,
    listeners::Listeners,
    node::Node,
    player,
    postgres::{Database, number},
    report::{self, Target},
    run::Run,
};

const OUR_MOVES: &str = "SELECT count(*) FROM events WHERE kind = 'played'";
const THEIR_MOVES: &str = r#"SELECT count(*) FROM "Games", json_array_elements(log) entry WHERE entry #>> '{action,type}' = 'MAKE_MOVE'"#;

pub async fn measure(options: &Options) {
    let (database, length) = (Database::start(), options.length());
    let mut peer = Peer::start(database.copy()).await;
    let node = Node::start(&database);
    let pairs = player::guests(&node, CLIENTS).await;
    // Fills both pools of connections, and lets Node compile what is hot.
    peer.play(length).await;
    let mut listeners = Listeners::open([&node; 2], &pairs, TWENTY_HANDS).await;
    listeners.play(length).await;

    let (mut theirs, mut ours) = (Vec::new(), Vec::new());
    for _ in 0..options.runs {
        database.settle();
        theirs.push(peer.play(length).await);
        peer.database.settle();
        let before = number(&mut database.connect(), OUR_MOVES);
        let run = listeners.play(length).await;
        let stored = number(&mut database.connect(), OUR_MOVES) - before;
        assert!(
            stored as f64 >= run.rate * length.as_secs_f64(),
            "the server did not store its moves"
        );
        ours.push(run);
    }

    report::rates(
        &format!("Moves in {CLIENTS} 20-hand matches, both players listening"),
        &[
            ("boardgame.io", Run::median(theirs), Target::None),
            ("the server", Run::median(ours), Target::AtLeast(15.0)),
        ],
    );
    // The peer slows as a match's log grows, so its rate depends on how far the matches got.
    report::row(
        "moves that each client made on boardgame.io",
        &[(peer.moves / CLIENTS) as f64],
        Target::None,
    );
    let (theirs, ours) = (peer.server.peak_mib(), node.peak_mib());
    report::heading("Peak memory", &["MiB", "ratio"]);
    report::row("boardgame.io", &[theirs, 1.0], Target::None);
    report::row(
        "the server",
        &[ours, ours / theirs],
        Target::AtMost(1.0 / 3.0),
    );
}

struct Peer {
    server: Server,
    database: Database,
    tables: Vec<Table>,
    /// In all runs so far.
    moves: usize,
}

impl Peer {
    async fn start(database: Database) -> Self {
        let server = Server::start(&database);
        // Node closes idle connections, and might do so just as one is used again.
        let lobby = Client::builder()
            .no_proxy()
            .pool_max_idle_per_host(0)
            .build()
            .unwrap();
        let tables =
            join_all((0..CLIENTS).map(|_| Table::new(lobby.clone(), server.address))).await;
        Self {
            server,
            database,
            tables,
            moves: 0,
        }
    }

    /// The clock stops at the last update. The writes that are still under way then are checked,
    /// but not timed.
    async fn play(&mut self, length: Duration) -> Run {
        let began = Instant::now();
        let client = async |table: &mut Table| {
            let mut latencies = Vec::new();
            while began.elapsed() < length {
                latencies.push(table.play().await);
            }
            latencies
        };
        let latencies = join_all(self.tables.iter_mut().map(client)).await.concat();
        let rate = latencies.len() as f64 / began.elapsed().as_secs_f64();

        self.moves += latencies.len();
        let all_stored = format!("({THEIR_MOVES}) = {}", self.moves);
        assert!(
            self.database
                .wait_until(&all_stored, Duration::from_secs(30))
                .await,
            "the peer did not store its moves"
        );
        Run::new(rate, latencies)
    }
}
