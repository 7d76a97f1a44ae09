//! A push, decrypted by npm's `http_ece`, which shares no code with the server.

use base64::{Engine, engine::general_purpose::URL_SAFE_NO_PAD};

use crate::support::{
    mocks::{Browser, Receiver},
    program::{Program, command, in_checkout},
    *,
};

const DECRYPT: &str = "
    const [key, authSecret, body] = process.argv.slice(1);
    const privateKey = require('node:crypto').createECDH('prime256v1');
    privateKey.setPrivateKey(key, 'base64url');
    const options = { version: 'aes128gcm', privateKey, authSecret };
    process.stdout.write(require('http_ece').decrypt(Buffer.from(body, 'base64url'), options));";

fn decrypt(body: &str) -> String {
    Program::succeed(command("node").current_dir(in_checkout("tests/ece")).args([
        "--eval",
        DECRYPT,
        "--",
        Browser::PRIVATE_KEY,
        Browser::AUTH,
        body,
    ]))
}

#[test]
#[ignore = "needs Node; scripts/test runs it"]
fn an_independent_implementation_decrypts_a_push() {
    assert_eq!(decrypt(Browser::EXAMPLE), Browser::EXAMPLE_TEXT);

    let world = World::new();
    let node = world.node(&[Receiver::ALLOW]);
    let linh = node.guest();
    let service = Receiver::start();
    let mut subscription = Browser::subscription(&service.url());
    subscription["language"] = "vi".into();
    linh.put("/v1/me/device", subscription).is(204);
    let game = Game::challenge(&node.register("minh"), &linh, json!({}));

    let body = URL_SAFE_NO_PAD.encode(&service.wait_for(1)[0].body);
    let push: Value = serde_json::from_str(&decrypt(&body)).unwrap();
    assert_eq!(push["match_id"], game.id);
    assert_eq!(push["body"], "minh thách bạn đấu một trận.");
}
