//! The stored form of events. These structs are the format: they may gain a field with a default, and never lose or
//! rename one.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;
use uuid::Uuid;

use crate::{
    model::{AccountId, Entry, Error, Fingerprint, Log, MatchId, Origin, Result},
    rules::{
        BySeat, Event, FirstDealer, Length, Reason, SCHEME, Seat, Secret, Settings, Setup, Time,
    },
};

/// The version of the rules that new matches are played by.
const RULES: u32 = 1;

#[skip_serializing_none]
#[derive(Serialize, Deserialize)]
struct Created<'a> {
    rules: u32,
    scheme: &'a str,
    creator: Uuid,
    invited: Option<Uuid>,
    rematch_of: Option<Uuid>,
    hands: Option<u8>,
    target_score: Option<u16>,
    turn_seconds: u32,
    bank_seconds: u32,
    /// Left out when it is drawn.
    first_dealer: Option<u8>,
    rated: bool,
    private: bool,
    expires_in: u32,
    #[serde(with = "hex")]
    secret: [u8; 32],
    entropy: &'a str,
}

#[derive(Serialize, Deserialize)]
struct Joined<'a> {
    account: Uuid,
    entropy: &'a str,
}

#[derive(Serialize, Deserialize)]
struct Dealt<'a> {
    dealer: u8,
    #[serde(borrow)]
    cards: [Cow<'a, str>; 2],
}

#[skip_serializing_none]
#[derive(Serialize, Deserialize)]
struct Played<'a> {
    seat: u8,
    card: &'a str,
    bank_ms: Option<u32>,
    /// The hashes of the idempotency key and of its request, as 32 hex digits.
    #[serde(borrow)]
    request: Option<Cow<'a, str>>,
}

/// Of `resigned` and `timed_out`.
#[derive(Serialize, Deserialize)]
struct Left {
    seat: u8,
}

#[derive(Serialize, Deserialize)]
struct Cancelled<'a> {
    reason: &'a str,
}

const CANCELLATIONS: [(Reason, &str); 3] = [
    (Reason::Withdrawn, "withdrawn"),
    (Reason::Declined, "declined"),
    (Reason::Expired, "expired"),
];

pub struct Row {
    pub match_id: Uuid,
    pub version: i32,
    pub at: Time,
    pub kind: &'static str,
    pub data: String,
}

/// The rows for the events of `log` that follow version `after`.
pub fn encode(log: &Log, after: u32) -> impl Iterator<Item = Row> {
    log.entries()
        .skip(after as usize)
        .zip(after as i32 + 1..)
        .map(|(entry, version)| {
            let (kind, data) = encode_entry(log, entry);
            Row {
                match_id: log.id.0,
                version,
                at: entry.at,
                kind,
                data: data.expect("these structs always serialise"),
            }
        })
}

fn encode_entry(log: &Log, entry: &Entry) -> (&'static str, serde_json::Result<String>) {
    use serde_json::to_string as json;
    match &entry.event {
        Event::Created(setup) => ("created", json(&encode_created(log.origin, setup))),
        Event::Joined { entropy } => {
            let account = log.joiner.expect("a match that was joined has a joiner").0;
            (
                "joined",
                json(&Joined {
                    account,
                    entropy: entropy.as_str(),
                }),
            )
        }
        Event::Dealt { dealer, cards } => (
            "dealt",
            json(&Dealt {
                dealer: dealer.number(),
                cards: cards.0.map(|cards| cards.to_string().into()),
            }),
        ),
        &Event::Played {
            seat,
            card,
            bank_spent_ms,
        } => {
            let request = entry
                .request
                .map(|hashes| format!("{:016x}{:016x}", hashes.key, hashes.request).into());
            let bank_ms = Some(bank_spent_ms).filter(|&spent| spent > 0);
            (
                "played",
                json(&Played {
                    seat: seat.number(),
                    card: card.name(),
                    bank_ms,
                    request,
                }),
            )
        }
        Event::Resigned { seat } => (
            "resigned",
            json(&Left {
                seat: seat.number(),
            }),
        ),
        Event::TimedOut { seat } => (
            "timed_out",
            json(&Left {
                seat: seat.number(),
            }),
        ),
        Event::Cancelled { reason } => {
            let stored = CANCELLATIONS
                .iter()
                .find(|(known, _)| known == reason)
                .expect("the rules allow no other");
            ("cancelled", json(&Cancelled { reason: stored.1 }))
        }
    }
}

