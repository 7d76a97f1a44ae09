//! Plays a record's cards again from its secret, writes the record that this gives, and compares
//! the two.

use std::sync::Arc;

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde::Deserialize;
use serde_json::{Value, json};
use uuid::Uuid;

use crate::{
    http::{records, wire},
    model::{AccountId, AccountKind, Entry, Log, MatchId, Origin, Player, Rating, Record},
    rules::{Entropy, Event, Length, SCHEME, Seat, Secret, Settings, Setup, Status, Time},
};

/// What a record is taken at its word for: all else follows from this and the cards played.
#[derive(Deserialize)]
struct Given {
    settings: GivenSettings,
    fairness: Fairness,
}

#[derive(Deserialize)]
struct GivenSettings {
    hands: Option<u8>,
    target_score: Option<u16>,
    turn_seconds: u32,
    first_dealer: String,
}

#[derive(Deserialize)]
struct Fairness {
    scheme: String,
    commitment: String,
    #[serde(with = "hex")]
    secret: [u8; 32],
    entropy: [String; 2],
}

const EVENT_FIELDS: [&str; 10] = [
    "version",
    "type",
    "seat",
    "hand_number",
    "dealer",
    "deals",
    "card",
    "trick_winner",
    "points",
    "result",
];

pub fn prove(record: &Value) -> Result<()> {
    let (claimed, Some(events)) = (&record["match"], record["events"].as_array()) else {
        bail!(
            "this is no record, since it has no `events`: get one from GET /v1/matches/{{id}}/record"
        );
    };
    let given: Given =
        serde_path_to_error::deserialize(claimed).context("its `match` cannot be read")?;
    let (mut log, joiner_entropy) = start(&given)?;

    // What is wrong earlier is told first, since a changed deal makes later cards look illegal.
    let replayed = events
        .iter()
        .zip(1..)
        .skip(1)
        .try_for_each(|(event, version)| {
            step(&mut log, event, &joiner_entropy).with_context(|| format!("event {version}"))
        });
    let is_finished = log.public().status() == Status::Finished;
    let (expected, deals) = render(log);
    for ((event, expected), version) in events
        .iter()
        .zip(expected["events"].as_array().into_iter().flatten())
        .zip(1..)
    {
        for field in EVENT_FIELDS {
            let expected = if field == "deals" {
                &deals[version - 1]
            } else {
                &expected[field]
            };
            same(field, &event[field], expected).with_context(|| format!("event {version}"))?;
        }
    }
    replayed?;
    ensure!(
        is_finished,
        "its events stop after event {}, before the match has finished",
        events.len()
    );

    let expected = &expected["match"];
    for field in [
        "version",
        "status",
        "completed_hands",
        "last_trick",
        "result",
    ] {
        same(field, &claimed[field], &expected[field])?;
    }
    for (seat, field) in [0, 1]
        .into_iter()
        .flat_map(|seat| ["seat", "score", "outcome"].map(|field| (seat, field)))
    {
        same(
            &format!("players[{seat}].{field}"),
            &claimed["players"][seat][field],
            &expected["players"][seat][field],
        )?;
    }
    Ok(())
}

fn start(Given { settings, fairness }: &Given) -> Result<(Log, Entropy)> {
    ensure!(
        fairness.scheme == SCHEME,
        "its deals follow the scheme {:?}, which needs a newer build",
        fairness.scheme
    );
    let secret = Secret(fairness.secret);
    ensure!(
        hex::encode(secret.commitment().0) == fairness.commitment,
        "its secret does not match its commitment"
    );
    let [creator, joiner] = fairness
        .entropy
        .each_ref()
        .map(|text| text.parse().context("its entropy cannot be read"));

    let length = settings
        .hands
        .map(Length::Hands)
        .xor(settings.target_score.map(Length::TargetScore));
    // The rules count hands in a byte.
    let length = length.filter(|length| {
        matches!(
            length,
            Length::Hands(1..=Length::MAX_HANDS)
                | Length::TargetScore(Length::MIN_TARGET..=Length::MAX_TARGET)
        )
    });
    let settings = Settings {
        length: length
            .context("its settings need `hands` from 1 to 100, or `target_score` from 10 to 500")?,
        first_dealer: settings
            .first_dealer
            .parse()
            .with_context(|| format!("its first_dealer is {:?}", settings.first_dealer))?,
        turn_seconds: settings.turn_seconds,
        bank_seconds: 0,
        rated: false,
        private: false,
    };
    let origin = Origin {
        creator: account(Seat::Creator),
        invited: None,
        rematch_of: None,
    };
    let setup = Setup {
        settings,
        expires_in: 0,
        secret,
        entropy: creator?,
    };
    let mut log = Log::new(MatchId(Uuid::nil()), origin, setup, Time::default());
    log.joiner = Some(account(Seat::Joiner));
    Ok((log, joiner?))
}

