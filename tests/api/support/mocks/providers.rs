//! FCM, Google's token service and both APNs environments, on one port.

use std::{
    collections::{HashMap, HashSet},
    fs,
    future::ready,
    sync::Arc,
};

use chrono::{DateTime, Utc};
use parking_lot::Mutex;
use serde_json::Value;
use tempfile::TempDir;
use tokio_native_tls::TlsAcceptor;

use super::{
    apns, fcm, keys,
    server::{Answer, Request, Server},
};
use crate::support::eventually;

/// A push that a provider accepted, as the device would see it.
#[derive(Clone, Debug)]
pub struct Push {
    /// `fcm`, `apns` or `apns_sandbox`.
    pub provider: &'static str,
    pub token: String,
    pub is_fid: bool,
    pub title: String,
    pub body: String,
    pub badge: u64,
    /// A push replaces an earlier one with the same key.
    pub collapse_key: String,
    pub data: Value,
    pub request: Request,
}

#[derive(Default)]
pub(super) struct State {
    pub pushes: Vec<Push>,
    pub unregistered: HashSet<String>,
    pub is_revoked: bool,
    pub now: Option<i64>,
    /// Maps each access token that was issued to the issue time that its request claimed.
    pub access_tokens: HashMap<String, i64>,
    /// When the newest APNs token on each connection was signed.
    pub apns_tokens: HashMap<usize, i64>,
    scripted: HashMap<String, Answer>,
}

impl State {
    /// Whether a token that was issued at this time is still valid. All are until a test calls
    /// `set_time`, since a test may move the server's clock.
    pub fn is_fresh(&self, issued: i64) -> bool {
        self.now
            .is_none_or(|now| (-60..3600).contains(&(now - issued)))
    }

    fn handle(&mut self, request: Request) -> Answer {
        let service = request.path.split('/').nth(1).unwrap_or_default();
        if let Some(answer) = self.scripted.get(service) {
            return answer.clone();
        }
        let outcome = match service {
            _ if request.method != "POST" => Err(Answer::status(405)),
            "oauth" => fcm::grant(self, &request),
            "fcm" => fcm::send(self, request),
            "apns" => apns::send(self, "apns", request),
            "apns_sandbox" => apns::send(self, "apns_sandbox", request),
            _ => Err(Answer::status(404)),
        };
        outcome.unwrap_or_else(|refusal| refusal)
    }
}

pub struct Providers {
    server: Server,
    state: Arc<Mutex<State>>,
    folder: TempDir,
}

impl Providers {
    pub fn start() -> Self {
        Self::with_tls(None)
    }

    pub fn with_tls(tls: Option<TlsAcceptor>) -> Self {
        let state = Arc::new(Mutex::new(State::default()));
        let shared = state.clone();
        let server = Server::start(tls, move |request| ready(shared.lock().handle(request)));
        let folder = TempDir::new().unwrap();
        let token_uri = format!("{}/oauth", server.url);
        fs::write(folder.path().join("fcm.json"), fcm::key_file(&token_uri)).unwrap();
        fs::write(folder.path().join("apns.p8"), &keys::APPLE.private_pem).unwrap();
        Self {
            server,
            state,
            folder,
        }
    }

    /// The server's flags for all three providers, each as `--name=value`.
    pub fn flags(&self) -> Vec<String> {
        let (url, folder) = (&self.server.url, self.folder.path().display());
        vec![
            format!("--fcm-key-file={folder}/fcm.json"),
            format!("--fcm-url={url}/fcm"),
            format!("--apns-key-file={folder}/apns.p8"),
            format!("--apns-key-id={}", apns::KEY_ID),
            format!("--apns-team-id={}", apns::TEAM_ID),
            format!("--apns-topic={}", apns::TOPIC),
            format!("--apns-url={url}/apns"),
            format!("--apns-sandbox-url={url}/apns_sandbox"),
        ]
    }

    pub fn pushes(&self) -> Vec<Push> {
        self.state.lock().pushes.clone()
    }

    /// Waits for at least `count` pushes, and returns all so far.
    #[track_caller]
    pub fn wait_for(&self, count: usize) -> Vec<Push> {
        eventually(&format!("{count} pushes arrived"), || {
            self.state.lock().pushes.len() >= count
        });
        self.pushes()
    }

    /// Makes `service` (`oauth`, `fcm`, `apns` or `apns_sandbox`) give this answer, until `recover`
    /// is called.
    pub fn answer_with(&self, service: &str, answer: Answer) {
        self.state
            .lock()
            .scripted
            .insert(service.to_owned(), answer);
    }

    pub fn recover(&self) {
        self.state.lock().scripted.clear();
    }

    /// Invalidates a device token, as uninstalling the app does.
    pub fn unregister(&self, token: &str) {
        self.state.lock().unregistered.insert(token.to_owned());
    }

    pub fn revoke_keys(&self) {
        self.state.lock().is_revoked = true;
    }

    /// Sets the clock by which the providers decide whether a token has expired.
    pub fn set_time(&self, now: DateTime<Utc>) {
        self.state.lock().now = Some(now.timestamp());
    }
}

pub(super) fn text(value: &Value) -> String {
    value.as_str().unwrap_or_default().to_owned()
}

/// Returns the credential in `Authorization`. Each provider documents its own capitalisation of
/// `scheme`.
pub(super) fn credential<'a>(request: &'a Request, scheme: &str) -> Option<&'a str> {
    request
        .header("authorization")?
        .strip_prefix(scheme)?
        .strip_prefix(' ')
}