fn encode_created(origin: Origin, setup: &Setup) -> Created<'_> {
    let Settings {
        length,
        turn_seconds,
        bank_seconds,
        first_dealer,
        rated,
        private,
    } = setup.settings;
    let (hands, target_score) = match length {
        Length::Hands(hands) => (Some(hands), None),
        Length::TargetScore(target) => (None, Some(target)),
    };
    Created {
        rules: RULES,
        scheme: SCHEME,
        creator: origin.creator.0,
        invited: origin.invited.map(|id| id.0),
        rematch_of: origin.rematch_of.map(|id| id.0),
        hands,
        target_score,
        turn_seconds,
        bank_seconds,
        first_dealer: match first_dealer {
            FirstDealer::Drawn => None,
            FirstDealer::Chosen(seat) => Some(seat.number()),
        },
        rated,
        private,
        expires_in: setup.expires_in,
        secret: setup.secret.0,
        entropy: setup.entropy.as_str(),
    }
}

/// Why a row cannot be read. It holds none of the row's data, since it is logged.
enum Fault {
    Damaged,
    Newer,
}

impl<E: std::error::Error> From<E> for Fault {
    fn from(_: E) -> Self {
        Self::Damaged
    }
}

/// Replays rows of time, kind and data through the rules.
pub fn decode<'a>(
    id: MatchId,
    mut rows: impl Iterator<Item = (Time, &'a str, &'a str)>,
) -> Result<Log> {
    let failure = |version: u32, fault| match fault {
        Fault::Damaged => Error::internal(format_args!("match {id}: event {version} is damaged")),
        Fault::Newer => Error::unavailable(format_args!(
            "match {id}: event {version} was written by a newer node"
        )),
    };
    let mut log = match rows.next() {
        Some((at, "created", data)) => {
            decode_created(id, at, data).map_err(|fault| failure(1, fault))?
        }
        _ => return Err(failure(1, Fault::Damaged)),
    };
    for (at, kind, data) in rows {
        let version = log.version() + 1;
        let entry =
            decode_entry(&mut log, at, kind, data).map_err(|fault| failure(version, fault))?;
        log.push(entry).map_err(|why| {
            Error::internal(format_args!(
                "match {id}: event {version} is refused: {why}"
            ))
        })?;
    }
    Ok(log)
}

fn decode_created(id: MatchId, at: Time, data: &str) -> Result<Log, Fault> {
    // Other rules may have other fields, so their version is read first.
    #[derive(Deserialize)]
    struct Versions<'a> {
        rules: u32,
        scheme: &'a str,
    }
    let versions: Versions = serde_json::from_str(data)?;
    if (versions.rules, versions.scheme) != (RULES, SCHEME) {
        return Err(Fault::Newer);
    }

    let stored: Created = serde_json::from_str(data)?;
    let settings = Settings {
        length: stored
            .hands
            .map(Length::Hands)
            .xor(stored.target_score.map(Length::TargetScore))
            .ok_or(Fault::Damaged)?,
        turn_seconds: stored.turn_seconds,
        bank_seconds: stored.bank_seconds,
        first_dealer: stored
            .first_dealer
            .map(seat)
            .transpose()?
            .map_or(FirstDealer::Drawn, FirstDealer::Chosen),
        rated: stored.rated,
        private: stored.private,
    };
    let origin = Origin {
        creator: AccountId(stored.creator),
        invited: stored.invited.map(AccountId),
        rematch_of: stored.rematch_of.map(MatchId),
    };
    let entropy = stored.entropy.parse()?;
    Ok(Log::new(
        id,
        origin,
        Setup {
            settings,
            expires_in: stored.expires_in,
            secret: Secret(stored.secret),
            entropy,
        },
        at,
    ))
}

