use serde_json::json;

use super::*;

/// A name full of markup. No real username is like this, but the escaping must not rely on that.
const RUDE: &str = "@everyone <!here> __a__ [b](http://c.test)\n# &";

#[test]
fn a_name_cannot_ping_or_add_markup_on_discord() {
    let [request] = posted(WebhookFormat::Discord, [your_turn(RUDE)]);
    let name = r"\@everyone \<\!here\> \_\_a\_\_ \[b\]\(http\:\/\/c\.test\) \# \&";
    let content =
        format!("**Your turn**\nPlay a card against {name}. Deadline: <t:1798450200:f>.\n<{LINK}>");
    assert_eq!(
        request.json(),
        json!({"content": content, "allowed_mentions": {"parse": []}, "flags": 4})
    );
    assert!(
        request
            .header("user-agent")
            .unwrap()
            .starts_with("DiscordBot (")
    );
}

#[test]
fn a_name_cannot_ping_or_add_markup_on_slack() {
    let [message] = posted(WebhookFormat::Slack, [your_turn(RUDE)]).map(|request| request.json());
    let text =
        "Your turn: Play a card against @everyone &lt;!here&gt; __a__ [b](http://c.test) # &amp;.";
    assert_eq!(
        message["blocks"][0]["text"],
        json!({"type": "plain_text", "text": text, "emoji": false})
    );
    assert_eq!(
        (&message["text"], &message["mrkdwn"]),
        (&json!(format!("{text} {LINK}")), &json!(false))
    );

    let deadline = "<!date^1798450200^{date_short_pretty} {time}|2026-12-28 09:30 UTC>";
    assert_eq!(
        message["blocks"][1]["elements"][0]["text"],
        format!("<{LINK}|Open the match> · Deadline: {deadline}")
    );
}

#[test]
fn discords_answer_decides_what_happens_next() {
    let left = |count| {
        Answer::status(204)
            .header("x-ratelimit-remaining", count)
            .header("x-ratelimit-reset-after", 1.5)
    };
    let forum = "Discord answered 400, since a forum's URL needs ?thread_id= and the id of a post";
    let limited = Answer::status(429).header("retry-after", 65);
    let cases = [
        (left(4), DELIVERED),
        (
            left(0),
            Attempt::Delivered {
                pause: Duration::from_millis(1500),
            },
        ),
        (
            Answer::status(404).body(json!({"code": 10015})),
            gone("Discord answered 404"),
        ),
        (
            Answer::status(401).body(json!({"code": 50027})),
            gone("Discord answered 401"),
        ),
        (
            Answer::status(400).body(json!({"code": 50035})),
            rejected("Discord answered 400"),
        ),
        (
            Answer::status(400).body(json!({"code": 220001})),
            rejected(forum),
        ),
        (
            limited.clone().body(json!({"retry_after": 64.5})),
            failed("Discord answered 429", Some(64.5)),
        ),
        (
            limited.body("<html>"),
            failed("Discord answered 429", Some(65.0)),
        ),
        (Answer::status(502), failed("Discord answered 502", None)),
    ];
    assert_outcomes(WebhookFormat::Discord, cases);
}

#[test]
fn slacks_answer_decides_what_happens_next() {
    let cases = [
        (
            Answer::status(200).body("ok"),
            Attempt::Delivered {
                pause: Duration::from_secs(1),
            },
        ),
        (
            Answer::status(404).body("no_service"),
            gone("Slack answered 404 (no_service)"),
        ),
        (
            Answer::status(403).body("invalid_token"),
            gone("Slack answered 403 (invalid_token)"),
        ),
        (
            Answer::status(410).body("channel_is_archived"),
            gone("Slack answered 410 (channel_is_archived)"),
        ),
        (
            Answer::status(403).body("action_prohibited"),
            rejected("Slack answered 403 (action_prohibited)"),
        ),
        (
            Answer::status(404).body("inner_secret"),
            failed("Slack answered 404", None),
        ),
        (
            Answer::status(429).header("retry-after", 30),
            failed("Slack answered 429", Some(30.0)),
        ),
    ];
    assert_outcomes(WebhookFormat::Slack, cases);
}
