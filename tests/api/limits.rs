//! Limits on counts and on rates. The clock is stopped, so a rate limit refills only when a test
//! advances it.

use crate::support::*;

/// Repeats a request until it is refused for its rate, and returns how many got through and the
/// refusal.
fn exhaust(mut request: impl FnMut() -> Answer) -> (usize, Answer) {
    (0..5000)
        .map(|_| request())
        .enumerate()
        .find(|(_, answer)| answer.status == 429)
        .expect("there is no limit")
}

/// Uses up a limit, and checks that `tries` more requests do not change the wait, and that it is exact.
#[track_caller]
pub fn assert_true_wait(world: &World, tries: usize, request: impl Fn() -> Answer) {
    let wait = |refusal: Answer| refusal.header("retry-after").parse::<i64>().unwrap();
    let seconds = wait(exhaust(&request).1);
    for _ in 0..tries {
        assert_eq!(wait(request()), seconds);
    }
    world.advance(seconds - 1);
    request().refused("rate_limited");
    world.advance(1);
    assert_ne!(request().status, 429);
}

fn from(node: &Client, address: &str) -> Client {
    node.with("X-Forwarded-For", address)
}

#[test]
fn an_account_has_50_waiting_matches_and_5_challenges_to_one_player_even_in_a_race() {
    let (world, nodes) = World::with_two_nodes();
    let (linh, minh) = (nodes[0].guest(), nodes[0].guest());
    let create =
        |index: usize, body: &Value| linh.at(&nodes[index % 2]).post("/v1/matches", body.clone());
    let challenges = at_once(7, |index| create(index, &json!({"opponent": minh.id})));
    assert_eq!(
        outcomes(&challenges),
        [&["limit_reached"; 2][..], &["ok"; 5]].concat()
    );
    at_once(6, |index| {
        (0..10).for_each(|_| drop(create(index, &json!({}))))
    });
    assert_eq!(world.db.count("matches"), 50);
    linh.post("/v1/matches/quick", json!({"hands": 2}))
        .refused("limit_reached");

    create(0, &json!({"opponent": "bot-easy"})).is(201);
    minh.act("/v1/matches").is(201);
    linh.at(&world.node(UNLIMITED)).act("/v1/matches").is(201);
}

#[test]
fn an_account_has_500_active_matches_and_a_bot_any_number() {
    let (world, node) = World::with_node();
    let (linh, minh) = (node.guest(), node.guest());
    let (own, theirs) = (
        Game::offer(&linh, &minh, json!({})),
        Game::offer(&minh, &linh, json!({"hands": 2})),
    );
    let unlimited = world.node(UNLIMITED);
    let against_bot = |caller: &Client| {
        caller.post(
            "/v1/matches",
            json!({"opponent": "bot-easy", "first_dealer": "opponent"}),
        )
    };
    (0..499).for_each(|_| drop(against_bot(&linh.at(&unlimited)).is(201)));
    against_bot(&linh).is(201);

    against_bot(&linh).refused("limit_reached");
    theirs.act(1, "/join").refused("limit_reached");
    own.act(1, "/join").refused("limit_reached");
    assert_eq!(minh.act("/v1/matches/quick").ok()["status"], "waiting");
    against_bot(&minh).is(201);
    assert_eq!(
        linh.walk("/v1/me/matches?turn=mine", 100, || ())
            .list()
            .len(),
        500
    );
}

#[test]
fn a_pair_starts_10_rated_matches_a_day() {
    let (world, node) = World::with_node();
    let (linh, minh, rated) = (
        node.register("linh"),
        node.register("minh"),
        json!({"rated": true}),
    );
    let open = Game::offer(&minh, &linh, rated.clone());
    (0..9).for_each(|_| {
        drop(
            Game::start(&linh, &minh, rated.clone())
                .act(0, "/resign")
                .ok(),
        )
    });
    Game::start(&minh, &linh, rated);
    linh.post("/v1/matches", json!({"rated": true, "opponent": "minh"}))
        .refused("limit_reached");
    open.act(1, "/join").refused("limit_reached");
    Game::start(&linh, &minh, json!({}));
    world.advance(DAY);
    open.act(1, "/join").ok();
}

#[test]
fn an_account_holds_20_streams_or_waits_and_a_reader_that_has_gone_frees_its_place() {
    let (_world, node) = World::with_node();
    let game = Game::new(&node, json!({}));
    let [linh, minh] = &game.players;
    let mut streams = Vec::from_iter((0..20).map(|_| linh.stream("/v1/me/stream")));
    for path in [
        "/v1/me/stream".to_owned(),
        game.path("/stream"),
        game.path("?wait=1"),
    ] {
        linh.get(&path).refused("limit_reached");
    }
    minh.stream(&game.path("/stream"));
    game.steps(2);
    streams.pop();
    eventually("a place is free", || {
        linh.get(&game.path("?wait=1")).status == 200
    });
}

