//! Who is told of a change to a match.

use crate::{
    model::{AccountId, Log, NoticeKind},
    rules::{Reason, Seat, Status},
    store::outbox::News,
};

/// The notices for the events that took a match from the status `was` to `log`. Nobody is told what their own request
/// returned, so `actor` gets none.
pub fn of(was: Option<Status>, log: &Log, actor: Option<AccountId>) -> Vec<News> {
    let table = log.table();
    let kind = |seat| match (table.status(), table.ending.map(|ending| ending.reason)) {
        (Status::Waiting, _) => (seat == Seat::Joiner).then_some(NoticeKind::Challenged),
        (Status::Active, _) if table.turn() == Some(seat) => Some(NoticeKind::YourTurn),
        (Status::Active, _) => (was == Some(Status::Waiting)).then_some(NoticeKind::Started),
        (Status::Cancelled, reason) => (seat == Seat::Creator && reason != Some(Reason::Withdrawn))
            .then_some(NoticeKind::Ended),
        (Status::Finished, _) => Some(NoticeKind::Ended),
    };
    let told = Seat::BOTH
        .into_iter()
        .zip(log.accounts())
        .filter(|&(_, account)| Some(account) != actor && account.bot().is_none());
    told.filter_map(|(seat, account)| Some(News::new(account, kind(seat)?, log, table.updated_at)))
        .collect()
}
