//! A notice as a message through a Slack incoming webhook.

use std::time::Duration;

use serde_json::json;

use super::{Attempt, transport::Reply, wording::Words};
use crate::{
    model::{Language, Notice},
    rules::Time,
};

/// Slack takes one message a second.
const PAUSE: Duration = Duration::from_secs(1);

const GONE: [&str; 8] = [
    "channel_is_archived",
    "channel_not_found",
    "invalid_token",
    "no_active_hooks",
    "no_service",
    "no_service_id",
    "no_team",
    "team_disabled",
];

const REFUSED: [&str; 5] = [
    "action_prohibited",
    "invalid_blocks",
    "invalid_payload",
    "posting_to_general_channel_denied",
    "user_not_found",
];

/// Slack's markup has no escape for `_`, and makes a link of `a.com`. So the name goes in a block of plain text, and
/// `text` serves only for previews.
pub fn body(notice: &Notice, now: Time) -> String {
    let Words { title, line } = Words::new(notice, Language::English, now, escape);
    let mut text = format!("{title}: {line}");
    let mut blocks = vec![
        json!({"type": "section", "text": {"type": "plain_text", "text": text, "emoji": false}}),
    ];
    if let Some(about) = &notice.about {
        let url = escape(&about.url);
        let mut footer = format!("<{url}|Open the match>");
        if let Some(deadline) = about.deadline {
            let (unix, utc) = (deadline.timestamp(), deadline.format("%Y-%m-%d %H:%M UTC"));
            footer += &format!(" · Deadline: <!date^{unix}^{{date_short_pretty}} {{time}}|{utc}>");
        }
        blocks.push(json!({"type": "context", "elements": [{"type": "mrkdwn", "text": footer, "verbatim": true}]}));
        text += &format!(" {url}");
    }
    json!({"text": text, "mrkdwn": false, "unfurl_links": false, "blocks": blocks}).to_string()
}

fn escape(text: &str) -> String {
    text.replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
}

pub fn judge(reply: &Reply, now: Time) -> Attempt {
    let among = |words: &[&'static str]| words.iter().copied().find(|&word| word == reply.text());
    let (gone, refused) = (among(&GONE), among(&REFUSED));
    let error = reply.summary("Slack", gone.or(refused));
    match reply.status.as_u16() {
        200..=299 => Attempt::Delivered { pause: PAUSE },
        410 => Attempt::Gone { error },
        400..=499 if gone.is_some() => Attempt::Gone { error },
        400..=499 if refused.is_some() => Attempt::Rejected { error },
        _ => Attempt::Failed {
            error,
            retry_after: reply.retry_after(now),
        },
    }
}
