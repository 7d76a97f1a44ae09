//! Decides who is notified of a change to a match.

use crate::{
    model::{AccountId, Log, NewNotice, NoticeKind, Receivers, Transition},
    rules::{PublicState, Reason, Seat, Status},
};

/// The notices for a change that added events and led to `log`. The `actor` learns of it from the
/// response, and so gets only a mail, and only if it is their turn again.
pub fn for_change(transition: Transition, log: &Log, actor: Option<AccountId>) -> Vec<NewNotice> {
    let mut notices = Vec::new();
    for (seat, account) in log.sides() {
        let (None, Some(kind)) = (account.bot(), kind_for(seat, transition, log.public())) else {
            continue;
        };
        let notice = NewNotice::of_match(account, kind, log, log.public().updated_at);
        if Some(account) != actor {
            notices.push(notice);
        } else if kind == NoticeKind::YourTurn && log.is_mailed() {
            let receivers = Receivers::Email;
            notices.push(NewNotice {
                receivers,
                ..notice
            });
        }
    }
    notices
}

fn kind_for(seat: Seat, transition: Transition, public: &PublicState) -> Option<NoticeKind> {
    let was_withdrawn = public
        .ending
        .is_some_and(|ending| ending.reason == Reason::Withdrawn);
    match public.status() {
        Status::Waiting if seat == Seat::Joiner => Some(NoticeKind::Challenged),
        Status::Active if public.turn() == Some(seat) => Some(NoticeKind::YourTurn),
        Status::Active if transition.changes_status() => Some(NoticeKind::Started),
        Status::Cancelled if seat == Seat::Creator && !was_withdrawn => Some(NoticeKind::Ended),
        Status::Finished => Some(NoticeKind::Ended),
        _ => None,
    }
}
