//! The providers' signing keys, generated for each run.

use std::sync::LazyLock;

use jsonwebtoken::{Algorithm, DecodingKey, Validation};
use openssl::{
    ec::{EcGroup, EcKey},
    nid::Nid,
    pkey::{PKey, Private},
    rsa::Rsa,
};
use serde_json::Value;

pub struct Key {
    pub private_pem: String,
    public: DecodingKey,
    algorithm: Algorithm,
}

pub static GOOGLE: LazyLock<Key> = LazyLock::new(|| {
    let pair = PKey::from_rsa(Rsa::generate(2048).unwrap()).unwrap();
    let public = DecodingKey::from_rsa_pem(&pair.public_key_to_pem().unwrap()).unwrap();
    Key {
        private_pem: pem(&pair),
        public,
        algorithm: Algorithm::RS256,
    }
});

pub static APPLE: LazyLock<Key> = LazyLock::new(|| {
    let pair = p256();
    let public = DecodingKey::from_ec_pem(&pair.public_key_to_pem().unwrap()).unwrap();
    Key {
        private_pem: pem(&pair),
        public,
        algorithm: Algorithm::ES256,
    }
});

impl Key {
    /// Returns a token's claims, if this key signed it and it names this key id.
    pub fn claims(&self, token: &str, key_id: &str) -> Option<Value> {
        let mut validation = Validation::new(self.algorithm);
        validation.required_spec_claims.clear();
        (validation.validate_exp, validation.validate_aud) = (false, false);
        let decoded = jsonwebtoken::decode::<Value>(token, &self.public, &validation).ok()?;
        (decoded.header.kid? == key_id).then_some(decoded.claims)
    }
}

pub fn p256() -> PKey<Private> {
    let curve = EcGroup::from_curve_name(Nid::X9_62_PRIME256V1).unwrap();
    PKey::from_ec_key(EcKey::generate(&curve).unwrap()).unwrap()
}

fn pem(pair: &PKey<Private>) -> String {
    String::from_utf8(pair.private_key_to_pem_pkcs8().unwrap()).unwrap()
}
