//! Looking at matches.

use actix_web::{
    HttpRequest, HttpResponse, get,
    web::{Bytes, Data, Json},
};
use serde::Deserialize;
use strum::{IntoStaticStr, VariantArray};
use utoipa::IntoParams;
use utoipa_actix_web::service_config::ServiceConfig;

use super::wire::{
    events::{Event, EventList},
    state::{Match, MatchList, render_match},
};
use crate::{
    app::App,
    http::{
        etag,
        extract::Query,
        input::{DateOrTime, PageQuery, Version, Wait, Within, choice_field, duration},
    },
    model::{Error, MatchId, Result, Visitor},
    service::{
        live::long_poll,
        matches::read::{self, Awaited},
    },
};

pub fn add(routes: &mut ServiceConfig) {
    routes
        .service(get_match)
        .service(list_events)
        .service(list_my_matches);
}

type PastVersion = Within<1, { i32::MAX as u64 }>;

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct MatchQuery {
    /// Rebuild the game as it was after this event, with today's names and ratings. Not with
    /// `after` or `wait`.
    #[param(inline)]
    version: Option<PastVersion>,
    /// With `wait`: answer once the version has passed this one, by default the present one, or the
    /// match is over.
    #[param(inline)]
    after: Option<Version>,
    /// Answer after this many seconds at the latest.
    #[param(inline)]
    wait: Option<Wait>,
}

/// Get a match, or wait for it to move on
#[utoipa::path(
    tag = "Play", security((), ("bearer" = [])),
    params(
        MatchQuery,
        ("If-None-Match" = Option<String>, Header, description = "The `ETag` of an earlier answer."),
    ),
    responses(
        (
            status = 200, body = Match, description = "The match as the caller may see it",
            headers(("ETag" = String, description = "Send it as `If-None-Match` to get a 304 if nothing has changed")),
        ),
        (status = 304, description = "The match is as `If-None-Match` says"),
    ),
    extensions(("x-errors" = json!(["stale_version", "limit_reached"]))),
)]
#[get("/v1/matches/{id}")]
async fn get_match(
    app: Data<App>,
    visitor: Visitor,
    id: MatchId,
    Query(MatchQuery {
        version,
        after,
        wait,
    }): Query<MatchQuery>,
    request: HttpRequest,
) -> Result<HttpResponse> {
    let body = match (version, after, wait) {
        (None, ..) => {
            let after = after.map(Within::get);
            long_poll::get_match(&app, visitor, id, after, duration(wait)).await?
        }
        (Some(version), None, None) => {
            let view = read::at_version(&app, visitor.into(), id, version.get()).await?;
            render_match(&view, &app.config)
        }
        _ => {
            return Err(Error::invalid(
                "version",
                "ask for a past version, or wait for a new one, and not both",
            ));
        }
    };
    let body = Bytes::from_owner(body);
    let mut response = etag::respond(&request, &etag::of(&body), "application/json", body);
    etag::keep_private(&mut response);
    Ok(response)
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct After {
    /// Start with the event that follows this version.
    #[param(inline)]
    pub after: Option<Version>,
}

/// List a match's events
#[utoipa::path(
    tag = "Play", security((), ("bearer" = [])), params(After, PageQuery),
    responses((status = 200, body = EventList, description = "A page of the log, as the caller may see it")),
    extensions(("x-errors" = json!(["stale_version"]))),
)]
#[get("/v1/matches/{id}/events")]
async fn list_events(
    app: Data<App>,
    visitor: Visitor,
    id: MatchId,
    Query(After { after }): Query<After>,
    Query(mut page): Query<PageQuery>,
) -> Result<Json<EventList>> {
    page.limit.get_or_insert(Within(100));
    let events = read::events(
        &app,
        visitor.into(),
        id,
        after.map_or(0, Within::get),
        page.of("events"),
    )
    .await?;
    Ok(Json(events.map(Event::from).into()))
}

#[derive(Clone, Copy, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum Turn {
    Mine,
}

choice_field!(WhoseTurn(Turn));

#[derive(Clone, Copy, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum Extra {
    Challenges,
}

choice_field!(Included(Extra));

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct InboxQuery {
    /// Keep the matches that wait for the caller's card: the earliest deadline first, and those
    /// with no clock last.
    #[param(inline)]
    turn: Option<WhoseTurn>,
    /// With `turn=mine`: keep the oldest 500 challenges to the caller too, each in the place of its expiry.
    #[param(inline)]
    include: Option<Included>,
    /// With `turn=mine`: if there is no such match, wait this many seconds for one.
    #[param(inline)]
    wait: Option<Wait>,
    /// Without `turn`: add the matches that ended at or after this date or time.
    #[param(inline)]
    ended_since: Option<DateOrTime>,
}

/// List the caller's matches
///
/// Waiting and active matches and incoming challenges, newest first.
#[utoipa::path(
    tag = "Play", params(InboxQuery, PageQuery),
    responses((status = 200, body = MatchList, description = "A page of matches")),
    extensions(("x-errors" = json!(["limit_reached"]))),
)]
#[get("/v1/me/matches")]
async fn list_my_matches(
    app: Data<App>,
    visitor: Visitor,
    Query(query): Query<InboxQuery>,
    Query(page): Query<PageQuery>,
) -> Result<Json<MatchList>> {
    let caller = visitor.require_caller()?.account;
    let page = match (query.turn, query.wait) {
        (Some(WhoseTurn(Turn::Mine)), wait) => {
            let awaited = match query.include {
                Some(Included(Extra::Challenges)) => Awaited::CardOrAnswer,
                None => Awaited::Card,
            };
            long_poll::my_turn(&app, visitor, awaited, duration(wait), page.of("my turn")).await?
        }
        (None, None) if query.include.is_some() => {
            return Err(Error::invalid(
                "include",
                "add turn=mine, since the whole list has challenges already",
            ));
        }
        (None, None) => {
            read::inbox(
                &app,
                caller,
                query.ended_since.map(|since| since.0),
                page.of("inbox"),
            )
            .await?
        }
        (None, Some(_)) => {
            return Err(Error::invalid(
                "wait",
                "add turn=mine, which is what it waits for",
            ));
        }
    };
    Ok(Json(Match::list(page, &app.config)))
}
