//! Enough of a browser to go through a sign-in: it keeps cookies, and follows no redirect by itself.

use std::collections::HashMap;

use reqwest::Url;
use serde_json::Value;

use super::{Answer, Client};

#[derive(Clone, Default)]
pub struct Tab {
    /// Maps a host to its cookies, by name.
    cookies: HashMap<String, HashMap<String, String>>,
}

impl Tab {
    /// The answer's `body` is the JSON that the server has put into the table's page.
    pub fn get(&mut self, url: &str) -> Answer {
        self.send("GET", url, "")
    }

    pub fn submit(&mut self, url: &str, form: &str) -> Answer {
        self.send("POST", url, form)
    }

    /// Follows one redirect, and returns where it leads.
    #[track_caller]
    pub fn redirect(&mut self, url: &str) -> String {
        location(url, &self.get(url))
    }

    fn send(&mut self, method: &str, url: &str, form: &str) -> Answer {
        let host = Url::parse(url).unwrap().host_str().unwrap().to_owned();
        let jar = self.cookies.entry(host).or_default();
        let pairs: Vec<_> = jar
            .iter()
            .map(|(name, value)| format!("{name}={value}"))
            .collect();
        let response = Client::nobody(url)
            .with("Cookie", &pairs.join("; "))
            .with("Content-Type", "application/x-www-form-urlencoded")
            .open(method, "", form.into())
            .unwrap();
        for cookie in response.headers().get_all("set-cookie") {
            let pair = cookie.to_str().unwrap().split(';').next().unwrap();
            match pair.split_once('=').unwrap() {
                (name, "") => jar.remove(name),
                (name, value) => jar.insert(name.to_owned(), value.to_owned()),
            };
        }
        let status = response.status().as_u16();
        let headers = response.headers().clone();
        let text = response.text().unwrap();
        Answer {
            status,
            headers,
            body: page_data(&text).unwrap_or_default(),
            text,
        }
    }
}

fn page_data(page: &str) -> Option<Value> {
    let (_, rest) = page.split_once("id=\"page-data\">")?;
    Some(serde_json::from_str(rest.split_once("</script>")?.0).unwrap())
}

/// Where the answer to a request for `url` redirects to.
#[track_caller]
pub fn location(url: &str, answer: &Answer) -> String {
    assert_eq!(answer.status, 303, "{}", answer.text);
    let base = Url::parse(url).unwrap();
    base.join(answer.header("location")).unwrap().into()
}

pub fn parameters(url: &str) -> HashMap<String, String> {
    Url::parse(url)
        .unwrap()
        .query_pairs()
        .into_owned()
        .collect()
}
