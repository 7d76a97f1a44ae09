//! The Node process that serves `benches/peer`.

use std::{
    env, fs,
    io::{BufRead, BufReader},
    net::SocketAddr,
    path::Path,
    process::{Child, Command, Stdio},
};

use crate::{node::memory_mib, postgres::Database};

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/peer");

pub struct Server {
    process: Child,
    pub address: SocketAddr,
}

impl Server {
    pub fn start(database: &Database) -> Self {
        install();
        let mut command = Command::new("node");
        command
            .arg("server.js")
            .current_dir(FOLDER)
            .stdout(Stdio::piped());
        command
            .env_clear()
            .envs(env::vars().filter(|(name, _)| name == "PATH" || name == "HOME"));
        let mut process = command
            .env("NODE_ENV", "production")
            .env("DATABASE_URL", database.url())
            .spawn()
            .unwrap();
        let mut port = String::new();
        BufReader::new(process.stdout.take().unwrap())
            .read_line(&mut port)
            .unwrap();
        Self {
            process,
            address: (
                [127, 0, 0, 1],
                port.trim().parse().expect("the peer did not start"),
            )
                .into(),
        }
    }

    pub fn peak_mib(&self) -> f64 {
        memory_mib(&self.process, "VmHWM:").unwrap()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.process.kill().ok();
        self.process.wait().ok();
    }
}

/// The stamp is written last, so an install that was cut short is done again.
fn install() {
    let folder = Path::new(FOLDER);
    let (lock, stamp) = (
        fs::read(folder.join("package-lock.json")).unwrap(),
        folder.join("node_modules/.installed"),
    );
    if fs::read(&stamp).is_ok_and(|installed| installed == lock) {
        return;
    }
    eprintln!("Installing benches/peer/package-lock.json into benches/peer/node_modules");
    let mut npm = Command::new("npm");
    npm.args(["ci", "--ignore-scripts", "--no-audit", "--no-fund"])
        .current_dir(folder)
        .stdout(Stdio::null());
    assert!(
        npm.status()
            .expect("the peer needs npm, and Node 20 or newer")
            .success(),
        "`npm ci` failed"
    );
    fs::write(stamp, lock).unwrap();
}
