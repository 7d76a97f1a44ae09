//! Everything but a password that lets somebody in. None has a `Debug`, so that none can be logged.

use base64::{Engine, engine::general_purpose::URL_SAFE_NO_PAD};
use hmac::{Hmac, KeyInit, Mac};
use jsonwebtoken::{Algorithm, DecodingKey, EncodingKey, Header, Validation};
use rand::{TryRng, rngs::SysRng};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use uuid::Uuid;

use super::{
    Account, AccountId, Caller, Credential, Error, Result,
    invite::{random_code, read_code},
};
use crate::rules::Time;

pub const ACCESS_SECONDS: i64 = 15 * 60;

pub type Hash = [u8; 32];

/// Straight from the operating system's generator.
pub fn random_secret() -> [u8; 32] {
    let mut secret = [0; 32];
    SysRng
        .try_fill_bytes(&mut secret)
        .expect("the operating system has a random generator");
    secret
}

pub struct Tokens {
    pub account: Account,
    pub access_token: String,
    pub refresh_token: RefreshToken,
}

#[derive(Serialize, Deserialize)]
struct Claims {
    sub: Uuid,
    /// The login.
    sid: Uuid,
    iat: i64,
    exp: i64,
}

/// Signs and checks access tokens, with HS256 and nothing else.
pub struct Signer {
    encoding: EncodingKey,
    decoding: DecodingKey,
    validation: Validation,
}

impl Signer {
    pub fn new(secret: &[u8]) -> Result<Self> {
        let mut validation = Validation::new(Algorithm::HS256);
        // The library would read the system's clock, and allow a minute more.
        validation.validate_exp = false;
        let encoding = EncodingKey::from_secret(secret).map_err(Error::internal)?;
        Ok(Self {
            encoding,
            decoding: DecodingKey::from_secret(secret).map_err(Error::internal)?,
            validation,
        })
    }

    pub fn sign(&self, account: AccountId, login: Uuid, now: Time) -> Result<String> {
        let claims = Claims {
            sub: account.0,
            sid: login,
            iat: now.timestamp(),
            exp: now.timestamp() + ACCESS_SECONDS,
        };
        jsonwebtoken::encode(&Header::new(Algorithm::HS256), &claims, &self.encoding)
            .map_err(Error::internal)
    }

    pub fn check(&self, token: &str, now: Time) -> Result<Caller> {
        let decoded = jsonwebtoken::decode::<Claims>(token, &self.decoding, &self.validation);
        let claims = decoded.map_err(|_| Error::Unauthenticated)?.claims;
        if now.timestamp() >= claims.exp {
            return Err(Error::TokenExpired);
        }
        Ok(Caller {
            account: AccountId(claims.sub),
            credential: Credential::Login(claims.sid),
        })
    }
}

/// All tokens of one login share their `family`, so that an old one is recognised however old it is.
#[derive(Clone, Copy)]
pub struct RefreshToken {
    family: [u8; 32],
    step: [u8; 32],
}

impl RefreshToken {
    const PREFIX: &str = "prt_";

    pub fn random() -> Self {
        Self {
            family: random_secret(),
            step: random_secret(),
        }
    }

    pub fn read(text: &str) -> Option<Self> {
        let bytes = URL_SAFE_NO_PAD
            .decode(text.trim().strip_prefix(Self::PREFIX)?)
            .ok()?;
        let (&family, step) = bytes.split_first_chunk()?;
        Some(Self {
            family,
            step: step.try_into().ok()?,
        })
    }

    pub fn text(&self) -> String {
        format!(
            "{}{}",
            Self::PREFIX,
            URL_SAFE_NO_PAD.encode([self.family, self.step].concat())
        )
    }

    /// The token that follows. It takes both this token, which the database lacks, and the salt, which the client lacks.
    pub fn next(&self, salt: &[u8]) -> Self {
        let mac = Hmac::<Sha256>::new_from_slice(salt).expect("HMAC takes a key of any length");
        Self {
            family: self.family,
            step: mac.chain_update(self.step).finalize().into_bytes().into(),
        }
    }

    pub fn family_hash(&self) -> Hash {
        Sha256::digest(self.family).into()
    }

    pub fn hash(&self) -> Hash {
        Sha256::digest(self.step).into()
    }
}

/// Does not expire.
pub struct PersonalToken(String);

impl PersonalToken {
    const PREFIX: &str = "ppt_";

    pub fn random() -> Self {
        Self(format!(
            "{}{}",
            Self::PREFIX,
            URL_SAFE_NO_PAD.encode(random_secret())
        ))
    }

    /// None for any other kind of token.
    pub fn read(text: &str) -> Option<Self> {
        text.starts_with(Self::PREFIX)
            .then(|| Self(text.to_owned()))
    }

    pub fn text(self) -> String {
        self.0
    }

    pub fn hash(&self) -> Hash {
        Sha256::digest(&self.0).into()
    }
}

/// 100 random bits, made to be written down. That many need no slow hash.
pub struct RecoveryCode(String);

impl RecoveryCode {
    pub fn random() -> Self {
        Self([5; 4].map(random_code).join("-"))
    }

    pub fn read(typed: String) -> Self {
        Self(typed)
    }

    pub fn text(self) -> String {
        self.0
    }

    pub fn hash(&self) -> Hash {
        Sha256::digest(read_code(&self.0)).into()
    }
}