#[track_caller]
fn assert_fifth_export_is_refused(world: &World, caller: &Client, path: &str, locked_table: &str) {
    let conn = parking_lot::Mutex::new(world.db.connect());
    let lock = format!("BEGIN; LOCK {locked_table}");
    conn.lock().batch_execute(&lock).unwrap();
    let answers = at_once(5, |_| {
        let answer = caller.get(path);
        // Four exports are blocked by the lock, so the first answer is the refusal, and it releases
        // them.
        conn.lock().batch_execute("ROLLBACK").unwrap();
        answer
    });
    assert_eq!(
        outcomes(&answers),
        ["limit_reached", "ok", "ok", "ok", "ok"]
    );
}

#[test]
fn one_caller_cannot_hold_every_export() {
    let (world, node) = World::with_node();
    let linh = node.guest();
    assert_fifth_export_is_refused(&world, &linh, "/v1/records", "finishes");
    // The refused one has cost none of the 30.
    assert_eq!(exhaust(|| linh.get("/v1/records")).0, 26);
}

#[test]
fn an_accounts_export_holds_its_place_while_it_reads_messages() {
    let (world, node) = World::with_node();
    assert_fifth_export_is_refused(&world, &node.guest(), "/v1/me/export", "messages");
}

#[test]
fn an_account_has_20_personal_tokens() {
    let (_world, node) = World::with_node();
    let linh = node.guest();
    let answers = at_once(21, |_| linh.post("/v1/me/tokens", json!({"name": "bot"})));
    assert_eq!(outcomes(&answers)[..2], ["limit_reached", "ok"]);
}

#[test]
fn a_spent_limit_has_a_true_retry_after_and_never_costs_a_match() {
    let (world, node) = World::with_node();
    let game = Game::new(&node, json!({"first_dealer": "opponent"}));
    let (linh, lead) = (&game.players[0], game.next_move().1);
    exhaust(|| linh.get("/v1/me"));
    game.send(0, &lead).ok();
    linh.post(
        "/v1/auth/refresh",
        json!({"refresh_token": linh.token("refresh_token")}),
    )
    .ok();
    game.players[1].get("/v1/me").ok();

    let (allowed, refusal) = exhaust(|| game.players[1].get("/v1/records"));
    let seconds: i64 = refusal.header("retry-after").parse().unwrap();
    assert_eq!((allowed, seconds), (30, 2));
    world.advance(seconds - 1);
    game.players[1].get("/v1/records").refused("rate_limited");
    world.advance(1);
    game.players[1].get("/v1/records").ok();
}

#[test]
fn every_kind_of_request_is_allowed_after_the_wait_that_its_refusal_names() {
    let (world, node) = World::with_node();
    node.register("minh");
    let linh = node.register("linh");
    let game = Game::start(&linh, &node.guest(), json!({}));
    let check = |request: &dyn Fn() -> Answer| assert_true_wait(&world, 3, request);
    let nothing = uuid::Uuid::nil();
    let card = json!({"card": "AS", "expected_version": 0});
    let recovery = json!({"username": "minh", "recovery_code": "wrong", "password": PASSWORD});

    check(&|| linh.post(&game.path("/messages"), json!({"text": "Go on"})));
    check(&|| linh.post(&game.path("/moves"), card.clone()));
    check(&|| linh.get("/v1/players?search=minh"));
    check(&|| linh.act("/v1/invites/WRONGGUESS/join"));
    check(&|| linh.act(&format!("/v1/me/webhooks/{nothing}/test")));
    check(&|| linh.post("/v1/reports", json!({"player": "minh", "reason": "name"})));
    check(&|| node.get("/v1/invites/WRONGGUESS"));
    check(&|| node.bearing("ppt_wrong").get("/v1/me"));
    check(&|| node.post("/v1/auth/refresh", json!({"refresh_token": "wrong"})));
    check(&|| node.act("/v1/auth/guest"));
    check(&|| node.login("minh", "wrong"));
    check(&|| node.post("/v1/auth/recover", recovery.clone()));
    // These tries are more than the password checks that an account has.
    assert_true_wait(&world, 210, || {
        linh.post("/v1/me/recovery-code", json!({"password": "wrong"}))
    });
    check(&|| linh.get("/v1/me"));
}

