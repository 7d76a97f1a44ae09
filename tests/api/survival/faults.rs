//! Injects faults into two nodes and their one Postgres.

use std::{
    collections::BTreeMap,
    fs::{self, File},
    io::{self, ErrorKind},
    thread::sleep,
    time::{Duration, Instant},
};

use nix::{
    sys::{
        signal::{Signal, kill},
        statvfs::statvfs,
    },
    unistd::Pid,
};
use preference::unstable::LocalPostgres;
use rand::{RngExt, rngs::StdRng, seq::SliceRandom};
use tempfile::TempDir;

use super::{
    Nodes,
    players::LONGER_THAN_A_TURN,
    setting, survive,
    wire::{Cut, Wire},
};
use crate::support::*;

#[derive(Clone, Copy, Debug)]
enum Fault {
    Kill,
    Pause,
    CrashPostgres,
    Cut(Cut),
    /// Both nodes are down for longer than a turn.
    Blackout,
    /// Tables cannot grow, for longer than a turn.
    FullDisk,
    /// Postgres's write-ahead log cannot grow, which makes Postgres crash.
    FullLog,
}

const COMMON: [Fault; 5] = [
    Fault::Kill,
    Fault::Pause,
    Fault::CrashPostgres,
    Fault::Cut(Cut::BeforeCommit),
    Fault::Cut(Cut::AfterCommit),
];

#[test]
fn no_confirmed_move_is_lost_or_doubled_whatever_breaks() {
    suffer(scratch(), &[Fault::Blackout]);
}

#[test]
#[ignore = "needs a small file system; scripts/long runs it"]
fn nor_when_the_disk_fills_as_well() {
    let disk = std::env::var("SURVIVAL_DISK")
        .expect("SURVIVAL_DISK names a file system that this test may fill");
    let size = statvfs(disk.as_str()).unwrap();
    assert!(
        size.blocks() * size.fragment_size() <= 1 << 30,
        "{disk} is too large to be meant for filling"
    );
    suffer(
        tempfile::tempdir_in(disk).unwrap(),
        &[
            Fault::Blackout,
            Fault::FullDisk,
            Fault::FullDisk,
            Fault::FullLog,
        ],
    );
}

/// Plays under a series of faults. Each fault in `rare` is slow, and so comes only once in a
/// hundred.
fn suffer(folder: TempDir, rare: &[Fault]) {
    let hundred = rare.iter().chain(COMMON.iter().cycle()).take(100);
    let mut faults = Vec::from_iter(
        hundred
            .cycle()
            .take(setting("SURVIVAL_FAULTS", 12) as usize)
            .copied(),
    );
    let mut site = Site::start(folder);
    let doubts = survive(
        &site.nodes.clients(),
        site.nodes.command(&["verify"]),
        |rng| {
            faults.shuffle(rng);
            for &fault in &faults {
                sleep(Duration::from_millis(rng.random_range(100..600)));
                site.inflict(fault, rng);
                // Faults must not overlap. Together they could keep a player from both nodes for a
                // whole turn while heartbeats go on, which would be a loss on time.
                eventually("both nodes are ready", || site.nodes.are_ready());
            }
        },
    );
    assert_ne!(doubts, 0, "no player noticed a fault");

    let mut counts = BTreeMap::new();
    faults
        .iter()
        .for_each(|fault| *counts.entry(format!("{fault:?}")).or_insert(0) += 1);
    println!("Faults: {counts:?}");
}

struct Site {
    nodes: Nodes,
    wire: Wire,
    postgres: LocalPostgres,
    folder: TempDir,
}

impl Site {
    fn start(folder: TempDir) -> Self {
        let postgres = LocalPostgres::serve(folder.path()).unwrap();
        let wire = Wire::to(folder.path().join("postgres/.s.PGSQL.5432"));
        let nodes = Nodes::start(&format!(
            "postgres://preference@{}/preference?sslmode=disable",
            wire.address
        ));
        Self {
            nodes,
            wire,
            postgres,
            folder,
        }
    }

    fn inflict(&mut self, fault: Fault, rng: &mut StdRng) {
        let node = rng.random_range(0..2);
        match fault {
            Fault::Kill => self.nodes.restart(&[node], Signal::SIGKILL, Duration::ZERO),
            Fault::Blackout => self
                .nodes
                .restart(&[0, 1], Signal::SIGKILL, LONGER_THAN_A_TURN),
            Fault::Pause => {
                kill(self.nodes.processes[node].pid(), Signal::SIGSTOP).unwrap();
                sleep(Duration::from_millis(rng.random_range(200..4000)));
                kill(self.nodes.processes[node].pid(), Signal::SIGCONT).unwrap();
            }
            Fault::CrashPostgres => {
                let crashed = self.postmaster().unwrap();
                // SIGQUIT stops Postgres without a checkpoint. It is restarted, and recovers from
                // its write-ahead log.
                kill(crashed, Signal::SIGQUIT).unwrap();
                eventually("Postgres is back", || {
                    self.postmaster().is_some_and(|pid| pid != crashed)
                });
            }
            Fault::Cut(cut) => self.wire.cut_next_write(cut),
            Fault::FullDisk => {
                let began = Instant::now();
                // The disk stays full a little longer than a turn, since the first moves still fit
                // into pages that have room.
                self.fill_disk_until(|| {
                    began.elapsed() > LONGER_THAN_A_TURN + Duration::from_secs(3)
                });
            }
            Fault::FullLog => {
                let mut conn = connect(self.postgres.url());
                let use_up_a_file =
                    "SELECT pg_logical_emit_message(false, '', ''); SELECT pg_switch_wal()";
                self.fill_disk_until(|| conn.batch_execute(use_up_a_file).is_err());
            }
        }
    }

    /// Keeps the disk full until `is_enough`, by also taking any space that comes free meanwhile.
    fn fill_disk_until(&self, mut is_enough: impl FnMut() -> bool) {
        let path = self.folder.path().join("filler");
        let mut filler = File::create(&path).unwrap();
        eventually("the disk was full for long enough", || {
            assert_eq!(
                io::copy(&mut io::repeat(1), &mut filler)
                    .unwrap_err()
                    .kind(),
                ErrorKind::StorageFull
            );
            is_enough()
        });
        eventually("a node says so", || !self.nodes.are_ready());
        fs::remove_file(path).unwrap();
    }

    fn postmaster(&self) -> Option<Pid> {
        postmaster_of(&self.folder.path().join("postgres"))
    }
}
