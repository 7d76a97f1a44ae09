//! Two players who repeat each request, on either node, until it has an answer.

use std::{
    sync::atomic::{AtomicBool, Ordering::Relaxed},
    thread,
    time::{Duration, Instant},
};

use rand::{RngExt, rngs::StdRng};

use crate::support::*;

/// A turn is longer than any fault during which a node keeps serving.
const TURN_SECONDS: u64 = 15;
/// A match survives a fault of this length only if the outage extends its deadline.
pub const LONGER_THAN_A_TURN: Duration = Duration::from_secs(TURN_SECONDS + 1);

#[derive(Default)]
pub struct History {
    path: String,
    /// The moves that must be in the log. Each was confirmed, or was refused as stale because
    /// another attempt at it had been stored.
    pub moves: Vec<Value>,
    views: Vec<(Client, Value)>,
    pub doubts: usize,
}

pub fn play_until(
    is_done: &AtomicBool,
    players: &[Client; 2],
    nodes: &[Client; 2],
    mut rng: StdRng,
) -> Vec<History> {
    let mut histories = Vec::new();
    while !is_done.load(Relaxed) {
        let mut table = Table {
            nodes,
            rng: &mut rng,
            history: History::default(),
        };
        table.play(players);
        histories.push(table.history);
    }
    histories
}

struct Table<'a> {
    nodes: &'a [Client; 2],
    rng: &'a mut StdRng,
    history: History,
}

impl Table<'_> {
    fn play(&mut self, players: &[Client; 2]) {
        let settings = json!({
            "hands": 2,
            "turn_seconds": TURN_SECONDS,
            "rated": true,
            "opponent": players[1].id,
        });
        let creator = players[0].keyed(&self.key());
        let path = format!(
            "/v1/matches/{}",
            self.insist(&creator, "POST", "/v1/matches", &settings)
                .is(201)["id"]
                .text()
        );
        let mut view = self
            .insist(&players[1], "POST", &format!("{path}/join"), &json!({}))
            .ok();

        while let Some(seat) = view["turn"]["seat"].as_u64() {
            let player = &players[seat as usize];
            if view["you"]["seat"] != seat {
                let version = view["version"].clone();
                view = self.insist(player, "GET", &path, &Value::Null).ok();
                assert_eq!(
                    view["version"], version,
                    "a confirmed state is gone, or somebody lost on time: {view}"
                );
            }
            let legal = view["you"]["legal_cards"].list();
            let card = legal[self.rng.random_range(0..legal.len())].clone();
            self.history
                .moves
                .push(json!([view["version"].number() + 1, card]));

            let (sender, body) = match self.rng.random() {
                true => (player.keyed(&self.key()), json!({"card": card})),
                false => (
                    player.clone(),
                    json!({"card": card, "expected_version": view["version"]}),
                ),
            };
            let (doubts, moves) = (self.history.doubts, format!("{path}/moves"));
            // An impatient client sends its move to both nodes at once.
            let is_twice = self.rng.random_ratio(1, 8);
            let answer = thread::scope(|scope| {
                let (sender, moves, body) = (&sender, &moves, &body);
                let send_to =
                    |node| scope.spawn(move || attempt(sender, node, "POST", moves, body));
                let early = Vec::from_iter(self.nodes.iter().filter(|_| is_twice).map(send_to));
                for answer in early
                    .into_iter()
                    .filter_map(|thread| thread.join().unwrap())
                {
                    assert!(
                        ["ok", "stale_version", "match_not_active"].contains(&answer.outcome()),
                        "{}",
                        answer.text
                    );
                    self.keep(player, &answer);
                }
                self.insist(sender, "POST", moves, body)
            });
            let is_repeat = is_twice || self.history.doubts > doubts;
            let may_be_stale = is_repeat && body.get("expected_version").is_some();
            view = match answer.outcome() {
                "stale_version" if may_be_stale => {
                    self.insist(player, "GET", &path, &Value::Null).ok()
                }
                // The last card's key has gone, because `pack --all` does not wait for keys to lapse.
                "match_not_active" if is_repeat => {
                    self.insist(player, "GET", &path, &Value::Null).ok()
                }
                "ok" => answer.ok(),
                _ => panic!(
                    "{body} was refused with {} (repeat: {is_repeat}), after {view}",
                    answer.text
                ),
            };
        }
        assert_eq!(view["result"]["reason"], "score");
        self.history.path = path;
    }

    fn key(&mut self) -> String {
        self.rng.random::<u64>().to_string()
    }

    fn insist(&mut self, player: &Client, method: &str, path: &str, body: &Value) -> Answer {
        let (started, first) = (Instant::now(), self.rng.random_range(0..2));
        for node in self.nodes.iter().cycle().skip(first) {
            thread::sleep(Duration::from_millis(20));
            if let Some(answer) = attempt(player, node, method, path, body) {
                self.keep(player, &answer);
                return answer;
            }
            self.history.doubts += 1;
            assert!(started.elapsed() < 2 * PATIENCE, "no node came back");
        }
        unreachable!("the cycle has no end")
    }

    fn keep(&mut self, player: &Client, answer: &Answer) {
        self.history
            .views
            .extend((answer.status < 300).then(|| (player.clone(), answer.body.clone())));
    }
}

/// Sends a request once. Returns `None` if its outcome is unknown.
pub fn attempt(
    player: &Client,
    node: &Client,
    method: &str,
    path: &str,
    body: &Value,
) -> Option<Answer> {
    let mut caller = player.at(node);
    caller.patience = Some(Duration::from_secs(2));
    let answer = caller.try_send(
        method,
        path,
        if body.is_null() {
            String::new()
        } else {
            body.to_string()
        },
    );
    answer.ok().filter(|answer| answer.status != 503)
}

impl History {
    pub fn check(&self, node: &Client) {
        let events = node.walk(&format!("{}/events", self.path), 100, || ());
        let played = events
            .list()
            .iter()
            .filter(|event| event["type"] == "played");
        assert_eq!(
            Vec::from_iter(played.map(|event| json!([event["version"], event["card"]]))),
            self.moves
        );

        for (player, seen) in &self.views {
            let rebuilt = player
                .at(node)
                .get(&format!("{}?version={}", self.path, seen["version"]))
                .ok();
            for field in [
                "status",
                "hand",
                "last_trick",
                "completed_hands",
                "you",
                "fairness",
                "result",
                "updated_at",
            ] {
                assert_eq!(
                    seen[field], rebuilt[field],
                    "{} showed a state that its log denies",
                    self.path
                );
            }
        }
    }
}
