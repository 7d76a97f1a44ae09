//! Three Postgres servers on loopback, each under Patroni with `examples/patroni.yml`, and the etcd
//! that holds their leader election.

use std::{
    fs,
    net::SocketAddr,
    os::unix::{fs::chown, process::CommandExt},
    path::PathBuf,
    process::Command,
    thread::sleep,
    time::Duration,
};

use nix::{
    sys::signal::{Signal, kill},
    unistd::{Pid, User, geteuid},
};
use postgres::NoTls;
use preference::unstable;
use tempfile::TempDir;

use crate::support::{
    program::{Program, command, in_checkout},
    *,
};

struct Member {
    postgres: SocketAddr,
    api: SocketAddr,
    patroni: Option<Program>,
}

pub struct Cluster {
    members: [Member; 3],
    etcd: (SocketAddr, Program),
    password: String,
    folder: TempDir,
}

impl Cluster {
    pub fn start() -> Self {
        let folder = scratch();
        fs::copy(
            in_checkout("examples/patroni.yml"),
            folder.path().join("patroni.yml"),
        )
        .unwrap();
        if let Some(user) = stand_in_for_root() {
            chown(&folder, Some(user.uid.as_raw()), None).unwrap();
        }

        let (address, peers) = (free_address(), format!("http://{}", free_address()));
        let mut etcd = command("etcd");
        etcd.current_dir(&folder).args([
            "--logger=zap",
            "--log-level=error",
            &format!("--initial-cluster=default={peers}"),
        ]);
        etcd.args(
            ["listen-client", "advertise-client"]
                .map(|flag| format!("--{flag}-urls=http://{address}")),
        );
        etcd.args(
            ["listen-peer", "initial-advertise-peer"].map(|flag| format!("--{flag}-urls={peers}")),
        );

        let members = [(); 3].map(|()| Member {
            postgres: free_address(),
            api: free_address(),
            patroni: None,
        });
        let password = rand::random::<u128>().to_string();
        let mut cluster = Self {
            members,
            etcd: (address, Program::start(&mut etcd)),
            password,
            folder,
        };
        cluster.heal();

        // As on a managed Postgres, the nodes do not connect as a superuser.
        let mut admin = cluster
            .connect_to(cluster.primary().unwrap(), "postgres")
            .unwrap();
        admin
            .batch_execute(&format!(
                "CREATE USER preference PASSWORD '{}'",
                cluster.password
            ))
            .unwrap();
        admin
            .batch_execute("CREATE DATABASE preference OWNER preference")
            .unwrap();
        // libpq gives up at a host that lacks the database, and does not try the next.
        eventually("every standby has replayed the new database", || {
            (0..3).all(|member| cluster.connect(member).is_some())
        });
        cluster
    }

    /// Returns a URL that lists all members, in the form that the docs advise.
    pub fn url(&self) -> String {
        let hosts = self
            .members
            .each_ref()
            .map(|member| member.postgres.to_string())
            .join(",");
        format!("postgres://preference:{}@{hosts}/preference", self.password)
    }

    pub fn primary(&self) -> Option<usize> {
        (0..3).find(|&member| self.is(member, "primary"))
    }

    /// Starts the members that are down, and waits until the cluster could fail over.
    pub fn heal(&mut self) {
        for member in 0..3 {
            if self.members[member].patroni.is_none() {
                self.members[member].patroni = Some(Program::start(
                    self.patroni("patroni", member).arg("patroni.yml"),
                ));
            }
        }
        eventually("two standbys stream", || {
            self.primary()
                .is_some_and(|primary| self.senders(primary).len() == 2)
        });
        // Patroni records the synchronous standby in etcd only once in each of its loops.
        sleep(Duration::from_secs(5));
    }

    /// Simulates a machine that loses its network, and a moment later its power. It therefore dies
    /// with commits that no standby has.
    pub fn kill(&mut self, member: usize) {
        let processes = self.processes(member, "pg_stat_activity");
        self.senders(member)
            .into_iter()
            .for_each(|sender| kill(sender, Signal::SIGSTOP).unwrap());
        sleep(Duration::from_millis(500));
        self.members[member].patroni = None;
        for process in postmaster_of(&self.data(member))
            .into_iter()
            .chain(processes)
        {
            kill(process, Signal::SIGKILL).ok();
        }
    }

