//! An endpoint is a webhook, a device or an email address that an account's notices are delivered to.

use chrono::TimeDelta;

use crate::{
    model::{AccountId, Caller, Credential, Destination, EndpointId, Mailbox, TokenId},
    rules::{Time, Timeline},
};

#[derive(Clone)]
pub struct Endpoint {
    pub id: EndpointId,
    pub account: AccountId,
    pub destination: Destination,
    /// Whether it gets every type of notice, and not only those of matches.
    pub all_notices: bool,
    /// The personal token that added it, with which it is deleted.
    pub token: Option<TokenId>,
    pub created_at: Time,
    pub health: Health,
}

/// How the latest deliveries to an endpoint went.
#[derive(Clone)]
pub struct Health {
    pub enabled: bool,
    pub last_attempt_at: Option<Time>,
    pub last_error: Option<String>,
    pub failing_since: Option<Time>,
}

impl Endpoint {
    pub fn new(creator: Caller, destination: Destination, all_notices: bool, now: Time) -> Self {
        let health = Health {
            enabled: true,
            last_attempt_at: None,
            last_error: None,
            failing_since: None,
        };
        Self {
            id: EndpointId::generate(),
            account: creator.account,
            token: match creator.credential {
                Credential::PersonalToken(id, _) => Some(id),
                Credential::Login(_) => None,
            },
            destination,
            all_notices,
            created_at: now,
            health,
        }
    }

    pub fn is_push(&self) -> bool {
        self.destination.push_service().is_some()
    }

    pub fn mailbox(&self) -> Option<&Mailbox> {
        match &self.destination {
            Destination::Email(mailbox) => Some(mailbox),
            _ => None,
        }
    }

    /// When the receiver said that the endpoint is gone, if it is still disabled.
    pub fn refused_at(&self) -> Option<Time> {
        self.health.last_attempt_at.filter(|_| !self.health.enabled)
    }

    pub fn succeeded(&mut self, now: Time) {
        self.health = Health {
            enabled: true,
            last_attempt_at: Some(now),
            last_error: None,
            failing_since: None,
        };
    }

    /// Records a failed delivery. The endpoint is disabled if its receiver says that it `is_gone`.
    /// A webhook is also disabled after three days in which every delivery failed.
    pub fn failed(&mut self, error: String, is_gone: bool, timeline: Timeline) {
        let now = timeline.now;
        let since = self.health.failing_since.unwrap_or(now);
        let is_webhook = matches!(self.destination, Destination::Webhook { .. });
        let is_hopeless = is_gone || is_webhook && timeline.age(since) >= TimeDelta::days(3);
        let enabled = self.health.enabled && !is_hopeless;
        self.health = Health {
            enabled,
            last_attempt_at: Some(now),
            last_error: Some(error),
            failing_since: Some(since),
        };
    }
}
