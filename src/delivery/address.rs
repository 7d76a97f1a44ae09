//! Guards against server-side request forgery (SSRF). Any player can give a webhook URL, and that
//! URL must not lead into the operator's network.

use std::{
    net::{IpAddr, Ipv4Addr, Ipv6Addr},
    sync::Arc,
};

use ipnet::{IpNet, Ipv4Net, Ipv6Net};
use url::{Host, Url};

const MAX_URL_LENGTH: usize = 2000;

const fn v4(octets: [u8; 4], prefix: u8) -> Ipv4Net {
    Ipv4Net::new_assert(Ipv4Addr::from_octets(octets), prefix)
}

const fn v6(first: u16, second: u16, prefix: u8) -> Ipv6Net {
    Ipv6Net::new_assert(Ipv6Addr::new(first, second, 0, 0, 0, 0, 0, 0), prefix)
}

const SPECIAL_V4: [Ipv4Net; 15] = [
    v4([0, 0, 0, 0], 8),        // This host
    v4([10, 0, 0, 0], 8),       // Private
    v4([100, 64, 0, 0], 10),    // Carrier-grade NAT
    v4([127, 0, 0, 0], 8),      // Loopback
    v4([168, 63, 129, 16], 32), // Azure's host services, internal despite the public range
    v4([169, 254, 0, 0], 16),   // Link-local, with most clouds' metadata
    v4([172, 16, 0, 0], 12),    // Private
    v4([192, 0, 0, 0], 24),     // Protocol assignments
    v4([192, 0, 2, 0], 24),     // Documentation
    v4([192, 88, 99, 0], 24),   // 6to4 relays
    v4([192, 168, 0, 0], 16),   // Private
    v4([198, 18, 0, 0], 15),    // Benchmarks
    v4([198, 51, 100, 0], 24),  // Documentation
    v4([203, 0, 113, 0], 24),   // Documentation
    v4([224, 0, 0, 0], 3),      // Multicast, reserved and broadcast
];

const GLOBAL_V6: Ipv6Net = v6(0x2000, 0, 3);

const SPECIAL_V6: [Ipv6Net; 4] = [
    v6(0x2001, 0, 23),     // Protocol assignments, with Teredo
    v6(0x2001, 0xdb8, 32), // Documentation
    v6(0x2002, 0, 16),     // 6to4
    v6(0x3fff, 0, 20),     // Documentation
];

/// The addresses that a URL from a player may reach.
#[derive(Clone)]
pub struct AllowedAddresses {
    public: bool,
    /// The ranges that the operator added.
    ranges: Arc<[IpNet]>,
}

impl AllowedAddresses {
    /// All public addresses, and these ranges.
    pub fn new(ranges: &[IpNet]) -> Self {
        Self {
            public: true,
            ranges: ranges.into(),
        }
    }

    /// These ranges alone.
    pub fn only(ranges: &[IpNet]) -> Self {
        Self {
            public: false,
            ranges: ranges.into(),
        }
    }

    pub fn is_empty(&self) -> bool {
        !self.public && self.ranges.is_empty()
    }

    pub fn includes(&self, address: IpAddr) -> bool {
        let address = address.to_canonical();
        let is_public = match address {
            IpAddr::V4(address) => is_public_v4(address),
            IpAddr::V6(address) => is_public_v6(address),
        };
        self.public && is_public || self.ranges.iter().any(|range| range.contains(&address))
    }

    /// Parses a webhook's URL, and checks its host if that is an IP address. The parser normalises
    /// every spelling of an address (`0x7f.1`, `2130706433`), and the client connects to the
    /// normalised form, so the address that is checked is the one that is used.
    pub fn check_url(&self, text: &str) -> Result<Url, &'static str> {
        let mut url = match Url::parse(text.trim()) {
            Ok(url) if matches!(url.scheme(), "http" | "https") => url,
            _ => return Err("give a URL that starts with http:// or https://"),
        };
        url.set_fragment(None);
        let literal = match url.host() {
            Some(Host::Ipv4(address)) => Some(address.into()),
            Some(Host::Ipv6(address)) => Some(address.into()),
            Some(Host::Domain(_)) | None => None,
        };
        if url.as_str().len() > MAX_URL_LENGTH {
            Err("use at most 2,000 characters")
        } else if url.port() == Some(0) {
            Err("use a port from 1 to 65535")
        } else if literal.is_some_and(|address| !self.includes(address)) {
            Err("use a public address, or ask the operator to allow this one")
        } else {
            Ok(url)
        }
    }
}

fn is_public_v4(address: Ipv4Addr) -> bool {
    !SPECIAL_V4.iter().any(|range| range.contains(&address))
}