fn decode_entry(log: &mut Log, at: Time, kind: &str, data: &str) -> Result<Entry, Fault> {
    let mut request = None;
    let event = match kind {
        "played" => {
            let stored: Played = serde_json::from_str(data)?;
            let hashes = stored
                .request
                .map(|hex| u128::from_str_radix(&hex, 16))
                .transpose()?;
            request = hashes.map(|both| Fingerprint {
                key: (both >> 64) as i64,
                request: both as i64,
            });
            let bank_spent_ms = stored.bank_ms.unwrap_or(0);
            Event::Played {
                seat: seat(stored.seat)?,
                card: stored.card.parse()?,
                bank_spent_ms,
            }
        }
        "dealt" => {
            let Dealt {
                dealer,
                cards: [first, second],
            } = serde_json::from_str(data)?;
            Event::Dealt {
                dealer: seat(dealer)?,
                cards: BySeat([first.parse()?, second.parse()?]),
            }
        }
        "joined" => {
            let stored: Joined = serde_json::from_str(data)?;
            log.joiner = Some(AccountId(stored.account));
            Event::Joined {
                entropy: stored.entropy.parse()?,
            }
        }
        "resigned" => Event::Resigned {
            seat: seat(serde_json::from_str::<Left>(data)?.seat)?,
        },
        "timed_out" => Event::TimedOut {
            seat: seat(serde_json::from_str::<Left>(data)?.seat)?,
        },
        "cancelled" => {
            let stored: Cancelled = serde_json::from_str(data)?;
            let known = CANCELLATIONS
                .iter()
                .find(|(_, name)| *name == stored.reason);
            Event::Cancelled {
                reason: known.ok_or(Fault::Newer)?.0,
            }
        }
        "created" => return Err(Fault::Damaged),
        _ => return Err(Fault::Newer),
    };
    Ok(Entry { at, event, request })
}

fn seat(number: u8) -> Result<Seat, Fault> {
    Seat::from_number(number).ok_or(Fault::Damaged)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Logs with every kind of event, as a row's kind and data. They are never edited, only added to.
    const GOLDEN: &str = include_str!("../../tests/golden/logs.txt");

    fn golden() -> Vec<Log> {
        let row = |line: &'static str| {
            line.split_once(' ')
                .map(|(kind, data)| (Time::default(), kind, data))
                .unwrap()
        };
        GOLDEN
            .split("\n\n")
            .map(|log| decode(MatchId(Uuid::nil()), log.lines().map(row)).unwrap())
            .collect()
    }

    #[test]
    fn golden_logs_are_written_again_as_they_were_read() {
        let write = |log: &Log| {
            encode(log, 0)
                .map(|row| format!("{} {}\n", row.kind, row.data))
                .collect::<String>()
        };
        assert_eq!(
            golden().iter().map(write).collect::<Vec<_>>().join("\n"),
            GOLDEN
        );
    }

    #[test]
    fn golden_logs_mean_what_they_always_did() {
        let logs = golden();
        let endings = logs.iter().map(|log| {
            log.table()
                .ending
                .map(|end| (end.reason.name(), end.winner.map(Seat::number)))
        });
        let expected = [
            ("timeout", Some(0)),
            ("resignation", Some(1)),
            ("withdrawn", None),
            ("declined", None),
            ("expired", None),
        ];
        assert_eq!(endings.flatten().collect::<Vec<_>>(), expected);

        let [timed, private, ..] = &logs[..] else {
            panic!("there are five")
        };
        assert_eq!(timed.table().bank_left_ms, BySeat([27_500, 0]));
        assert_eq!(
            timed.entries().nth(4).unwrap().request,
            Some(Fingerprint {
                key: -2,
                request: 7
            })
        );
        assert_eq!(
            (timed.joiner, timed.origin.rematch_of),
            (timed.origin.invited, Some(MatchId(Uuid::from_u128(12))))
        );
        assert_eq!(
            private.table().settings.first_dealer,
            FirstDealer::Chosen(Seat::Joiner)
        );
        // A log replays by its stored cards, whatever the shuffle gives today.
        assert_eq!(
            [timed.first_misdeal(), private.first_misdeal()],
            [None, Some(3)]
        );
    }
}
