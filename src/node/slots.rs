//! Counts what each caller holds open on this node.

use std::{collections::HashMap, net::IpAddr, sync::Arc};

use parking_lot::Mutex;

use crate::model::{AccountId, Error, Result, Visitor};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Holder {
    Account(AccountId),
    Address(IpAddr),
}

type Held = Arc<Mutex<HashMap<Holder, u32>>>;

/// The most that one holder may have, and what it is told past that.
type Limit = (u32, &'static str);

pub struct Slots {
    held: Held,
    account: Limit,
    address: Limit,
}

/// Given back when it is dropped.
pub struct Slot(Held, Holder);

impl Slots {
    pub fn of_streams() -> Self {
        Self {
            held: Held::default(),
            account: (20, "You have 20 streams or waits open. Close one first."),
            address: (200, "Your address has 200 streams or waits open. Sign in."),
        }
    }

    pub fn of_exports() -> Self {
        Self {
            held: Held::default(),
            account: (4, "You have 4 exports under way. Let one finish first."),
            address: (
                8,
                "Your address has 8 exports under way. Let one finish first, or sign in.",
            ),
        }
    }

    pub fn take(&self, visitor: Visitor) -> Result<Slot> {
        let (holder, (most, advice)) = match visitor.account() {
            Some(account) => (Holder::Account(account), self.account),
            None => (Holder::Address(visitor.address), self.address),
        };
        let mut held = self.held.lock();
        let count = held.entry(holder).or_default();
        if *count >= most {
            return Err(Error::LimitReached(advice));
        }
        *count += 1;
        Ok(Slot(self.held.clone(), holder))
    }
}

impl Drop for Slot {
    fn drop(&mut self) {
        let Self(held, holder) = self;
        let mut held = held.lock();
        if let Some(count @ 2..) = held.remove(holder) {
            held.insert(*holder, count - 1);
        }
    }
}
