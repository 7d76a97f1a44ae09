//! Notices, from a request to a receiver. `courier` tests single deliveries.

use nix::sys::signal::Signal;

use crate::{
    command::fails_with,
    support::{
        mocks::{self, Providers, Receiver},
        *,
    },
};

struct Hook {
    receiver: Receiver,
    owner: Client,
    created: Value,
}

impl Hook {
    fn of(owner: &Client) -> Self {
        let receiver = Receiver::start();
        Self {
            created: owner
                .post("/v1/me/webhooks", json!({"url": receiver.url()}))
                .is(201),
            receiver,
            owner: owner.clone(),
        }
    }

    fn ping(&self) {
        self.owner
            .act(&format!(
                "/v1/me/webhooks/{}/test",
                self.created["id"].text()
            ))
            .is(202);
    }

    fn notices(&self) -> Value {
        self.receiver
            .received()
            .iter()
            .map(mocks::Request::json)
            .collect()
    }

    fn listed(&self) -> Value {
        self.owner.get("/v1/me/webhooks").ok()["items"][0].clone()
    }
}

fn open_world() -> (World, Node) {
    let world = World::new();
    let node = world.node(&[Receiver::ALLOW]);
    (world, node)
}

/// Waits until every notice that is due has been attempted, and the outcome is stored.
pub fn settle(world: &World) {
    let due = format!(
        "outbox o LEFT JOIN endpoints e ON e.id = endpoint_id
         WHERE due_at <= '{}' AND (busy_until IS NULL OR busy_until <= '{0}' OR busy_until = '{}')",
        world.now(),
        world.in_seconds(30)
    );
    eventually("the outbox is worked off", || world.db.count(&due) == 0);
}

#[test]
fn each_player_hears_what_their_own_request_did_not_tell_them() {
    let (world, node) = open_world();
    let (linh, minh) = (
        Hook::of(&node.register("linh")),
        Hook::of(&node.register("minh").with_personal_token()),
    );
    let mut heard = [0, 0];
    let mut news = || {
        settle(&world);
        json!([0, 1].map(|seat| {
            let all = [&linh, &minh][seat].notices().each("type");
            all.list()[std::mem::replace(&mut heard[seat], all.list().len())..].to_vec()
        }))
    };

    let game = Game::challenge(
        &linh.owner,
        &minh.owner,
        json!({"first_dealer": "creator", "turn_seconds": 60}),
    );
    assert_eq!(news(), json!([[], ["match.challenged"]]));
    game.act(1, "/join").ok();
    assert_eq!(news(), json!([["match.started"], []]));
    let led = game.step();
    assert_eq!(news(), json!([["match.your_turn"], []]));
    let data = json!({
        "match_id": game.id, "version": 4, "seat": 0, "opponent": {"id": minh.owner.id, "username": "minh"},
        "deadline": led["turn"]["deadline"], "url": format!("{}/match/{}", node.url, game.id)
    });
    assert_eq!(
        linh.notices()[1],
        json!({"type": "match.your_turn", "timestamp": led["updated_at"], "data": data})
    );
    assert!(linh.receiver.received()[1].is_signed_with(linh.created["secret"].text()));
    linh.owner
        .patch(&game.path("/you"), json!({"auto_play": true}))
        .ok();
    minh.owner
        .patch(&game.path("/you"), json!({"auto_play": true}))
        .ok();
    assert_eq!(news(), json!([[], []]));
    game.act(0, "/resign").ok();
    assert_eq!(news(), json!([[], ["match.ended"]]));
    assert_eq!(
        minh.notices()[1]["data"]["result"],
        json!({"reason": "resignation", "winner": 1})
    );

    Game::start(
        &linh.owner,
        &minh.owner,
        json!({"first_dealer": "opponent", "turn_seconds": 60}),
    );
    Game::against("bot-easy", &linh.owner, json!({})).steps(3);
    assert_eq!(news(), json!([["match.your_turn"], ["match.challenged"]]));
    Game::offer(&linh.owner, &minh.owner, json!({"expires_in": 5}));
    world.advance(61);
    eventually("both have ended", || {
        world
            .db
            .count("events WHERE kind IN ('timed_out', 'cancelled')")
            == 2
    });
    assert_eq!(
        news(),
        json!([["match.ended", "match.ended"], ["match.ended"]])
    );
    for seat in [0, 1] {
        Game::challenge(&linh.owner, &minh.owner, json!({}))
            .act(seat, "/cancel")
            .ok();
    }
    assert_eq!(
        news(),
        json!([["match.ended"], ["match.challenged", "match.challenged"]])
    );
}

