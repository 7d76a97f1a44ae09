//! Hashes passwords with Argon2id. The cost is the library's default, which OWASP recommends: 19
//! MiB and 2 passes.

use std::cell::RefCell;

use argon2::{
    Algorithm, Argon2, Block, Params, Version,
    password_hash::phc::{Output, PasswordHash, Salt},
};

use crate::{
    app::{App, Charge},
    model::{Error, Password, Result},
};

thread_local! {
    /// Argon2's working memory, which each hashing thread reuses. If it were freed after each hash,
    /// the allocator would keep hundreds of MiB of it.
    static MEMORY: RefCell<Vec<Block>> = RefCell::default();
}

pub async fn hash(app: &App, password: Password) -> Result<String> {
    app.password_workers.run(move || hash_here(&password)).await
}

/// Checks a password against its hash, and refunds `charge` unless it is wrong. Without a hash it
/// takes just as long, so that timing does not tell an unknown name from a wrong password.
pub async fn verify(
    app: &App,
    password: Password,
    hash: Option<String>,
    charge: Charge,
) -> Result<bool> {
    let verified = app.password_workers.run(move || match hash {
        Some(hash) => verify_here(&password, &hash),
        None => hash_here(&password).map(|_| false),
    });
    let verified = verified.await;
    charge.refund_unless(matches!(verified, Ok(false)));
    verified
}

fn hash_here(password: &Password) -> Result<String> {
    let salt = Salt::generate();
    let params = Params::default();
    let hash = PasswordHash {
        algorithm: Algorithm::Argon2id.ident(),
        version: Some(Version::V0x13.into()),
        params: (&params).try_into().map_err(Error::internal)?,
        hash: Some(derive(password, &salt, params)?),
        salt: Some(salt),
    };
    Ok(hash.to_string())
}

fn verify_here(password: &Password, hash: &str) -> Result<bool> {
    let hash = PasswordHash::new(hash).map_err(Error::internal)?;
    let salt = hash
        .salt
        .ok_or_else(|| Error::internal("a password's hash has no salt"))?;
    // `Output` compares in constant time.
    Ok(hash.hash
        == Some(derive(
            password,
            &salt,
            Params::try_from(&hash).map_err(Error::internal)?,
        )?))
}

fn derive(password: &Password, salt: &Salt, params: Params) -> Result<Output> {
    let mut output = [0; Params::DEFAULT_OUTPUT_LEN];
    let derived = MEMORY.with_borrow_mut(|memory| {
        memory.resize(params.block_count(), Block::default());
        Argon2::from(params).hash_password_into_with_memory(
            password.as_bytes(),
            salt.as_ref(),
            &mut output,
            memory,
        )
    });
    derived.map_err(Error::internal)?;
    Output::new(&output).map_err(Error::internal)
}

#[cfg(test)]
mod tests {
    use argon2::{PasswordHasher, PasswordVerifier};

    use super::*;

    #[test]
    fn hashes_are_the_librarys_own_in_both_directions() {
        let (right, wrong) = (Password::attempt("right"), Password::attempt("wrong"));
        let theirs = Argon2::default()
            .hash_password(right.as_bytes())
            .unwrap()
            .to_string();
        assert!(verify_here(&right, &theirs).unwrap() && !verify_here(&wrong, &theirs).unwrap());
        let ours = PasswordHash::new(&hash_here(&right).unwrap()).unwrap();
        assert!(
            Argon2::default()
                .verify_password(right.as_bytes(), &ours)
                .is_ok()
        );
    }
}
