//! A short match between two bots that is written and then rolled back. It shows whether any move
//! can be stored.

use super::{Draft, Ledger};
use crate::{
    bot::Level,
    model::{
        AccountId, Caller, ClockReading, Credential, Destination, Endpoint, Error, Log, LoginId,
        MatchId, NewNotice, NoticeKind, Origin, Result, SeatChoices, WebhookFormat, random_secret,
    },
    rules::{Command, Entropy, Length, Seat, Secret, Settings, Setup, TimeControl},
    store::{Tx, matches::load, notifications::endpoints},
};

pub fn canary_write(tx: &mut Tx, ledger: &Ledger) -> Result<()> {
    let now = ledger.clock.now();
    let reading = ClockReading {
        now,
        ..ClockReading::default()
    };
    let creator = AccountId::of_bot(Level::Easy);
    let joiner = AccountId::of_bot(Level::Medium);
    // With an endpoint, the writes queue notices too.
    let owner = Caller {
        account: creator,
        credential: Credential::Login(LoginId::MIN),
    };
    let nowhere = Destination::Webhook {
        url: String::new(),
        format: WebhookFormat::Standard,
        secret: String::new(),
    };
    endpoints::insert(tx, Endpoint::new(owner, nowhere, true, now))?;
    let mut write = |draft: Draft| {
        let mut change = draft.into_change(None, None);
        let notice = NewNotice::of_match(creator, NoticeKind::YourTurn, &change.log, now);
        change.notices = vec![notice];
        let id = ledger.write(tx, &change)?.id;
        let stored = load::logs(tx, &[id.into()])?.remove(0)?;
        Ok::<_, Error>(Draft::of(stored, reading.clone()))
    };

    let origin = Origin {
        creator,
        invited: Some(joiner),
        rematch_of: None,
        league: None,
    };
    let setup = Setup {
        settings: Settings {
            length: Length::Hands(1),
            clock: TimeControl::unless_zero(60, 0),
            ..Settings::DEFAULT
        },
        expires_in: 60,
        secret: Secret(random_secret()),
        entropy: Entropy::default(),
    };
    let log = Log::new(MatchId::generate(), origin, setup, now);
    let mut draft = Draft::of_new_match(log, reading.clone());
    draft.join(joiner, &SeatChoices::default())?;

    let mut draft = write(draft)?;
    for seat in Seat::BOTH {
        if let Some(card) = draft.log().state().view(seat).legal_cards().iter().next() {
            draft.run(Command::Play { seat, card })?;
        }
    }

    let mut draft = write(draft)?;
    draft.run(Command::Resign { seat: Seat::Joiner })?;
    write(draft).map(drop)
}