#[test]
fn a_change_is_stored_together_with_its_notice_or_not_at_all() {
    let (world, node) = open_world();
    let linh = Hook::of(&node.guest());
    let minh = Hook::of(&node.guest());
    let with_its_notice = |recipient: &Hook, kind: &str, request: &dyn Fn() -> Answer| {
        let events = world.db.count("events");
        let mut expected = recipient.notices().each("type").list().to_vec();
        world.db.run(
            "CREATE TRIGGER no_notices AFTER INSERT ON outbox
             FOR EACH ROW EXECUTE FUNCTION refuse_change()",
        );
        request().refused("internal_error");
        assert_eq!(world.db.count("events"), events, "{kind}");

        world.db.run("DROP TRIGGER no_notices ON outbox");
        let answer = request();
        assert_eq!(answer.outcome(), "ok", "{kind}");
        settle(&world);
        expected.push(json!(kind));
        assert_eq!(recipient.notices().each("type").list(), expected);
        answer.body
    };

    // These four requests take the four write paths.
    let offer = json!({"opponent": minh.owner.id, "first_dealer": "creator"});
    let created = with_its_notice(&minh, "match.challenged", &|| {
        linh.owner.post("/v1/matches", offer.clone())
    });
    let game = Game::of(&created, &linh.owner, &minh.owner);
    with_its_notice(&linh, "match.started", &|| game.act(1, "/join"));
    let (seat, lead) = game.next_move();
    with_its_notice(&linh, "match.your_turn", &|| game.send(seat, &lead));
    with_its_notice(&minh, "match.ended", &|| game.act(0, "/resign"));
}

#[test]
fn a_long_turn_gets_one_reminder_when_four_fifths_are_gone() {
    let (world, node) = open_world();
    let (hook, other) = (Hook::of(&node.guest()), node.guest());
    let [game, _] = [3600, 3599].map(|seconds| {
        Game::start(
            &other,
            &hook.owner,
            json!({"turn_seconds": seconds, "bank_seconds": 9000, "first_dealer": "creator"}),
        )
    });
    let reminders = || {
        let looked_at = format!(
            "matches WHERE check_at < '{}' OR check_at = '{}'",
            world.now(),
            world.in_seconds(5)
        );
        eventually("the clocks are looked at", || {
            world.db.count(&looked_at) == 0
        });
        settle(&world);
        Value::from_iter(
            hook.notices()
                .list()
                .iter()
                .filter(|notice| notice["type"] == "match.reminder")
                .cloned(),
        )
    };
    world.advance(2879);
    assert_eq!(reminders(), json!([]));
    world.advance(2);
    assert_eq!(reminders().each("data").each("match_id"), json!([game.id]));
    hook.owner
        .patch(&game.path("/you"), json!({"auto_play": true}))
        .ok();
    world.advance(700);
    assert_eq!(reminders().list().len(), 1);
}

#[test]
fn a_failure_is_retried_within_10_seconds_then_less_often_and_for_a_day() {
    let (world, node) = open_world();
    let hook = Hook::of(&node.guest());
    hook.receiver.answer_with(mocks::Answer::status(500));
    hook.ping();
    let mut pauses = Vec::new();
    let started = world.now();
    while let (1, now) = (
        (settle(&world), world.db.count("outbox")).1,
        world.now().timestamp(),
    ) {
        pauses.push(
            world
                .db
                .one::<i64>("SELECT ceil(extract(epoch FROM due_at))::bigint FROM outbox")
                - now,
        );
        // Once the pauses are long, the clock advances by two hours, which is the most that a pause
        // can be.
        world.advance(if pauses.len() < 6 {
            pauses[pauses.len() - 1]
        } else {
            7200
        });
    }
    assert!(
        pauses[0] <= 10 && pauses[..10].is_sorted() && (world.now() - started).num_days() == 1,
        "{pauses:?}"
    );
    let attempts = hook.receiver.received();
    assert!(
        attempts.len() == pauses.len() + 1
            && attempts
                .iter()
                .all(|sent| sent.header("webhook-id") == attempts[0].header("webhook-id"))
    );
    assert!(hook.listed()["last_error"].text().contains("500") && hook.listed()["enabled"] == true);

    world.advance(2 * DAY);
    hook.ping();
    settle(&world);
    assert_eq!(
        hook.listed()["enabled"],
        false,
        "after three days of nothing but failures"
    );
}

