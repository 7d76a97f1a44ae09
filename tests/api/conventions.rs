//! Conventions that every route follows, and tolerance for input as people type it.

use std::{
    io::{Read, Write},
    net::TcpStream,
};

use crate::support::*;

#[test]
fn a_card_is_read_however_it_is_typed() {
    let (_world, node) = World::with_node();
    let solve = |caller: &Client, card: Value| {
        caller.post(
            "/v1/solve",
            json!({"leader_cards": [card], "follower_cards": ["7S"]}),
        )
    };
    let caller = node.guest();
    for card in [
        "TH", "th", "10H", "10h", "10♥", "♥10", "10♡", "10♥️", "  TH ",
    ] {
        assert_eq!(solve(&caller, json!(card)).ok()["cards"][0]["card"], "TH");
    }
    let game = Game::new(&node, json!({}));
    for card in ["6H", "1H", "HH", ""] {
        assert!(
            game.send(0, &json!({"card": card}))
                .invalid("card")
                .contains("7 8 9 T J Q K A")
        );
    }
    let (seat, body) = game.next_move();
    let typed = format!(
        " {} ",
        body["card"].text().to_lowercase().replace('t', "10")
    );
    assert_eq!(
        game.send(seat, &json!({"card": typed})).ok()["hand"]["led"],
        body["card"]
    );
}

