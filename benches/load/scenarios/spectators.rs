//! Many spectators of one long match, on another node than its players.

use std::{
    cell::Cell,
    time::{Duration, Instant},
};

use futures_util::future::join_all;
use tokio::time::sleep;

use crate::{
    Options,
    game::{Game, TWENTY_HANDS},
    http::Connection,
    node::Node,
    player,
    postgres::{Database, number},
    report::{self, Target},
    run::ms,
};

const MOVES: usize = 20;

/// Postgres reports what its backends have done within about this time.
const STATISTICS_LAG: Duration = Duration::from_secs(3);

#[derive(Clone, Copy)]
enum Way {
    Stream,
    LongPoll,
}

struct Stage {
    database: Database,
    near: Node,
    far: Node,
    game: Game,
    other_match: String,
}

struct Watched {
    /// The longest time from sending a move until the last spectator had it.
    slowest_ms: f64,
    refused: f64,
    events_read: f64,
}

pub async fn measure(options: &Options) {
    let database = Database::start();
    let near = Node::start(&database);
    let far = Node::start(&database);
    let pair = player::guests(&near, 1).await.remove(0);
    let mut conn = near.connect().await;
    let other = Game::played(&mut conn, pair.clone(), TWENTY_HANDS, 30).await;
    let mut stage = Stage {
        game: Game::played(&mut conn, pair, r#"{"hands":100}"#, 1500).await,
        other_match: format!("/v1/matches/{}", other.id),
        database,
        near,
        far,
    };

    let sizes = [1, options.size(2000)];
    for (way, name) in [(Way::Stream, "streams"), (Way::LongPoll, "long polls")] {
        let both = [
            stage.watch(way, sizes[0]).await,
            stage.watch(way, sizes[1]).await,
        ];
        let both = both.each_ref();
        report::sizes(&format!("Spectators' {name}, after 1,500 cards"), sizes);
        report::row(
            "until the last has a move, at worst, ms",
            &both.map(|watched| watched.slowest_ms),
            Target::AtMost(1000.0),
        );
        report::row(
            "reads of another match that got a 503",
            &both.map(|watched| watched.refused),
            Target::AtMost(0.0),
        );
        report::growth(
            &format!("rows of events that Postgres read for {MOVES} moves"),
            both.map(|watched| watched.events_read),
            Target::AtMost(1.5),
        );
    }
}

impl Stage {
    async fn watch(&mut self, way: Way, count: usize) -> Watched {
        let path = format!("/v1/matches/{}", self.game.id);
        let mut spectators = Vec::new();
        for _ in 0..count {
            let mut conn = self.far.connect().await;
            let version = self.game.version;
            match way {
                Way::Stream => {
                    let stream = format!("{path}/stream?after={version}");
                    conn.open_stream(&stream, None).await;
                }
                Way::LongPoll => drop(conn.get(&path, None).await.expect(200)),
            }
            spectators.push(conn);
        }
        let mut reader = self.far.connect().await;
        reader.get(&self.other_match, None).await.expect(200);
        let before = events_read(&self.database).await;

        let mut mover = self.near.connect().await;
        let is_over = Cell::new(false);
        let playing = async {
            let mut slowest = Duration::ZERO;
            for _ in 0..MOVES {
                self.game.prepare(&mut mover).await;
                let version = self.game.version;
                let hearing = spectators
                    .iter_mut()
                    .map(|conn| hear(conn, way, &path, version));
                let moving = async {
                    // A long poll needs a moment to begin.
                    sleep(Duration::from_millis(300)).await;
                    let sent = Instant::now();
                    let played = self.game.play(&mut mover).await;
                    played.expect("a lone move got a 503");
                    sent
                };
                let (_, sent) = tokio::join!(join_all(hearing), moving);
                slowest = slowest.max(sent.elapsed());
            }
            is_over.set(true);
            slowest
        };
        let reading = async {
            let mut refused = 0;
            while !is_over.get() {
                refused += u32::from(reader.get(&self.other_match, None).await.status != 200);
                sleep(Duration::from_millis(5)).await;
            }
            refused
        };
        let (slowest, refused) = tokio::join!(playing, reading);
        Watched {
            slowest_ms: ms(slowest),
            refused: refused.into(),
            events_read: (events_read(&self.database).await - before) as f64,
        }
    }
}

/// Returns once a spectator has the event that follows `version`.
async fn hear(conn: &mut Connection, way: Way, path: &str, version: u32) {
    match way {
        Way::Stream => conn.skip_past(&format!("id: {}\n", version + 1)).await,
        Way::LongPoll => {
            let wait = format!("{path}?after={version}&wait=50");
            conn.get(wait, None).await.expect(200);
        }
    }
}

async fn events_read(database: &Database) -> usize {
    sleep(STATISTICS_LAG).await;
    number(
        &mut database.connect(),
        "SELECT idx_tup_fetch + seq_tup_read FROM pg_stat_user_tables WHERE relname = 'events'",
    )
}
