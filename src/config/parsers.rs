//! Parses the values of settings. Each error says what to give instead.

use std::{
    env,
    net::{IpAddr, SocketAddr, ToSocketAddrs},
    path::{Path, PathBuf},
};

use clap::builder::{PathBufValueParser, TypedValueParser};
use ipnet::IpNet;
use url::Url;

#[derive(clap::ValueEnum, Clone, Copy, PartialEq, Eq)]
pub enum Switch {
    On,
    Off,
}

pub fn address(text: &str) -> Result<SocketAddr, &'static str> {
    // `localhost` may resolve to both IPv4 and IPv6. IPv4 is chosen, since clients try that one.
    let resolved = text
        .trim()
        .to_socket_addrs()
        .ok()
        .and_then(|addresses| addresses.min_by_key(SocketAddr::is_ipv6));
    resolved.ok_or(
        "give a host and a port, such as 127.0.0.1:8080, or 0.0.0.0:8080 for every interface",
    )
}

fn web_url(text: &str) -> Result<Url, &'static str> {
    match Url::parse(text) {
        Ok(url) if matches!(url.scheme(), "http" | "https") => Ok(url),
        _ => Err("give a URL that starts with http:// or https://"),
    }
}

pub fn page_url(text: &str) -> Result<String, &'static str> {
    web_url(text).map(String::from)
}

pub fn base_url(text: &str) -> Result<String, &'static str> {
    let url = web_url(text)?;
    if url.query().is_some() || url.fragment().is_some() {
        return Err("give a URL without ? or #");
    }
    Ok(url.as_str().trim_end_matches('/').to_owned())
}

pub fn origin(text: &str) -> Result<String, &'static str> {
    match text.trim().to_ascii_lowercase().as_str() {
        "*" => Ok("*".to_owned()),
        // Apps in a web view have origins such as capacitor://localhost.
        other
            if other.contains("://") && !other.starts_with("http") && Url::parse(other).is_ok() =>
        {
            Ok(other.trim_end_matches('/').to_owned())
        }
        web => Ok(web_url(web)?.origin().ascii_serialization()),
    }
}

pub fn range(text: &str) -> Result<IpNet, &'static str> {
    let text = text.trim();
    if let Ok(address) = text.parse::<IpAddr>() {
        return Ok(address.into());
    }
    text.parse()
        .map_err(|_| "give an address or a CIDR range, such as 10.0.0.0/8")
}

/// A range of trusted proxies, or `none`.
#[derive(Clone)]
pub struct Proxy(pub Option<IpNet>);

pub fn proxy(text: &str) -> Result<Proxy, &'static str> {
    if text.trim().eq_ignore_ascii_case("none") {
        return Ok(Proxy(None));
    }
    range(text).map(Some).map(Proxy)
}

pub fn path() -> impl TypedValueParser<Value = PathBuf> {
    PathBufValueParser::new().try_map(expand)
}

/// Reads a path that no shell has expanded, as in a unit file or after `--flag=`.
pub fn expand(path: PathBuf) -> Result<PathBuf, &'static str> {
    if let Ok(rest) = path.strip_prefix("~") {
        // Earlier releases took `~` literally, and their data must not be left behind unnoticed.
        if path.exists() {
            return Err("it exists under a folder named `~` here: move it, or start with `./~`");
        }
        let home = env::home_dir().ok_or("this user has no home folder: give the whole path")?;
        return Ok(home.join(rest));
    }
    let text = path.to_string_lossy();
    if (text.starts_with(['~', '$']) || text.contains("/$")) && !path.exists() {
        return Err("variables and `~user` are not expanded here: give the whole path");
    }
    Ok(path)
}

/// Whether a text names a file, even one that is missing. Base64 can start with a slash too, so a
/// missing one counts only if its first folder exists.
pub fn is_path(text: &str) -> bool {
    let path = Path::new(text);
    let is_below_root = |folder: &Path| folder.parent().is_some() && folder.is_dir();
    path.exists()
        || ["./", "../", "~/"]
            .iter()
            .any(|start| text.starts_with(start))
        || path.ancestors().any(is_below_root)
}

/// Reads an email address, with or without `mailto:`, or the URL of a web page.
pub fn contact(text: &str) -> Result<String, &'static str> {
    let text = text.trim();
    if web_url(text).is_ok() {
        return Ok(text.to_owned());
    }
    let address = text.strip_prefix("mailto:").unwrap_or(text);
    match address.split_once('@') {
        Some((name, host))
            if !name.is_empty() && host.contains('.') && !address.contains([' ', '<', '>']) =>
        {
            Ok(text.to_owned())
        }
        _ => Err("give an email address, or a URL that starts with https://"),
    }
}
