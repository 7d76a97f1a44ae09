//! Keeps the operator's settings from leading identities to the wrong accounts, or to none.

use anyhow::{Result, bail};

use crate::{
    model::Error,
    oidc::Providers,
    store::{Conn, accounts::issuers},
};

/// Notes each provider's issuer. It fails if one that has identities has another issuer or name now.
pub fn pin(conn: &mut Conn, providers: &Providers) -> Result<()> {
    let stored = issuers::all(conn).map_err(Error::for_operator)?;
    for provider in providers.iter() {
        let name = provider.name();
        let is_new = stored.iter().all(|old| old.provider != name);
        for old in stored.iter().filter(|old| old.has_identities) {
            let (old_name, old_issuer) = (&old.provider, &old.issuer);
            let is_same_issuer = provider.succeeds(old_issuer);
            if old_name == name && !is_same_issuer {
                bail!(
                    "players have signed in with {name} at {old_issuer}, and another issuer's people could get their accounts. \
                     Give the new issuer another name or, if the same provider has moved, add \"former_issuer\": \"{old_issuer}\""
                );
            }
            if is_new && is_same_issuer && providers.find(old_name).is_none() {
                bail!(
                    "players have signed in at {old_issuer} under the name {old_name}, and would not find their accounts \
                     under {name}. Keep the name, and change the label"
                );
            }
        }
    }
    for provider in providers.iter() {
        issuers::set(conn, provider.name(), provider.issuer()).map_err(Error::for_operator)?;
    }
    Ok(())
}
