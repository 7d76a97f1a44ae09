//! Server-sent events.

use std::{convert::Infallible, fmt::Display, time::Duration};

use actix_web::{HttpResponse, web::Bytes};
use futures_util::{Stream, StreamExt, stream};
use serde::Serialize;

/// The format is always UTF-8, but some HTTP clients take text with no charset for Latin-1.
const CONTENT_TYPE: &str = "text/event-stream; charset=utf-8";

/// How often an idle stream gets a comment. This keeps proxies from timing it out, and lets each
/// end notice that the other has gone.
const COMMENT_EVERY: Duration = Duration::from_secs(15);

/// Formats one event. JSON escapes line breaks, so no text in `data` can inject a field.
pub fn event(name: Option<&str>, id: impl Display, data: &impl Serialize) -> String {
    let name = name
        .map(|name| format!("event: {name}\n"))
        .unwrap_or_default();
    format!(
        "{name}id: {id}\ndata: {}\n\n",
        serde_json::to_string(data).expect("wire types always serialise")
    )
}

/// Responds with a stream of formatted events. The id that it starts `from` is sent at once: that
/// pushes the headers through any proxy, and lets a client resume even if it is cut off before the
/// first event.
pub fn respond(from: impl Display, events: impl Stream<Item = String> + 'static) -> HttpResponse {
    let opening = format!(":\nid: {from}\n\n");
    let with_comments = stream::unfold(Box::pin(events), async |mut events| {
        // The pending future lives inside the stream, so a timeout on `next` loses nothing.
        let text = tokio::time::timeout(COMMENT_EVERY, events.next())
            .await
            .unwrap_or(Some(":\n\n".to_owned()))?;
        Some((text, events))
    });
    let body = stream::iter([opening])
        .chain(with_comments)
        .map(|text| Ok::<_, Infallible>(Bytes::from(text)));
    HttpResponse::Ok()
        .content_type(CONTENT_TYPE)
        .insert_header(("Cache-Control", "no-store, no-transform"))
        .insert_header(("X-Accel-Buffering", "no"))
        .streaming(body)
}
