//! Vacation, which stops a player's clocks in slow matches.

use crate::support::*;

#[test]
fn a_vacation_stops_the_clock_and_a_card_restarts_it_where_it_stopped() {
    let (world, node) = World::with_node();
    let (linh, minh) = (node.register("linh"), node.register("minh"));
    let settings = json!({"turn_seconds": DAY, "first_dealer": "opponent"});
    let [game, other] = [(); 2].map(|()| Game::start(&linh, &minh, settings.clone()));
    let mut stream = minh.stream("/v1/me/stream");
    stream.nth(1).unwrap();

    world.advance(600);
    let until = world.in_seconds(5 * DAY);
    let vacation = linh.put("/v1/me/vacation", json!({"until": until})).ok();
    assert_eq!(vacation["seconds_left"], 2 * DAY);
    let sent = stream.next().unwrap();
    assert_eq!(
        sent["turn"]["deadline"].time(),
        world.in_seconds(6 * DAY - 600)
    );
    assert_eq!(sent["players"][0]["away_until"].time(), until);

    world.advance(2 * DAY);
    game.step();
    assert_eq!(
        linh.get("/v1/me/vacation").ok(),
        json!({"seconds_left": 5 * DAY})
    );
    assert_eq!(
        other.view(1)["turn"]["deadline"].time(),
        world.in_seconds(DAY - 600)
    );
}