#[test]
fn wrong_guesses_are_limited_and_lock_out_nobody_elsewhere() {
    let (_world, node) = World::with_node();
    let (guesser, home) = (from(&node, "198.51.100.7"), from(&node, "203.0.113.9"));
    let linh = home.register("linh");
    let code = linh
        .post("/v1/me/recovery-code", json!({"password": PASSWORD}))
        .is(201)["recovery_code"]
        .clone();
    let recover = |caller: &Client, code: &Value| {
        caller.post(
            "/v1/auth/recover",
            json!({"username": "linh", "recovery_code": code, "password": PASSWORD}),
        )
    };

    assert_eq!(exhaust(|| guesser.login("LINH", "wrong")).0, 10);
    guesser.login("linh", PASSWORD).refused("rate_limited");
    for written_by_client in ["192.0.2.1", "không"] {
        from(&node, &format!("{written_by_client}, 198.51.100.7"))
            .login("linh", PASSWORD)
            .refused("rate_limited");
    }
    guesser
        .login("minh", "wrong")
        .refused("invalid_credentials");
    (0..12).for_each(|_| drop(home.login("linh", PASSWORD).ok()));
    assert_eq!(
        exhaust(|| linh.post("/v1/me/recovery-code", json!({"password": "wrong"}))).0,
        10
    );

    let invite = format!(
        "/v1/invites/{}",
        linh.act("/v1/matches").is(201)["invite_code"].text()
    );
    assert_eq!(exhaust(|| guesser.get("/v1/invites/WRONGGUESS")).0, 100);
    guesser.get(&invite).refused("rate_limited");
    let signed_in = guesser.guest();
    home.get(&invite).ok();
    let join = || {
        signed_in
            .with("Idempotency-Key", "once")
            .act(&format!("{invite}/join"))
            .ok()
    };
    join();
    assert_eq!(
        exhaust(|| signed_in.act("/v1/invites/WRONGGUESS/join")).0,
        20
    );
    join();

    assert_eq!(
        exhaust(|| guesser.bearing("ppt_wrong").get("/v1/me")).0,
        200
    );
    let token = linh.post("/v1/me/tokens", json!({"name": "bot"})).is(201);
    guesser.bearing(token["token"].text()).get("/v1/me").ok();
    assert_eq!(
        exhaust(|| guesser
            .bearing(&format!("ppt_{}", rand::random::<u64>()))
            .get("/v1/me"))
        .0,
        800
    );
    assert_eq!(exhaust(|| recover(&guesser, &json!("wrong"))).0, 10);
    recover(&home, &code).ok();
}

#[test]
fn guesses_from_many_addresses_are_limited_by_name_and_do_not_keep_the_owner_out() {
    let (world, node) = World::with_node();
    let (home, hotel) = (from(&node, "203.0.113.9"), from(&node, "192.0.2.1"));
    home.register("linh").get("/v1/me").ok();
    let mut addresses = (1..).map(|last| format!("198.51.100.{last}"));
    let (guesses, refusal) =
        exhaust(|| from(&node, &addresses.next().unwrap()).login("linh", "wrong"));
    assert_eq!((guesses, refusal.header("retry-after")), (50, "15"));

    home.login("linh", PASSWORD).ok();
    // These refusals must not count against the hotel's own 10 guesses.
    (0..12).for_each(|_| drop(hotel.login("linh", PASSWORD).refused("rate_limited")));
    world.advance(15);
    (0..2).for_each(|_| drop(hotel.login("linh", PASSWORD).ok()));
}

#[test]
fn a_long_review_is_allowed_after_the_wait_that_its_refusal_names() {
    let (world, node) = World::with_node();
    let linh = node.guest();
    let by_plan = json!({"opponent": "bot-easy", "hands": 21, "auto_play": true, "follow": "cheapest", "discard": "lowest"});
    let mut view = linh.post("/v1/matches", by_plan).is(201);
    let path = format!("/v1/matches/{}", view["id"].text());
    while view["status"] == "active" {
        let card =
            json!({"card": view["you"]["legal_cards"][0], "expected_version": view["version"]});
        view = linh.post(&format!("{path}/moves"), card).ok();
    }

    // The review counts twice, and the quota has room for one.
    (0..29).for_each(|_| drop(linh.get("/v1/records?limit=1").ok()));
    let review = || linh.get(&format!("{path}/analysis"));
    for _ in 0..3 {
        let refusal = review();
        assert_eq!((refusal.status, refusal.header("retry-after")), (429, "2"));
    }
    world.advance(2);
    review().ok();
}

#[test]
fn a_forwarding_header_is_ignored_by_default_on_a_node_that_listens_beyond_loopback() {
    let world = World::new();
    let server = Process::serve(&mut world.command(&["--listen=0.0.0.0:0"]));
    let mut addresses = (1..).map(|last| format!("198.51.100.{last}"));
    let wrong_code = json!({"username": "linh", "recovery_code": "wrong", "password": PASSWORD});
    let refused = (0..20).any(|_| {
        let caller = from(&server, &addresses.next().unwrap());
        caller.post("/v1/auth/recover", wrong_code.clone()).status == 429
    });
    assert!(refused);
    eventually("it warns", || {
        server.log().contains("set PREFERENCE_TRUSTED_PROXIES")
    });
}

#[test]
fn a_class_of_40_fits_behind_one_address_and_a_forwarding_header_can_be_ignored() {
    let world = World::new();
    let node = world.node(&["--trusted-proxies=none"]);
    let mut addresses = (1..).map(|last| format!("198.51.100.{last}"));
    assert_eq!(
        exhaust(|| from(&node, &addresses.next().unwrap()).act("/v1/auth/guest")).0,
        120
    );
    let unlimited = world.node(UNLIMITED);
    (0..121).for_each(|_| drop(unlimited.guest()));
}
