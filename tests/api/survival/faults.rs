//! Injects faults into two nodes and their one Postgres.

use std::{
    collections::BTreeMap,
    fs::{self, File},
    io::{self, ErrorKind},
    sync::atomic::AtomicBool,
    thread::{self, sleep},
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
    Done, Nodes,
    feed::Studio,
    players::LONGER_THAN_A_TURN,
    setting, survive,
    wire::{Cut, Wire},
};
use crate::support::{mocks::Proxy, *};

#[derive(Clone, Copy, Debug)]
enum Fault {
    Kill,
    Pause,
    CrashPostgres,
    Cut(Cut),
    /// Both nodes are down for longer than a turn.
    Blackout,
    /// The backend that runs a node's moves is stopped, until both nodes serve again without it.
    FrozenBackend,
    /// Neither node hears from Postgres for longer than a turn, and no old connection recovers.
    Silence,
    /// The same for one node, while the other serves.
    Partition,
    /// One node is cut off, and meanwhile the other is killed.
    PartitionAndKill,
    /// This table is locked for longer than a turn.
    Lock(&'static str),
    /// This table is locked for longer than a turn, and then Postgres crashes.
    LockAndCrash(&'static str),
    /// The rows of all active matches are locked for longer than a turn, while the nodes serve.
    LockRows,
    /// The proxies pass nothing for longer than a turn.
    Proxy,
    /// Postgres's clock is this many seconds wrong, and meanwhile both nodes are down for longer than a turn.
    WrongClock(i64),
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
#[ignore = "takes two minutes; scripts/test runs it"]
fn no_confirmed_move_is_lost_or_doubled_whatever_breaks() {
    suffer(
        scratch(),
        &[
            Fault::WrongClock(-600),
            Fault::Silence,
            Fault::FrozenBackend,
            Fault::LockRows,
            Fault::Proxy,
        ],
    );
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
            Fault::FrozenBackend,
            Fault::Silence,
            Fault::Partition,
            Fault::PartitionAndKill,
            Fault::Lock("endpoints"),
            Fault::Lock("accounts"),
            Fault::Lock("finish_counter"),
            Fault::LockAndCrash("seats"),
            Fault::LockRows,
            Fault::Proxy,
            Fault::WrongClock(-600),
            Fault::WrongClock(400 * DAY),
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
    // For each kind of fault: how often it came, and the longest time until both nodes were ready.
    let mut counts = BTreeMap::<String, (u32, Duration)>::new();
    let command = site.nodes.commands();
    let key = run(
        &mut command(&["key", "create", "studio", "--moderate"]),
        b"",
    )
    .unwrap();
    let mut studio = Studio::new(site.doors(), key.trim());
    let is_done = AtomicBool::new(false);
    let doubts = survive(&site.doors(), command, |rng| {
        thread::scope(|scope| {
            scope.spawn(|| studio.work_until(&is_done));
            let _done = Done(&is_done);
            faults.shuffle(rng);
            for &fault in &faults {
                sleep(Duration::from_millis(rng.random_range(100..600)));
                site.inflict(fault, rng);
                let ended = Instant::now();
                // Faults must not overlap by chance. Together they could keep a player from both
                // nodes for a whole turn while heartbeats go on, which would be a loss on time.
                eventually(&format!("both nodes are ready after {fault:?}"), || {
                    site.nodes.are_ready()
                });
                let (count, recovery) = counts.entry(format!("{fault:?}")).or_default();
                *count += 1;
                *recovery = ended.elapsed().max(*recovery);
            }
        })
    });
    assert_ne!(doubts, 0, "no player noticed a fault");
    studio.check();

    println!("Faults: {counts:.1?}");
}

struct Site {
    nodes: Nodes,
    /// Each node's way to Postgres.
    wires: [Wire; 2],
    /// One in front of each node, and last the one at the public URL, which leads to both.
    proxies: [Proxy; 3],
    postgres: LocalPostgres,
    folder: TempDir,
}

impl Site {
    fn start(folder: TempDir) -> Self {
        let postgres = LocalPostgres::serve(folder.path()).unwrap();
        let wires = [(); 2].map(|()| Wire::to(folder.path().join("postgres/.s.PGSQL.5432")));
        let urls = wires.each_ref().map(|wire| {
            format!(
                "postgres://preference@{}/preference?sslmode=disable",
                wire.address
            )
        });
        skew::install(postgres.url());
        let proxies = [(); 3].map(|()| Proxy::start());
        let site = Self {
            nodes: Nodes::start_at(urls, Some(proxies[2].url.clone())),
            wires,
            proxies,
            postgres,
            folder,
        };
        site.connect_proxies();
        site
    }

    fn connect_proxies(&self) {
        for (proxy, node) in self.proxies.iter().zip(&self.nodes.processes) {
            proxy.lead_to(&node.url);
            self.proxies[2].lead_to(&node.url);
        }
    }

    fn doors(&self) -> [Client; 2] {
        [0, 1].map(|node| {
            Client::nobody(&self.proxies[node].url).with("X-Forwarded-For", "127.0.0.1")
        })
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
            Fault::Cut(cut) => self.wires[node].cut_next_write(cut),
            Fault::FrozenBackend => self.freeze_backend(),
            Fault::Silence => {
                self.wires[0].silence(|| self.wires[1].silence(|| sleep(LONGER_THAN_A_TURN)));
            }
            Fault::Partition => self.wires[node].silence(|| sleep(Duration::from_secs(3))),
            Fault::PartitionAndKill => self.wires[node].silence(|| {
                self.nodes
                    .restart(&[1 - node], Signal::SIGKILL, LONGER_THAN_A_TURN);
            }),
            Fault::Lock(table) => drop(self.lock_for_a_turn(table)),
            Fault::LockAndCrash(table) => {
                let _holder = self.lock_for_a_turn(table);
                self.inflict(Fault::CrashPostgres, rng);
            }
            Fault::LockRows => {
                let mut holder = connect(self.postgres.url());
                let lock =
                    "BEGIN; SELECT FROM matches WHERE status = 'active' ORDER BY id FOR UPDATE";
                holder.batch_execute(lock).unwrap();
                // Every card that came in time must have failed by the end, and not still wait for the lock.
                sleep(LONGER_THAN_A_TURN + Duration::from_secs(6));
            }
            Fault::Proxy => {
                let mut conn = connect(self.postgres.url());
                eventually("a node has reached the public URL", || {
                    let armed = "SELECT reached_url IS NOT NULL FROM heartbeat";
                    conn.query_one(armed, &[]).unwrap().get(0)
                });
                self.proxies.iter().for_each(Proxy::fail);
                sleep(LONGER_THAN_A_TURN);
                self.connect_proxies();
            }
            Fault::WrongClock(seconds) => {
                skew::set(self.postgres.url(), seconds);
                sleep(Duration::from_secs(2));
                self.inflict(Fault::Blackout, rng);
                sleep(Duration::from_secs(2));
                skew::set(self.postgres.url(), 0);
            }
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

    /// Returns the connection that holds the lock.
    fn lock_for_a_turn(&self, table: &str) -> postgres::Client {
        let mut holder = connect(self.postgres.url());
        holder
            .batch_execute(&format!("BEGIN; LOCK {table}"))
            .unwrap();
        sleep(LONGER_THAN_A_TURN);
        assert!(!self.nodes.are_ready(), "{table} is locked");
        holder
    }

    /// A backend is frozen only while it is idle. One that holds a match's lock would stop that
    /// match alone, for which no outage makes up.
    fn freeze_backend(&self) {
        let mut conn = connect(self.postgres.url());
        let idle = "SELECT pid FROM pg_stat_activity WHERE state = 'idle' AND query LIKE '%WITH locked AS%'";
        // A pool hands out the connection that came back last, so one that has lain idle may do so for good.
        let just_used =
            format!("{idle} AND state_change > pg_catalog.clock_timestamp() - interval '20 ms'");
        let replaced = |node: &Process| node.log().matches("a thread is stuck").count();
        let count = || self.nodes.processes.iter().map(replaced).sum::<usize>();
        let before = count();
        // A node may not happen to use the frozen connection again, and then another is tried.
        eventually("both nodes serve without a frozen backend", || {
            let Some(latest) = conn.query(&just_used, &[]).unwrap().pop() else {
                return false;
            };
            let pid = Pid::from_raw(latest.get(0));
            kill(pid, Signal::SIGSTOP).unwrap();
            let rows = conn.query(idle, &[]).unwrap();
            let was_idle = rows.iter().any(|row| row.get::<_, i32>(0) == pid.as_raw());
            let has_recovered = was_idle
                && (0..60).any(|_| {
                    sleep(Duration::from_millis(200));
                    count() > before && self.nodes.are_ready()
                });
            kill(pid, Signal::SIGCONT).unwrap();
            has_recovered
        });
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
