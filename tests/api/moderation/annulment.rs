//! The report of farming, and taking changes of rating back.

use super::{moderate, moderator, queue};
use crate::{leagues::Club, support::*};

fn win(winner: &Client, loser: &Client) -> Game {
    let game = Game::start(winner, loser, json!({"rated": true}));
    game.act(1, "/resign").ok();
    game
}

fn rating(player: &Client) -> i64 {
    player.get("/v1/players/me").ok()["rating"].number()
}

fn is_ranked(player: &Client) -> bool {
    let board = player.walk("/v1/leaderboard", 100, || ());
    board
        .list()
        .iter()
        .any(|row| row["player"]["id"] == player.id)
}

/// Checks that each entry of a rating history starts where the last ended, and returns the entries.
#[track_caller]
fn unbroken_history(player: &Client) -> Value {
    let history = player.walk("/v1/players/me/ratings", 7, || ());
    let mut rating = json!(1500);
    for entry in history.list().iter().rev() {
        assert_eq!(entry["before"], rating, "{history}");
        rating = entry["after"].clone();
    }
    assert_eq!(player.get("/v1/players/me").ok()["rating"], rating);
    history
}

#[test]
fn a_farm_is_reported_with_its_start_hides_nobody_and_one_request_undoes_it() {
    let (world, node) = World::with_node();
    let thanh = moderator(&world, &node);
    let farmer = node.register("farmer");
    let sheep = Vec::from_iter((0..6).map(|number| node.register(&format!("sheep{number}"))));
    let began = world.now();
    for loser in sheep.iter().cycle().take(18) {
        win(&farmer, loser);
        assert!(is_ranked(&farmer));
        world.advance(60);
    }
    assert!(rating(&farmer) > 1900);
    let reports = queue(&thanh);
    assert_eq!(reports.each("reason"), json!(["farming"]));
    assert_eq!(reports[0]["player"]["id"], farmer.id);
    assert_eq!(reports[0]["since"].time(), began);

    let body = json!({"reason": "Farming", "since": reports[0]["since"]});
    let count = |query: &str| {
        let path = format!("/v1/moderation/players/farmer/annulment-preview{query}");
        thanh.get(&path).ok()["matches"].number()
    };
    let later = (began + chrono::TimeDelta::seconds(90)).format("%FT%TZ");
    assert_eq!(count(&format!("?since={later}")), 16);
    for annulled in [18, 0] {
        assert_eq!(count(""), annulled);
        let answer = thanh.post("/v1/moderation/players/farmer/annul", body.clone());
        assert_eq!(answer.ok()["annulled"], annulled);
    }
    for player in sheep.iter().chain([&farmer]) {
        let now = player.get("/v1/players/me").ok();
        assert_eq!([&now["rating"], &now["rated_matches"]], [1500, 0]);
        unbroken_history(player);
    }
    assert_eq!(node.get("/v1/leaderboard").ok()["items"], json!([]));
}

#[test]
fn an_annulment_does_not_give_back_what_later_matches_already_have() {
    let world = World::new();
    let node = world.node(UNLIMITED);
    let thanh = moderator(&world, &node);
    let [cheat, victim, victor] = ["cheat", "victim", "victor"].map(|name| node.register(name));
    let games = [win(&cheat, &victim), win(&victor, &cheat)];
    for round in 0..6 {
        for player in [&victim, &victor] {
            let [weak, strong] = ["weak", "strong"]
                .map(|kind| node.register(&format!("{kind}{round}{}", player.name)));
            win(player, &weak);
            win(&strong, player);
        }
    }
    assert!((1400..1500).contains(&rating(&victim)));
    assert!((1501..1600).contains(&rating(&victor)));

    for game in &games {
        moderate(&thanh, &format!("/matches/{}/annul", game.id)).ok();
    }
    for player in [&victim, &victor] {
        assert_eq!(unbroken_history(player)[0]["after"], 1500);
    }
}

#[test]
fn a_farm_loses_its_gain_in_whichever_order_it_is_annulled() {
    let world = World::new();
    let node = world.node(UNLIMITED);
    let thanh = moderator(&world, &node);
    for order in ["012", "021", "102", "120", "201", "210"] {
        let players = ["farmer", "sheep"].map(|name| node.register(&format!("{name}{order}")));
        let games = [(); 3].map(|()| win(&players[0], &players[1]));
        for digit in order.bytes() {
            let game = &games[usize::from(digit - b'0')];
            moderate(&thanh, &format!("/matches/{}/annul", game.id)).ok();
        }
        assert_eq!(players.each_ref().map(rating), [1500; 2], "{order}");
    }
}

#[test]
fn a_history_keeps_its_packed_matches_when_all_are_annulled() {
    let (world, node) = World::with_node();
    let thanh = moderator(&world, &node);
    let linh = node.register("linh");
    let game = win(&linh, &node.register("minh"));
    moderate(&thanh, &format!("/matches/{}/annul", game.id)).ok();
    crate::packing::pack_all(&world).unwrap();
    let history = linh.walk("/v1/players/me/ratings", 1, || ());
    assert_eq!(history.each("after"), json!([1500, 1662]));
}

