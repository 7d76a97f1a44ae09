//! Many streams and long polls that are open while Postgres restarts.

use std::time::{Duration, Instant};

use futures_util::{StreamExt, future::join_all, stream};
use tokio::time::sleep;

use crate::{
    Options,
    game::{Game, TWENTY_HANDS},
    http::Connection,
    node::Node,
    player,
    postgres::Database,
    report::{self, Target},
    seed,
};

/// This is long enough for an outage, and for the node's list of revocations to go out of date.
const DOWNTIME: Duration = Duration::from_secs(6);

/// For how long after the restart reads are counted, before the moves begin.
const AFTERMATH: Duration = Duration::from_secs(5);

pub async fn measure(options: &Options) {
    let database = Database::start();
    let node = Node::start(&database);
    let count = options.size(10_000);
    let pairs = player::guests(&node, count / 4).await;
    let mut conn = node.connect().await;
    // After four cards the next is a lead, so it passes the turn.
    let players = player::guests(&node, 1).await.remove(0);
    let template = Game::played(&mut conn, players, TWENTY_HANDS, 4).await;
    let games = seed::games(&database, &[template], &pairs, pairs.len());

    let mut waiters = Vec::new();
    for game in &games {
        waiters.push(Waiters::open(&node, game).await);
    }
    let waiting = join_all(
        waiters
            .iter_mut()
            .zip(&games)
            .map(|(waiters, game)| waiters.hear_next_move(game)),
    );
    let disturbing = async {
        sleep(Duration::from_secs(5)).await;
        database.restart_after(DOWNTIME).await;
        let back = Instant::now();
        let mut reader = node.connect().await;
        let mut refused = 0;
        while back.elapsed() < AFTERMATH {
            let path = format!("/v1/matches/{}", games[0].id);
            refused += u32::from(reader.get(path, None).await.status != 200);
            sleep(Duration::from_millis(20)).await;
        }
        let play = async |mut game: Game| {
            let played = game.play(&mut node.connect().await).await;
            played.expect("a move got a 503");
        };
        let moves = stream::iter(games.clone()).map(play).buffer_unordered(16);
        moves.collect::<()>().await;
        refused
    };
    let (refused_waits, refused_reads) = tokio::join!(waiting, disturbing);

    report::heading(
        &format!("{count} streams and long polls, across a restart of Postgres"),
        &[],
    );
    report::row(
        "long polls that got a 503; all heard the next move",
        &[refused_waits.into_iter().sum::<u32>().into()],
        Target::AtMost(0.0),
    );
    report::row(
        "other reads that got a 503 once Postgres was back",
        &[refused_reads.into()],
        Target::AtMost(0.0),
    );
}

/// The four ways in which the player who is not on turn can wait.
struct Waiters {
    events: Connection,
    matches: Connection,
    for_version: Connection,
    for_turn: Connection,
}

impl Waiters {
    async fn open(node: &Node, game: &Game) -> Self {
        let token = waiting_token(game);
        let mut waiters = Self {
            events: node.connect().await,
            matches: node.connect().await,
            for_version: node.connect().await,
            for_turn: node.connect().await,
        };
        let events = format!("/v1/matches/{}/stream?after={}", game.id, game.version);
        waiters.events.open_stream(&events, token).await;
        waiters.matches.open_stream("/v1/me/stream", token).await;
        // A connection that sends nothing for 5 seconds after it opens is closed.
        for conn in [&mut waiters.for_version, &mut waiters.for_turn] {
            conn.get("/healthz", None).await.expect(200);
        }
        waiters
    }

    /// Returns how many long polls were refused before that.
    async fn hear_next_move(&mut self, game: &Game) -> u32 {
        let token = waiting_token(game);
        let next = format!(r#""version":{},"#, game.version + 1);
        let for_version = format!("/v1/matches/{}?after={}&wait=50", game.id, game.version);
        let for_turn = "/v1/me/matches?turn=mine&wait=50";
        let poll = async |conn: &mut Connection, path: &str| {
            let mut refused = 0;
            loop {
                let answer = conn.get(path, token).await;
                if answer.status == 503 {
                    refused += 1;
                    sleep(Duration::from_secs(1)).await;
                } else if answer.expect(200).contains(&next) {
                    return refused;
                }
            }
        };
        let ((), (), one, other) = tokio::join!(
            self.events.skip_past(&next),
            self.matches.skip_past(&next),
            poll(&mut self.for_version, &for_version),
            poll(&mut self.for_turn, for_turn),
        );
        one + other
    }
}

fn waiting_token(game: &Game) -> Option<&str> {
    game.players[1 - game.turn.expect("the match is in play")].token()
}
