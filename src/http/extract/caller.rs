//! Who is calling, and from where.

use std::{
    net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr},
    sync::Once,
};

use actix_web::{HttpMessage, HttpRequest, http::header};
use futures_util::future::{LocalBoxFuture, poll_immediate, ready};

use super::{
    extractor::{extractor, shared},
    headers,
};
use crate::{
    app::{App, RateLimit},
    config::Config,
    model::{Bearer, Caller, Client, Error, Result, Visitor},
    service::accounts::authentication,
};

/// Authenticates a request and charges it to its rate limit. Every route under `/v1` that does not
/// sign in calls this once, through one of the extractors below.
async fn identify(request: &HttpRequest) -> Result<Visitor> {
    let address = address(request);
    let found = authenticate(request, address).await;
    let visitor = *found.as_ref().unwrap_or(&Visitor::Anonymous(address));
    let is_expired = matches!(found, Err(Error::TokenExpired));
    let limiter = &shared::<App>(request).limiters.rates;
    let path = request.path();

    if let Visitor::SignedIn(caller) = visitor {
        limiter.remember_address(caller.account, address);
    }
    if !is_expired {
        // An expired token is not charged, so that a client can always learn that it must refresh.
        let is_move = path.starts_with("/v1/matches/") && path.ends_with("/moves");
        let limit = if is_move {
            RateLimit::Moves
        } else {
            RateLimit::Requests
        };
        limiter.charge_visitor(limit, visitor)?;
    }
    // The solver takes its position in a body, and changes nothing.
    if !request.method().is_safe() && path != "/v1/solve" {
        visitor.require_write_access()?;
    }
    found
}

/// A token that is sent must be valid, even where none is needed.
async fn authenticate(request: &HttpRequest, address: IpAddr) -> Result<Visitor> {
    let Some(value) = request.headers().get(header::AUTHORIZATION) else {
        return Ok(Visitor::Anonymous(address));
    };
    let token = match value.to_str().unwrap_or_default().trim().split_once(' ') {
        Some((scheme, token)) if scheme.eq_ignore_ascii_case("bearer") => token.trim(),
        _ => return Err(Error::Unauthenticated),
    };
    let app = shared::<App>(request);
    let bearer = authentication::read(app, token)?;
    request.extensions_mut().insert(bearer);
    let holder = authentication::confirm(app, bearer, address).await?;
    request.extensions_mut().insert(holder);
    Ok(holder)
}

extractor!(Visitor, |request| {
    let visitor = identify(request).await?;
    authentication::require_reader(shared::<App>(request), visitor).map(|()| visitor)
});

/// A visitor who may lack a token even where only members may read.
pub struct Anybody(pub Visitor);

extractor!(Anybody, |request| identify(request).await.map(Anybody));

extractor!(Caller, |request| identify(request).await?.require_caller());

/// The sender of a card, whose token may still be waiting for the database.
pub struct Sender {
    pub bearer: Bearer,
    pub caller: LocalBoxFuture<'static, Result<Caller>>,
}

extractor!(Sender, |request| {
    let mut caller = Caller::extract(request);
    match poll_immediate(&mut caller).await {
        Some(Err(error)) if !error.is_servers_fault() => return Err(error),
        Some(outcome) => caller = Box::pin(ready(outcome)),
        None => {}
    }
    let bearer = request.extensions().get().copied();
    Ok(Sender {
        bearer: bearer.ok_or(Error::Unauthenticated)?,
        caller,
    })
});

/// A caller with a login and not a personal token, who may therefore manage the account.
pub struct Owner(pub Caller);

extractor!(Owner, |request| {
    let caller = identify(request).await?.require_caller()?;
    caller.credential.login().map(|_| Owner(caller))
});

