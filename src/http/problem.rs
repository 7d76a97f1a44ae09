//! The one place where an error becomes a status and a code.

use actix_web::{
    HttpResponse, ResponseError,
    http::{StatusCode, header},
};
use serde::Serialize;
use serde_with::skip_serializing_none;
use utoipa::ToSchema;

use super::wire::names;
use crate::{model::Error, rules::Refusal};

pub const CONTENT_TYPE: &str = "application/problem+json";

/// Every code, with its status and title.
pub const CODES: &[(&str, u16, &str)] = &[
    ("malformed_request", 400, "The body cannot be read"),
    ("unauthenticated", 401, "No valid token"),
    ("token_expired", 401, "The access token has expired"),
    ("invalid_credentials", 401, "Wrong credentials"),
    ("not_a_player", 403, "Not a player of this match"),
    ("wrong_password", 403, "Wrong password"),
    ("registration_closed", 403, "Registration is closed"),
    ("account_banned", 403, "The account is banned"),
    ("forbidden", 403, "Not allowed"),
    ("not_found", 404, "Not found"),
    ("method_not_allowed", 405, "Method not allowed"),
    ("username_taken", 409, "The username is taken"),
    ("match_not_waiting", 409, "The match is not waiting"),
    ("match_not_active", 409, "The match is not active"),
    ("match_not_finished", 409, "The match has not finished"),
    ("own_match", 409, "Your own match"),
    ("not_your_turn", 409, "Not your turn"),
    ("stale_version", 409, "The match is at another version"),
    ("limit_reached", 409, "A limit is reached"),
    ("too_large", 413, "The body is too large"),
    ("invalid_field", 422, "A field is invalid"),
    ("card_not_held", 422, "The card is not held"),
    ("must_follow_suit", 422, "The suit must be followed"),
    (
        "idempotency_key_reused",
        422,
        "The idempotency key was used for another request",
    ),
    ("rate_limited", 429, "Too many requests"),
    ("internal_error", 500, "A fault of the server"),
    ("unavailable", 503, "Unavailable for the moment"),
];

/// An error, in the form of RFC 9457.
#[skip_serializing_none]
#[derive(Serialize, ToSchema)]
pub struct Problem {
    /// `urn:preference:problem:` and the code.
    r#type: String,
    title: &'static str,
    status: u16,
    /// What to do, for a person to read.
    detail: String,
    /// What a program goes by. Each operation lists its own, and later releases may add more.
    code: &'static str,
    /// With `invalid_field`: the field, parameter or header.
    field: Option<String>,
    /// With `stale_version`: the match's version.
    version: Option<u32>,
    /// With `card_not_held` and `must_follow_suit`.
    legal_cards: Option<Vec<&'static str>>,
}

pub fn code(error: &Error) -> &'static str {
    match error {
        Error::Malformed(_) => "malformed_request",
        Error::InvalidField { .. } => "invalid_field",
        Error::TooLarge => "too_large",
        Error::MethodNotAllowed { .. } => "method_not_allowed",
        Error::Unauthenticated => "unauthenticated",
        Error::TokenExpired => "token_expired",
        Error::InvalidCredentials(_) => "invalid_credentials",
        Error::AccountBanned => "account_banned",
        Error::WrongPassword => "wrong_password",
        Error::RegistrationClosed(_) => "registration_closed",
        Error::RateLimited { .. } => "rate_limited",
        Error::UsernameTaken => "username_taken",
        Error::Forbidden(_) => "forbidden",
        Error::NotFound(_) => "not_found",
        Error::NotAPlayer => "not_a_player",
        Error::OwnMatch => "own_match",
        Error::MatchNotFinished => "match_not_finished",
        Error::StaleVersion { .. } => "stale_version",
        Error::Refused(Refusal::NotWaiting) => "match_not_waiting",
        Error::Refused(Refusal::NotActive) => "match_not_active",
        Error::Refused(Refusal::NotYourTurn) => "not_your_turn",
        Error::Refused(Refusal::CardNotHeld { .. }) => "card_not_held",
        Error::Refused(Refusal::MustFollowSuit { .. }) => "must_follow_suit",
        Error::KeyReused => "idempotency_key_reused",
        Error::LimitReached(_) => "limit_reached",
        Error::Raced | Error::Unavailable { .. } => "unavailable",
        Error::Internal { .. } => "internal_error",
    }
}

impl From<&Error> for Problem {
    fn from(error: &Error) -> Self {
        let &(code, status, title) = CODES
            .iter()
            .find(|known| known.0 == code(error))
            .expect("every code is listed");
        let (mut field, mut version, mut legal_cards) = (None, None, None);
        match error {
            Error::InvalidField { field: name, .. } => field = Some(name.to_string()),
            Error::StaleVersion { version: current } => version = Some(*current),
            Error::Refused(Refusal::CardNotHeld { legal } | Refusal::MustFollowSuit { legal }) => {
                legal_cards = Some(names(*legal));
            }
            _ => {}
        }
        let r#type = format!("urn:preference:problem:{code}");
        Self {
            r#type,
            title,
            status,
            detail: error.to_string(),
            code,
            field,
            version,
            legal_cards,
        }
    }
}

impl ResponseError for Error {
    fn status_code(&self) -> StatusCode {
        StatusCode::from_u16(Problem::from(self).status).expect("the listed statuses are valid")
    }

    fn error_response(&self) -> HttpResponse {
        let mut response = HttpResponse::build(self.status_code());
        match (self, self.status_code()) {
            (Error::MethodNotAllowed { allowed }, _) => {
                response.insert_header((header::ALLOW, allowed.as_str()))
            }
            (Error::RateLimited { seconds }, _) => {
                response.insert_header((header::RETRY_AFTER, *seconds))
            }
            (_, StatusCode::UNAUTHORIZED) => {
                response.insert_header((header::WWW_AUTHENTICATE, "Bearer"))
            }
            // Queues drain, and lost connections are dialled again, within a second.
            (_, StatusCode::SERVICE_UNAVAILABLE) => {
                response.insert_header((header::RETRY_AFTER, 1))
            }
            _ => &mut response,
        };
        response
            .content_type(CONTENT_TYPE)
            .json(Problem::from(self))
    }
}
