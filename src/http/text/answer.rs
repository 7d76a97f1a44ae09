//! The fields of a match's JSON that the text shows.

use serde::Deserialize;
use uuid::Uuid;

use crate::rules::Time;

#[derive(Deserialize)]
pub struct Page {
    pub items: Vec<Match>,
    pub next_cursor: Option<String>,
}

#[derive(Deserialize)]
pub struct Match {
    pub id: Uuid,
    pub version: u32,
    pub settings: Settings,
    pub players: Vec<Player>,
    pub invited: Option<Invited>,
    pub invite_code: Option<String>,
    pub turn: Option<Turn>,
    pub hand: Option<Hand>,
    pub last_trick: Option<Trick>,
    pub completed_hands: Vec<CompletedHand>,
    pub you: Option<You>,
    pub result: Option<Ending>,
    #[serde(default)]
    pub annulled: bool,
    pub expires_at: Option<Time>,
}

#[derive(Deserialize)]
pub struct Settings {
    pub hands: Option<u8>,
    pub target_score: Option<u16>,
    pub turn_seconds: u32,
    pub rated: bool,
}

#[derive(Deserialize)]
pub struct Player {
    pub seat: usize,
    pub id: Uuid,
    pub username: String,
    pub bot: bool,
    pub score: i16,
    pub away_until: Option<Time>,
    pub rating_before: Option<i32>,
    pub rating_after: Option<i32>,
}

#[derive(Deserialize)]
pub struct Invited {
    pub username: String,
}

#[derive(Deserialize)]
pub struct Turn {
    pub seat: usize,
    pub deadline: Option<Time>,
}

#[derive(Deserialize)]
pub struct Hand {
    pub number: u8,
    pub tricks_won: [u8; 2],
    pub led: Option<String>,
    pub tricks: Vec<Trick>,
}

#[derive(Deserialize)]
pub struct Trick {
    pub leader: usize,
    pub led: String,
    pub reply: String,
    pub winner: usize,
}

#[derive(Deserialize)]
pub struct CompletedHand {
    pub number: u8,
    pub points: [i16; 2],
}

#[derive(Deserialize)]
pub struct You {
    pub seat: usize,
    pub cards: Vec<String>,
    pub legal_cards: Vec<String>,
}

#[derive(Deserialize)]
pub struct Ending {
    pub reason: String,
    pub winner: Option<usize>,
}

impl Match {
    pub fn is_yours(&self, seat: usize) -> bool {
        self.you.as_ref().is_some_and(|you| you.seat == seat)
    }

    pub fn name(&self, seat: usize) -> &str {
        &self.players[seat].username
    }

    pub fn path(&self) -> String {
        format!("/v1/matches/{}", self.id)
    }
}
