//! Both players of one match after another. They remember their cards, so that nearly every request
//! is a move.

use std::time::{Duration, Instant};

use crate::{
    http::{Connection, after, between},
    player::Pair,
};

pub const TWENTY_HANDS: &str = r#"{"hands":20}"#;
pub const FOUR_RATED_HANDS: &str = r#"{"hands":4,"rated":true}"#;
const TWENTY_PLANNED_HANDS: &str = r#"{"hands":20,"follow":"cheapest","discard":"lowest"}"#;
const STANDING_RULES: &str = r#"{"follow":"cheapest","discard":"lowest"}"#;

#[derive(Clone)]
pub struct Game {
    pub players: Pair,
    settings: &'static str,
    /// Whether both players have a plan that answers every lead.
    has_plans: bool,
    pub id: String,
    pub version: u32,
    /// None while no match is in play.
    pub turn: Option<usize>,
    led_suit: Option<char>,
    /// As the answers list them. A seat whose last card did not end the hand is left with none, and
    /// has to ask.
    cards: [String; 2],
    /// Whether the move that is next got a 503 before.
    was_refused: bool,
}

impl Game {
    pub fn new(players: Pair, settings: &'static str) -> Self {
        Self {
            players,
            settings,
            has_plans: false,
            id: String::new(),
            version: 0,
            turn: None,
            led_suit: None,
            cards: Default::default(),
            was_refused: false,
        }
    }

    /// Twenty-hand matches in which every request is a lead, which the opponent's plan answers.
    pub fn with_plans(players: Pair) -> Self {
        Self {
            has_plans: true,
            ..Self::new(players, TWENTY_PLANNED_HANDS)
        }
    }

    /// The match after some moves, or at its end if that comes first.
    pub async fn played(
        conn: &mut Connection,
        players: Pair,
        settings: &'static str,
        moves: usize,
    ) -> Self {
        let mut game = Self::new(players, settings);
        game.prepare(conn).await;
        for _ in 0..moves {
            game.play(conn).await.expect("a lone move got a 503");
            if game.turn.is_none() {
                break;
            }
            game.prepare(conn).await;
        }
        game
    }

    /// Makes whatever requests must come before the next move, and returns the seat on turn.
    pub async fn prepare(&mut self, conn: &mut Connection) -> usize {
        loop {
            match self.turn {
                None => self.start(conn).await,
                Some(seat) if self.cards[seat].is_empty() => self.look(conn, seat).await,
                Some(seat) => return seat,
            }
        }
    }

    /// Returns how long the answer took, as an error if it was a 503.
    pub async fn play(&mut self, conn: &mut Connection) -> Result<Duration, Duration> {
        let seat = self.prepare(conn).await;
        let held = || {
            self.cards[seat]
                .split(',')
                .map(|card| card.trim_matches('"'))
        };
        let following = self
            .led_suit
            .and_then(|suit| held().find(|card| card.ends_with(suit)));
        let card = following.or_else(|| held().next()).unwrap();
        let body = format!(r#"{{"card":"{card}","expected_version":{}}}"#, self.version);

        let sent = Instant::now();
        let answer = conn
            .post(
                format_args!("/v1/matches/{}/moves", self.id),
                self.players[seat].token(),
                &body,
            )
            .await;
        let latency = sent.elapsed();
        match answer.status {
            503 => self.was_refused = true,
            // The card was played all the same.
            409 if self.was_refused => self.cards[seat].clear(),
            _ => {
                let answer = answer.expect(200);
                self.note(seat, answer);
                if self.has_plans {
                    self.forget_reply(1 - seat, answer);
                }
                return Ok(latency);
            }
        }
        Err(latency)
    }

    pub async fn look(&mut self, conn: &mut Connection, seat: usize) {
        let answer = conn
            .get(
                format_args!("/v1/matches/{}", self.id),
                self.players[seat].token(),
            )
            .await;
        self.note(seat, answer.expect(200));
    }

    async fn start(&mut self, conn: &mut Connection) {
        self.create(conn).await;
        // A bot has joined already.
        if self.turn.is_none() {
            self.join(conn).await;
        }
    }

    pub async fn create(&mut self, conn: &mut Connection) {
        let created = conn
            .post("/v1/matches", self.players[0].token(), self.settings)
            .await
            .expect(201);
        self.id = between(created, r#""id":""#, '"').unwrap().to_owned();
        self.note(0, created);
    }

    pub async fn join(&mut self, conn: &mut Connection) {
        let joined = conn
            .post(
                format_args!("/v1/matches/{}/join", self.id),
                self.players[1].token(),
                if self.has_plans { STANDING_RULES } else { "" },
            )
            .await;
        self.note(1, joined.expect(200));
    }

    /// Takes the card that its plan has just played out of a seat's cards.
    fn forget_reply(&mut self, seat: usize, answer: &str) {
        let trick = after(answer, r#""last_trick":"#).expect("the plan did not reply");
        let reply = between(trick, r#""reply":""#, '"').unwrap();
        let left: Vec<_> = self.cards[seat]
            .split(',')
            .filter(|card| !card.contains(reply))
            .collect();
        self.cards[seat] = left.join(",");
    }

    /// This leans on the order of fields. A misreading cannot pass unseen, since the next move
    /// would be refused.
    pub fn note(&mut self, seat: usize, answer: &str) {
        self.was_refused = false;
        self.version = between(answer, r#""version":"#, ',')
            .unwrap()
            .parse()
            .unwrap();
        self.turn =
            after(answer, r#""turn":{"seat":"#).map(|rest| usize::from(rest.starts_with('1')));
        let led = after(answer, r#""cards_left":["#)
            .and_then(|rest| after(rest, "]")?.strip_prefix(r#","led":""#));
        self.led_suit = led.and_then(|card| card.chars().nth(1));
        between(answer, r#""cards":["#, ']')
            .unwrap_or_default()
            .clone_into(&mut self.cards[seat]);
    }
}
