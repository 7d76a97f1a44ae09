//! The stored form of events. The structs here define the format: they may gain a field that has a
//! default, but never lose or rename one.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;
use strum::{EnumString, IntoStaticStr};
use uuid::Uuid;

use super::stored_settings::StoredSettings;
use crate::{
    model::{AccountId, Entry, Error, Fingerprint, LeagueId, Log, MatchId, Origin, Result},
    rules::{BySeat, Event, SCHEME, Seat, Secret, Setup, Time},
};

/// The version of the rules that new matches are played by.
const RULES: u32 = 1;

#[skip_serializing_none]
#[derive(Serialize, Deserialize)]
struct Created<'a> {
    rules: u32,
    scheme: &'a str,
    creator: Uuid,
    /// Whether the creator is a bot account. It is left out when it is false.
    bot: Option<bool>,
    invited: Option<Uuid>,
    rematch_of: Option<Uuid>,
    league: Option<Uuid>,
    #[serde(flatten)]
    settings: StoredSettings,
    expires_in: u32,
    #[serde(with = "hex")]
    secret: [u8; 32],
    entropy: &'a str,
}

#[skip_serializing_none]
#[derive(Serialize, Deserialize)]
struct Joined<'a> {
    account: Uuid,
    /// Whether it is a bot account. It is left out when it is false.
    bot: Option<bool>,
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
    /// Whether a plan or `auto_play` played the card. It is left out when it is false.
    automatic: Option<bool>,
}

/// The data of `resigned` and of `timed_out`.
#[derive(Serialize, Deserialize)]
struct Left {
    seat: u8,
}

#[derive(Serialize, Deserialize)]
struct Cancelled<'a> {
    reason: &'a str,
}

/// The column `events.kind`.
#[derive(Clone, Copy, EnumString, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
enum Kind {
    Created,
    Joined,
    Dealt,
    Played,
    Resigned,
    TimedOut,
    Cancelled,
}

/// An event as it was read from the table.
pub struct StoredEvent<'a> {
    pub at: Time,
    pub kind: &'a str,
    pub data: &'a str,
}

/// An event that is ready to be inserted.
pub struct EventRow {
    pub match_id: MatchId,
    pub version: i32,
    pub at: Time,
    pub kind: &'static str,
    pub data: String,
}

/// The rows for the events of `log` that follow version `after`.
pub fn encode(log: &Log, after: u32) -> impl Iterator<Item = EventRow> {
    log.entries()
        .skip(after as usize)
        .zip(after as i32 + 1..)
        .map(|(entry, version)| {
            let (kind, data) = encode_entry(log, entry);
            EventRow {
                match_id: log.id,
                version,
                at: entry.at,
                kind: kind.into(),
                data: data.expect("these structs always serialise"),
            }
        })
}

fn encode_entry(log: &Log, entry: &Entry) -> (Kind, serde_json::Result<String>) {
    use serde_json::to_string as json;
    match &entry.event {
        Event::Created(setup) => (Kind::Created, json(&encode_created(log, setup))),
        Event::Joined { entropy } => {
            let account = log.joiner.expect("a match that was joined has a joiner").0;
            (
                Kind::Joined,
                json(&Joined {
                    account,
                    bot: log.bot_accounts[Seat::Joiner].then_some(true),
                    entropy: entropy.as_str(),
                }),
            )
        }
        Event::Dealt { dealer, cards } => (
            Kind::Dealt,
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
                Kind::Played,
                json(&Played {
                    seat: seat.number(),
                    card: card.name(),
                    bank_ms,
                    request,
                    automatic: entry.automatic.then_some(true),
                }),
            )
        }
        Event::Resigned { seat } => (
            Kind::Resigned,
            json(&Left {
                seat: seat.number(),
            }),
        ),
        Event::TimedOut { seat } => (
            Kind::TimedOut,
            json(&Left {
                seat: seat.number(),
            }),
        ),
        Event::Cancelled { reason } => {
            let reason = reason.into_str();
            (Kind::Cancelled, json(&Cancelled { reason }))
        }
    }
}

fn encode_created<'a>(log: &Log, setup: &'a Setup) -> Created<'a> {
    let origin = log.origin;
    Created {
        rules: RULES,
        scheme: SCHEME,
        creator: origin.creator.0,
        bot: log.bot_accounts[Seat::Creator].then_some(true),
        invited: origin.invited.map(|id| id.0),
        rematch_of: origin.rematch_of.map(|id| id.0),
        league: origin.league.map(|id| id.0),
        settings: setup.settings.into(),
        expires_in: setup.expires_in,
        secret: setup.secret.0,
        entropy: setup.entropy.as_str(),
    }
}

