//! The words that the layers above share: accounts, matches between them, what each viewer sees, and what can fail.

mod account;
mod endpoint;
mod error;
mod ids;
mod invite;
mod log;
mod names;
mod notice;
mod offer;
mod page;
mod record;
mod request;
mod standing;
mod tokens;
mod view;

pub use account::{
    Account, AccountKind, AccountStatus, Caller, Client, Credential, LoginInfo, Player, TokenInfo,
    Visitor,
};
pub use endpoint::{Endpoint, Health};
pub use error::{Error, Result};
pub use ids::{AccountId, MatchId};
pub use invite::InviteCode;
pub use log::{Aside, Entry, Log, Origin, Revision};
pub use names::{Password, PlayerRef, Username, name_key, search_key};
pub use notice::{
    About, Destination, Language, Notice, NoticeKind, Provider, WebhookFormat, webhook_secret,
};
pub use offer::{Offer, Preferences};
pub use page::{Page, Paging, Stamp};
pub use record::{Filter, HeadToHead, Order, Ranked, RatingChange, Record, ServerStats};
pub use request::{Fingerprint, IdempotencyKey, RequestKey};
pub use standing::{Outcome, Rating, RatingStep, Scope, Standing, Totals, settle};
pub use tokens::{
    ACCESS_SECONDS, Hash, PersonalToken, RecoveryCode, RefreshToken, Signer, Tokens, random_secret,
};
pub use view::{EventKind, EventView, MatchView};
