//! Delivery over TLS. This runs the real binary, since a process reads its trusted certificate
//! authorities from its environment.

use hyper::Version;

use crate::support::{
    mocks::{Authority, Providers, Receiver},
    *,
};

#[test]
#[cfg_attr(
    target_vendor = "apple",
    ignore = "Apple's TLS does not read SSL_CERT_FILE"
)]
fn notices_travel_over_tls_and_only_to_a_host_with_a_good_certificate() {
    let (world, authority) = (World::new(), Authority::new());
    let providers = Providers::with_tls(Some(authority.certify("127.0.0.1")));
    let [trusted, unknown_authority, another_host] = [
        authority.certify("127.0.0.1"),
        Authority::new().certify("127.0.0.1"),
        authority.certify("127.0.0.2"),
    ]
    .map(|tls| Receiver::with_tls(Some(tls)));
    let mut command = world.command(&[Receiver::ALLOW]);
    let server = Process::serve(
        command
            .args(providers.flags())
            .env("SSL_CERT_FILE", authority.file()),
    );

    let linh = server.register("linh");
    for receiver in [&trusted, &unknown_authority, &another_host] {
        linh.post("/v1/me/webhooks", json!({"url": receiver.url()}))
            .is(201);
    }
    for provider in ["fcm", "apns"] {
        let device = json!({"provider": provider, "token": hex::encode(provider)});
        linh.again().put("/v1/me/device", device).is(204);
    }
    Game::challenge(&server.guest(), &linh, json!({}));

    assert_eq!(trusted.wait_for(1)[0].version, Version::HTTP_11);
    assert!(
        providers
            .wait_for(2)
            .iter()
            .all(|push| push.request.version == Version::HTTP_2)
    );

    let error = "the TLS certificate is expired, for another host, or from an unknown authority";
    for receiver in [unknown_authority, another_host] {
        let last_error = || {
            let webhooks = linh.get("/v1/me/webhooks").ok();
            webhooks
                .list()
                .iter()
                .find(|webhook| webhook["url"] == receiver.url())
                .unwrap()["last_error"]
                .clone()
        };
        eventually("the attempt is recorded", || !last_error().is_null());
        assert_eq!(last_error(), error);
        assert!(receiver.received().is_empty());
    }
}