#[test]
fn a_body_is_json_whatever_it_is_called_and_may_be_left_out() {
    let (_world, node) = World::with_node();
    let caller = node.guest();
    let hands = |caller: &Client, body: &str| {
        caller.send("POST", "/v1/matches", body).is(201)["settings"]["hands"].number()
    };
    for body in [
        "\u{feff}{\"hands\":2}",
        "{\r\n  \"hands\": 2\r\n}\r\n",
        r#"{"hands":2.0,"opponent":null,"rated":null}"#,
    ] {
        assert_eq!(hands(&caller, body), 2);
    }
    for content_type in [
        "application/x-www-form-urlencoded",
        "text/plain",
        "application/json; charset=utf-8",
    ] {
        assert_eq!(
            hands(&caller.with("Content-Type", content_type), r#"{"hands":2}"#),
            2
        );
    }
    assert_eq!(
        ["", " \r\n", "{}", r#"{"hands":null}"#].map(|body| hands(&caller, body)),
        [4; 4]
    );
}

#[test]
fn a_body_that_is_no_json_object_is_malformed() {
    let (_world, node) = World::with_node();
    let (caller, nested) = (node.guest(), "[".repeat(16_000));
    for body in [
        &b"hands=2"[..],
        b"{",
        b"{'hands':2}",
        b"[2]",
        b"2",
        b"{} {}",
        b"{\"entropy\":\"\xff\"}",
        nested.as_bytes(),
    ] {
        caller
            .send("POST", "/v1/matches", body)
            .refused("malformed_request");
    }
}

#[test]
fn a_bad_field_is_named_with_what_would_be_right() {
    let (_world, node) = World::with_node();
    let caller = node.guest();
    for (body, field, advice) in [
        (r#"{"turn_second": 60}"#, "turn_second", "`turn_seconds`"),
        (r#"{"hands": "4"}"#, "hands", "from 1 to 100"),
        (r#"{"hands": 0}"#, "hands", "from 1 to 100"),
        (r#"{"hands": -1}"#, "hands", "from 1 to 100"),
        (r#"{"hands": 2.5}"#, "hands", "whole number"),
        (
            r#"{"hands": 18446744073709551620}"#,
            "hands",
            "from 1 to 100",
        ),
        (r#"{"hands": 2, "hands": 4}"#, "hands", "only once"),
        (
            r#"{"hands": 2, "target_score": 20}"#,
            "target_score",
            "not both",
        ),
        (r#"{"target_score": 501}"#, "target_score", "from 10 to 500"),
        (r#"{"turn_seconds": 4}"#, "turn_seconds", "at least 5"),
        (
            r#"{"turn_seconds": 0, "bank_seconds": 5}"#,
            "bank_seconds",
            "needs a clock",
        ),
        (r#"{"expires_in": 4}"#, "expires_in", "from 5 to 1209600"),
        (r#"{"private": "yes"}"#, "private", "a boolean"),
        (
            r#"{"first_dealer": "me"}"#,
            "first_dealer",
            "random or creator or opponent",
        ),
        (r#"{"entropy": "a b"}"#, "entropy", "A-Z"),
        (r#"{"opponent": 7}"#, "opponent", "a string"),
        (r#"{"opponent": "no\u0000body"}"#, "opponent", "who exists"),
    ] {
        let detail = caller.send("POST", "/v1/matches", body).invalid(field);
        assert!(detail.contains(advice), "{body}: {detail}");
    }
    assert!(
        node.post("/v1/auth/login", json!({"username": "linh"}))
            .invalid("password")
            .contains("required")
    );
    let wrong_type = node.post(
        "/v1/auth/login",
        json!({"username": "linh", "password": 12_345_678}),
    );
    assert!(!wrong_type.invalid("password").contains("12345678"));
    caller
        .post("/v1/matches/quick", json!({"private": true}))
        .invalid("private");
    caller
        .post("/v1/auth/logout", json!({"all": true}))
        .invalid("all");
}

#[test]
fn an_unknown_query_parameter_is_refused_by_the_api_and_ignored_by_pages() {
    let (_world, node) = World::with_node();
    let caller = node.guest();
    assert!(
        node.get("/v1/lobby?limt=5")
            .invalid("limt")
            .contains("limit, cursor")
    );
    caller.get("/v1/me?verbose").invalid("verbose");
    caller
        .act("/v1/matches?turn_second=60")
        .invalid("turn_second");
    for query in ["limit=0", "limit=101", "limit=ten", "limit=1&limit=2"] {
        node.get(&format!("/v1/lobby?{query}")).invalid("limit");
    }
    node.get("/v1/lobby?cursor=nonsense").invalid("cursor");
    for page in ["/", "/join/ABC", "/docs/", "/healthz", "/openapi.json"] {
        node.get(&format!("{page}?fbclid=1&utm_source=chat")).ok();
    }
}

#[test]
fn case_and_a_trailing_slash_do_not_matter() {
    let (_world, node) = World::with_node();
    let creator = node.guest();
    let created = creator
        .post("/v1/matches/", json!({"first_dealer": "CREATOR"}))
        .is(201);
    assert_eq!(created["settings"]["first_dealer"], "creator");
    let shouting = node.with(
        "Authorization",
        &format!("bEARER  {}", creator.token("access_token")),
    );
    assert_eq!(
        shouting
            .get(&format!(
                "/v1/matches/{}/?version=1",
                created["id"].text().to_uppercase()
            ))
            .ok()["you"]["seat"],
        0
    );
    assert_eq!(
        node.get(&format!(
            "/v1/invites/{}",
            created["invite_code"].text().to_lowercase()
        ))
        .ok()["id"],
        created["id"]
    );
    assert_eq!(
        node.get(&format!("/v1/players/{}", creator.id.to_uppercase()))
            .ok()["id"],
        creator.id
    );
    assert_eq!(
        node.get("/v1/matches?status=Waiting&rated=FALSE")
            .ok()
            .list()
            .len(),
        1
    );
}

#[test]
fn routing_errors_are_problems_too() {
    let (_world, node) = World::with_node();
    for path in [
        "/v1/nothing",
        "/v2/me",
        "/v1/matches/not-an-id",
        "/v1/matches/%00/events",
        "/v1/players/%00",
        "/docs/nothing",
    ] {
        node.get(path).refused("not_found");
    }
    let wrong = node.delete("/v1/matches");
    assert_eq!(
        (wrong.outcome(), wrong.header("allow")),
        ("method_not_allowed", "GET, POST")
    );
    node.act("/openapi.json").refused("method_not_allowed");
    let head = node.send("HEAD", "/healthz", "");
    assert_eq!((head.status, head.text.as_str()), (200, ""));
}

#[test]
fn a_body_holds_16_kib_and_no_more() {
    let (_world, node) = World::with_node();
    let padded = |size: usize| format!("{{}}{}", " ".repeat(size - 2));
    node.send("POST", "/v1/auth/guest", padded(16_384)).is(201);
    node.send("POST", "/v1/auth/guest", padded(16_385))
        .refused("too_large");

    // The server must answer without waiting for a body that is declared too large, or never ends.
    let chunk = format!(
        "Transfer-Encoding: chunked\r\n\r\n5000\r\n{}\r\n",
        padded(0x5000)
    );
    for rest in ["Content-Length: 9999999999\r\n\r\n", &chunk] {
        let mut socket = TcpStream::connect(node.url.trim_start_matches("http://")).unwrap();
        write!(
            socket,
            "POST /v1/auth/guest HTTP/1.1\r\nHost: test\r\n{rest}"
        )
        .unwrap();
        let mut status = [0; 12];
        socket.read_exact(&mut status).unwrap();
        assert_eq!(&status, b"HTTP/1.1 413");
    }
}

#[test]
fn the_date_header_is_by_the_clock_that_deadlines_go_by() {
    let (world, node) = World::with_node();
    world.advance(400 * DAY);
    assert_eq!(
        chrono::DateTime::parse_from_rfc2822(node.get("/healthz").header("date")).unwrap(),
        world.now()
    );
}

#[test]
fn any_origin_may_call_unless_the_operator_lists_them() {
    let (world, open) = World::with_node();
    let strict = world.node(&["--cors-origins=Https://app.example/,capacitor://localhost"]);
    let preflight = |node: &Client, origin| {
        let asking = node
            .with("Origin", origin)
            .with("Access-Control-Request-Method", "POST");
        asking
            .with(
                "Access-Control-Request-Headers",
                "authorization,idempotency-key",
            )
            .send("OPTIONS", "/v1/matches", "")
    };
    assert!(
        preflight(&open, "https://any.example")
            .header("access-control-allow-headers")
            .contains("idempotency-key")
    );
    let error = open
        .with("Origin", "https://any.example")
        .get("/v1/lobby?nonsense=1");
    assert_eq!(error.header("access-control-allow-origin"), "*");
    for name in ["date", "etag", "location", "retry-after"] {
        assert!(
            error.header("access-control-expose-headers").contains(name),
            "{name}"
        );
    }

    for origin in ["https://app.example", "capacitor://localhost"] {
        assert_eq!(
            preflight(&strict, origin).header("access-control-allow-origin"),
            origin
        );
    }
    preflight(&strict, "https://any.example").refused("forbidden");
    assert!(
        !strict
            .with("Origin", "https://any.example")
            .get("/v1/lobby")
            .headers
            .contains_key("access-control-allow-origin")
    );
}
