//! The two event streams.

use actix_web::{
    HttpResponse, get,
    web::{Bytes, Data},
};
use futures_util::stream;
use serde::Deserialize;
use serde_json::json;
use strum::{IntoStaticStr, VariantArray};
use utoipa::IntoParams;
use utoipa_actix_web::service_config::ServiceConfig;

use super::sse;
use crate::{
    app::{App, Rendered},
    http::{
        extract::{LastEventId, Query},
        input::{Flag, Within, choice_field},
        matches::{messages::Message, read::After, wire::events::Event},
        wire::to_json,
    },
    model::{CursorTime, EventView, MatchId, Result, Visitor},
    service::live::{
        event_stream::EventStream,
        match_stream::{Item, MatchStream, Wanted},
        message_feed::MessageItem,
    },
};

pub fn add(routes: &mut ServiceConfig) {
    routes.service(stream_match).service(stream_my_matches);
}

/// Stream a match's events
///
/// Server-sent events: each `Event`, with its version as `id`. It starts at the first, or resumes
/// from `Last-Event-ID` or else `after` with no gap or repeat, and ends with the match. A comment
/// comes every 15 seconds.
#[utoipa::path(
    tag = "Play", security((), ("bearer" = [])), params(After, LastEventId),
    responses(
        (status = 200, body = String, content_type = "text/event-stream", description = "The stream",
         example = "id: 4\ndata: {\"version\":4,\"type\":\"played\",\"at\":\"2026-12-25T09:11:00Z\",\"hand_number\":1,\"seat\":1,\"card\":\"KS\"}\n\n"),
        (status = 204, description = "The match is over and all of it has been read, so browsers stop reconnecting"),
    ),
    extensions(("x-errors" = json!(["stale_version", "limit_reached"]))),
)]
#[get("/v1/matches/{id}/stream")]
async fn stream_match(
    app: Data<App>,
    visitor: Visitor,
    id: MatchId,
    Query(After { after }): Query<After>,
    last_seen: LastEventId,
) -> Result<HttpResponse> {
    // A browser reconnects with the original URL, so the header overrides `after`.
    let after = last_seen.parse()?.or(after.map(Within::get)).unwrap_or(0);
    let Some(source) = EventStream::open(&app, visitor, id, after).await? else {
        return Ok(HttpResponse::NoContent().finish());
    };
    let events = stream::unfold(source, async |mut source| {
        let events = source.next(render_events).await?;
        Some((Bytes::from_owner(events), source))
    });
    Ok(sse::respond(after, events))
}

fn render_events(events: Vec<EventView>) -> Rendered {
    let mut out = Vec::new();
    for event in events {
        sse::write_event(&mut out, None, event.version, &to_json(&Event::from(event)));
    }
    out.into()
}

#[derive(Clone, Copy, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum Extra {
    Messages,
}

choice_field!(Include(Extra));

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct StreamQuery {
    /// With `messages`, there are also events named `message`: the latest 100 that are unread on opening, and then each `Message` that the caller writes or receives. One that a moderator takes down is announced as `message_deleted`, with only its `id`.
    #[param(inline)]
    include: Option<Include>,
    /// With `false`, the open matches are not sent on opening. List them once the stream has opened, which is far smaller
    /// because a list is compressed.
    #[param(inline)]
    open: Option<Flag>,
}

/// Stream the caller's matches
///
/// Server-sent events named `match`: each open match on opening, and then each `Match` as it
/// changes. After `Last-Event-ID`, also those that ended meanwhile. A match or a message may repeat. A comment comes every 15 seconds.
#[utoipa::path(
    tag = "Play", params(StreamQuery, LastEventId),
    responses((
        status = 200, body = String, content_type = "text/event-stream", description = "The stream",
        example = "event: match\nid: 1798189860000000\ndata: {\"id\":\"0193f6c2-7d1e-7b6a-9c55-2f1a8e0b4d77\", …}\n\n",
    )),
    extensions(("x-errors" = json!(["limit_reached"]))),
)]
#[get("/v1/me/stream")]
async fn stream_my_matches(
    app: Data<App>,
    visitor: Visitor,
    Query(query): Query<StreamQuery>,
    last_seen: LastEventId,
) -> Result<HttpResponse> {
    let resume_from = last_seen.parse::<CursorTime>()?.map(|stamp| stamp.0);
    let wanted = Wanted {
        messages: matches!(query.include, Some(Include(Extra::Messages))),
        open_matches: query.open.is_none_or(|open| open.0),
    };
    let source = MatchStream::open(&app, visitor, resume_from, wanted).await?;
    let from = source.sent_until.timestamp_micros();
    let events = stream::unfold(source, async |mut source| {
        let (name, json) = match source.next().await? {
            Item::Match(json) => ("match", json),
            Item::Message(MessageItem::Written(message)) => {
                ("message", to_json(&Message::from(message)).into())
            }
            Item::Message(MessageItem::Deleted(id)) => {
                ("message_deleted", to_json(&json!({"id": id.0})).into())
            }
        };
        let mut out = Vec::new();
        let id = source.sent_until.timestamp_micros();
        sse::write_event(&mut out, Some(name), id, &json);
        Some((Bytes::from(out), source))
    });
    Ok(sse::respond(from, events))
}
