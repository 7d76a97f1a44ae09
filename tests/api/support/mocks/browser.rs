//! A browser with its push service. Its keys are those of the example in RFC 8291, section 5.

use base64::{Engine, engine::general_purpose::URL_SAFE_NO_PAD};
use serde_json::{Value, json};
use web_push_native::p256::SecretKey;

use super::Receiver;
use crate::support::Client;

pub struct Browser {
    pub service: Receiver,
}

impl Browser {
    pub const PRIVATE_KEY: &str = "q1dXpw3UpT5VOmu_cf_v6ih07Aems3njxI-JWgLcM94";
    const PUBLIC_KEY: &str =
        "BCVxsr7N_eNgVRqvHtD0zTZsEc6-VV-JvLexhqUzORcxaOzi6-AYWXvTBHm4bjyPjs7Vd8pZGH6SRpkNtoIAiw4";
    pub const AUTH: &str = "BTBZMqHH6r4Tts7J_aSIgg";

    /// The example's encrypted message, in base64url, and its plain text.
    pub const EXAMPLE: &str = "DGv6ra1nlYgDCS1FRnbzlwAAEABBBP4z9KsN6nGRTbVYI_c7VJSPQTBtkgcy27ml\
        mlMoZIIgDll6e3vCYLocInmYWAmS6TlzAC8wEqKK6PBru3jl7A_yl95bQpu6cVPT\
        pK4Mqgkf1CXztLVBSt2Ks3oZwbuwXPXLWyouBWLVWGNWQexSgSxsj_Qulcy4a-fN";
    pub const EXAMPLE_TEXT: &str = "When I grow up, I want to be a watermelon";

    /// Registers a new browser as the device of this login.
    pub fn subscribe(login: &Client) -> Self {
        let service = Receiver::start();
        login
            .put("/v1/me/device", Self::subscription(&service.url()))
            .is(204);
        Self { service }
    }

    pub fn subscription(endpoint: &str) -> Value {
        json!({"provider": "webpush", "token": endpoint, "p256dh": Self::PUBLIC_KEY, "auth": Self::AUTH})
    }

    /// Decrypts with the library that the server encrypts with.
    pub fn decrypt(body: Vec<u8>) -> Vec<u8> {
        let key = URL_SAFE_NO_PAD.decode(Self::PRIVATE_KEY).unwrap();
        let key = SecretKey::from_slice(&key).unwrap();
        let auth: [u8; 16] = URL_SAFE_NO_PAD
            .decode(Self::AUTH)
            .unwrap()
            .try_into()
            .unwrap();
        web_push_native::decrypt(body, &key, &auth.into()).unwrap()
    }

    /// The JSON of each push so far.
    pub fn pushes(&self) -> Value {
        let received = self.service.received().into_iter();
        received
            .map(|request| serde_json::from_slice::<Value>(&Self::decrypt(request.body)).unwrap())
            .collect()
    }
}
