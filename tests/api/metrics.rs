//! Prometheus metrics.

use crate::support::*;

#[test]
fn metrics_have_an_address_of_their_own_and_labels_that_no_caller_can_multiply() {
    let world = World::new();
    let node = world.node(&["--metrics-listen=127.0.0.1:0"]);
    let url = format!("http://{}", node.server.app.config.metrics_listen.unwrap());
    let scrape = || {
        Client::nobody(&url)
            .open("GET", "/metrics", Vec::new())
            .unwrap()
            .text()
            .unwrap()
    };
    let game = Game::new(&node, json!({}));
    game.steps(3);
    let _stream = node.stream(&game.path("/stream"));
    node.get("/metrics").refused("not_found");
    node.send("INVENTED", "/another/invention", "")
        .refused("not_found");

    let text = scrape();
    for line in [
        r#"requests_total{route="/v1/matches/{id}/moves",method="POST",status="200"} 3"#,
        r#"requests_total{route="",method="other",status="404"} 1"#,
        "move_seconds_count 3",
        "batch_size_count 3",
        "streams 1",
        "database_up 1",
        "overdue_matches 0",
        "outbox_age_seconds 0",
    ] {
        assert!(
            text.contains(&format!("\npreference_{line}\n")),
            "{line} in {text}"
        );
    }
    assert!(!text.contains(&game.id) && !text.contains("nvent"));

    let mut holder = world.db.connect();
    holder
        .batch_execute("BEGIN; SELECT FROM matches FOR UPDATE")
        .unwrap();
    world.advance(4 * DAY);
    assert!(scrape().contains("\npreference_overdue_matches 1\n"));
    world.db.set_reachable(false);
    assert!(scrape().contains("\npreference_database_up 0\n"));
}
