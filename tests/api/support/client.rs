//! An HTTP client of one node, which is either anonymous or signed in.

use std::{
    sync::{Arc, LazyLock, Mutex},
    time::Duration,
};

use reqwest::blocking::{self, Response};
use serde_json::{Value, json};

use super::{Answer, Database, Json, PATIENCE, Stream, contract, preference, run};

pub const PASSWORD: &str = "correct horse battery";

/// This client keeps no idle connection, since a later test's server may get the same port.
static HTTP: LazyLock<blocking::Client> = LazyLock::new(|| {
    let builder = blocking::Client::builder()
        .no_proxy()
        .pool_max_idle_per_host(0);
    builder
        .redirect(reqwest::redirect::Policy::none())
        .build()
        .unwrap()
});

#[derive(Clone, Default)]
pub struct Client {
    pub url: String,
    pub id: String,
    pub name: String,
    /// The API's `Tokens` object, which all clones of this client share.
    tokens: Arc<Mutex<Value>>,
    headers: Vec<(String, String)>,
    pub patience: Option<Duration>,
}

impl Client {
    pub fn nobody(url: &str) -> Self {
        Self {
            url: url.to_owned(),
            ..Self::default()
        }
    }

    pub fn signed_in(&self, tokens: Value) -> Self {
        let [id, name] = ["id", "username"].map(|field| tokens["account"][field].text().to_owned());
        Self {
            id,
            name,
            tokens: Arc::new(Mutex::new(tokens)),
            ..self.clone()
        }
    }

    pub fn register(&self, name: &str) -> Self {
        self.signed_in(
            self.post(
                "/v1/auth/register",
                json!({"username": name, "password": PASSWORD}),
            )
            .is(201),
        )
    }

    pub fn guest(&self) -> Self {
        self.signed_in(self.act("/v1/auth/guest").is(201))
    }

    pub fn login(&self, name: &str, password: &str) -> Answer {
        self.post(
            "/v1/auth/login",
            json!({"username": name, "password": password}),
        )
    }

    /// Signs in again, which gives another login of the same account.
    pub fn again(&self) -> Self {
        self.signed_in(Self::nobody(&self.url).login(&self.name, PASSWORD).ok())
    }

    /// Returns a client that sends this token, and never refreshes it.
    pub fn bearing(&self, token: &str) -> Self {
        Self {
            tokens: Arc::new(Mutex::new(json!({"access_token": token}))),
            ..self.clone()
        }
    }

    pub fn with_personal_token(&self) -> Self {
        self.bearing(self.post("/v1/me/tokens", json!({"name": "test"})).is(201)["token"].text())
    }

    pub fn with_read_token(&self) -> Self {
        let body = json!({"name": "test", "scope": "read"});
        self.bearing(self.post("/v1/me/tokens", body).is(201)["token"].text())
    }

    /// Runs `key create` with these arguments, and returns a client that sends the key.
    pub fn with_service_key(&self, database: &Database, arguments: &[&str]) -> Self {
        let mut command = preference(&["key", "create"]);
        let key = run(
            command.args(arguments).env("DATABASE_URL", &database.url),
            b"",
        );
        Self::nobody(&self.url).bearing(key.unwrap().trim_end())
    }

    pub fn access_token(&self) -> Option<String> {
        let tokens = self.tokens.lock().unwrap();
        tokens["access_token"].as_str().map(str::to_owned)
    }

    pub fn token(&self, kind: &str) -> String {
        self.tokens.lock().unwrap()[kind].text().to_owned()
    }

    /// Returns the same caller as a client of another node.
    pub fn at(&self, other: &Self) -> Self {
        Self {
            url: other.url.clone(),
            ..self.clone()
        }
    }

    pub fn with(&self, header: &str, value: &str) -> Self {
        let mut client = self.clone();
        client.headers.push((header.to_owned(), value.to_owned()));
        client
    }

    pub fn in_text(&self) -> Self {
        self.with("Accept", "text/plain")
    }

    fn wants_text(&self) -> bool {
        self.headers
            .contains(&("Accept".into(), "text/plain".into()))
    }

