//! Many clients at once. Each has one connection, and sends its next move when the last is answered.

use std::{
    cell::{Cell, RefCell},
    collections::VecDeque,
    time::{Duration, Instant},
};

use futures_util::future::join_all;
use tokio::time::sleep;

use crate::{game::Game, node::Node, player::Pair, run::Run};

pub const CLIENTS: usize = 64;

pub struct Crowd {
    /// Each client moves in its games by turns.
    clients: Vec<VecDeque<Game>>,
}

impl Crowd {
    pub fn new(pairs: &[Pair], settings: &'static str) -> Self {
        Self::over(
            pairs
                .iter()
                .map(|pair| Game::new(pair.clone(), settings))
                .collect(),
        )
    }

    pub fn over(games: Vec<Game>) -> Self {
        let mut clients = vec![VecDeque::new(); CLIENTS.min(games.len())];
        for (index, game) in games.into_iter().enumerate() {
            clients[index % CLIENTS].push_back(game);
        }
        Self { clients }
    }

    pub async fn play(&mut self, node: &Node, length: Duration) -> Run {
        none_refused(self.play_during(node, sleep(length)).await)
    }

    /// Stops early rather than move twice in one game.
    pub async fn play_each_once(&mut self, node: &Node, length: Duration) -> Run {
        let fewest = self.clients.iter().map(VecDeque::len).min().unwrap();
        none_refused(self.drive(node, sleep(length), fewest).await)
    }

    /// Also returns the number of moves that got a 503.
    pub async fn play_during(
        &mut self,
        node: &Node,
        work: impl Future<Output = ()>,
    ) -> (Run, usize) {
        self.drive(node, work, usize::MAX).await
    }

    async fn drive(
        &mut self,
        node: &Node,
        work: impl Future<Output = ()>,
        most_each: usize,
    ) -> (Run, usize) {
        let (began, over) = (Instant::now(), Cell::new(false));
        let (latencies, refused) = (RefCell::new(Vec::new()), Cell::new(0));
        let client = async |games: &mut VecDeque<Game>| {
            let mut conn = node.connect().await;
            for _ in (0..most_each).take_while(|_| !over.get()) {
                match games[0].play(&mut conn).await {
                    Ok(latency) => latencies.borrow_mut().push(latency),
                    Err(_) => refused.set(refused.get() + 1),
                }
                games.rotate_left(1);
            }
        };
        let playing = async {
            join_all(self.clients.iter_mut().map(client)).await;
            began.elapsed()
        };
        let working = async {
            work.await;
            over.set(true);
        };
        let (elapsed, ()) = tokio::join!(playing, working);
        let latencies = latencies.into_inner();
        (
            Run::new(latencies.len() as f64 / elapsed.as_secs_f64(), latencies),
            refused.get(),
        )
    }
}

fn none_refused((run, refused): (Run, usize)) -> Run {
    assert_eq!(refused, 0, "moves got a 503");
    run
}