#[test]
fn an_outage_uses_up_neither_a_notices_day_nor_its_webhooks_three() {
    let (world, node) = open_world();
    let hook = Hook::of(&node.guest());
    hook.receiver.answer_with(mocks::Answer::status(500));
    hook.ping();
    settle(&world);
    world.jump(4 * DAY);
    hook.receiver.wait_for(2);
    settle(&world);
    assert_eq!(
        world
            .db
            .count("outbox JOIN endpoints e ON e.id = endpoint_id AND enabled"),
        1
    );
}

#[test]
fn retry_after_is_honoured_and_a_turn_that_has_passed_meanwhile_is_not_announced() {
    let (world, node) = open_world();
    let hook = Hook::of(&node.guest());
    hook.receiver
        .answer_with(mocks::Answer::status(429).header("retry-after", 100));
    let game = Game::start(
        &hook.owner,
        &node.guest(),
        json!({"first_dealer": "opponent"}),
    );
    settle(&world);
    hook.receiver.answer_with(mocks::Answer::status(200));
    game.step();
    game.act(1, "/resign").ok();
    world.advance(99);
    settle(&world);
    assert_eq!(hook.notices().each("type"), json!(["match.your_turn"]));
    world.advance(1);
    settle(&world);
    assert_eq!(
        (hook.notices().each("type"), world.db.count("outbox")),
        (json!(["match.your_turn", "match.ended"]), 0)
    );
}

#[test]
fn a_webhook_that_is_gone_is_disabled_until_a_test_succeeds() {
    let (world, node) = open_world();
    let (hook, other) = (Hook::of(&node.guest()), node.guest());
    hook.receiver.answer_with(mocks::Answer::status(410));
    for _ in 0..2 {
        Game::challenge(&other, &hook.owner, json!({}));
        settle(&world);
    }
    assert_eq!(
        (hook.notices().list().len(), &hook.listed()["enabled"]),
        (1, &json!(false))
    );

    hook.receiver.answer_with(mocks::Answer::status(204));
    hook.ping();
    settle(&world);
    let listed = hook.listed();
    assert!(
        listed["enabled"] == true && listed["last_error"].is_null() && listed["secret"].is_null()
    );
    assert_eq!(listed["last_attempt_at"].time(), world.now());
}

#[test]
fn two_nodes_send_each_notice_once_and_a_receiver_that_hangs_delays_no_other() {
    let world = World::new();
    let nodes = [(); 2].map(|()| world.node(&[Receiver::ALLOW, UNLIMITED[0]]));
    let (stuck, hooks) = (
        Hook::of(&nodes[0].guest()),
        at_once(4, |index| Hook::of(&nodes[index % 2].guest())),
    );
    stuck.receiver.answer_with(mocks::Answer::Hang);
    stuck.ping();
    stuck.ping();
    stuck.receiver.wait_for(1);

    at_once(4, |index| (0..25).for_each(|_| hooks[index].ping()));
    eventually("only the stuck ones are left", || {
        world.db.count("outbox") == 2
    });
    assert!(
        hooks
            .iter()
            .all(|hook| hook.receiver.received().len() == 25)
    );
}

#[test]
fn an_endpoint_that_has_failed_is_tried_while_slow_ones_fill_half_of_the_room() {
    let world = World::new();
    // With so few files, a node sends to 64 endpoints at once.
    let node = Process::with_256_files(&world.command(&[Receiver::ALLOW, UNLIMITED[0]]));
    let failed = Hook::of(&node.guest());
    let slow = [(); 33].map(|()| Hook::of(&node.guest()));
    world.db.run(&format!(
        "UPDATE endpoints SET failing_since = now() WHERE id = '{}'",
        failed.created["id"].text()
    ));
    for hook in &slow {
        hook.receiver.answer_with(mocks::Answer::Hang);
        hook.ping();
    }
    for hook in &slow {
        hook.receiver.wait_for(1);
    }
    failed.ping();
    failed.receiver.wait_for(1);
    assert_eq!(world.db.count("endpoints WHERE last_error IS NOT NULL"), 0);
}

