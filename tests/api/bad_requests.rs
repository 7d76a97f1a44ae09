//! Oversized, deeply nested and never-finished requests, sent to the real binary over bare sockets.
//! Those that wait for its timeouts are left to `tests/long/requests`.

use std::{
    io::{ErrorKind, Read, Write},
    net::TcpStream,
    thread,
    time::{Duration, Instant},
};

use nix::sys::signal::{Signal, kill};

use crate::support::*;

const POST: &str = "POST /v1/auth/guest HTTP/1.1\r\nHost: test\r\n";
const GET: &str = "GET /healthz HTTP/1.1\r\nHost: test\r\n";
const SIGNED_OUT: &str = "POST /v1/matches HTTP/1.1\r\nHost: test\r\n";
const CHUNKED: &str = "Transfer-Encoding: chunked\r\n\r\n";

/// A server with a match in play.
struct Table {
    server: Process,
    game: Game,
    kib_at_rest: usize,
    database: Database,
}

impl Table {
    fn new() -> Self {
        let database = Database::empty();
        let server =
            Process::serve(preference(&["--rate-limits=off"]).env("DATABASE_URL", &database.url));
        let game = Game::new(&server, json!({"hands": 100}));
        game.step();
        Self {
            kib_at_rest: peak_kib(&server),
            server,
            game,
            database,
        }
    }

    fn send(&self, start: &str) -> Caller {
        let mut socket = TcpStream::connect(self.server.url.trim_start_matches("http://")).unwrap();
        socket.set_write_timeout(Some(PATIENCE)).unwrap();
        // The server may hang up before it has read everything.
        socket.write_all(start.as_bytes()).ok();
        socket.set_nonblocking(true).unwrap();
        Caller {
            socket,
            heard: Vec::new(),
        }
    }

    /// Has each caller keep sending `more` until the server hangs up, which it must do within
    /// `limit` and after answering with `statuses`. The match must stay playable meanwhile.
    #[track_caller]
    fn outlast(&self, mut callers: Vec<Caller>, more: &str, limit: Duration, statuses: &str) {
        let started = Instant::now();
        while !callers.is_empty() {
            assert!(
                started.elapsed() < limit,
                "a connection is still open after {:?}",
                callers[0].statuses()
            );
            self.game.step();
            callers.retain_mut(|caller| {
                let is_open = caller.go_on(more);
                assert!(
                    is_open || caller.statuses() == statuses,
                    "{}, and not {statuses}",
                    caller.statuses()
                );
                is_open
            });
            thread::sleep(Duration::from_millis(100));
        }
    }

    #[track_caller]
    fn grew_by_less_than(&self, mib: usize) {
        let grown = (peak_kib(&self.server) - self.kib_at_rest) / 1024;
        println!("the server's peak memory grew by {grown} MiB, of {mib} allowed");
        assert!(grown < mib);
    }
}

fn peak_kib(server: &Process) -> usize {
    let status = std::fs::read_to_string(format!("/proc/{}/status", server.pid())).unwrap();
    status
        .split_whitespace()
        .skip_while(|&word| word != "VmHWM:")
        .nth(1)
        .unwrap()
        .parse()
        .unwrap()
}

struct Caller {
    socket: TcpStream,
    heard: Vec<u8>,
}

impl Caller {
    /// Sends `more`, reads what has arrived, and returns whether the connection is still open.
    fn go_on(&mut self, more: &str) -> bool {
        self.socket.write_all(more.as_bytes()).ok();
        self.socket
            .read_to_end(&mut self.heard)
            .is_err_and(|error| error.kind() == ErrorKind::WouldBlock)
    }

    fn statuses(&self) -> String {
        let heard = String::from_utf8_lossy(&self.heard);
        Vec::from_iter(
            heard
                .split("HTTP/1.1 ")
                .skip(1)
                .filter_map(|answer| answer.get(..3)),
        )
        .join(" ")
    }
}

fn chunk(size: usize) -> String {
    format!("{size:x}\r\n{}\r\n", " ".repeat(size))
}

#[test]
fn an_oversized_request_is_refused_and_the_rest_is_not_waited_for() {
    let (table, huge) = (Table::new(), "a".repeat(32 << 20));
    for (start, more, status) in [
        (
            format!("{POST}Content-Length: 9999999999\r\n\r\n{huge}"),
            "a",
            "413",
        ),
        (
            format!("{POST}{CHUNKED}{}", chunk(32 << 20)),
            &chunk(1),
            "413",
        ),
        (
            format!("{POST}{CHUNKED}{}", chunk(1).repeat(20_000)),
            &chunk(1),
            "413",
        ),
        (
            format!("{POST}Content-Length: {}\r\n\r\n", "9".repeat(30)),
            "",
            "400",
        ),
        (format!("{GET}Cookie: {huge}"), "a", "431"),
        (
            format!("{GET}{}\r\n", "Cookie: a\r\n".repeat(96)),
            "",
            "431",
        ),
        (format!("GET /{huge}"), "a", "431"),
        (
            format!("GET /{} HTTP/1.1\r\nHost: test\r\n\r\n", &huge[..70_000]),
            "",
            "400",
        ),
    ] {
        table.outlast(vec![table.send(&start)], more, PATIENCE, status);
    }
    table.grew_by_less_than(16);
}

#[test]
fn a_body_that_no_route_reads_is_not_waited_for() {
    let table = Table::new();
    for (head, status) in [(GET, "200"), (SIGNED_OUT, "401")] {
        let starts = [CHUNKED, "Content-Length: 16000\r\n\r\n"]
            .map(|rest| table.send(&format!("{head}{rest}")));
        table.outlast(starts.into(), &chunk(1), PATIENCE, status);
    }
}

