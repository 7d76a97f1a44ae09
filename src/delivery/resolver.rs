//! Finds a webhook's host. The client dials only what this returns, so a name cannot change between check and use.

use std::{
    collections::HashMap,
    io,
    net::{IpAddr, SocketAddr, ToSocketAddrs},
    sync::Arc,
    thread,
};

use parking_lot::Mutex;
use reqwest::dns::{Addrs, Name, Resolve, Resolving};
use tokio::sync::watch;

use super::address::Reach;

/// The same for an unknown name and an inner one, so that nobody learns which inner names exist.
#[derive(Debug, thiserror::Error)]
#[error("no allowed address")]
pub struct NoAddress;

pub fn system_lookup(host: &str) -> io::Result<Vec<IpAddr>> {
    Ok((host, 0)
        .to_socket_addrs()?
        .map(|address| address.ip())
        .collect())
}

pub type Lookup = dyn Fn(&str) -> io::Result<Vec<IpAddr>> + Send + Sync;
type Found = watch::Receiver<Vec<IpAddr>>;

#[derive(Clone)]
pub struct Resolver {
    reach: Reach,
    lookup: Arc<Lookup>,
    under_way: Arc<Mutex<HashMap<String, Found>>>,
}

impl Resolver {
    pub fn new(reach: Reach, lookup: Arc<Lookup>) -> Self {
        Self {
            reach,
            lookup,
            under_way: Arc::default(),
        }
    }

    async fn addresses(&self, host: &str) -> Result<Vec<IpAddr>, NoAddress> {
        let mut found = self.look_up(host).map_err(|_| NoAddress)?;
        found.changed().await.map_err(|_| NoAddress)?;
        let allowed: Vec<_> = found
            .borrow()
            .iter()
            .copied()
            .filter(|&address| self.reach.includes(address))
            .collect();
        if allowed.is_empty() {
            Err(NoAddress)
        } else {
            Ok(allowed)
        }
    }

    /// A lookup blocks and cannot be cancelled. In a shared pool, slow ones would hold up the rest and the shutdown, so
    /// each name gets one thread of its own.
    fn look_up(&self, host: &str) -> io::Result<Found> {
        let mut under_way = self.under_way.lock();
        if let Some(found) = under_way.get(host) {
            return Ok(found.clone());
        }
        let (report, found) = watch::channel(Vec::new());
        let (resolver, name) = (self.clone(), host.to_owned());
        thread::Builder::new()
            .name("lookup".to_owned())
            .spawn(move || {
                let addresses = (resolver.lookup)(&name).unwrap_or_default();
                resolver.under_way.lock().remove(&name);
                report.send_replace(addresses);
            })?;
        under_way.insert(host.to_owned(), found.clone());
        Ok(found)
    }
}

impl Resolve for Resolver {
    fn resolve(&self, name: Name) -> Resolving {
        let resolver = self.clone();
        Box::pin(async move {
            let addresses = resolver.addresses(name.as_str()).await?;
            Ok(Box::new(
                addresses
                    .into_iter()
                    .map(|address| SocketAddr::new(address, 0)),
            ) as Addrs)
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
            Reach::new(&[]),
            Arc::new(|_| Ok(addresses("10.0.0.1 11.0.0.1 ::1 ::ffff:127.0.0.1"))),
        );
        assert_eq!(
            resolver.addresses("mixed.test").await.unwrap(),
            addresses("11.0.0.1")
        );
    }

    #[tokio::test]
    async fn a_name_that_turns_inward_is_refused_from_then_on() {
        let answers = Mutex::new(vec!["127.0.0.1", "11.0.0.1"]);
        let resolver = Resolver::new(
            Reach::new(&[]),
            Arc::new(move |_| Ok(addresses(answers.lock().pop().unwrap()))),
        );
        assert!(resolver.addresses("fickle.test").await.is_ok());
        assert!(resolver.addresses("fickle.test").await.is_err());
    }
}