    pub fn keyed(&self, key: &str) -> Self {
        self.with("Idempotency-Key", key)
    }

    pub fn get(&self, path: &str) -> Answer {
        self.send("GET", path, "")
    }

    pub fn post(&self, path: &str, body: Value) -> Answer {
        self.send("POST", path, body.to_string())
    }

    /// Sends a `POST` with no body.
    pub fn act(&self, path: &str) -> Answer {
        self.send("POST", path, "")
    }

    pub fn put(&self, path: &str, body: Value) -> Answer {
        self.send("PUT", path, body.to_string())
    }

    pub fn patch(&self, path: &str, body: Value) -> Answer {
        self.send("PATCH", path, body.to_string())
    }

    pub fn delete(&self, path: &str) -> Answer {
        self.send("DELETE", path, "")
    }

    pub fn send(&self, method: &str, path: &str, body: impl Into<Vec<u8>>) -> Answer {
        self.try_send(method, path, body).unwrap()
    }

    /// Sends a request. If the access token has expired, refreshes it and retries, as a real client
    /// would.
    pub fn try_send(
        &self,
        method: &str,
        path: &str,
        body: impl Into<Vec<u8>>,
    ) -> reqwest::Result<Answer> {
        let body = body.into();
        let answer = self.exchange(method, path, body.clone())?;
        let mut tokens = self.tokens.lock().unwrap();
        if answer.outcome() != "token_expired" || tokens["refresh_token"].is_null() {
            return Ok(answer);
        }
        *tokens = Self::nobody(&self.url)
            .post(
                "/v1/auth/refresh",
                json!({"refresh_token": tokens["refresh_token"]}),
            )
            .ok();
        drop(tokens);
        self.exchange(method, path, body)
    }

    fn exchange(&self, method: &str, path: &str, body: Vec<u8>) -> reqwest::Result<Answer> {
        let answer = read(self.open(method, path, body)?)?;
        contract::check(method, path, self.wants_text(), &answer);
        Ok(answer)
    }

    /// Sends a request, and returns the response without reading its body.
    pub fn open(&self, method: &str, path: &str, body: Vec<u8>) -> reqwest::Result<Response> {
        let mut request = HTTP
            .request(method.parse().unwrap(), format!("{}{path}", self.url))
            .body(body)
            .timeout(self.patience.unwrap_or(PATIENCE));
        if let Some(token) = self.access_token() {
            request = request.bearer_auth(token);
        }
        self.headers
            .iter()
            .fold(request, |request, (name, value)| {
                request.header(name, value.as_bytes())
            })
            .send()
    }

    #[track_caller]
    pub fn stream(&self, path: &str) -> Stream {
        Stream::new(self.open("GET", path, Vec::new()).unwrap())
    }

    /// Reads every item of a list, `limit` at a time. `between` runs after each page.
    pub fn walk(&self, path: &str, limit: usize, mut between: impl FnMut()) -> Value {
        let (mut items, mut cursor) = (Vec::new(), String::new());
        loop {
            let joint = if path.contains('?') { '&' } else { '?' };
            let page = self
                .get(&format!("{path}{joint}limit={limit}&cursor={cursor}"))
                .ok();
            assert!(page.list().len() <= limit);
            items.extend_from_slice(page.list());
            let Some(next) = page["next_cursor"].as_str() else {
                return items.into();
            };
            cursor = next.to_owned();
            between();
        }
    }

    /// Returns the records of an NDJSON export.
    pub fn export(&self, query: &str) -> Value {
        let answer = self.get(&format!("/v1/records?{query}"));
        assert_eq!(answer.status, 200, "{}", answer.text);
        let records = answer
            .text
            .lines()
            .map(|line| serde_json::from_str(line).unwrap());
        records
            .inspect(|record| contract::validate("Record", record))
            .collect::<Value>()
    }
}

fn read(response: Response) -> reqwest::Result<Answer> {
    let (status, headers) = (response.status().as_u16(), response.headers().clone());
    let text = String::from_utf8_lossy(&response.bytes()?).into_owned();
    let body = serde_json::from_str(&text).unwrap_or_default();
    Ok(Answer {
        status,
        headers,
        body,
        text,
    })
}