// The routes that sign in ignore `Authorization`. Many clients add their token to every request,
// and a token that no longer works is the very reason to sign in.
extractor!(Client, |request| {
    let address = address(request);
    let limiter = &shared::<App>(request).limiters.rates;
    if request.path() == "/v1/auth/refresh" {
        limiter.charge(RateLimit::Refreshes, address)?;
    } else {
        limiter.charge_visitor(RateLimit::Requests, Visitor::Anonymous(address))?;
    }
    let agent =
        headers::text(request, header::USER_AGENT.as_str()).filter(|agent| !agent.is_empty());
    Ok(Client {
        address,
        user_agent: agent.map(|agent| agent.chars().take(200).collect()),
    })
});

/// The client's IP address, which limits count an anonymous caller by.
fn address(request: &HttpRequest) -> IpAddr {
    let peer = request
        .peer_addr()
        .map_or(Ipv4Addr::UNSPECIFIED.into(), |peer| peer.ip());
    let forwarded: Vec<_> = request
        .headers()
        .get_all("x-forwarded-for")
        .map(header::HeaderValue::as_bytes)
        .collect();
    let config = &shared::<App>(request).config;
    if !forwarded.is_empty() || request.headers().contains_key(header::FORWARDED) {
        warn_of_settings_that_a_proxy_needs(config);
    }
    client_address(peer, &forwarded, |proxy| config.trusts_proxy(proxy))
}

fn warn_of_settings_that_a_proxy_needs(config: &Config) {
    static WARNINGS: Once = Once::new();
    WARNINGS.call_once(|| {
        if config.ignores_proxies_by_default() {
            tracing::warn!(
                "forwarding headers are ignored, so all callers behind a proxy count as one address: \
                 set PREFERENCE_TRUSTED_PROXIES"
            );
        }
        if config.public_url.is_none() {
            tracing::warn!(
                "requests come through a proxy, but invites, notices and sign-ins link to {}: set \
                 PREFERENCE_PUBLIC_URL to the address that players use",
                config.local_url()
            );
        }
    });
}

/// Finds the client in `X-Forwarded-For`. Each proxy appends the address that it saw, so the list
/// is read from its end for as long as the entry's writer is a trusted proxy. Anything that the
/// client wrote itself comes earlier, and is never reached.
fn client_address(
    peer: IpAddr,
    forwarded: &[impl AsRef<[u8]>],
    is_trusted: impl Fn(IpAddr) -> bool,
) -> IpAddr {
    let mut client = peer.to_canonical();
    for hop in forwarded
        .iter()
        .flat_map(|value| value.as_ref().split(|&byte| byte == b','))
        .rev()
        .map(|hop| str::from_utf8(hop).unwrap_or_default().trim())
    {
        match hop
            .parse()
            .or_else(|_| hop.parse::<SocketAddr>().map(|socket| socket.ip()))
        {
            Ok(earlier) if is_trusted(client) => client = earlier.to_canonical(),
            _ => break,
        }
    }
    match client {
        // One customer of an ISP controls a whole /64, so that counts as one address.
        IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into(),
        address => address,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_forwarded_address_counts_only_when_a_trusted_proxy_wrote_it() {
        let trusted: ipnet::IpNet = "10.0.0.0/8".parse().unwrap();
        let is_trusted = |proxy| trusted.contains(&proxy);
        for (peer, forwarded, client) in [
            ("192.0.2.1", &["198.51.100.7"][..], "192.0.2.1"),
            ("10.0.0.1", &["198.51.100.7"], "198.51.100.7"),
            (
                "::ffff:10.0.0.1",
                &["203.0.113.9, 198.51.100.7:4711", "10.0.0.2"],
                "198.51.100.7",
            ),
            ("10.0.0.1", &["é, 198.51.100.7"], "198.51.100.7"),
            ("10.0.0.1", &["198.51.100.7, unknown"], "10.0.0.1"),
            ("10.0.0.1", &["2001:db8:1:2:3:4:5:6"], "2001:db8:1:2::"),
        ] {
            assert_eq!(
                client_address(peer.parse().unwrap(), forwarded, is_trusted).to_string(),
                client
            );
        }
    }
}