#[test]
fn ordinary_wins_are_no_farming() {
    let (world, node) = World::with_node();
    let [linh, old] = ["linh", "old"].map(|name| node.register(name));
    let four_unplayed_wins = |loser: &Client| (0..4).for_each(|_| drop(win(&linh, loser)));
    four_unplayed_wins(&old);
    world.advance(DAY);
    four_unplayed_wins(&old);
    world.advance(6 * DAY);

    let [new, erased] = ["new", "erased"].map(|name| node.register(name));
    four_unplayed_wins(&new);
    win(&linh, &old);
    Game::start(&linh, &new, json!({})).act(1, "/resign").ok();
    let played = Game::start(&linh, &new, json!({"rated": true}));
    played.steps(20);
    played.act(1, "/resign").ok();
    let club = Club::open(&linh, json!({"rated": true})).with([linh.clone(), new.clone(), old]);
    linh.act(&club.path("/start")).ok();
    new.act(&club.path("/leave")).ok();
    Game::start(&linh, &erased, json!({"rated": true}));
    erased.delete("/v1/me").is(204);
    win(
        &linh.at(&world.node(UNLIMITED)),
        &new.at(&world.node(UNLIMITED)),
    );
    assert_eq!(world.db.count("reports"), 0);

    let settings = json!({"rated": true, "turn_seconds": 60});
    let on_turn = |game: &Game| game.view(0)["turn"]["seat"] == 1;
    let timed = Game::start(&linh, &new, settings);
    while !on_turn(&timed) {
        timed.step();
    }
    world.advance(61);
    assert_eq!(timed.view(0)["result"]["reason"], "timeout");
    assert_eq!(world.db.count("reports"), 1);
}

#[test]
fn an_annulment_leaves_history_and_stats_as_they_were_and_verify_and_rebuild_agree() {
    let (world, [one, two]) = World::with_two_nodes();
    let thanh = moderator(&world, &one);
    let [linh, minh] = ["linh", "minh"].map(|name| one.register(name));
    let annul = |game: &Game| moderate(&thanh, &format!("/matches/{}/annul", game.id));
    let unrated = Game::start(&linh, &minh, json!({}));
    annul(&unrated).refused("match_not_finished");
    unrated.act(0, "/resign").ok();
    annul(&unrated).refused("match_not_rated");
    let everything = json!({"reason": "I lost", "since": "2000-01-01"});
    for own in [
        annul(&win(&one.register("hoa"), &thanh)),
        thanh.post("/v1/moderation/players/me/annul", everything),
    ] {
        assert_eq!(own.refused("forbidden")["reason"], "own_matches");
    }

    let first = win(&linh, &minh);
    win(&linh, &minh);
    two.get(&first.path("")).ok();
    let before = unbroken_history(&linh);
    let stats = one.get("/v1/players/linh/stats").ok();
    world.advance(60);
    for _ in 0..2 {
        assert_eq!(annul(&first).ok()["annulled"], true);
    }
    for player in [&linh, &minh] {
        let actions = player.get("/v1/me/export").ok()["moderation_actions"].take();
        assert_eq!(actions.each("match_id"), json!([first.id]));
    }
    assert_eq!(
        two.get(&first.path("/record")).ok()["match"]["annulled"],
        true
    );
    assert_eq!(
        two.get(&first.path("")).ok()["players"].each("rating_after"),
        json!([1662, 1338])
    );
    let rating = before[0]["after"].number();
    let entry = json!({"match_id": first.id, "at": world.now(), "before": rating, "after": rating - 162, "annulment": true});
    assert_eq!(
        unbroken_history(&linh),
        json!([entry, before[0], before[1]])
    );
    assert_eq!(linh.get("/v1/players/me").ok()["rated_matches"], 1);
    assert_eq!(one.get("/v1/players/linh/stats").ok(), stats);
    let during = |bound| {
        one.get(&format!(
            "/v1/players/linh/ratings?{bound}={}",
            json!(world.now()).text()
        ))
        .ok()["items"]
            .take()
    };
    assert_eq!([during("since"), during("until")], [json!([entry]), before]);

    win(&linh, &minh);
    let history = unbroken_history(&linh);
    drop([one, two]);
    run(&mut world.command(&["verify"]), b"").unwrap();
    world.db.run("UPDATE reversals SET rating_after = 7");
    assert!(
        run(&mut world.command(&["verify"]), b"")
            .unwrap_err()
            .contains("reversals")
    );
    run(&mut world.command(&["rebuild"]), b"").unwrap();
    assert_eq!(unbroken_history(&linh.at(&world.node(&[]))), history);
}

#[test]
fn annulments_that_race_with_finishes_and_each_other_keep_every_history_unbroken() {
    let world = World::new();
    let nodes = [world.node(UNLIMITED), world.node(UNLIMITED)];
    let thanh = moderator(&world, &nodes[0]);
    let players = ["linh", "minh", "hoa"].map(|name| nodes[0].register(name));
    let everything = json!({"reason": "Race", "since": "2000-01-01"});
    at_once(5, |thread| {
        let node = &nodes[thread % 2];
        for round in 0..8 {
            if thread < 3 {
                let game = win(
                    &players[thread].at(node),
                    &players[(thread + 1) % 3].at(node),
                );
                if round % 2 == 0 {
                    moderate(&thanh.at(node), &format!("/matches/{}/annul", game.id)).ok();
                }
            } else {
                eventually("more matches have finished", || {
                    world.db.count("finishes") > 2 * round
                });
                thanh
                    .at(node)
                    .post("/v1/moderation/players/linh/annul", everything.clone())
                    .ok();
            }
        }
    });
    let entries: usize = players
        .iter()
        .map(|player| unbroken_history(player).list().len())
        .sum();
    assert_eq!(entries as i64, 2 * (24 + world.db.count("annulments")));
    run(&mut world.command(&["verify"]), b"").unwrap();
}
