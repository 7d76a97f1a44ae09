//! Both players of one match after another on the peer, each with a socket.

use std::{
    net::SocketAddr,
    time::{Duration, Instant},
};

use reqwest::Client;

use super::socket::Socket;
use crate::http::{after, between};

pub struct Table {
    lobby: Client,
    address: SocketAddr,
    seats: [Seat; 2],
    id: String,
    version: u32,
    /// None while no match is in play.
    turn: Option<usize>,
    led_suit: Option<char>,
}

struct Seat {
    socket: Socket,
    credentials: String,
    /// As the updates list them.
    cards: String,
}

impl Table {
    pub async fn new(lobby: Client, address: SocketAddr) -> Self {
        let seat = async || Seat {
            socket: Socket::open(address).await,
            credentials: String::new(),
            cards: String::new(),
        };
        let seats = [seat().await, seat().await];
        Self {
            lobby,
            address,
            seats,
            id: String::new(),
            version: 0,
            turn: None,
            led_suit: None,
        }
    }

    /// Returns how long it took until both players had the update, which the peer sends before it
    /// stores the move.
    pub async fn play(&mut self) -> Duration {
        if self.turn.is_none() {
            self.start().await;
        }
        let (seat, id, version) = (self.turn.unwrap(), &self.id, self.version);
        let Seat {
            socket,
            credentials,
            cards,
        } = &mut self.seats[seat];
        let held = || cards.split(',').map(|card| card.trim_matches('"'));
        let following = self
            .led_suit
            .and_then(|suit| held().find(|card| card.ends_with(suit)));
        let card = following.or_else(|| held().next()).unwrap();
        let payload = format!(
            r#"{{"type":"play","args":["{card}"],"playerID":"{seat}","credentials":"{credentials}"}}"#
        );
        let action = format!(r#"{{"type":"MAKE_MOVE","payload":{payload}}}"#);

        let sent = Instant::now();
        socket
            .emit(
                "update",
                format_args!(r#"{action},{version},"{id}","{seat}""#),
            )
            .await;
        self.note(seat, "update").await;
        self.note(1 - seat, "update").await;
        let latency = sent.elapsed();
        assert_eq!(self.version, version + 1, "the peer refused a move");
        latency
    }

    async fn start(&mut self) {
        self.id = self
            .post("create", r#"{"numPlayers":2}"#.to_owned(), r#""matchID":""#)
            .await;
        for seat in 0..2 {
            let player = format!(r#"{{"playerID":"{seat}","playerName":"player-{seat}"}}"#);
            let credentials = self
                .post(
                    &format!("{}/join", self.id),
                    player,
                    r#""playerCredentials":""#,
                )
                .await;
            self.seats[seat]
                .socket
                .emit(
                    "sync",
                    format_args!(r#""{}","{seat}","{credentials}",2"#, self.id),
                )
                .await;
            self.seats[seat].credentials = credentials;
            self.note(seat, "sync").await;
        }
    }

    /// Returns the string that follows `field` in the answer.
    async fn post(&self, path: &str, body: String, field: &str) -> String {
        let request = self
            .lobby
            .post(format!("http://{}/games/preference/{path}", self.address));
        let answer = request
            .header("content-type", "application/json")
            .body(body)
            .send()
            .await
            .unwrap();
        let answer = answer.text().await.unwrap();
        between(&answer, field, '"')
            .unwrap_or_else(|| panic!("unexpected answer: {answer}"))
            .to_owned()
    }

    /// This leans on the order of fields. A misreading cannot pass unseen, since the next move
    /// would be refused.
    async fn note(&mut self, seat: usize, event: &str) {
        let state = self.seats[seat].socket.receive(event).await;
        let version = after(&state, r#""_stateID":"#)
            .unwrap()
            .split([',', '}'])
            .next();
        self.version = version.unwrap().parse().unwrap();
        let turn = usize::from(after(&state, r#""turn":"#).unwrap().starts_with('1'));
        self.turn = after(&state, r#""gameover":"#).is_none().then_some(turn);
        self.led_suit = after(&state, r#""led":"#)
            .unwrap()
            .strip_prefix('"')
            .and_then(|card| card.chars().nth(1));
        let cards = between(after(&state, r#""players":"#).unwrap(), "[", ']').unwrap();
        cards.clone_into(&mut self.seats[seat].cards);
    }
}
