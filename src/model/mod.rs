//! The types that the layers above share: accounts, matches, what each viewer sees, and errors.

mod accounts;
mod leagues;
mod matches;
mod moderation;
mod notifications;
mod records;

mod apple_key;
pub mod caps;
mod effect;
mod error;
mod idempotency;
mod ids;
mod job;
mod limits;
mod live;
mod liveness;
mod page;
mod quota;
mod reasons;
mod sandbox;
mod text;

pub use accounts::{
    account::{
        Account, AccountKind, AccountStatus, AccountStatusKind, LoginInfo, Player, TokenInfo,
    },
    ban::Ban,
    caller::{Asker, Caller, Client, Credential, KeyedCaller, Reader, TokenScope, Visitor},
    email_address::EmailAddress,
    email_code::{EmailCode, EmailLimit, GivenCode, link_secret},
    identity::{Departure, FlowSecret, Grant, Identity, IdentityClaim, LinkedIdentity, Nonce},
    invitation::Invitation,
    names::{Password, PlayerRef, Username, name_key, search_key, sign_in_key, typed_search_key},
    refresh::{NewChain, RefreshToken, TokenChain, Tokens},
    service_key::{KeyInfo, KeyName, KeyPowers, ServiceKey},
    settings::{AccountSettings, AppData, Audience, QuietHours, SettingsChange},
    summary::{NameLock, Summary},
    tokens::{ACCESS_SECONDS, Bearer, Hash, RecoveryCode, Signer, StoredToken, random_secret},
    vacation::{VACATION_WARNING, VacationHistory, VacationStatus},
    zone::Zone,
};
pub use apple_key::AppleKey;
pub use effect::Effect;
pub use error::{Error, Result, unless_gone, unless_unreadable};
pub use idempotency::{Fingerprint, IdempotencyKey, KEY_RETENTION, RequestKey};
pub use ids::{
    AccountId, ActionId, CredentialId, EndpointId, GrantId, KeyId, LeagueId, LoginId, MatchId,
    MessageId, NoticeId, ReportId, TokenId,
};
pub use job::{Job, JobKind, JobLane, JobStep, QueuedJob};
pub use leagues::{
    fixture::{
        DecidedBy, Fixture, FixtureResult, FixtureTerms, Margins, Scoring, Verdict, round_robin,
    },
    league::{League, LeagueEntry, LeagueSettings, LeagueStatus, LeagueView, Membership},
    table::{LeagueRow, rank},
    term::LeagueTerm,
};
pub use limits::{Cap, Limits};
pub use live::{NodeMessage, Topic};
pub use liveness::{
    ClockReading, Contact, HeldCard, MAX_GAP, MoveRequest, PROBE_HEADER, PROBE_PATH, Pulse,
    SentCard,
};
pub use matches::{
    change::{Change, Transition},
    codes::InviteCode,
    log::{Entry, Log, Metadata, Origin, Revision},
    message::{MESSAGES_LAST, Message, WRITING_LASTS},
    offer::{ClockSource, Offer, Preferences, SeatChoices},
    plan::{Discard, Follow, HandPlan, Plan, PlanEdit, Reply},
    view::{EventKind, EventView, MatchView},
};
pub use moderation::{
    action::{Action, ActionKind, Actor, Authority, Banner, DayOfUse, FormerName, Usage},
    report::{Complaint, Evidence, Report, ReportReason, ReportStatus},
    words::WordFilter,
};
pub use notifications::{
    endpoint::{Endpoint, Health},
    language::Language,
    mail::{MailKind, MailOrder, Mailbox, Recipient},
    notice::{
        About, Destination, MatchDetails, NewNotice, Notice, NoticeKind, PushKeys, PushService,
        Receivers, Subject, WebhookFormat, webhook_secret,
    },
};
pub use page::{CursorTime, Page, Paging};
pub use quota::{Bucket, Quota};
pub use reasons::{BadName, Closure, Denial, Limit, NameFault};
pub use records::{
    feed::{FEED_RETENTION, FeedItem, FeedKind},
    insight::{Insight, Insights, Month},
    rating::{Outcome, Rating, RatingStep},
    record::{Filter, HeadToHead, Order, Ranked, RatingChange, Record, ServerStats},
    standing::{PlayerTotals, Scope, Totals, settle},
};
pub use sandbox::{CaughtNotice, Channel, Seeded, Seeding};
pub use text::{LeagueName, MessageText, read_note};

/// RFC 3339 in UTC, in whole seconds, since Apple's default date decoder refuses fractions.
pub fn timestamp(time: crate::rules::Time) -> String {
    time.to_rfc3339_opts(chrono::SecondsFormat::Secs, true)
}
