//! The `reason` that names the cause of an error whose code has several.

use crate::support::*;

#[track_caller]
fn reason(answer: Answer, code: &str) -> Value {
    answer.refused(code)["reason"].clone()
}

#[test]
fn a_refusal_to_play_says_why() {
    let (_world, node) = World::with_node();
    let [linh, minh, leaver] = [(); 3].map(|()| node.guest());
    assert_eq!(
        reason(
            linh.post("/v1/matches", json!({"rated": true})),
            "forbidden"
        ),
        "guest"
    );
    let challenge = Game::challenge(&linh, &minh, json!({}));
    assert_eq!(
        reason(leaver.act(&challenge.path("/join")), "forbidden"),
        "not_invited"
    );
    assert_eq!(
        reason(linh.with_personal_token().get("/v1/me/logins"), "forbidden"),
        "personal_token"
    );

    let challenge_minh = || linh.post("/v1/matches", json!({"opponent": minh.id}));
    (0..4).for_each(|_| drop(challenge_minh().is(201)));
    assert_eq!(reason(challenge_minh(), "limit_reached"), "challenges");
    minh.put(&format!("/v1/me/blocks/{}", linh.id), json!({}))
        .is(204);
    assert_eq!(reason(challenge_minh(), "forbidden"), "blocked");
}

#[test]
fn a_refused_name_has_its_reason_and_where_possible_a_suggestion() {
    let (_world, node) = World::with_node();
    for (name, reason, suggestion) in [
        ("a", "too_short", None),
        (&"a".repeat(33), "too_long", None),
        ("Nguyễn Thị Hòa", "space", Some("Nguyễn_Thị_Hòa")),
        ("O'Brien", "character", Some("OBrien")),
        ("pаypal", "mixed_scripts", None),
        ("bot-x", "reserved", None),
    ] {
        let body = json!({"username": name, "password": PASSWORD});
        let problem = node
            .post("/v1/auth/register", body)
            .refused("invalid_field");
        assert_eq!(
            [&problem["field"], &problem["reason"]],
            ["username", reason],
            "{name}"
        );
        assert_eq!(problem["suggestion"].as_str(), suggestion, "{name}");
    }
}