#[test]
fn a_notice_survives_kill_9_in_the_middle_of_its_delivery() {
    let world = World::new();
    let mut first = Process::serve(&mut world.command(&[Receiver::ALLOW]));
    let hook = Hook::of(&first.guest());
    hook.receiver.answer_with(mocks::Answer::Hang);
    Game::challenge(&first.guest(), &hook.owner, json!({}));
    hook.receiver.wait_for(1);
    first.stop(Signal::SIGKILL);

    hook.receiver.answer_with(mocks::Answer::status(200));
    world.jump(120);
    let _after_the_lease = world.node(&[Receiver::ALLOW]);
    let sent = hook.receiver.wait_for(2);
    assert_eq!(sent[0].header("webhook-id"), sent[1].header("webhook-id"));
}

#[test]
fn a_personal_token_reads_no_webhooks_url_and_its_own_webhooks_end_with_it() {
    let (_world, node) = open_world();
    let linh = node.register("linh");
    let [leaked, other] = [(); 2].map(|()| linh.with_personal_token());
    let url = "https://me:hunter2@chat.example/hooks/hunter2?key=hunter2";
    let [by_login, by_leaked, by_other] = [&linh, &leaked, &other]
        .map(|caller| caller.post("/v1/me/webhooks", json!({"url": url})).is(201));
    let listed = |caller: &Client, field| caller.get("/v1/me/webhooks").ok()["items"].each(field);
    assert_eq!(listed(&linh, "url"), json!(vec![url; 3]));
    assert_eq!(
        listed(&leaked, "url"),
        json!(vec!["https://chat.example/…"; 3])
    );
    leaked.get("/v1/me/export").refused("forbidden");

    linh.delete(&format!("/v1/me/tokens/{}", by_leaked["token_id"].text()))
        .is(204);
    leaked.get("/v1/me/webhooks").refused("unauthenticated");
    assert_eq!(listed(&linh, "id"), json!([by_other["id"], by_login["id"]]));
}

#[test]
fn webhooks_are_five_at_most_their_owners_alone_and_gone_after_a_reset_or_an_erasure() {
    let (world, node) = open_world();
    let (linh, stranger) = (node.register("linh"), node.guest());
    for url in [
        "ftp://example.com/",
        "nonsense",
        "http://10.0.0.1/",
        "http://[::1]/",
        "http://0x7f000002/",
    ] {
        linh.post("/v1/me/webhooks", json!({"url": url}))
            .invalid("url");
    }
    let hook = Hook::of(&linh);
    let add = || {
        linh.post(
            "/v1/me/webhooks",
            json!({"url": hook.receiver.url() + "?key=hunter2", "format": "Slack"}),
        )
    };
    assert_eq!(
        outcomes(&at_once(5, |_| add()))[..2],
        ["limit_reached", "ok"]
    );
    let export = linh.get("/v1/me/export");
    assert!(
        export.body["webhooks"].list().len() == 5
            && !export.text.contains("hunter2")
            && !export.text.contains("whsec_")
    );

    let path = format!("/v1/me/webhooks/{}", hook.created["id"].text());
    stranger.act(&format!("{path}/test")).refused("not_found");
    stranger.delete(&path).refused("not_found");
    linh.delete(&path).is(204);
    run(
        &mut world.command(&["account", "reset-password", "linh"]),
        b"",
    )
    .unwrap();
    assert_eq!(world.db.count("endpoints"), 0);

    let (leaving, staying) = (Hook::of(&node.register("Zebulon")), Hook::of(&stranger));
    staying.receiver.answer_with(mocks::Answer::status(500));
    Game::challenge(&leaving.owner, &stranger, json!({}));
    settle(&world);
    leaving.owner.delete("/v1/me").is(204);
    assert!(!world.db.contents().to_lowercase().contains("zebulon"));
    world.advance(10);
    settle(&world);
    assert!(
        staying.notices()[1]["data"]["opponent"]["username"]
            .text()
            .starts_with("deleted-")
    );
    assert_eq!(world.db.count("endpoints"), 1);
}

fn with_push(world: &World, providers: &Providers) -> Node {
    world.node(&Vec::from_iter(
        providers.flags().iter().map(String::as_str),
    ))
}

