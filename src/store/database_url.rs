//! Reads a `postgres://` URL with libpq's own parser, so that it means what it does to `psql`.

use std::{
    collections::BTreeMap,
    ffi::{CStr, CString},
    ptr,
};

/// libpq's connection parameters, by name.
#[derive(Clone)]
pub struct Parameters(BTreeMap<String, String>);

const MALFORMED: &str =
    "is malformed, and special characters in a password must be percent-encoded";

impl Parameters {
    /// Fails with the end of a sentence about the URL, which never quotes a value.
    pub fn from_url(url: &str) -> Result<Self, String> {
        if !url.starts_with("postgres://") && !url.starts_with("postgresql://") {
            let form = "postgres://user:password@host:5432/database";
            return Err(format!(
                "is no Postgres URL: write it as {form}, or unset it"
            ));
        }
        let Some(parameters) = parse(url) else {
            return Err(match unknown_parameter(url) {
                Some(name) => {
                    format!("has the parameter `{name}`, which Postgres does not know: remove it")
                }
                None => MALFORMED.to_owned(),
            });
        };
        if parameters.has_spilled_password(url) {
            return Err(MALFORMED.to_owned());
        }
        Ok(parameters)
    }

    /// A bare `@` or `/` ends a password early. The rest of it then lands in the host, the port or
    /// the database's name, which error messages quote.
    fn has_spilled_password(&self, url: &str) -> bool {
        let is_port = |port: &str| port.bytes().all(|byte| byte.is_ascii_digit());
        let name = self.get("dbname");
        let name_has_host = name.contains('@')
            && !url.contains("%40")
            && (name.contains('/') || self.get("password").is_empty());
        self.get("host").trim_start_matches('@').contains('@')
            || !self.get("port").split(',').all(is_port)
            || name_has_host
    }

    /// The parameter's value, which is empty if it is not set.
    pub fn get(&self, name: &str) -> &str {
        self.0.get(name).map_or("", String::as_str)
    }

    pub fn set_default(&mut self, name: &str, value: &str) {
        self.0.entry(name.into()).or_insert(value.into());
    }

    pub fn remove(&mut self, name: &str) -> Option<String> {
        self.0.remove(name)
    }

    /// The parameters as a connection string of libpq.
    pub fn text(&self) -> String {
        let quoted = self.0.iter().map(|(name, value)| {
            format!(
                "{name}='{}'",
                value.replace('\\', r"\\").replace('\'', r"\'")
            )
        });
        quoted.collect::<Vec<_>>().join(" ")
    }

    /// A URL with only the hosts and the database's name, which is safe to print.
    pub fn location(&self) -> String {
        let ports = self.get("port").split(',').cycle();
        let places = self.get("host").split(',').zip(ports).map(|(host, port)| {
            let colon = if port.is_empty() { "" } else { ":" };
            format!("{host}{colon}{port}")
        });
        let places = places.collect::<Vec<_>>().join(",");
        format!("postgres://{places}/{}", self.get("dbname"))
    }
}

/// The first parameter in a URL's query that libpq refuses.
fn unknown_parameter(url: &str) -> Option<&str> {
    let (base, query) = url.rsplit_once('?')?;
    // A `?` before an `@` is in the password, and what follows a password may be the rest of it.
    if query.contains('@') || query.contains("password=") || parse(base).is_none() {
        return None;
    }
    query
        .split('&')
        .filter(|pair| parse(&format!("postgres://?{pair}")).is_none())
        .find_map(|pair| Some(pair.split_once('=')?.0))
}

#[expect(unsafe_code, reason = "Diesel does not wrap PQconninfoParse")]
fn parse(url: &str) -> Option<Parameters> {
    let url = CString::new(url).ok()?;
    let mut parameters = BTreeMap::new();
    // SAFETY: libpq returns null, or an array that ends at an entry with a null keyword. Its
    // strings are null or end in NUL, and they are copied before the array is freed.
    unsafe {
        let options = pq_sys::PQconninfoParse(url.as_ptr(), ptr::null_mut());
        if options.is_null() {
            return None;
        }
        let text = |pointer| CStr::from_ptr(pointer).to_string_lossy().into_owned();
        let mut option = options;
        while !(*option).keyword.is_null() {
            if !(*option).val.is_null() {
                parameters.insert(text((*option).keyword), text((*option).val));
            }
            option = option.add(1);
        }
        pq_sys::PQconninfoFree(options);
    }
    Some(Parameters(parameters))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_password_is_read_whole_or_refused_without_being_quoted() {
        for symbol in (' '..='~').chain(['ễ']) {
            for password in [format!("hun{symbol}ter"), format!("12{symbol}hun?ter=2")] {
                match Parameters::from_url(&format!("postgres://me:{password}@a:1,b/db")) {
                    Ok(read) => {
                        assert_eq!(read.location(), "postgres://a:1,b/db");
                        assert_eq!(parse(&read.text()).unwrap().get("password"), password);
                    }
                    Err(cause) => {
                        assert_eq!(cause, MALFORMED);
                        assert!("@/% ".contains(symbol), "{password}");
                    }
                }
            }
        }
    }

    #[test]
    fn a_parameter_of_another_driver_is_named() {
        let url = "postgres://me:a?b@host/db?sslmode=require&schema=public";
        assert!(
            Parameters::from_url(url)
                .err()
                .unwrap()
                .contains("`schema`")
        );
    }
}
