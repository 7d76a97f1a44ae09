//! What a command leads to.

use super::{Card, Cards, Entropy, Event, Outage, Reason, Seat, State, Status, Time};

#[derive(Clone, Debug)]
pub enum Command {
    Join {
        entropy: Entropy,
    },
    Play {
        seat: Seat,
        card: Card,
    },
    Resign {
        seat: Seat,
    },
    /// The creator withdraws, or the one invited to the other seat declines.
    Cancel {
        seat: Seat,
    },
    /// Ends the match if it is overdue, and otherwise does nothing.
    CallTime,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Refusal {
    #[error("the match is not waiting for an opponent")]
    NotWaiting,
    #[error("the match is not being played")]
    NotActive,
    #[error("it is the other player's turn")]
    NotYourTurn,
    #[error("the player does not hold the card")]
    CardNotHeld { legal: Cards },
    #[error("the player could have followed suit")]
    MustFollowSuit { legal: Cards },
}

/// The events that `command` adds to the log, with the deal that follows them if one is due.
/// An overdue match takes nothing but [`Command::CallTime`].
pub fn decide(
    state: &State,
    command: Command,
    now: Time,
    outages: &[Outage],
) -> Result<Vec<Event>, Refusal> {
    let table = state.table();
    let overdue = table.is_overdue(now, outages);
    let require = |status, refusal| {
        if table.status() == status && !overdue {
            Ok(())
        } else {
            Err(refusal)
        }
    };

    let event = match command {
        Command::Join { entropy } => {
            require(Status::Waiting, Refusal::NotWaiting)?;
            Event::Joined { entropy }
        }
        Command::Cancel { seat } => {
            require(Status::Waiting, Refusal::NotWaiting)?;
            Event::Cancelled {
                reason: if seat == Seat::Creator {
                    Reason::Withdrawn
                } else {
                    Reason::Declined
                },
            }
        }
        Command::Play { seat, card } => {
            require(Status::Active, Refusal::NotActive)?;
            state.check_play(seat, card)?;
            Event::Played {
                seat,
                card,
                bank_spent_ms: table.bank_spent_ms(seat, now, outages),
            }
        }
        Command::Resign { seat } => {
            require(Status::Active, Refusal::NotActive)?;
            Event::Resigned { seat }
        }
        Command::CallTime if !overdue => return Ok(Vec::new()),
        Command::CallTime => match table.turn() {
            Some(seat) => Event::TimedOut { seat },
            None => Event::Cancelled {
                reason: Reason::Expired,
            },
        },
    };

    let mut next = state.clone();
    next.evolve(&event, now)
        .expect("the command was checked against this state");
    Ok([event].into_iter().chain(next.next_deal()).collect())
}
