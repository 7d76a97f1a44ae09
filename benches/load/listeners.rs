//! Matches in which both players hold `/v1/me/stream` open, as the web table and apps do. A move
//! counts once it has been answered and has arrived on the opponent's stream.

use std::time::{Duration, Instant};

use futures_util::future::join_all;

use crate::{game::Game, http::Connection, node::Node, player::Pair, run::Run};

pub struct Listeners(Vec<Table>);

/// Both players' connections, by seat.
struct Table {
    game: Game,
    requests: [Connection; 2],
    streams: [Connection; 2],
}

impl Listeners {
    /// `nodes` are those of the two seats, and may be the same one.
    pub async fn open(nodes: [&Node; 2], pairs: &[Pair], settings: &'static str) -> Self {
        let mut tables = Vec::new();
        for pair in pairs {
            let listen = async |seat: usize| {
                let mut conn = nodes[seat].connect().await;
                conn.open_stream("/v1/me/stream", pair[seat].token()).await;
                conn
            };
            tables.push(Table {
                game: Game::new(pair.clone(), settings),
                requests: [nodes[0].connect().await, nodes[1].connect().await],
                streams: [listen(0).await, listen(1).await],
            });
        }
        Self(tables)
    }

    pub async fn play(&mut self, length: Duration) -> Run {
        let began = Instant::now();
        let play = async |table: &mut Table| {
            let mut latencies = Vec::new();
            while began.elapsed() < length {
                latencies.push(table.play().await);
            }
            latencies
        };
        let latencies = join_all(self.0.iter_mut().map(play)).await.concat();
        Run::new(
            latencies.len() as f64 / began.elapsed().as_secs_f64(),
            latencies,
        )
    }
}

impl Table {
    /// Returns how long it took until the opponent had the move.
    async fn play(&mut self) -> Duration {
        if self.game.turn.is_none() {
            self.game.create(&mut self.requests[0]).await;
            self.game.join(&mut self.requests[1]).await;
            self.hear(0).await;
        }
        let seat = self.game.turn.expect("the match has begun");
        let sent = Instant::now();
        let played = self.game.play(&mut self.requests[seat]).await;
        played.expect("a move got a 503");
        self.hear(1 - seat).await;
        sent.elapsed()
    }

    /// Reads a seat's stream up to the match's current version, and takes the seat's cards from it.
    async fn hear(&mut self, seat: usize) {
        let game = &mut self.game;
        let start = format!(r#"{{"id":"{}","version":{},"#, game.id, game.version);
        self.streams[seat]
            .read_event(&start, |data| game.note(seat, data))
            .await;
    }
}
