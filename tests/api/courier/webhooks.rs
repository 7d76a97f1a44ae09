use std::{
    io,
    net::Ipv4Addr,
    process::Command,
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering},
    },
};

use parking_lot::Mutex;
use preference::unstable::rules::{Ending, Reason};
use serde_json::json;

use super::*;

fn standard(url: String) -> Destination {
    webhook(url, WebhookFormat::Standard)
}

fn named(receiver: &Receiver, host: &str) -> Destination {
    standard(receiver.url().replace("127.0.0.1", host))
}

/// Makes a sender whose DNS lookup resolves every name but `unknown.test` to loopback.
fn with_own_names(flags: &[&str]) -> Sender {
    let lookup = |host: &str| match host {
        "unknown.test" => Err(io::ErrorKind::NotFound.into()),
        _ => Ok(vec![Ipv4Addr::LOCALHOST.into()]),
    };
    Sender::of(Courier::with_lookup(&settings(flags), lookup).unwrap())
}

#[test]
fn the_reference_library_accepts_a_signature() {
    let (receiver, secret) = (Receiver::start(), webhook_secret());
    let to = Destination::Webhook {
        url: receiver.url(),
        format: WebhookFormat::Standard,
        secret: secret.clone(),
    };
    let old = Notice {
        timestamp: Time::UNIX_EPOCH,
        ..your_turn("Nguyễn_Linh")
    };
    assert_eq!(Sender::new(&[Receiver::ALLOW]).send(&to, &old), DELIVERED);

    let mut request = receiver.received().remove(0);
    assert_eq!(
        request.header("webhook-id"),
        Some(old.id.to_string().as_str())
    );
    assert!(request.is_signed_with(&secret));
    assert!(!request.is_signed_with(&webhook_secret()));
    request.body.push(b' ');
    assert!(!request.is_signed_with(&secret));
}

#[test]
fn a_notice_is_json_with_no_nulls_and_whole_seconds() {
    let mut expired = Notice {
        kind: NoticeKind::Ended,
        ..your_turn("")
    };
    let About::Match(about) = &mut expired.about else {
        unreachable!()
    };
    (about.opponent, about.deadline) = (None, None);
    about.result = Some(Ending {
        reason: Reason::Expired,
        winner: None,
    });
    let [turn, expired, ping] = posted(
        WebhookFormat::Standard,
        [your_turn("minh"), expired, ping()],
    );

    assert_eq!(turn.header("content-type"), Some("application/json"));
    let data = json!({
        "match_id": MATCH, "version": 6, "seat": 1, "opponent": {"id": Uuid::nil(), "username": "minh"},
        "deadline": "2026-12-28T09:30:00Z", "url": LINK,
    });
    assert_eq!(
        turn.json(),
        json!({"type": "match.your_turn", "timestamp": "2026-12-25T09:30:00Z", "data": data})
    );
    let data = json!({"match_id": MATCH, "version": 6, "seat": 1, "url": LINK, "result": {"reason": "expired"}});
    assert_eq!(expired.json()["data"], data);
    assert_eq!(
        ping.json(),
        json!({"type": "ping", "timestamp": "2026-12-25T09:30:00Z", "data": {}})
    );
}

#[test]
fn a_receivers_answer_decides_what_happens_next() {
    let busy = |retry_after| Answer::status(503).header("retry-after", retry_after);
    let again_in = |seconds| failed("the receiver answered 503", seconds);
    let cases = [
        (Answer::status(204), DELIVERED),
        (Answer::Endless, DELIVERED),
        (Answer::status(410), gone("the receiver answered 410")),
        (
            Answer::status(404).body("inner_secret"),
            failed("the receiver answered 404", None),
        ),
        (
            Answer::HangUp,
            failed("the connection ended without a valid answer", None),
        ),
        (
            Answer::status(429),
            failed("the receiver answered 429", Some(4.0)),
        ),
        (
            Answer::status(502),
            failed("the receiver answered 502", Some(4.0)),
        ),
        (
            Answer::status(504).header("retry-after", 9),
            failed("the receiver answered 504", Some(9.0)),
        ),
        (busy("120"), again_in(Some(120.0))),
        (busy("Fri, 25 Dec 2026 12:05:00 GMT"), again_in(Some(300.0))),
        (busy("Fri, 25 Dec 2026 11:00:00 GMT"), again_in(Some(0.0))),
        (busy("99999999999999999999999"), again_in(Some(86_400.0))),
        (busy("NaN"), again_in(None)),
        (busy("soon"), again_in(None)),
    ];
    assert_outcomes(WebhookFormat::Standard, cases);
}