fn step(log: &mut Log, claimed: &Value, entropy: &Entropy) -> Result<()> {
    let seat = || {
        u8::deserialize(&claimed["seat"])
            .ok()
            .and_then(Seat::from_number)
            .context("it has no seat")
    };
    let event = match (
        log.state().next_deal(),
        claimed["type"].as_str().unwrap_or_default(),
    ) {
        (Some(deal), _) => deal,
        (None, "joined") => Event::Joined {
            entropy: entropy.clone(),
        },
        (None, "played") => {
            let card = claimed["card"].as_str().unwrap_or_default().parse()?;
            Event::Played {
                seat: seat()?,
                card,
                bank_spent_ms: 0,
            }
        }
        (None, "resigned") => Event::Resigned { seat: seat()? },
        (None, "timed_out") if log.public().settings.turn_seconds > 0 => {
            Event::TimedOut { seat: seat()? }
        }
        (None, other) => bail!("an event of type {other:?} cannot happen here"),
    };
    log.push(Entry {
        at: Time::default(),
        event,
        request: None,
    })
    .map_err(|why| match claimed["card"].as_str() {
        Some(card) => anyhow!("{} cannot be played: {why}", card.escape_debug()),
        None => why.into(),
    })
}

/// The record of a log, and each event's `deals` with both hands, which the record has only if the
/// log is finished.
fn render(log: Log) -> (Value, Vec<Value>) {
    let deals = log.entries().map(|entry| match entry.event {
        Event::Dealt { cards, .. } => {
            json!(
                Seat::BOTH
                    .map(|seat| json!({"seat": seat.number(), "cards": wire::names(cards[seat])}))
            )
        }
        _ => Value::Null,
    });
    let deals = deals.collect();
    let rating = Rating {
        value: 0.0,
        deviation: 0.0,
        volatility: 0.0,
        matches: 0,
    };
    let player = |seat| {
        let (id, created_at) = (account(seat), Time::default());
        Arc::new(Player {
            id,
            username: String::new(),
            kind: AccountKind::Registered,
            created_at,
            rating,
        })
    };
    let record = Record::new(0, Arc::new(log), Seat::BOTH.map(player).into());
    (json!(records::wire::Record::from(record)), deals)
}

fn account(seat: Seat) -> AccountId {
    AccountId(Uuid::from_u128(seat.number().into()))
}

fn same(field: &str, claimed: &Value, expected: &Value) -> Result<()> {
    ensure!(
        agrees(claimed, expected),
        "`{field}` is {claimed}, and the secret and the rules give {expected}"
    );
    Ok(())
}

/// Later releases may add fields to an object, but a `winner` where there is none is no addition.
fn agrees(claimed: &Value, expected: &Value) -> bool {
    match (claimed, expected) {
        (Value::Object(_), Value::Object(fields)) => fields
            .keys()
            .map(String::as_str)
            .chain(["winner"])
            .all(|field| agrees(&claimed[field], &expected[field])),
        (Value::Array(one), Value::Array(other)) => {
            one.len() == other.len() && one.iter().zip(other).all(|(one, other)| agrees(one, other))
        }
        _ => claimed == expected,
    }
}
