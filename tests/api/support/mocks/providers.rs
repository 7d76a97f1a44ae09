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

/// A push that a provider took, as the device would see it.
#[derive(Clone, Debug)]
pub struct Push {
    /// `fcm`, `apns` or `apns_sandbox`.
    pub provider: &'static str,
    pub token: String,
    pub is_fid: bool,
    pub title: String,
    pub body: String,
    pub badge: u64,
    /// It replaces a push with the same key.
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
    /// Each access token that was given out, with the time that its request named.
    pub access_tokens: HashMap<String, i64>,
    /// When the newest APNs token on each connection was signed.
    pub apns_tokens: HashMap<usize, i64>,
    scripted: HashMap<String, Answer>,
}

impl State {
    /// Whether a token from that time lives. All do until a test sets the time, since a server's clock may be moved.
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

    /// All pushes so far, once there are at least `count`.
    #[track_caller]
    pub fn wait_for(&self, count: usize) -> Vec<Push> {
        eventually(&format!("{count} pushes arrived"), || {
            self.state.lock().pushes.len() >= count
        });
        self.pushes()
    }

    /// Overrides `oauth`, `fcm`, `apns` or `apns_sandbox`, until `recover`.
    pub fn answer_with(&self, service: &str, answer: Answer) {
        self.state
            .lock()
            .scripted
            .insert(service.to_owned(), answer);
    }

    pub fn recover(&self) {
        self.state.lock().scripted.clear();
    }

    /// As when the app is uninstalled.
    pub fn unregister(&self, token: &str) {
        self.state.lock().unregistered.insert(token.to_owned());
    }

    pub fn revoke_keys(&self) {
        self.state.lock().is_revoked = true;
    }

    /// From now on, tokens expire by this time.
    pub fn set_time(&self, now: DateTime<Utc>) {
        self.state.lock().now = Some(now.timestamp());
    }
}

pub(super) fn text(value: &Value) -> String {
    value.as_str().unwrap_or_default().to_owned()
}

/// Each provider documents its own spelling of `scheme`.
pub(super) fn credential<'a>(request: &'a Request, scheme: &str) -> Option<&'a str> {
    request
        .header("authorization")?
        .strip_prefix(scheme)?
        .strip_prefix(' ')
}
