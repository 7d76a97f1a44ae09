//! Who is making a request.

use std::net::IpAddr;

use uuid::Uuid;

use super::{AccountId, IdempotencyKey, RequestKey};

/// What a caller's token belongs to, by its id.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Credential {
    Login(Uuid),
    PersonalToken(Uuid),
}

impl Credential {
    pub fn id(self) -> Uuid {
        let (Self::Login(id) | Self::PersonalToken(id)) = self;
        id
    }
}

/// The sender of a request with a valid token.
#[derive(Clone, Copy, Debug)]
pub struct Caller {
    pub account: AccountId,
    pub credential: Credential,
}

/// The sender of a request for which a token is optional.
#[derive(Clone, Copy, Debug)]
pub enum Visitor {
    SignedIn(Caller),
    Anonymous(IpAddr),
}

impl Visitor {
    pub fn caller(self) -> Option<Caller> {
        match self {
            Self::SignedIn(caller) => Some(caller),
            Self::Anonymous(_) => None,
        }
    }

    pub fn account(self) -> Option<AccountId> {
        self.caller().map(|caller| caller.account)
    }
}

/// The sender of a request to sign up or sign in.
pub struct Client {
    pub address: IpAddr,
    pub user_agent: Option<String>,
}

/// The sender of a request that may have an `Idempotency-Key`.
#[derive(Clone)]
pub struct KeyedCaller {
    pub account: AccountId,
    pub key: Option<IdempotencyKey>,
}

impl KeyedCaller {
    /// The key, if one was sent, bound to this account, route and request. See
    /// [`IdempotencyKey::scoped`].
    pub fn key_for(&self, path: &str, request: &str) -> Option<RequestKey> {
        let key = self.key.as_ref()?;
        Some(key.scoped(self.account, path, request))
    }
}