#[test]
fn a_chunked_body_that_ends_leaves_its_connection_open() {
    let table = Table::new();
    let mut caller = table.send(&format!("{POST}{CHUNKED}1\r\n{{\r\n1\r\n}}\r\n0\r\n\r\n"));
    eventually("the first answer comes", || {
        caller.go_on("") && caller.statuses() == "201"
    });
    caller.go_on(&format!("{GET}Connection: close\r\n\r\n"));
    table.outlast(vec![caller], "", PATIENCE, "201 200");
}

#[test]
fn deep_nesting_is_refused_wherever_json_is_read() {
    use base64::{Engine, engine::general_purpose::URL_SAFE_NO_PAD};
    let table = Table::new();
    let (player, moves) = (&table.game.players[0], table.game.path("/moves"));
    for (open, close) in [("[", "]"), ("{\"a\":", "}")] {
        let depth = 16_000 / (open.len() + close.len());
        let nested = format!("{}0{}", open.repeat(depth), close.repeat(depth));
        player
            .send("POST", &moves, open.repeat(depth))
            .refused("malformed_request");
        for field in ["card", "expected_version", "unknown"] {
            player
                .send("POST", &moves, format!("{{\"{field}\":{nested}}}"))
                .invalid(field);
        }
        let encoded = URL_SAFE_NO_PAD.encode(format!("{{\"alg\":\"HS256\",\"a\":{nested}}}"));
        player
            .bearing(&format!("{encoded}.{encoded}.AAAA"))
            .get("/v1/me")
            .refused("unauthenticated");
        let cursor = URL_SAFE_NO_PAD.encode(format!("[\"lobby\",{nested}]"));
        player
            .get(&format!("/v1/lobby?cursor={cursor}"))
            .invalid("cursor");
    }
    table.game.step();
    table.grew_by_less_than(16);
}

/// Opens 500 connections for each unfinished request in `starts`, and checks that the server closes
/// them within `seconds`. It does so twice: with callers that fall silent, and with callers that
/// keep sending `drip`.
fn crowd(starts: &[String], drip: &str, seconds: u64, statuses: &str, most_mib: usize) {
    let table = Table::new();
    for more in ["", drip] {
        let callers = starts
            .iter()
            .cycle()
            .take(500 * starts.len())
            .map(|start| table.send(start))
            .collect();
        table.outlast(callers, more, Duration::from_secs(seconds), statuses);
    }
    table.grew_by_less_than(most_mib);
}

#[test]
#[ignore = "waits for timeouts: tests/long/requests runs it"]
fn heads_that_never_end_are_cut_off() {
    crowd(
        &[String::new(), "GET /".into(), format!("{GET}Cookie: ")],
        "a",
        10,
        "408",
        64,
    );
}

#[test]
#[ignore = "waits for timeouts: tests/long/requests runs it"]
fn the_largest_heads_that_never_end_are_cut_off() {
    crowd(
        &[format!("{GET}Cookie: {}", "a".repeat(127 << 10))],
        "a",
        10,
        "408",
        160,
    );
}

#[test]
#[ignore = "waits for timeouts: tests/long/requests runs it"]
fn a_second_head_that_never_ends_is_cut_off() {
    crowd(&[format!("{GET}\r\n{GET}Cookie: ")], "a", 10, "200 408", 32);
}

#[test]
#[ignore = "waits for timeouts: tests/long/requests runs it"]
fn bodies_that_never_end_are_cut_off() {
    let declared = format!("{POST}Content-Length: 16384\r\n\r\n{}", " ".repeat(15_000));
    crowd(
        &[declared, format!("{POST}{CHUNKED}{}", chunk(15_000))],
        &chunk(1),
        16,
        "400",
        128,
    );
}

#[test]
#[ignore = "waits for timeouts: tests/long/requests runs it"]
fn an_idle_connection_is_closed() {
    let table = Table::new();
    table.outlast(
        vec![table.send(&format!("{GET}\r\n"))],
        "",
        Duration::from_secs(85),
        "200",
    );
}

#[test]
#[ignore = "opens many connections: tests/long/requests runs it"]
fn of_more_moves_at_once_than_a_node_takes_the_excess_gets_a_503() {
    let table = Table::new();
    let (token, body) = (
        table.game.players[0].token("access_token"),
        r#"{"card":"AS","expected_version":0}"#,
    );
    let head = format!(
        "POST {} HTTP/1.1\r\nHost: test\r\nAuthorization: Bearer {token}",
        table.game.path("/moves")
    );
    let stale = format!("{head}\r\nContent-Length: {}\r\n\r\n{body}", body.len());
    let mut callers = Vec::from_iter((0..1500).map(|_| table.send(&format!("{GET}\r\n"))));
    eventually("all are connected", || {
        callers
            .iter_mut()
            .all(|caller| caller.go_on("") && caller.statuses() == "200")
    });
    let mut conn = table.database.connect();
    conn.batch_execute("BEGIN; LOCK events").unwrap();
    kill(table.server.pid(), Signal::SIGSTOP).unwrap();
    callers
        .iter_mut()
        .for_each(|caller| assert!(caller.go_on(&stale)));
    kill(table.server.pid(), Signal::SIGCONT).unwrap();
    eventually("the excess is refused", || {
        table.server.log().contains("too many moves at once")
    });
    drop(conn);

    let is_answered = |caller: &mut Caller| {
        caller.go_on("") && ["200 409", "200 503"].contains(&&*caller.statuses())
    };
    eventually("all are answered, and stay connected", || {
        callers.iter_mut().all(is_answered)
    });
    assert!(callers.iter().any(|caller| caller.statuses() == "200 503"));
    table.game.step();
}
