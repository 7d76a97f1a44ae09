//! Derives insights from finished matches.

use std::collections::BTreeMap;

use crate::{
    bot::played_hands,
    model::{Insight, Log, Month},
    rules::Status,
    store::records::insights::Key,
};

/// What the public finished matches among these add to their players' insights. Finishing, the
/// back-fill, `verify` and `rebuild` all count through this function.
pub fn count<'a>(logs: impl IntoIterator<Item = &'a Log>) -> BTreeMap<Key, Insight> {
    let mut sums = BTreeMap::<Key, Insight>::new();
    for log in logs {
        let public = log.public();
        if public.status() != Status::Finished
            || public.settings.is_private()
            || public.completed_hands.is_empty()
        {
            continue;
        }
        let hands = played_hands(log.events());
        for (seat, account) in log.sides() {
            let key = Key {
                account,
                month: Month::of(public.updated_at),
                rated: public.settings.rated,
                bots: log.has_bot(),
            };
            let sum = sums.entry(key).or_default();
            for hand in hands.iter().filter(|hand| hand.is_complete()) {
                sum.add_hand(hand, seat);
            }
        }
    }
    sums
}
