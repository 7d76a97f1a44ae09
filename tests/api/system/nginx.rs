//! Nodes behind nginx.

use std::{
    fs,
    io::{BufRead, BufReader, Read},
    net::SocketAddr,
    thread::sleep,
    time::Duration,
};

use flate2::read::GzDecoder;
use nix::sys::signal::Signal;
use tempfile::TempDir;

use crate::{
    support::{
        program::{Program, command},
        *,
    },
    survival::{Nodes, survive},
};

const GZIP: &str = "gzip on; gzip_types *; gzip_proxied any; gzip_min_length 0;";

struct Nginx {
    client: Client,
    _program: Program,
    _prefix: TempDir,
}

impl Nginx {
    /// Starts nginx in front of a node, with only `proxy_pass` and these settings.
    fn before(node: &Client, settings: &str) -> Self {
        let (address, upstream) = (free_address(), &node.url);
        let site = format!(
            "server {{ listen {address}; location / {{ proxy_pass {upstream}; {settings} }} }}"
        );
        Self::start(scratch(), address, &site)
    }

    fn start(prefix: TempDir, address: SocketAddr, site: &str) -> Self {
        let folders = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"]
            .map(|kind| format!("{kind}_temp_path {kind};"));
        let config = format!(
            "daemon off; master_process off; pid nginx.pid; error_log stderr; events {{}}
             http {{ access_log off; {} {site} }}",
            folders.concat()
        );
        fs::write(prefix.path().join("nginx.conf"), config).unwrap();

        let mut nginx = command("nginx");
        let program = Program::start(
            nginx
                .args(["-e", "stderr", "-c", "nginx.conf", "-p"])
                .arg(prefix.path()),
        );
        eventually("nginx listens", || prefix.path().join("nginx.pid").exists());
        Self {
            client: Client::nobody(&format!("http://{address}")),
            _program: program,
            _prefix: prefix,
        }
    }
}

/// The `version` in each event of a stream, which must come in this encoding.
fn versions(
    reader: &Client,
    path: &str,
    encoding: Option<&str>,
) -> impl Iterator<Item = i64> + use<> {
    let answer = reader
        .with("Accept-Encoding", "gzip")
        .open("GET", path, Vec::new())
        .unwrap();
    assert_eq!(
        answer
            .headers()
            .get("content-encoding")
            .map(|value| value.to_str().unwrap()),
        encoding
    );
    let body: Box<dyn Read> = if encoding.is_some() {
        Box::new(GzDecoder::new(answer))
    } else {
        Box::new(answer)
    };
    BufReader::new(body).lines().filter_map(|line| {
        let event: Value = serde_json::from_str(line.unwrap().strip_prefix("data: ")?).unwrap();
        Some(event["version"].number())
    })
}

/// Follows both kinds of stream through nginx. Each move waits until the previous event has
/// arrived, so the test hangs if nginx buffers a stream.
fn follow_both_streams(settings: &str, encoding: Option<&str>) {
    let (_world, node) = World::with_node();
    let nginx = Nginx::before(&node, settings);
    let game = Game::new(&node, json!({"hands": 1}));
    let reader = game.players[0].at(&nginx.client);
    let mut streams =
        [&game.path("/stream"), "/v1/me/stream"].map(|path| versions(&reader, path, encoding));
    let mut view = game.view(0);
    loop {
        for stream in &mut streams {
            assert!(stream.any(|version| view["version"] == version));
        }
        if view["status"] == "finished" {
            break;
        }
        view = game.step();
    }
    assert_eq!(streams[0].next(), None);
}

#[test]
#[ignore = "needs nginx; scripts/test runs it"]
fn both_streams_pass_a_default_nginx_event_by_event() {
    follow_both_streams("", None);
}

#[test]
#[ignore = "needs nginx; scripts/test runs it"]
fn both_streams_pass_an_nginx_that_compresses_event_by_event() {
    follow_both_streams(GZIP, Some("gzip"));
}

#[test]
#[ignore = "needs nginx; scripts/test runs it"]
fn an_export_that_fails_midway_arrives_broken_through_nginx() {
    let world = World::new();
    let node = world.node(UNLIMITED);
    let (linh, minh) = (node.guest(), node.guest());
    let resigned = || {
        let game = Game::start(&linh, &minh, json!({}));
        game.act(1, "/resign").ok();
        game
    };
    // Two pages go out before the one that fails.
    at_once(4, |_| (0..25).for_each(|_| drop(resigned())));
    let last = resigned();
    let proxies = ["", "proxy_http_version 1.1;", GZIP]
        .map(|settings| (settings, Nginx::before(&node, settings)));
    for (_, nginx) in &proxies {
        assert_eq!(nginx.client.export("").list().len(), 101);
    }

    world.db.tamper(&format!(
        "DELETE FROM events WHERE match_id = '{}' AND version = 2",
        last.id
    ));
    for (settings, nginx) in &proxies {
        for encoding in ["identity", "gzip"] {
            let answer = nginx.client.with("Accept-Encoding", encoding).open(
                "GET",
                "/v1/records",
                Vec::new(),
            );
            assert!(
                answer
                    .and_then(|answer| answer.error_for_status()?.bytes())
                    .is_err(),
                "{encoding} {settings}"
            );
        }
    }
}

#[test]
#[ignore = "needs nginx; scripts/test runs it"]
fn a_rolling_restart_behind_the_example_fails_no_retrying_client() {
    let (database, prefix, plain, secure) =
        (Database::empty(), scratch(), free_address(), free_address());
    let mut nodes = Nodes::start(&database.url);
    let certify = "req -x509 -newkey rsa:2048 -nodes -keyout preference.key \
                   -out preference.crt -subj /CN=test \
                   -addext subjectAltName=IP:127.0.0.1";
    Program::succeed(
        command("openssl")
            .args(certify.split(' '))
            .current_dir(&prefix),
    );
    let certificate = prefix.path().join("preference.crt");
    let site = include_str!("../../../examples/nginx.conf")
        .replace("127.0.0.1:8081", nodes.address(0))
        .replace("127.0.0.1:8082", nodes.address(1))
        .replace("listen 443", &format!("listen {plain}; listen {secure}"));
    let nginx = Nginx::start(prefix, plain, &site);
    let over_tls = ["-sS", &format!("https://{secure}/readyz"), "--cacert"];
    assert_eq!(
        Program::succeed(command("curl").args(over_tls).arg(certificate)),
        r#"{"status":"ok"}"#
    );

    survive(
        &[nginx.client.clone(), nginx.client.clone()],
        nodes.commands(),
        |_| {
            for node in [0, 1, 0, 1] {
                sleep(Duration::from_millis(500));
                nodes.restart(&[node], Signal::SIGTERM, Duration::from_millis(200));
            }
        },
    );
    drop(nodes);
    nginx.client.get("/v1/lobby").refused("unavailable");
}
