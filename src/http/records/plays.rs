//! The rows of `plays_csv`, with a card in each. `preference analyze` writes the same rows.

use uuid::Uuid;

use super::cell;
use crate::{
    bot::Play,
    model::Record,
    rules::{BySeat, Time},
};

pub const COLUMNS: &str = "sequence,match_id,hand_number,trick,seat,player_id,kind,card,legal_cards,won,automatic,think_ms,tricks_lost";

/// What a match's rows need besides its cards.
pub struct Context {
    pub sequence: Option<i64>,
    pub match_id: Uuid,
    pub players: BySeat<Uuid>,
    /// For each event, from the first: its time if that is known, and whether it was automatic.
    pub events: Vec<(Option<Time>, bool)>,
}

impl Context {
    pub fn row(&self, hand_number: u8, play: &Play) -> Vec<String> {
        let (at, automatic) = self.events[play.version as usize - 1];
        let (turn_started_at, _) = self.events[play.version as usize - 2];
        let thought = at.zip(turn_started_at).map(|(at, start)| at - start);
        vec![
            cell(self.sequence),
            self.match_id.to_string(),
            hand_number.to_string(),
            play.trick.to_string(),
            play.seat.number().to_string(),
            self.players[play.seat].to_string(),
            play.kind.into_str().to_owned(),
            play.card.to_string(),
            play.legal_cards.to_string(),
            cell(play.won),
            automatic.to_string(),
            cell(thought.map(|time| time.num_milliseconds().max(0))),
            play.tricks_lost.to_string(),
        ]
    }
}

/// One row for each card, also in a hand that was cut short.
pub(super) fn rows(record: &Record) -> Vec<Vec<String>> {
    let mut players = BySeat([Uuid::nil(); 2]);
    for (seat, player) in record.view.players() {
        players[seat] = player.id.0;
    }
    let events = record.events().into_iter();
    let context = Context {
        sequence: Some(record.sequence),
        match_id: record.view.id().0,
        players,
        events: events
            .map(|event| (Some(event.at), event.automatic))
            .collect(),
    };
    let mut rows = Vec::new();
    for hand in record.hands() {
        rows.extend(hand.plays.iter().map(|play| context.row(hand.number, play)));
    }
    rows
}
