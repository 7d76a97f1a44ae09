//! The formats that records are exported in. A spreadsheet cannot mistake any CSV cell for a
//! formula: the only text that users control is a username, which starts with a letter or a digit.

use csv::{Terminator, WriterBuilder};
use serde::Serialize;
use strum::{IntoStaticStr, VariantArray};

use super::{cell, plays, wire};
use crate::{
    http::{input::choice_field, wire::Timestamp},
    model::{AccountKind, Error, EventKind, Player, Record, Result},
    rules::Time,
    service::records::exports::Render,
};

choice_field!(ExportFormat(Format));

#[derive(Clone, Copy, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum Format {
    Ndjson,
    Csv,
    HandsCsv,
    PlaysCsv,
    PlayersCsv,
}

/// What a format lists, with the function that writes a page of them.
pub enum Renderer {
    Records(Render<Record>),
    Players(Render<Player>),
}

impl Format {
    pub fn content_type(self) -> &'static str {
        match self {
            Self::Ndjson => "application/x-ndjson; charset=utf-8",
            Self::Csv | Self::HandsCsv | Self::PlaysCsv | Self::PlayersCsv => {
                "text/csv; charset=utf-8"
            }
        }
    }

    pub fn file_name(self) -> &'static str {
        match self {
            Self::Ndjson => "records.ndjson",
            Self::Csv => "matches.csv",
            Self::HandsCsv => "hands.csv",
            Self::PlaysCsv => "plays.csv",
            Self::PlayersCsv => "players.csv",
        }
    }

    /// What comes before the first record. Without the byte-order mark, Excel garbles names.
    pub fn opening(self) -> String {
        let columns = match self {
            Self::Ndjson => return String::new(),
            Self::Csv => {
                "sequence,match_id,started_at,ended_at,rated,reason,winner_seat,hands,\
                 id_0,username_0,score_0,rating_before_0,rating_after_0,\
                 id_1,username_1,score_1,rating_before_1,rating_after_1,\
                 annulled,league_id,turn_seconds,bot_0,bot_1,guest_0,guest_1"
            }
            Self::HandsCsv => {
                "sequence,match_id,hand_number,dealer,\
                 id_0,cards_0,tricks_0,points_0,id_1,cards_1,tricks_1,points_1"
            }
            Self::PlaysCsv => plays::COLUMNS,
            Self::PlayersCsv => "id,username,status,bot,guest,created_at,rating,rated_matches",
        };
        format!("\u{feff}{columns}\r\n")
    }

    pub fn renderer(self) -> Renderer {
        Renderer::Records(match self {
            Self::Ndjson => |records| json::<_, wire::Record>(records, "", "\n"),
            Self::Csv => |records| csv(records.iter().map(match_row)),
            Self::HandsCsv => |records| csv(records.iter().flat_map(hand_rows)),
            Self::PlaysCsv => |records| csv(records.iter().flat_map(plays::rows)),
            Self::PlayersCsv => {
                return Renderer::Players(|players| csv(players.into_iter().map(player_row)));
            }
        })
    }
}

pub fn json<T, Wire: From<T> + Serialize>(
    items: Vec<T>,
    before_each: &str,
    after_each: &str,
) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    for item in items {
        bytes.extend(before_each.as_bytes());
        serde_json::to_writer(&mut bytes, &Wire::from(item)).map_err(Error::internal)?;
        bytes.extend(after_each.as_bytes());
    }
    Ok(bytes)
}

pub fn csv(mut rows: impl Iterator<Item = Vec<String>>) -> Result<Vec<u8>> {
    let mut writer = WriterBuilder::new()
        .terminator(Terminator::CRLF)
        .from_writer(Vec::new());
    rows.try_for_each(|row| writer.write_record(row))
        .map_err(Error::internal)?;
    writer.into_inner().map_err(Error::internal)
}

fn match_row(Record { sequence, view, .. }: &Record) -> Vec<String> {
    let public = view.public();
    let ratings = view.ratings();
    let time = |time: Option<Time>| cell(time.map(|time| Timestamp(time).text()));
    let mut row = vec![
        sequence.to_string(),
        view.id().to_string(),
        time(public.started_at),
        time(public.ended_at()),
        public.settings.rated.to_string(),
        cell(public.ending.map(|ending| ending.reason.into_str())),
        cell(
            public
                .ending
                .and_then(|ending| ending.winner)
                .map(|seat| seat.number()),
        ),
        public.completed_hands.len().to_string(),
    ];
    for (seat, player) in view.players() {
        row.extend([
            player.id.0.to_string(),
            player.username.clone(),
            public.scores()[seat].to_string(),
        ]);
        row.extend([
            cell(ratings.map(|ratings| ratings[seat].before)),
            cell(ratings.map(|ratings| ratings[seat].after)),
        ]);
    }
    row.extend([
        view.is_annulled().to_string(),
        cell(view.league_id().map(|id| id.0)),
        public
            .settings
            .clock
            .unwrap_or_default()
            .turn_seconds
            .to_string(),
    ]);
    row.extend(view.players().map(|(_, player)| player.is_bot.to_string()));
    row.extend(
        view.players()
            .map(|(_, player)| (player.kind == AccountKind::Guest).to_string()),
    );
    row
}

fn player_row(player: Player) -> Vec<String> {
    vec![
        player.id.0.to_string(),
        player.username,
        <&str>::from(player.status).to_owned(),
        player.is_bot.to_string(),
        (player.kind == AccountKind::Guest).to_string(),
        Timestamp(player.created_at).text(),
        player.rating.rounded().to_string(),
        player.rating.matches.to_string(),
    ]
}

/// One row for each completed hand.
fn hand_rows(record: &Record) -> impl Iterator<Item = Vec<String>> {
    let Record { sequence, view, .. } = record;
    let deals = record
        .events()
        .into_iter()
        .filter_map(|event| match event.kind {
            EventKind::Dealt { cards, .. } => Some(cards),
            _ => None,
        });
    view.public()
        .completed_hands
        .iter()
        .zip(deals)
        .map(move |(hand, cards)| {
            let mut row = vec![
                sequence.to_string(),
                view.id().to_string(),
                hand.number.to_string(),
                hand.dealer.number().to_string(),
            ];
            for (seat, player) in view.players() {
                row.extend([player.id.0.to_string(), cell(cards[seat])]);
                row.extend([
                    hand.tricks_won[seat].to_string(),
                    hand.points()[seat].to_string(),
                ]);
            }
            row
        })
}
