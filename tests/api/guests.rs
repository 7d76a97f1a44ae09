//! A guest who can no longer sign in leaves the game.

use crate::support::*;

/// A guest's matches, none of which can end on time.
struct Open {
    active: Game,
    waiting: Game,
}

impl Open {
    fn new(guest: &Client, opponent: &Client) -> Self {
        Self {
            active: Game::start(guest, opponent, json!({"turn_seconds": 0})),
            waiting: Game::offer(guest, opponent, json!({"turn_seconds": 0})),
        }
    }

    fn reasons(&self, node: &Client) -> Value {
        let reason = |game: &Game| node.get(&game.path("")).ok()["result"]["reason"].take();
        json!([reason(&self.active), reason(&self.waiting)])
    }
}

fn is_found(node: &Client, player: &Client) -> bool {
    let found = node
        .get(&format!("/v1/players?search={}", player.name))
        .ok();
    !found.list().is_empty()
}

#[test]
fn a_guest_who_signs_out_resigns_and_can_no_longer_be_found_or_challenged() {
    let (world, node) = World::with_node();
    let minh = node.register("minh");
    for by_id in [false, true] {
        let guest = node.guest();
        let open = Open::new(&guest, &minh);
        assert!(is_found(&node, &guest));
        if by_id {
            let login = guest.get("/v1/me/logins").ok()["items"][0]["id"].take();
            guest
                .delete(&format!("/v1/me/logins/{}", login.text()))
                .is(204);
        } else {
            guest.act("/v1/auth/logout").is(204);
        }
        assert_eq!(open.reasons(&node), json!(["resignation", "withdrawn"]));
        assert!(!is_found(&node, &guest));
        let problem = open.active.act(1, "/rematch").refused("forbidden");
        assert_eq!(problem["reason"], "opponent_gone");
    }
    assert_eq!(node.get("/v1/stats").ok()["players"], 1);
    assert_eq!(node.export("").list().len(), 2);
    run(&mut world.command(&["verify"]), b"").unwrap();
}

#[test]
fn a_player_who_has_another_way_in_signs_out_and_keeps_every_match() {
    let (_world, node) = World::with_node();
    let minh = node.register("minh");
    let guest = node.guest();
    guest.with_personal_token();
    for player in [guest, node.register("linh")] {
        let open = Open::new(&player, &minh);
        player.act("/v1/auth/logout").is(204);
        assert_eq!(open.reasons(&node), json!([null, null]));
        assert!(is_found(&node, &player));
    }
    assert_eq!(node.get("/v1/stats").ok()["players"], 3);
}

#[test]
fn a_guest_whose_last_login_lapses_resigns() {
    let (world, node) = World::with_node();
    let minh = node.register("minh");
    let gone = node.guest();
    let staying = node.guest();
    let lost = Open::new(&gone, &minh);
    let kept = Open::new(&staying, &minh);
    world.advance(200 * DAY);
    staying.get("/v1/me").ok();
    world.advance(166 * DAY);

    // A node looks for lapsed logins as soon as it starts.
    let node = world.node(&[]);
    eventually("the guest has resigned", || {
        lost.reasons(&node)[0] == "resignation"
    });
    assert!(kept.reasons(&node)[0].is_null());
    assert!(!is_found(&node, &gone) && is_found(&node, &staying));
    assert_eq!(node.get("/v1/stats").ok()["players"], 2);
}
