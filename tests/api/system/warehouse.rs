//! The DuckDB recipe, `examples/warehouse.py`.

use std::fs;

use crate::{
    feed::Reader,
    moderation::moderate,
    support::{warehouse::Warehouse, *},
};

#[test]
#[ignore = "needs DuckDB; scripts/test runs it"]
fn the_example_keeps_a_duckdb_file_equal_to_the_server_even_through_a_restore() {
    let (world, warehouse) = (World::new(), Warehouse::new());
    let node = world.node(UNLIMITED);
    let service = node.with_service_key(&world.db, &["studio", "--moderate"]);
    warehouse.assert_equal_after_sync(&service);

    let [linh, minh, number] = ["Nguyễn_Linh", "minh", "007"].map(|name| node.register(name));
    let guest = node.guest();
    let finish = |one, other, settings| {
        let game = Game::start(one, other, settings);
        game.act(1, "/resign").ok();
        game.id
    };
    let rated = finish(&linh, &minh, json!({"rated": true}));
    finish(&guest, &number, json!({"private": true}));
    warehouse.assert_equal_after_sync(&service);
    let dump = world.command(&["backup", "-"]).output().unwrap().stdout;

    let has_name =
        || String::from_utf8_lossy(&fs::read(&warehouse.file).unwrap()).contains("Nguyễn_Linh");
    assert!(has_name());
    moderate(&service, &format!("/matches/{rated}/annul")).ok();
    minh.patch("/v1/me", json!({"username": "minh2"})).ok();
    guest
        .post(
            "/v1/me/upgrade",
            json!({"username": "hoa", "password": PASSWORD}),
        )
        .ok();
    finish(&minh, &number, json!({"rated": true}));
    linh.delete("/v1/me").is(204);
    Reader::new(&node).news();
    warehouse.assert_equal_after_sync(&service);
    assert!(!has_name());
    let ahead = Warehouse::new();
    ahead.assert_equal_after_sync(&service);

    let restored = World::empty();
    restored.db.load(&dump);
    let node = restored.node(UNLIMITED);
    let service = service.at(&node);
    let kept = service.get("/v1/changes").ok().list()[0]["sequence"].clone();
    warehouse.assert_equal_after_sync(&service);

    // This copy has a match that the restored server has not, though no change that it has read is gone.
    ahead.rewind_feed_to(&kept);
    ahead.assert_equal_after_sync(&service);
}