/// A row that cannot be read. It holds none of the row's data, since it is logged.
struct Damaged;

impl Damaged {
    fn into_error(self, id: MatchId, version: u32) -> Error {
        Error::damaged_log(id, format_args!("event {version} is damaged"))
    }
}

impl<E: std::error::Error> From<E> for Damaged {
    fn from(_: E) -> Self {
        Self
    }
}

/// Rebuilds a log by replaying its stored events through the rules.
pub fn decode<'a>(id: MatchId, mut events: impl Iterator<Item = StoredEvent<'a>>) -> Result<Log> {
    let log = match events.next() {
        Some(first) if matches!(first.kind.parse(), Ok(Kind::Created)) => {
            decode_created(id, first.at, first.data).map_err(|fault| fault.into_error(id, 1))?
        }
        _ => return Err(Damaged.into_error(id, 1)),
    };
    extend(log, events)
}

/// Continues a log with the stored events from its own last one on. Returns `None` if that event
/// differs, as it can after the database was taken back in time.
pub fn decode_rest<'a>(
    known: &Log,
    mut events: impl Iterator<Item = StoredEvent<'a>>,
) -> Option<Result<Log>> {
    let mut log = known.clone();
    let overlap = decode_entry(&mut log, events.next()?).ok()?;
    let is_same = known.entries().last() == Some(&overlap) && log.joiner == known.joiner;
    is_same.then(|| extend(log, events))
}

fn extend<'a>(mut log: Log, events: impl Iterator<Item = StoredEvent<'a>>) -> Result<Log> {
    let id = log.id;
    for stored in events {
        let version = log.version() + 1;
        let entry =
            decode_entry(&mut log, stored).map_err(|fault| fault.into_error(id, version))?;
        log.push(entry).map_err(|why| {
            Error::damaged_log(id, format_args!("event {version} is refused: {why}"))
        })?;
    }
    Ok(log)
}

fn decode_created(id: MatchId, at: Time, data: &str) -> Result<Log, Damaged> {
    let stored: Created = serde_json::from_str(data)?;
    if (stored.rules, stored.scheme) != (RULES, SCHEME) {
        return Err(Damaged);
    }
    let settings = stored.settings.read().ok_or(Damaged)?;
    let origin = Origin {
        creator: AccountId(stored.creator),
        invited: stored.invited.map(AccountId),
        rematch_of: stored.rematch_of.map(MatchId),
        league: stored.league.map(LeagueId),
    };
    let entropy = stored.entropy.parse()?;
    let mut log = Log::new(
        id,
        origin,
        Setup {
            settings,
            expires_in: stored.expires_in,
            secret: Secret(stored.secret),
            entropy,
        },
        at,
    );
    log.bot_accounts[Seat::Creator] = stored.bot.unwrap_or(false);
    Ok(log)
}

fn decode_entry(
    log: &mut Log,
    StoredEvent { at, kind, data }: StoredEvent,
) -> Result<Entry, Damaged> {
    let mut request = None;
    let mut automatic = false;
    let event = match kind.parse()? {
        Kind::Played => {
            let stored: Played = serde_json::from_str(data)?;
            let hashes = stored
                .request
                .map(|hex| u128::from_str_radix(&hex, 16))
                .transpose()?;
            request = hashes.map(|both| Fingerprint {
                key: (both >> 64) as i64,
                request: both as i64,
            });
            automatic = stored.automatic.unwrap_or(false);
            let bank_spent_ms = stored.bank_ms.unwrap_or(0);
            Event::Played {
                seat: seat(stored.seat)?,
                card: stored.card.parse()?,
                bank_spent_ms,
            }
        }
        Kind::Dealt => {
            let Dealt {
                dealer,
                cards: [first, second],
            } = serde_json::from_str(data)?;
            Event::Dealt {
                dealer: seat(dealer)?,
                cards: BySeat([first.parse()?, second.parse()?]),
            }
        }
        Kind::Joined => {
            let stored: Joined = serde_json::from_str(data)?;
            log.joiner = Some(AccountId(stored.account));
            log.bot_accounts[Seat::Joiner] = stored.bot.unwrap_or(false);
            Event::Joined {
                entropy: stored.entropy.parse()?,
            }
        }
        Kind::Resigned => Event::Resigned {
            seat: seat(serde_json::from_str::<Left>(data)?.seat)?,
        },
        Kind::TimedOut => Event::TimedOut {
            seat: seat(serde_json::from_str::<Left>(data)?.seat)?,
        },
        Kind::Cancelled => {
            let stored: Cancelled = serde_json::from_str(data)?;
            Event::Cancelled {
                reason: stored.reason.parse()?,
            }
        }
        Kind::Created => return Err(Damaged),
    };
    Ok(Entry {
        at,
        event,
        request,
        automatic,
    })
}

