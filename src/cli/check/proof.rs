//! Checks one record. It deals again from the record's secret, replays the cards, renders the
//! record that this gives, and compares the two.

use std::sync::Arc;

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde::Deserialize;
use serde_json::{Value, json};
use uuid::Uuid;

use crate::{
    http::{records, wire},
    model::{
        AccountId, AccountKind, AccountStatusKind, Entry, Log, MatchId, Origin, Player, Rating,
        Record,
    },
    rules::{
        Entropy, Event, Length, SCHEME, Seat, Secret, Settings, Setup, Status, Time, TimeControl,
        Visibility,
    },
};

/// The parts of a record that are taken on trust. Everything else follows from these and the cards
/// played.
#[derive(Deserialize)]
struct Inputs {
    settings: InputSettings,
    fairness: Fairness,
}

#[derive(Deserialize)]
struct InputSettings {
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

/// Returns the record's log if the record holds. That log has placeholders for ids and times.
pub fn prove(record: &Value) -> Result<Log> {
    let claimed = &record["match"];
    let Some(events) = record["events"].as_array() else {
        if let Some(detail) = record["detail"].as_str() {
            bail!("this is no record, but the server's error: {detail:?}");
        }
        bail!(
            "this is no record, since it has no `events`: get one from \
             GET /v1/matches/{{id}}/record"
        );
    };
    let inputs: Inputs =
        serde_path_to_error::deserialize(claimed).context("its `match` cannot be read")?;
    let (mut log, joiner_entropy) = start(&inputs)?;

    // An error in the replay is reported only after the events before it have been compared, since
    // a changed deal makes later cards look illegal.
    let replayed = replay(&mut log, events, &joiner_entropy);
    let is_finished = log.public().status() == Status::Finished;
    let deals = render_deals(&log);
    let expected = render_record(log.clone());
    for (index, (event, deals)) in events.iter().zip(&deals).enumerate() {
        for field in EVENT_FIELDS {
            let expected = if field == "deals" {
                deals
            } else {
                &expected["events"][index][field]
            };
            ensure_same(field, &event[field], expected)
                .with_context(|| format!("event {}", index + 1))?;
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
        ensure_same(field, &claimed[field], &expected[field])?;
    }
    for seat in [0, 1] {
        for field in ["seat", "score", "outcome"] {
            ensure_same(
                &format!("players[{seat}].{field}"),
                &claimed["players"][seat][field],
                &expected["players"][seat][field],
            )?;
        }
    }
    Ok(log)
}

/// Builds a log that has only its first event. Also returns the joiner's entropy, for the second.
fn start(Inputs { settings, fairness }: &Inputs) -> Result<(Log, Entropy)> {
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
    // The length must be in range, because the rules count hands in a `u8`.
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
        clock: TimeControl::unless_zero(settings.turn_seconds, 0),
        // The rest has no bearing on which cards are legal, or on the score.
        allow_vacation: true,
        rated: false,
        visibility: Visibility::Public,
    };
    let origin = Origin {
        creator: account(Seat::Creator),
        invited: None,
        rematch_of: None,
        league: None,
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

/// Appends the claimed events after the first, until the rules refuse one.
fn replay(log: &mut Log, events: &[Value], joiner_entropy: &Entropy) -> Result<()> {
    for (event, version) in events.iter().zip(1..).skip(1) {
        replay_event(log, event, joiner_entropy).with_context(|| format!("event {version}"))?;
    }
    Ok(())
}

/// Appends one event. A deal is computed from the secret, and never taken from the record.
fn replay_event(log: &mut Log, claimed: &Value, entropy: &Entropy) -> Result<()> {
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
        (None, "timed_out") if log.public().settings.clock.is_some() => {
            Event::TimedOut { seat: seat()? }
        }
        (None, other) => bail!("an event of type {other:?} cannot happen here"),
    };
    log.push(Entry::new(Time::default(), event))
        .map_err(|why| match claimed["card"].as_str() {
            Some(card) => anyhow!("{} cannot be played: {why}", card.escape_debug()),
            None => why.into(),
        })
}

/// Renders each event's `deals` with both hands. [`render_record`] shows both only if the log is
/// finished, which it is not after a failed replay.
fn render_deals(log: &Log) -> Vec<Value> {
    let render = |entry: &Entry| {
        let Event::Dealt { cards, .. } = entry.event else {
            return Value::Null;
        };
        let deal = |seat: Seat| json!({"seat": seat.number(), "cards": wire::names(cards[seat])});
        json!(Seat::BOTH.map(deal))
    };
    log.entries().map(render).collect()
}

/// Renders a log as the server would, with placeholder players.
fn render_record(log: Log) -> Value {
    let rating = Rating {
        value: 0.0,
        deviation: 0.0,
        volatility: 0.0,
        matches: 0,
    };
    let player = |seat| {
        Arc::new(Player {
            id: account(seat),
            username: String::new(),
            kind: AccountKind::Registered,
            is_bot: false,
            is_moderator: false,
            status: AccountStatusKind::Active,
            away_until: None,
            created_at: Time::default(),
            rating,
        })
    };
    let record = Record::new(Arc::new(log), Seat::BOTH.map(player).into());
    json!(records::wire::Record::from(record))
}

fn account(seat: Seat) -> AccountId {
    AccountId(Uuid::from_u128(seat.number().into()))
}

fn ensure_same(field: &str, claimed: &Value, expected: &Value) -> Result<()> {
    ensure!(
        agrees(claimed, expected),
        "`{field}` is {}, and the secret and the rules give {expected}",
        // JSON leaves some of a terminal's control characters unescaped.
        claimed
            .to_string()
            .replace(|symbol| !matches!(symbol, ' '..='~'), "\u{fffd}")
    );
    Ok(())
}

/// Compares two values, and ignores extra fields in `claimed`, which later releases may add.
/// `winner` is always compared, so that a record cannot claim one for a draw.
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