    pub fn switch_over(&self, primary: usize) {
        let standby = (0..3).find(|&member| self.is(member, "sync")).unwrap();
        let mut control = self.patroni("patronictl", primary);
        control.args([
            "-c",
            "patroni.yml",
            "switchover",
            "--force",
            "--master",
            &name(primary),
        ]);
        Program::succeed(control.args(["--candidate", &name(standby)]));
    }

    pub fn connect(&self, member: usize) -> Option<postgres::Client> {
        self.connect_to(member, "preference")
    }

    fn connect_to(&self, member: usize, database: &str) -> Option<postgres::Client> {
        let url = format!(
            "postgres://postgres:{}@{}/{database}",
            self.password, self.members[member].postgres
        );
        postgres::Client::connect(&url, NoTls).ok()
    }

    fn is(&self, member: usize, role: &str) -> bool {
        let answer = Client::nobody(&format!("http://{}", self.members[member].api)).open(
            "GET",
            &format!("/{role}"),
            vec![],
        );
        answer.is_ok_and(|answer| answer.status() == 200)
    }

    fn senders(&self, member: usize) -> Vec<Pid> {
        self.processes(
            member,
            "pg_stat_replication WHERE state = 'streaming' AND application_name LIKE 'member%'",
        )
    }

    fn processes(&self, member: usize, rows: &str) -> Vec<Pid> {
        let query = format!(
            "SELECT pid FROM (SELECT pid FROM {rows}) AS found WHERE pid <> pg_backend_pid()"
        );
        let rows = self
            .connect_to(member, "postgres")
            .and_then(|mut conn| conn.query(&query, &[]).ok());
        rows.unwrap_or_default()
            .iter()
            .map(|row| Pid::from_raw(row.get(0)))
            .collect()
    }

    fn data(&self, member: usize) -> PathBuf {
        self.folder.path().join(name(member))
    }

    /// Prepares one of Patroni's programs, with the variables that `patroni.yml` leaves to each
    /// member.
    fn patroni(&self, program: &str, member: usize) -> Command {
        let (Member { postgres, api, .. }, data) = (&self.members[member], self.data(member));
        let mut patroni = command(program);
        patroni
            .current_dir(&self.folder)
            .env("HOME", self.folder.path())
            .env("PATRONI_NAME", name(member));
        patroni.env("PATRONI_ETCD3_HOSTS", self.etcd.0.to_string());
        for (part, address) in [("POSTGRESQL", postgres), ("RESTAPI", api)] {
            patroni.envs(
                ["LISTEN", "CONNECT_ADDRESS"]
                    .map(|key| (format!("PATRONI_{part}_{key}"), address.to_string())),
            );
        }
        patroni.envs(
            ["SUPERUSER", "REPLICATION", "RESTAPI"]
                .map(|user| (format!("PATRONI_{user}_PASSWORD"), &self.password)),
        );
        patroni.env("PATRONI_RESTAPI_USERNAME", "patroni");
        patroni
            .env("PATRONI_POSTGRESQL_PGPASS", data.with_extension("pgpass"))
            .env("PATRONI_POSTGRESQL_DATA_DIR", data);
        patroni.env(
            "PATRONI_POSTGRESQL_BIN_DIR",
            unstable::program("pg_controldata")
                .unwrap()
                .parent()
                .unwrap(),
        );
        if let Some(user) = stand_in_for_root() {
            patroni.uid(user.uid.as_raw()).gid(user.gid.as_raw());
        }
        patroni
    }
}

/// Postgres must be stopped separately, since it outlives the Patroni that started it.
impl Drop for Cluster {
    fn drop(&mut self) {
        for member in 0..3 {
            if let (Some(_), Some(postmaster)) = (
                self.members[member].patroni.take(),
                postmaster_of(&self.data(member)),
            ) {
                kill(postmaster, Signal::SIGQUIT).ok();
            }
        }
    }
}

fn name(member: usize) -> String {
    format!("member{member}")
}

fn stand_in_for_root() -> Option<User> {
    geteuid().is_root().then(|| {
        User::from_name("postgres")
            .unwrap()
            .expect("root needs a user `postgres`")
    })
}
