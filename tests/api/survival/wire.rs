//! A proxy between the nodes and Postgres, which can cut a connection in the middle of a write.

use std::{
    io::{Read, Write},
    net::{Shutdown, SocketAddr, TcpListener, TcpStream},
    os::unix::net::UnixStream,
    path::PathBuf,
    sync::{
        Arc, Mutex,
        atomic::{AtomicBool, Ordering::SeqCst},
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
}

impl Wire {
    pub fn to(socket: PathBuf) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let wire = Self {
            address: listener.local_addr().unwrap(),
            armed: Arc::default(),
        };
        let armed = wire.armed.clone();
        thread::spawn(move || {
            for node in listener.incoming().flatten() {
                if let Ok(postgres) = UnixStream::connect(&socket) {
                    carry(Arc::new(node), Arc::new(postgres), armed.clone());
                }
            }
        });
        wire
    }

    /// Returns once a connection has been cut.
    pub fn cut_next_write(&self, cut: Cut) {
        *self.armed.lock().unwrap() = Some(cut);
        eventually("a write is cut", || self.armed.lock().unwrap().is_none());
    }
}

fn carry(node: Arc<TcpStream>, postgres: Arc<UnixStream>, armed: Arc<Mutex<Option<Cut>>>) {
    node.set_nodelay(true).ok();
    let drops_reply = Arc::new(AtomicBool::new(false));
    let (to_node, from_postgres, dropping) = (node.clone(), postgres.clone(), drops_reply.clone());
    thread::spawn(move || {
        pump(&*from_postgres, &*to_node, |_| !dropping.load(SeqCst));
        to_node.shutdown(Shutdown::Both).ok();
    });
    thread::spawn(move || {
        pump(&*node, &*postgres, |bytes| {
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

fn pump(mut from: impl Read, mut to: impl Write, lets_through: impl Fn(&[u8]) -> bool) {
    let mut buffer = vec![0; 1 << 16];
    while let Ok(length @ 1..) = from.read(&mut buffer) {
        if !lets_through(&buffer[..length]) || to.write_all(&buffer[..length]).is_err() {
            return;
        }
    }
}
