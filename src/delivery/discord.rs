//! A notice as a message through a Discord webhook.

use reqwest::header::{HeaderMap, HeaderValue, USER_AGENT};
use serde_json::json;
use url::Url;

use super::{
    Attempt,
    transport::{Reply, pause},
    wording::Words,
};
use crate::{
    model::{Language, Notice},
    rules::Time,
};

const SUPPRESS_EMBEDS: u32 = 1 << 2;
const INVALID_WEBHOOK_TOKEN: u32 = 50027;
const FORUM_NEEDS_THREAD: u32 = 220001;

/// The URL that Discord shows names no version, and so gets an old one whose pauses may be in milliseconds. Without
/// `wait`, a message that was not saved is no error. Another host's URL is left as it is.
pub fn url(mut url: Url) -> Url {
    let host = url.domain().unwrap_or_default();
    let site = ["ptb.", "canary."]
        .iter()
        .find_map(|release| host.strip_prefix(release))
        .unwrap_or(host);
    if matches!(site, "discord.com" | "discordapp.com") {
        if let Some(webhook) = url.path().strip_prefix("/api/webhooks/") {
            url.set_path(&format!("/api/v10/webhooks/{webhook}"));
        }
        if !url.query_pairs().any(|(name, _)| name == "wait") {
            url.query_pairs_mut().append_pair("wait", "true");
        }
    }
    url
}

/// Discord may block a client that names itself in another form.
pub fn headers() -> HeaderMap {
    let agent = concat!("DiscordBot (Preference, ", env!("CARGO_PKG_VERSION"), ")");
    HeaderMap::from_iter([(USER_AGENT, HeaderValue::from_static(agent))])
}

pub fn body(notice: &Notice, now: Time) -> String {
    let Words { title, line } = Words::new(notice, Language::English, now, escape);
    let mut content = format!("**{title}**\n{line}");
    if let Some(about) = &notice.about {
        if let Some(deadline) = about.deadline {
            content += &format!(" Deadline: <t:{}:f>.", deadline.timestamp());
        }
        content += &format!("\n<{}>", about.url);
    }
    json!({"content": content, "allowed_mentions": {"parse": []}, "flags": SUPPRESS_EMBEDS})
        .to_string()
}

/// Markup, mentions and links all need punctuation, and Discord hides a backslash before any of it.
fn escape(name: &str) -> String {
    name.chars()
        .flat_map(|symbol| {
            symbol
                .is_ascii_punctuation()
                .then_some('\\')
                .into_iter()
                .chain([symbol])
        })
        .collect()
}

pub fn judge(reply: &Reply, now: Time) -> Attempt {
    let (error, body) = (reply.summary("Discord", None), &reply.json);
    match reply.status.as_u16() {
        200..=299 => {
            let is_spent = reply.header("x-ratelimit-remaining") == Some("0");
            let reset = reply
                .header("x-ratelimit-reset-after")
                .and_then(|seconds| pause(seconds.parse().ok()?));
            Attempt::Delivered {
                pause: reset.filter(|_| is_spent).unwrap_or_default(),
            }
        }
        // Discord bans an address that keeps trying after a 404.
        404 | 410 => Attempt::Gone { error },
        401 if body["code"] == INVALID_WEBHOOK_TOKEN => Attempt::Gone { error },
        400 if body["code"] == FORUM_NEEDS_THREAD => Attempt::Rejected {
            error: error + ", since a forum's URL needs ?thread_id= and the id of a post",
        },
        400 => Attempt::Rejected { error },
        _ => {
            let retry_after = body["retry_after"]
                .as_f64()
                .and_then(pause)
                .or(reply.retry_after(now));
            Attempt::Failed { error, retry_after }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_discords_own_urls_get_a_version_and_wait_for_the_message() {
        for (stored, dialled) in [
            (
                "discord.com/api/webhooks/1/a",
                "discord.com/api/v10/webhooks/1/a?wait=true",
            ),
            (
                "discordapp.com/api/webhooks/1/a?thread_id=2",
                "discordapp.com/api/v10/webhooks/1/a?thread_id=2&wait=true",
            ),
            (
                "ptb.discord.com/api/webhooks/1/a?wait=false",
                "ptb.discord.com/api/v10/webhooks/1/a?wait=false",
            ),
            (
                "discord.com/api/v9/webhooks/1/a",
                "discord.com/api/v9/webhooks/1/a?wait=true",
            ),
            ("relay.test/api/webhooks/1/a", "relay.test/api/webhooks/1/a"),
        ] {
            assert_eq!(
                url(format!("https://{stored}").parse().unwrap()).as_str(),
                format!("https://{dialled}")
            );
        }
    }
}
