//! Just enough HTTP/1.1 to talk to a node, since every cycle that the load takes is one that the
//! server lacks.

use std::{fmt::Display, io::Write, net::SocketAddr};

use memchr::{memchr_iter, memmem};
use serde_json::Value;
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::TcpStream,
};

const LAST_CHUNK: &[u8] = b"\r\n0\r\n\r\n";

pub struct Connection {
    stream: TcpStream,
    buffer: Vec<u8>,
    /// Whether each request carries an idempotency key.
    pub sends_keys: bool,
}

pub struct Answer<'a> {
    pub status: u16,
    /// A chunked one keeps its framing.
    body: &'a str,
}

impl<'a> Answer<'a> {
    #[track_caller]
    pub fn expect(self, status: u16) -> &'a str {
        assert_eq!(self.status, status, "unexpected answer: {}", self.body);
        self.body
    }

    #[track_caller]
    pub fn json(self, status: u16) -> Value {
        serde_json::from_str(self.expect(status)).unwrap()
    }
}

impl Connection {
    pub async fn open(address: SocketAddr) -> Self {
        let stream = TcpStream::connect(address).await.unwrap();
        stream.set_nodelay(true).unwrap();
        Self {
            stream,
            buffer: Vec::with_capacity(4096),
            sends_keys: false,
        }
    }

    pub async fn get(&mut self, path: impl Display, token: Option<&str>) -> Answer<'_> {
        self.send("GET", path, token, "").await;
        self.answer().await
    }

    pub async fn post(
        &mut self,
        path: impl Display,
        token: Option<&str>,
        body: &str,
    ) -> Answer<'_> {
        self.send("POST", path, token, body).await;
        self.answer().await
    }

    pub async fn open_stream(&mut self, path: &str, token: Option<&str>) {
        self.send("GET", path, token, "").await;
        self.expect_success().await;
    }

    /// Opens a stream of events, and returns once the first has come.
    pub async fn subscribe(&mut self, path: &str, token: Option<&str>) {
        self.open_stream(path, token).await;
        self.skip_past("data:").await;
    }

    /// Skips to the next event whose data begins with `start`, and hands that data to `note`.
    pub async fn read_event(&mut self, start: &str, note: impl FnOnce(&str)) {
        let begin = self.read_through(start.as_bytes()).await - start.len();
        self.buffer.drain(..begin);
        let end = self.read_through(b"\n\n").await;
        note(str::from_utf8(&self.buffer[..end]).unwrap());
        self.buffer.drain(..end);
    }

    pub async fn skip_past(&mut self, text: &str) {
        let end = self.read_through(text.as_bytes()).await;
        self.buffer.drain(..end);
    }

    /// Reads a chunked answer without keeping it, and counts the lines that end in a bare line
    /// feed.
    pub async fn count_lines(&mut self, path: &str) -> usize {
        self.send("GET", path, None, "").await;
        self.expect_success().await;
        self.buffer.reserve(1 << 20);
        let (mut feeds, mut returns) = (0, 0);
        loop {
            let ended = self.buffer.ends_with(LAST_CHUNK);
            let counted = self.buffer.len()
                - if ended {
                    0
                } else {
                    LAST_CHUNK.len().min(self.buffer.len())
                };
            feeds += memchr_iter(b'\n', &self.buffer[..counted]).count();
            returns += memchr_iter(b'\r', &self.buffer[..counted]).count();
            if ended {
                return feeds - returns;
            }
            self.buffer.drain(..counted);
            self.read().await;
        }
    }

    async fn send(&mut self, method: &str, path: impl Display, token: Option<&str>, body: &str) {
        let request = &mut self.buffer;
        request.clear();
        write!(request, "{method} {path} HTTP/1.1\r\nhost: localhost\r\n").unwrap();
        if self.sends_keys {
            write!(request, "idempotency-key: {}\r\n", uuid::Uuid::new_v4()).unwrap();
        }
        if let Some(token) = token {
            write!(request, "authorization: Bearer {token}\r\n").unwrap();
        }
        write!(
            request,
            "content-type: application/json\r\ncontent-length: {}\r\n\r\n{body}",
            body.len()
        )
        .unwrap();
        self.stream.write_all(request).await.unwrap();
        request.clear();
    }

    async fn answer(&mut self) -> Answer<'_> {
        let (status, start) = self.head().await;
        let head = str::from_utf8(&self.buffer[..start]).unwrap();
        match between(head, "content-length: ", '\r').map(|length| length.parse::<usize>().unwrap())
        {
            Some(length) => {
                while self.buffer.len() < start + length {
                    self.read().await;
                }
            }
            None => {
                while !self.buffer.ends_with(LAST_CHUNK) {
                    self.read().await;
                }
            }
        }
        Answer {
            status,
            body: str::from_utf8(&self.buffer[start..]).unwrap(),
        }
    }

    /// The status, and where the body starts.
    async fn head(&mut self) -> (u16, usize) {
        let end = self.read_through(b"\r\n\r\n").await;
        (
            str::from_utf8(&self.buffer["HTTP/1.1 ".len()..][..3])
                .unwrap()
                .parse()
                .unwrap(),
            end,
        )
    }

    async fn expect_success(&mut self) {
        let (status, _) = self.head().await;
        assert_eq!(
            status,
            200,
            "unexpected answer: {}",
            String::from_utf8_lossy(&self.buffer)
        );
    }

    async fn read_through(&mut self, mark: &[u8]) -> usize {
        loop {
            if let Some(start) = memmem::find(&self.buffer, mark) {
                return start + mark.len();
            }
            self.read().await;
        }
    }

    async fn read(&mut self) {
        self.buffer.reserve(4096);
        assert_ne!(
            self.stream.read_buf(&mut self.buffer).await.unwrap(),
            0,
            "the server hung up"
        );
    }
}

/// What follows the first `start`.
pub fn after<'a>(text: &'a str, start: &str) -> Option<&'a str> {
    memmem::find(text.as_bytes(), start.as_bytes()).map(|at| &text[at + start.len()..])
}

pub fn between<'a>(text: &'a str, start: &str, end: char) -> Option<&'a str> {
    Some(after(text, start)?.split_once(end)?.0)
}
