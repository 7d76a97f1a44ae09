//! Resolves a webhook's host, and keeps only the allowed addresses. The HTTP client connects only
//! to what this returns, so DNS rebinding cannot change an address after it was checked.

use std::{
    collections::HashMap,
    io,
    net::{IpAddr, SocketAddr, ToSocketAddrs},
    sync::Arc,
    thread,
    time::Duration,
};

use parking_lot::Mutex;
use reqwest::{
    ClientBuilder,
    dns::{Addrs, Name, Resolve, Resolving},
};
use tokio::sync::watch;

use super::address::AllowedAddresses;
use crate::outbound::{NoAddress, Transport};

pub fn system_lookup(host: &str) -> io::Result<Vec<IpAddr>> {
    Ok((host, 0)
        .to_socket_addrs()?
        .map(|address| address.ip())
        .collect())
}

pub type Lookup = dyn Fn(&str) -> io::Result<Vec<IpAddr>> + Send + Sync;
/// Receives the result of a lookup that is in flight.
type PendingLookup = watch::Receiver<Vec<IpAddr>>;

/// A client for URLs that users choose. Each must pass `allowed` first, since an IP address bypasses the resolver.
pub struct Route {
    pub allowed: AllowedAddresses,
    pub resolver: Resolver,
    pub transport: Transport,
}

impl Route {
    pub fn new(
        allowed: AllowedAddresses,
        lookup: Arc<Lookup>,
        configure: fn(ClientBuilder) -> ClientBuilder,
    ) -> Self {
        let resolver = Resolver::new(allowed.clone(), lookup);
        let for_client = resolver.clone();
        let transport = Transport::new(move |client| {
            configure(client)
                .dns_resolver(for_client.clone())
                .pool_idle_timeout(Duration::from_secs(30))
        });
        Self {
            allowed,
            resolver,
            transport,
        }
    }
}

#[derive(Clone)]
pub struct Resolver {
    allowed: AllowedAddresses,
    lookup: Arc<Lookup>,
    in_flight: Arc<Mutex<HashMap<String, PendingLookup>>>,
}

impl Resolver {
    pub fn new(allowed: AllowedAddresses, lookup: Arc<Lookup>) -> Self {
        Self {
            allowed,
            lookup,
            in_flight: Arc::default(),
        }
    }

    pub async fn addresses(&self, host: &str) -> Result<Vec<IpAddr>, NoAddress> {
        let mut pending = self.look_up(host).map_err(|_| NoAddress)?;
        pending.changed().await.map_err(|_| NoAddress)?;
        let mut addresses = pending.borrow().clone();
        addresses.retain(|&address| self.allowed.includes(address));
        if addresses.is_empty() {
            return Err(NoAddress);
        }
        Ok(addresses)
    }

    /// Starts a lookup, or joins the one that is in flight for this host.
    ///
    /// A lookup blocks and cannot be cancelled. In a shared thread pool, slow lookups would delay
    /// the others and the shutdown, so each host gets a thread of its own.
    fn look_up(&self, host: &str) -> io::Result<PendingLookup> {
        let mut in_flight = self.in_flight.lock();
        if let Some(pending) = in_flight.get(host) {
            return Ok(pending.clone());
        }
        let (sender, pending) = watch::channel(Vec::new());
        let resolver = self.clone();
        let name = host.to_owned();
        thread::Builder::new()
            .name("lookup".to_owned())
            .spawn(move || {
                let addresses = (resolver.lookup)(&name).unwrap_or_default();
                resolver.in_flight.lock().remove(&name);
                sender.send_replace(addresses);
            })?;
        in_flight.insert(host.to_owned(), pending.clone());
        Ok(pending)
    }
}

impl Resolve for Resolver {
    fn resolve(&self, name: Name) -> Resolving {
        let resolver = self.clone();
        Box::pin(async move {
            let addresses = resolver.addresses(name.as_str()).await?;
            let sockets = addresses
                .into_iter()
                .map(|address| SocketAddr::new(address, 0));
            Ok(Box::new(sockets) as Addrs)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn addresses(list: &str) -> Vec<IpAddr> {
        list.split(' ')
            .map(|address| address.parse().unwrap())
            .collect()
    }

    #[tokio::test]
    async fn only_the_allowed_addresses_of_a_name_are_offered() {
        let resolver = Resolver::new(
            AllowedAddresses::new(&[]),
            Arc::new(|_| Ok(addresses("10.0.0.1 11.0.0.1 ::1 ::ffff:127.0.0.1"))),
        );
        assert_eq!(
            resolver.addresses("mixed.test").await.unwrap(),
            addresses("11.0.0.1")
        );
    }

    #[tokio::test]
    async fn a_name_is_refused_once_it_resolves_to_an_internal_address() {
        let answers = Mutex::new(vec!["127.0.0.1", "11.0.0.1"]);
        let resolver = Resolver::new(
            AllowedAddresses::new(&[]),
            Arc::new(move |_| Ok(addresses(answers.lock().pop().unwrap()))),
        );
        assert!(resolver.addresses("fickle.test").await.is_ok());
        assert!(resolver.addresses("fickle.test").await.is_err());
    }
}
