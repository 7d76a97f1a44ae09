//! Server-sent events.

use std::{convert::Infallible, fmt::Display, io::Write, time::Duration};

use actix_web::{HttpResponse, web::Bytes};
use futures_util::{Stream, StreamExt, stream};

/// The format is always UTF-8, but some HTTP clients take text with no charset for Latin-1.
const CONTENT_TYPE: &str = "text/event-stream; charset=utf-8";

/// How often an idle stream gets a comment. This keeps proxies from timing it out, and lets each
/// end notice that the other has gone.
const COMMENT_EVERY: Duration = Duration::from_secs(15);

/// Appends one event. JSON escapes line breaks, so no text in it can inject a field.
pub fn write_event(out: &mut Vec<u8>, name: Option<&str>, id: impl Display, json: &[u8]) {
    out.reserve(json.len() + 64);
    if let Some(name) = name {
        writeln!(out, "event: {name}").expect("a vector takes any bytes");
    }
    write!(out, "id: {id}\ndata: ").expect("a vector takes any bytes");
    out.extend_from_slice(json);
    out.extend_from_slice(b"\n\n");
}

/// Responds with a stream of formatted events. The id that it starts `from` is sent at once: that
/// pushes the headers through any proxy, and lets a client resume even if it is cut off before the
/// first event.
pub fn respond(from: impl Display, events: impl Stream<Item = Bytes> + 'static) -> HttpResponse {
    let opening = Bytes::from(format!(":\nid: {from}\n\n"));
    let with_comments = stream::unfold(Box::pin(events), async |mut events| {
        // The pending future lives inside the stream, so a timeout on `next` loses nothing.
        let text = tokio::time::timeout(COMMENT_EVERY, events.next())
            .await
            .unwrap_or(Some(Bytes::from_static(b":\n\n")))?;
        Some((text, events))
    });
    let body = stream::iter([opening])
        .chain(with_comments)
        .map(Ok::<_, Infallible>);
    HttpResponse::Ok()
        .content_type(CONTENT_TYPE)
        .insert_header(("Cache-Control", "no-store, no-transform"))
        .insert_header(("X-Accel-Buffering", "no"))
        .streaming(body)
}
