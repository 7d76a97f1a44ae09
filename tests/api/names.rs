//! One name, as any keyboard types it, is one account.

use crate::support::*;

const PASSWORD: &str = "correct horse";

fn register(node: &Client, name: &str) -> Answer {
    let body = json!({"username": name, "password": PASSWORD});
    node.post("/v1/auth/register", body)
}

fn name_at(node: &Client, spelling: &str) -> Value {
    node.get(&format!("/v1/players/{spelling}")).body["username"].clone()
}

#[test]
fn another_spelling_signs_in_and_cannot_be_registered() {
    let (_world, node) = World::with_node();
    for (name, other) in [
        ("Thị_Hòa", "Thị_Hoà"),
        ("Thuỷ", "THỦY"),
        ("Khỏe", "Khoẻ"),
        ("Đức", "Ðức"),
        ("Yılmaz", "YILMAZ"),
        ("İpek", "ipek"),
        ("Ștefan", "Ştefan"),
        ("علی", "علي"),
    ] {
        register(&node, name).is(201);
        register(&node, other).refused("username_taken");
        assert_eq!(
            node.login(other, PASSWORD).ok()["account"]["username"],
            name
        );
        assert_eq!(name_at(&node, other), name);
    }
    for name in ["Hoa", "Hòa", "Hóa", "Hoằng", "Stefan", "Duc"] {
        register(&node, name).is(201);
    }
}

#[test]
fn a_name_signs_in_as_it_was_typed_before_its_suggestion_was_taken() {
    let (_world, node) = World::with_node();
    for typed in ["Nguyễn Văn  Hùng", "Sean O'Neil"] {
        let suggestion = register(&node, typed).refused("invalid_field")["suggestion"].take();
        let account = register(&node, suggestion.text()).is(201)["account"].take();
        assert_eq!(node.login(typed, PASSWORD).ok()["account"], account);
        node.login(typed, "another password")
            .refused("invalid_credentials");
    }
}

#[test]
fn of_two_spellings_that_register_at_once_one_wins() {
    let (_world, nodes) = World::with_two_nodes();
    let answers = at_once(2, |index| register(&nodes[index], ["Hòa", "Hoà"][index]));
    assert_eq!(outcomes(&answers), ["ok", "username_taken"]);
}

#[test]
fn accounts_that_already_share_a_name_each_keep_their_spelling() {
    let (world, node) = World::with_node();
    register(&node, "Hòa_Thúy").is(201);
    register(&node, "other").is(201);
    world.db.run(
        "UPDATE accounts SET username = 'Hoà_Thuý', name_key = 'hoà_thuý' WHERE username = 'other'",
    );
    for name in ["Hòa_Thúy", "Hoà_Thuý"] {
        assert_eq!(node.login(name, PASSWORD).ok()["account"]["username"], name);
    }
    node.login("Hòa_Thuý", PASSWORD)
        .refused("invalid_credentials");
    register(&node, "Hòa_Thuý").refused("username_taken");
}

#[test]
fn signing_in_ignores_whatever_token_is_attached() {
    let (world, node) = World::with_node();
    let expired = node
        .signed_in(register(&node, "linh").is(201))
        .token("access_token");
    world.advance(3600);
    for token in [expired.as_str(), "null", ""] {
        let client = node.bearing(token);
        let tokens = client.login("linh", PASSWORD).ok();
        let body = json!({"refresh_token": tokens["refresh_token"]});
        client.post("/v1/auth/refresh", body).ok();
        client.act("/v1/auth/guest").is(201);
    }
}
