//! The last release's own programs, unedited, against this server.

use super::last_checkout;
use crate::{
    support::*,
    system::{clients, examples},
};

#[test]
#[ignore = "needs the last release; scripts/long runs it"]
fn its_example_players_finish_a_match() {
    let (_world, node) = World::with_node();
    let players = examples::two_players(&node);
    let _programs = [0, 1].map(|seat| {
        let example = last_checkout().join(examples::EXAMPLES[seat]);
        examples::start(example.to_str().unwrap(), &players[seat])
    });
    examples::await_result(
        &node,
        &Game::start(&players[0], &players[1], json!({"hands": 2})),
    );
}

#[test]
#[ignore = "needs the last release; scripts/long runs it"]
fn its_generated_clients_finish_a_match() {
    clients::try_typescript(&last_checkout());
    clients::try_python(&last_checkout());
}