fn is_public_v6(address: Ipv6Addr) -> bool {
    let [.., a, b, c, d] = address.octets();
    let embeds_public_v4 = is_public_v4(Ipv4Addr::new(a, b, c, d));
    let is_global =
        GLOBAL_V6.contains(&address) && !SPECIAL_V6.iter().any(|range| range.contains(&address));
    match address.segments() {
        // A server that has only IPv6 reaches IPv4 receivers through this NAT64 prefix.
        [0x64, 0xff9b, 0, 0, 0, 0, ..] => embeds_public_v4,
        // ISATAP tunnels to the IPv4 address at the end, under any prefix.
        [.., 0 | 0x200, 0x5efe, _, _] => is_global && embeds_public_v4,
        _ => is_global,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn allowing(ranges: &[&str]) -> AllowedAddresses {
        let ranges: Vec<_> = ranges.iter().map(|range| range.parse().unwrap()).collect();
        AllowedAddresses::new(&ranges)
    }

    fn accepts(allowed: &AllowedAddresses, host: &str) -> bool {
        let url = format!("http://{host}/hook");
        assert!(Url::parse(&url).is_ok(), "{host} is no host");
        allowed.check_url(&url).is_ok()
    }

    #[test]
    fn no_spelling_of_an_internal_ipv4_address_passes() {
        let plain = "0.0.0.0 10.0.0.1 100.64.0.1 100.127.255.255 127.0.0.1 127.255.255.254 \
            169.254.1.1 172.16.0.1 172.31.255.255 192.0.0.8 192.0.2.1 192.168.1.1 198.19.0.1 \
            224.0.0.1 240.0.0.1 255.255.255.255";
        let disguised = "0 127.1 2130706433 0x7f000001 0x7f.1 0177.0.0.1 017700000001 127.0.0.1. \
            %31%32%37.0.0.1 １２７。０。０。１ ①②⑦.0.0.1 example.com@127.0.0.1 127.0.0.1:8080 \
            127.0.0.1\\@example.com";
        for host in plain.split(' ').chain(disguised.split(' ')) {
            assert!(!accepts(&allowing(&[]), host), "{host}");
        }
    }

    #[test]
    fn no_internal_ipv6_address_passes_nor_one_that_embeds_an_internal_ipv4_address() {
        let plain = ":: ::1 0:0:0:0:0:0:0:1 fc00::1 FD12::1 fe80::1 fec0::1 ff02::1 100::1 \
            2001:db8::1 3fff::1 5f00::1";
        let carriers = "::ffff:127.0.0.1 ::ffff:a00:1 ::127.0.0.1 ::ffff:0:10.0.0.1 \
            64:ff9b::10.0.0.1 64:ff9b:1::1 2002:7f00:1:: 2001:0:1:2:3:4:80ff:fffe \
            2600::5efe:10.0.0.1 2600::200:5efe:10.0.0.1";
        for address in plain.split(' ').chain(carriers.split(' ')) {
            assert!(
                !accepts(&allowing(&[]), &format!("[{address}]")),
                "{address}"
            );
        }
    }

    #[test]
    fn public_addresses_pass_up_to_the_edge_of_each_range() {
        let hosts = "9.255.255.255 11.0.0.0 100.63.255.255 100.128.0.0 172.15.255.255 172.32.0.0 \
            223.255.255.255 [2600::1] [2001:200::1] [::ffff:11.0.0.1] [64:ff9b::11.0.0.1] \
            example.com";
        for host in hosts.split(' ') {
            assert!(accepts(&allowing(&[]), host), "{host}");
        }
    }

    #[test]
    fn an_allowed_range_opens_itself_and_no_more() {
        let some = allowing(&["10.1.0.0/16", "fd00::/64"]);
        assert!(
            ["10.1.2.3", "[::ffff:10.1.2.3]", "[fd00::1]"]
                .iter()
                .all(|host| accepts(&some, host))
        );
        assert!(
            !["10.2.0.1", "127.0.0.1", "[fd01::1]"]
                .iter()
                .any(|host| accepts(&some, host))
        );
        assert!(!accepts(&allowing(&["::/0"]), "[::ffff:127.0.0.1]"));
    }

    #[test]
    fn a_url_is_stored_in_its_normalised_form() {
        let stored = allowing(&[])
            .check_url(" HTTPS://Example.com:443/a b\0?c=d#e\n")
            .unwrap();
        assert_eq!(stored.as_str(), "https://example.com/a%20b%00?c=d");
    }

    #[test]
    fn only_a_web_url_of_sane_length_passes() {
        let long = format!("https://example.com/{}", "é".repeat(400));
        let zoned = "http://[fe80::1%25eth0]/";
        for url in [
            "",
            "example.com",
            "ftp://example.com",
            "file:///a",
            "http://",
            "http://a.test:0",
            zoned,
            &long,
        ] {
            assert!(allowing(&[]).check_url(url).is_err(), "{url}");
        }
    }
}
