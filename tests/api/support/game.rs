//! A match between two clients.

use serde_json::{Value, json};

use super::{Answer, Client, Json, World};

pub const ENDINGS: [&str; 6] = [
    "score",
    "resignation",
    "timeout",
    "withdrawn",
    "declined",
    "expired",
];

#[derive(Clone)]
pub struct Game {
    pub id: String,
    /// The players, indexed by seat.
    pub players: [Client; 2],
}

impl Game {
    pub fn of(view: &Value, creator: &Client, opponent: &Client) -> Self {
        Self {
            id: view["id"].text().to_owned(),
            players: [creator.clone(), opponent.clone()],
        }
    }

    pub fn offer(creator: &Client, opponent: &Client, settings: Value) -> Self {
        Self::of(
            &creator.post("/v1/matches", settings).is(201),
            creator,
            opponent,
        )
    }

    pub fn challenge(creator: &Client, opponent: &Client, mut settings: Value) -> Self {
        settings["opponent"] = json!(opponent.id);
        Self::offer(creator, opponent, settings)
    }

    pub fn start(creator: &Client, opponent: &Client, settings: Value) -> Self {
        let game = Self::challenge(creator, opponent, settings);
        game.act(1, "/join").ok();
        game
    }

    /// Starts a match between two new guests.
    pub fn new(node: &Client, settings: Value) -> Self {
        Self::start(&node.guest(), &node.guest(), settings)
    }

    pub fn against(bot: &str, person: &Client, mut settings: Value) -> Self {
        settings["opponent"] = json!(bot);
        Self::offer(person, person, settings)
    }

    /// Returns the same match, with both players as clients of another node.
    pub fn at(&self, node: &Client) -> Self {
        Self {
            id: self.id.clone(),
            players: self.players.each_ref().map(|player| player.at(node)),
        }
    }

    pub fn path(&self, rest: &str) -> String {
        format!("/v1/matches/{}{rest}", self.id)
    }

    pub fn act(&self, seat: usize, action: &str) -> Answer {
        self.players[seat].act(&self.path(action))
    }

    pub fn view(&self, seat: usize) -> Value {
        self.players[seat].get(&self.path("")).ok()
    }

    /// Returns the seat on turn, and the body of a move with its first legal card at the current
    /// version.
    pub fn next_move(&self) -> (usize, Value) {
        let view = self.view(0);
        let seat = view["turn"]["seat"].number() as usize;
        let view = if seat == 0 { view } else { self.view(1) };
        (
            seat,
            json!({"card": view["you"]["legal_cards"][0], "expected_version": view["version"]}),
        )
    }

    pub fn send(&self, seat: usize, body: &Value) -> Answer {
        self.players[seat].post(&self.path("/moves"), body.clone())
    }

    pub fn step(&self) -> Value {
        let (seat, body) = self.next_move();
        self.send(seat, &body).ok()
    }

    pub fn steps(&self, moves: usize) {
        (0..moves).for_each(|_| drop(self.step()));
    }

    pub fn play_out(&self) -> Value {
        std::iter::repeat_with(|| self.step())
            .find(|view| view["status"] == "finished")
            .unwrap()
    }

    pub fn events(&self) -> Value {
        self.players[0].walk(&self.path("/events"), 100, || ())
    }

    /// Makes a match with one-minute turns that is one step from ending for this reason.
    /// [`Self::end`] takes that step.
    pub fn about_to_end(creator: &Client, opponent: &Client, reason: &str) -> Self {
        let game = Self::challenge(
            creator,
            opponent,
            json!({"hands": 1, "turn_seconds": 60, "expires_in": 60}),
        );
        if ENDINGS[..3].contains(&reason) {
            game.act(1, "/join").ok();
            game.steps(if reason == "score" { 19 } else { 1 });
        }
        game
    }

    /// Ends the match for this reason. A timeout or an expiry is left to the server, with no
    /// request.
    pub fn end(&self, world: &World, reason: &str) {
        match reason {
            "score" => drop(self.step()),
            "resignation" => drop(self.act(0, "/resign").ok()),
            "withdrawn" => drop(self.act(0, "/cancel").ok()),
            "declined" => drop(self.act(1, "/cancel").ok()),
            _ => world.advance(61),
        }
    }
}