#[test]
fn a_redirect_is_not_followed() {
    let elsewhere = Receiver::start();
    let outcome = failed(
        "the receiver answered 307, and redirects are not followed",
        None,
    );
    assert_outcomes(
        WebhookFormat::Standard,
        [(
            Answer::status(307).header("location", elsewhere.url()),
            outcome,
        )],
    );
    assert!(elsewhere.received().is_empty());
}

#[test]
fn a_proxy_in_the_environment_is_not_used() {
    let proxy = Receiver::start();
    let run = Command::new(std::env::current_exe().unwrap())
        .arg("the_reference_library_accepts_a_signature")
        .envs(
            ["http_proxy", "HTTP_PROXY", "all_proxy", "ALL_PROXY"].map(|name| (name, proxy.url())),
        )
        .envs([("no_proxy", ""), ("NO_PROXY", "")])
        .output()
        .unwrap();
    assert!(
        String::from_utf8_lossy(&run.stdout).contains("ok. 1 passed"),
        "{run:?}"
    );
    assert!(proxy.received().is_empty());
}

#[test]
fn a_stored_address_that_is_no_longer_allowed_is_not_dialled() {
    let (receiver, strict) = (Receiver::start(), with_own_names(&[]));
    assert_eq!(
        Sender::new(&[Receiver::ALLOW])
            .courier
            .check_url(&receiver.url()),
        Ok(receiver.url())
    );
    assert!(strict.courier.check_url(&receiver.url()).is_err());
    for host in ["127.0.0.1", "2130706433", "0x7f.1", "[::ffff:127.0.0.1]"] {
        assert!(
            matches!(
                strict.send(&named(&receiver, host), &ping()),
                Attempt::Failed { .. }
            ),
            "{host}"
        );
    }
    assert!(receiver.received().is_empty());
}

#[test]
fn a_name_for_an_inner_address_looks_unknown_unless_it_is_allowed() {
    let (receiver, strict) = (Receiver::start(), with_own_names(&[]));
    for host in ["inner.test", "unknown.test"] {
        let outcome = strict.send(&named(&receiver, host), &ping());
        assert_eq!(
            outcome,
            failed("no public address was found for the host", None)
        );
    }
    assert!(receiver.received().is_empty());
    assert_eq!(
        with_own_names(&[Receiver::ALLOW]).send(&named(&receiver, "inner.test"), &ping()),
        DELIVERED
    );
}

#[test]
fn a_name_that_is_slow_to_find_takes_one_thread_and_delays_no_other() {
    let (receiver, gate, lookups) = (
        Receiver::start(),
        Arc::new(Mutex::new(())),
        Arc::new(AtomicUsize::new(0)),
    );
    let closed = gate.lock();
    let (slow_gate, slow_lookups) = (gate.clone(), lookups.clone());
    let lookup = move |host: &str| {
        if host == "slow.test" {
            slow_lookups.fetch_add(1, Ordering::SeqCst);
            drop(slow_gate.lock());
        }
        Ok(vec![Ipv4Addr::LOCALHOST.into()])
    };
    let Sender { courier, runtime } =
        Sender::of(Courier::with_lookup(&settings(&[Receiver::ALLOW]), lookup).unwrap());
    let courier = Arc::new(courier);
    let start = |host| {
        let (courier, to) = (courier.clone(), named(&receiver, host));
        runtime.spawn(async move { courier.deliver(&to, &ping(), Utc::now()).await })
    };

    let slow: Vec<_> = (0..20).map(|_| start("slow.test")).collect();
    assert_eq!(runtime.block_on(start("quick.test")).unwrap(), DELIVERED);
    crate::support::eventually("the slow lookup starts", || {
        lookups.load(Ordering::SeqCst) > 0
    });
    assert_eq!(lookups.load(Ordering::SeqCst), 1);
    drop(closed);
    assert!(
        slow.into_iter()
            .all(|attempt| runtime.block_on(attempt).unwrap() == DELIVERED)
    );
}

#[test]
fn a_receiver_that_hangs_is_given_up_on() {
    let receiver = Receiver::start();
    receiver.answer_with(Answer::Hang);
    let courier = Courier::new(&settings(&[Receiver::ALLOW]))
        .unwrap()
        .with_timeout(Duration::from_secs(2));
    let outcome = Sender::of(courier).send(&standard(receiver.url()), &ping());
    assert_eq!(outcome, failed("no answer within 2 seconds", None));
}

#[test]
fn deliveries_to_one_host_share_connections() {
    let (receiver, sender) = (Receiver::start(), Sender::new(&[Receiver::ALLOW]));
    receiver.answer_with(Answer::status(200).body("thank you"));
    for _ in 0..50 {
        assert_eq!(sender.send(&standard(receiver.url()), &ping()), DELIVERED);
    }
    // A request may start just before the last one's connection is back in the pool.
    assert!(
        receiver
            .received()
            .iter()
            .all(|request| request.connection < 5)
    );
}