#[test]
fn a_push_has_the_devices_language_and_a_badge_and_replaces_the_last_of_its_match() {
    let (world, providers) = (World::new(), Providers::start());
    let node = with_push(&world, &providers);
    let (linh, minh) = (node.register("linh"), node.register("minh"));
    linh.put(
        "/v1/me/device",
        json!({"provider": "fcm", "fid": "cW8xZ2hKTk1qR2u5bXo3Ag", "language": "VI"}),
    )
    .is(204);
    linh.again()
        .put(
            "/v1/me/device",
            json!({"provider": "apns", "token": "ab".repeat(32)}),
        )
        .is(204);
    let games = [(); 2].map(|()| {
        (
            Game::start(&linh, &minh, json!({"first_dealer": "opponent"})),
            settle(&world),
        )
            .0
    });
    games[0].act(1, "/resign").ok();
    settle(&world);

    let [android, apple] = ["fcm", "apns"].map(|name| {
        Vec::from_iter(
            providers
                .pushes()
                .into_iter()
                .filter(|push| push.provider == name),
        )
    });
    for pushes in [&android, &apple] {
        assert_eq!(
            Vec::from_iter(pushes.iter().map(|push| push.badge)),
            [1, 2, 1]
        );
        assert_eq!(
            pushes[0].data,
            json!({"type": "match.your_turn", "match_id": games[0].id, "version": "3"})
        );
        assert!(
            pushes[0].collapse_key == pushes[2].collapse_key
                && pushes[0].collapse_key != pushes[1].collapse_key
        );
    }
    assert!(android[0].is_fid && !android[0].title.is_ascii() && apple[0].title.is_ascii());
}

#[test]
fn a_device_gets_nothing_once_its_login_has_ended_or_its_token_has_moved_or_died() {
    let (world, providers) = (World::new(), Providers::start());
    let node = with_push(&world, &providers);
    let register = |caller: &Client, token: &str| {
        caller.put("/v1/me/device", json!({"provider": "fcm", "token": token}))
    };
    let signed_out = node.register("linh");
    let [former_owner, new_owner, uninstalled, opted_out, caller] = [(); 5].map(|()| node.guest());
    for (owner, token) in [
        (&signed_out, "a"),
        (&former_owner, "b"),
        (&new_owner, "b"),
        (&uninstalled, "c"),
        (&opted_out, "d"),
    ] {
        register(owner, &token.repeat(100)).is(204);
    }
    providers.answer_with("fcm", mocks::Answer::status(503));
    Game::challenge(&caller, &signed_out, json!({}));
    settle(&world);
    signed_out.act("/v1/auth/logout").is(204);
    opted_out.delete("/v1/me/device").is(204);
    providers.recover();
    providers.unregister(&"c".repeat(100));
    world.advance(60);

    let games = [
        &signed_out,
        &former_owner,
        &new_owner,
        &uninstalled,
        &opted_out,
    ]
    .map(|owner| Game::challenge(&caller, owner, json!({})));
    settle(&world);
    assert_eq!(
        Vec::from_iter(
            providers
                .pushes()
                .iter()
                .map(|push| push.data["match_id"].clone())
        ),
        [games[2].id.clone()]
    );
    assert_eq!(world.db.count("endpoints"), 1);

    caller
        .put("/v1/me/device", json!({"provider": "fcm"}))
        .invalid("token");
    caller
        .put("/v1/me/device", json!({"provider": "apns", "fid": "x"}))
        .invalid("fid");
    caller
        .put(
            "/v1/me/device",
            json!({"provider": "apns", "token": "../x"}),
        )
        .invalid("token");
    register(&caller.at(&world.node(&[])), "e").invalid("provider");
}

#[test]
fn push_credentials_that_the_provider_refuses_stop_the_start() {
    let (world, providers) = (World::new(), Providers::start());
    providers.revoke_keys();
    fails_with(world.command(&[]).args(providers.flags()), "PREFERENCE_");
}

#[test]
fn a_push_that_apple_failed_on_waits_without_holding_up_the_next() {
    let (world, providers) = (World::new(), Providers::start());
    let node = with_push(&world, &providers);
    let (linh, minh) = (node.guest(), node.guest());
    linh.put(
        "/v1/me/device",
        json!({"provider": "apns", "token": "ab".repeat(32)}),
    )
    .is(204);
    providers.answer_with("apns", mocks::Answer::status(503));
    Game::challenge(&minh, &linh, json!({}));
    settle(&world);
    providers.recover();

    Game::challenge(&minh, &linh, json!({}));
    for (seconds, pushes) in [(0, 1), (890, 1), (20, 2)] {
        world.advance(seconds);
        providers.set_time(world.now());
        settle(&world);
        assert_eq!(providers.pushes().len(), pushes);
    }
}
