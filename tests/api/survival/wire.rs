//! A proxy between the nodes and Postgres, which can cut a connection in the middle of a write, or
//! go silent.

use std::{
    io::{Read, Write},
    net::{Shutdown, SocketAddr, TcpListener, TcpStream},
    os::unix::net::UnixStream,
    path::PathBuf,
    sync::{
        Arc, Mutex,
        atomic::{AtomicBool, AtomicU32, Ordering::SeqCst},
    },
    thread,
};

use crate::support::eventually;

#[derive(Clone, Copy, Debug)]
pub enum Cut {
    BeforeCommit,
    /// Postgres commits, and the node never hears of it.
    AfterCommit,
}

pub struct Wire {
    pub address: SocketAddr,
    armed: Arc<Mutex<Option<Cut>>>,
    /// Counts each start and end of a silence, so it is odd during one.
    epoch: Arc<AtomicU32>,
}

impl Wire {
    pub fn to(socket: PathBuf) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let wire = Self {
            address: listener.local_addr().unwrap(),
            armed: Arc::default(),
            epoch: Arc::default(),
        };
        let armed = wire.armed.clone();
        let epoch = wire.epoch.clone();
        thread::spawn(move || {
            for node in listener.incoming().flatten() {
                if let Ok(postgres) = UnixStream::connect(&socket) {
                    let opened_in = epoch.load(SeqCst);
                    let epoch = epoch.clone();
                    let is_silent = move || opened_in % 2 == 1 || epoch.load(SeqCst) != opened_in;
                    carry(Arc::new(node), Arc::new(postgres), armed.clone(), is_silent);
                }
            }
        });
        wire
    }

    /// Carries nothing while `meanwhile` runs. No connection from before its end ever speaks again,
    /// and none is closed.
    pub fn silence(&self, meanwhile: impl FnOnce()) {
        self.epoch.fetch_add(1, SeqCst);
        meanwhile();
        self.epoch.fetch_add(1, SeqCst);
    }

    /// Returns once a connection has been cut.
    pub fn cut_next_write(&self, cut: Cut) {
        *self.armed.lock().unwrap() = Some(cut);
        eventually("a write is cut", || self.armed.lock().unwrap().is_none());
    }
}

fn carry(
    node: Arc<TcpStream>,
    postgres: Arc<UnixStream>,
    armed: Arc<Mutex<Option<Cut>>>,
    is_silent: impl Fn() -> bool + Clone + Send + 'static,
) {
    node.set_nodelay(true).ok();
    let is_silent_too = is_silent.clone();
    let drops_reply = Arc::new(AtomicBool::new(false));
    let (to_node, from_postgres, dropping) = (node.clone(), postgres.clone(), drops_reply.clone());
    thread::spawn(move || {
        pump(&*from_postgres, &*to_node, &is_silent_too, |_| {
            !dropping.load(SeqCst)
        });
        if !is_silent_too() {
            to_node.shutdown(Shutdown::Both).ok();
        }
    });
    thread::spawn(move || {
        pump(&*node, &*postgres, is_silent, |bytes| {
            // A move's batched statement commits by itself. Every other write ends with a COMMIT.
            let commits = bytes
                .windows(6)
                .any(|word| word == b"played" || word == b"COMMIT")
                && !bytes.windows(5).any(|word| word == b"BEGIN");
            match armed.lock().unwrap().take_if(|_| commits) {
                Some(Cut::BeforeCommit) => return false,
                Some(Cut::AfterCommit) => drops_reply.store(true, SeqCst),
                None => {}
            }
            true
        });
        postgres.shutdown(Shutdown::Both).ok();
    });
}

fn pump(
    mut from: impl Read,
    mut to: impl Write,
    is_silent: impl Fn() -> bool,
    lets_through: impl Fn(&[u8]) -> bool,
) {
    let mut buffer = vec![0; 1 << 16];
    while let Ok(length @ 1..) = from.read(&mut buffer) {
        if is_silent() {
            continue;
        }
        if !lets_through(&buffer[..length]) || to.write_all(&buffer[..length]).is_err() {
            return;
        }
    }
}
