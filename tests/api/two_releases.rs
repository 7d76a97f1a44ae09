//! A node of the first release beside a current one. These tests play the older node in SQL: its
//! connections are named `preference`, and its beats record no format.

use crate::support::{mocks::Issuer, *};

const OLD_BEAT: &str = "INSERT INTO nodes SELECT '00000000-0000-0000-0000-000000000001', now()
    ON CONFLICT (id) DO UPDATE SET seen_at = excluded.seen_at";

const OLD_WRITES: [&str; 7] = [
    "UPDATE heartbeat SET at = at",
    "UPDATE matches SET version = version",
    "UPDATE accounts SET username = username",
    "UPDATE logins SET last_used_at = last_used_at",
    "DELETE FROM blocks",
    "DELETE FROM personal_tokens",
    "DELETE FROM endpoints",
];

fn old_node(world: &World) -> postgres::Client {
    let mut conn = world.db.connect();
    conn.batch_execute("SET application_name = 'preference'")
        .unwrap();
    conn
}

/// Makes the older node count as serving, or not, however long the test takes.
fn set_serving(world: &World, is_serving: bool) {
    let hours = if is_serving { 1 } else { -1 };
    world.db.run(&format!(
        "UPDATE nodes SET seen_at = now() + interval '{hours} hours' WHERE format = 1"
    ));
}

#[test]
fn new_features_wait_for_an_older_node_and_their_first_use_shuts_it_out() {
    let (world, node) = World::with_node();
    let mut old = old_node(&world);
    old.batch_execute(OLD_BEAT).unwrap();
    set_serving(&world, true);

    let linh = node.register("linh");
    let game = Game::start(&linh, &node.guest(), json!({"auto_play": true}));
    let offer = Game::offer(&node.guest(), &linh, json!({}));
    let rule = json!({"follow": "cheapest"});
    let new_features = || {
        [
            linh.put(&game.path("/plan"), rule.clone()),
            linh.post("/v1/matches", rule.clone()),
            linh.post(&offer.path("/join"), rule.clone()),
            linh.post("/v1/matches/quick", json!({"allow_vacation": false})),
            linh.put("/v1/me/vacation", json!({"until": world.in_seconds(DAY)})),
            linh.patch("/v1/me/settings", json!({"muted": ["match.ended"]})),
            linh.post("/v1/matches", json!({"unlisted": true})),
            linh.post("/v1/leagues", json!({"name": "Club"})),
            linh.post(&game.path("/messages"), json!({"text": "Hello"})),
            linh.put(&format!("/v1/me/friends/{}", game.players[1].id), json!({})),
        ]
    };
    for answer in new_features() {
        let problem = answer.refused("unavailable");
        assert!(problem["detail"].text().contains("upgrade"), "{problem}");
    }

    // What the first release could do raises nothing, even once the older node has gone quiet.
    set_serving(&world, false);
    game.steps(2);
    linh.delete(&game.path("/plan")).ok();
    linh.get("/v1/me/settings").ok();
    linh.delete("/v1/me/vacation").ok();
    for write in OLD_WRITES {
        old.batch_execute(write).unwrap();
    }

    assert_eq!(outcomes(&new_features()), ["ok"; 10]);
    for write in OLD_WRITES.into_iter().chain([OLD_BEAT]) {
        let error = old.batch_execute(write).unwrap_err();
        assert_eq!(
            error.as_db_error().unwrap().message(),
            "this node is too old for the database: upgrade it",
            "{write}"
        );
    }
    // An older node whose connections the operator has renamed is still known by its beats.
    assert!(world.db.connect().batch_execute(OLD_BEAT).is_err());
    game.steps(2);
}

#[test]
fn a_guest_who_signed_out_on_an_older_node_resigns_once_that_node_is_shut_out() {
    let (world, node) = World::with_node();
    let game = Game::new(&node, json!({}));
    let sign_out = format!(
        "DELETE FROM logins WHERE account_id = '{}'",
        game.players[0].id
    );
    old_node(&world).batch_execute(&sign_out).unwrap();

    game.players[1]
        .patch("/v1/me/settings", json!({"auto_play": true}))
        .ok();
    eventually("the guest has resigned", || {
        game.view(1)["result"] == json!({"reason": "resignation", "winner": 1})
    });
}

#[test]
fn identities_wait_for_an_older_node_which_would_not_erase_them() {
    let world = World::new();
    let issuer = Issuer::start("acme");
    let node = world.node(&[&issuer.flag()]);
    let mut old = old_node(&world);
    old.batch_execute(OLD_BEAT).unwrap();
    set_serving(&world, true);
    let guest = node.guest();
    let [first, second] = ["1", "2"].map(|subject| issuer.credentials(&node, subject));
    let use_identities = || {
        [
            node.post("/v1/auth/identity", first.clone()),
            guest.post("/v1/me/identities", second.clone()),
        ]
    };
    assert_eq!(outcomes(&use_identities()), ["unavailable"; 2]);

    set_serving(&world, false);
    let forged = issuer.forge(&node, "1", |_| "forged".into());
    node.post("/v1/auth/identity", forged)
        .refused("invalid_credentials");
    old.batch_execute(OLD_WRITES[2]).unwrap();
    assert_eq!(outcomes(&use_identities()), ["ok"; 2]);
    assert!(old.batch_execute(OLD_WRITES[2]).is_err());
}
