//! Who is calling, and from where.

use std::{
    net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr},
    sync::Once,
};

use actix_web::{HttpMessage, HttpRequest, http::header};
use ipnet::IpNet;

use super::{extractor, headers, shared};
use crate::{
    model::{Caller, Client, Credential, Error, Result, Visitor},
    node::{Allowance, Node},
    service::trust,
};

/// Every route under `/v1` comes through here once, so this is also where a request is counted.
async fn identify(request: &HttpRequest) -> Result<Visitor> {
    let address = address(request);
    let caller = authenticate(request, address).await;
    let visitor = Visitor {
        caller: caller.as_ref().ok().copied().flatten(),
        address,
    };
    let rates = &shared::<Node>(request).rates;
    match (request.path(), &caller) {
        ("/v1/auth/refresh", _) => rates.spend_by(Allowance::Refreshes, address).map(drop)?,
        // A client must always be able to learn that it has to refresh.
        (_, Err(Error::TokenExpired)) => {}
        (path, _) if path.starts_with("/v1/matches/") && path.ends_with("/moves") => {
            rates.spend(Allowance::Moves, visitor).map(drop)?
        }
        _ => rates.spend(Allowance::Requests, visitor).map(drop)?,
    }
    match caller {
        // Many clients add their token to every request, and an expired one is the very reason to refresh.
        Err(Error::TokenExpired) if request.path() == "/v1/auth/refresh" => Ok(visitor),
        caller => caller.map(|_| visitor),
    }
}

/// A token that is sent must be good, even where none is needed.
async fn authenticate(request: &HttpRequest, address: IpAddr) -> Result<Option<Caller>> {
    let Some(value) = request.headers().get(header::AUTHORIZATION) else {
        return Ok(None);
    };
    let token = match value.to_str().unwrap_or_default().trim().split_once(' ') {
        Some((scheme, token)) if scheme.eq_ignore_ascii_case("bearer") => token.trim(),
        _ => return Err(Error::Unauthenticated),
    };
    let caller = trust::authenticate(shared::<Node>(request), token, address).await?;
    request.extensions_mut().insert(caller);
    Ok(Some(caller))
}

extractor!(Visitor, |request| identify(request).await);

extractor!(Caller, |request| identify(request)
    .await?
    .caller
    .ok_or(Error::Unauthenticated));

fn refuse_personal_token(caller: Option<Caller>) -> Result<()> {
    match caller.map(|caller| caller.credential) {
        Some(Credential::PersonalToken(_)) => Err(Error::Forbidden(
            "A personal token cannot do this. Sign in instead.",
        )),
        _ => Ok(()),
    }
}

/// A caller who signed in, and so may manage the account.
pub struct Owner(pub Caller);

extractor!(Owner, |request| {
    let caller = identify(request).await?.caller;
    refuse_personal_token(caller)?;
    caller.map(Owner).ok_or(Error::Unauthenticated)
});

/// For a route that has counted the request through another extractor.
pub struct Address(pub IpAddr);

extractor!(Address, |request| Ok(Address(address(request))));

extractor!(Client, |request| {
    let Visitor { caller, address } = identify(request).await?;
    refuse_personal_token(caller)?;
    let agent =
        headers::text(request, header::USER_AGENT.as_str()).filter(|agent| !agent.is_empty());
    Ok(Client {
        address,
        user_agent: agent.map(|agent| agent.chars().take(200).collect()),
    })
});

/// What limits count an anonymous caller by.
fn address(request: &HttpRequest) -> IpAddr {
    let peer = request
        .peer_addr()
        .map_or(Ipv4Addr::UNSPECIFIED.into(), |peer| peer.ip());
    let forwarded: Vec<_> = request
        .headers()
        .get_all("x-forwarded-for")
        .map(|value| value.to_str().unwrap_or(""))
        .collect();
    let trusted = &shared::<Node>(request).config.trusted_proxies;
    if trusted.is_empty()
        && (!forwarded.is_empty() || request.headers().contains_key(header::FORWARDED))
    {
        static WARNING: Once = Once::new();
        WARNING.call_once(|| {
            tracing::warn!(
                "forwarding headers are ignored, so all callers behind a proxy count as one address: \
                 set PREFERENCE_TRUSTED_PROXIES"
            );
        });
    }
    client_address(peer, &forwarded, trusted)
}

/// Each proxy appends the address that it saw, so the list is believed from its end for as long as its writer is
/// trusted. Whatever the client wrote itself comes before that.
fn client_address(peer: IpAddr, forwarded: &[&str], trusted: &[IpNet]) -> IpAddr {
    let mut client = peer.to_canonical();
    for hop in forwarded
        .iter()
        .flat_map(|value| value.split(','))
        .rev()
        .map(str::trim)
    {
        match hop
            .parse()
            .or_else(|_| hop.parse::<SocketAddr>().map(|socket| socket.ip()))
        {
            Ok(earlier) if trusted.iter().any(|range| range.contains(&client)) => {
                client = earlier.to_canonical()
            }
            _ => break,
        }
    }
    match client {
        // One subscriber has a whole /64.
        IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into(),
        address => address,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_forwarded_address_counts_only_when_a_trusted_proxy_wrote_it() {
        let trusted = ["10.0.0.0/8".parse().unwrap()];
        for (peer, forwarded, client) in [
            ("192.0.2.1", &["198.51.100.7"][..], "192.0.2.1"),
            ("10.0.0.1", &["198.51.100.7"], "198.51.100.7"),
            (
                "::ffff:10.0.0.1",
                &["203.0.113.9, 198.51.100.7:4711", "10.0.0.2"],
                "198.51.100.7",
            ),
            ("10.0.0.1", &["198.51.100.7, unknown"], "10.0.0.1"),
            ("10.0.0.1", &["2001:db8:1:2:3:4:5:6"], "2001:db8:1:2::"),
        ] {
            assert_eq!(
                client_address(peer.parse().unwrap(), forwarded, &trusted).to_string(),
                client
            );
        }
    }
}