fn seat(number: u8) -> Result<Seat, Damaged> {
    Seat::from_number(number).ok_or(Damaged)
}

#[cfg(test)]
pub(in crate::store) mod tests {
    use super::*;
    use crate::rules::{FirstDealer, Visibility};

    /// Logs with every kind of event, as a row's kind and data. They are never edited, only added
    /// to.
    pub const GOLDEN: &str = include_str!("../../../tests/golden/logs.txt");

    /// Logs with the fields that release 0.2 added.
    pub const GOLDEN_2: &str = include_str!("../../../tests/golden/logs-2.txt");

    /// Logs with the fields that release 0.3 added.
    pub const GOLDEN_3: &str = include_str!("../../../tests/golden/logs-3.txt");

    pub fn read(file: &'static str) -> Vec<Log> {
        // The lines have no times, so each event comes a little over a second after the last.
        let row = |(line, number): (&'static str, i64)| {
            let (kind, data) = line.split_once(' ').unwrap();
            let at =
                Time::from_timestamp_micros(1_798_000_000_000_000 + number * 1_234_567).unwrap();
            StoredEvent { at, kind, data }
        };
        file.split("\n\n")
            .map(|log| decode(MatchId(Uuid::nil()), log.lines().zip(0..).map(row)).unwrap())
            .collect()
    }

    #[test]
    fn golden_logs_are_written_again_as_they_were_read() {
        let write = |log: &Log| {
            encode(log, 0)
                .map(|row| format!("{} {}\n", row.kind, row.data))
                .collect::<String>()
        };
        for file in [GOLDEN, GOLDEN_2, GOLDEN_3] {
            let written: Vec<_> = read(file).iter().map(write).collect();
            assert_eq!(written.join("\n"), file);
        }
    }

    #[test]
    fn the_fields_of_release_0_2_are_read_and_a_log_without_them_has_the_defaults() {
        let automatic_versions = |log: &Log| -> Vec<u32> {
            let entries = (1..).zip(log.entries());
            entries
                .filter_map(|(version, entry)| entry.automatic.then_some(version))
                .collect()
        };
        for log in read(GOLDEN) {
            assert!(log.public().settings.allow_vacation);
            assert!(automatic_versions(&log).is_empty());
            assert!(
                log.public().settings.visibility != Visibility::Unlisted
                    && log.origin.league.is_none()
            );
        }
        let [log, unlisted, of_league] = &read(GOLDEN_2)[..] else {
            panic!("there are three")
        };
        assert_eq!(unlisted.public().settings.visibility, Visibility::Unlisted);
        assert_eq!(of_league.origin.league, Some(LeagueId(Uuid::from_u128(13))));
        assert!(!log.public().settings.allow_vacation);
        assert_eq!(automatic_versions(log), [5]);
    }

    #[test]
    fn only_a_log_that_says_so_has_a_bot_account() {
        let seats = |file| Vec::from_iter(read(file).iter().map(|log| log.bot_accounts.0));
        assert_eq!(seats(GOLDEN_3), [[true, false], [false, true]]);
        assert_eq!(seats(GOLDEN_2), [[false; 2]; 3]);
    }

    #[test]
    fn golden_logs_mean_what_they_always_did() {
        let logs = read(GOLDEN);
        let endings = logs.iter().map(|log| {
            log.public()
                .ending
                .map(|end| (end.reason.into_str(), end.winner.map(Seat::number)))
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
        assert_eq!(timed.public().bank_left_ms, BySeat([27_500, 0]));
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
            private.public().settings.first_dealer,
            FirstDealer::Opponent
        );
        // A log replays by its stored cards, whatever the shuffle gives today.
        assert_eq!(
            [timed.first_misdeal(), private.first_misdeal()],
            [None, Some(3)]
        );
    }
}
