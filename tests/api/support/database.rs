//! A database for one test, in a Postgres that all tests share.

use std::{
    fs,
    path::{Path, PathBuf},
    process::{Child, Command, Stdio},
    sync::{
        LazyLock, Mutex,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
};

use nix::unistd::Pid;
use postgres::{NoTls, types::FromSqlOwned};
use preference::unstable::{LocalPostgres, program};
use tempfile::TempDir;
use url::Url;

use super::{Citus, PATIENCE, eventually, preference, run};

/// Makes a temporary folder that Postgres can reach even when it runs as another user.
pub fn scratch() -> TempDir {
    tempfile::Builder::new()
        .prefix("preference-test-")
        .tempdir_in("/tmp")
        .unwrap()
}

/// The Postgres that all tests share.
enum Cluster {
    /// The one at `TEST_DATABASE_URL`.
    Given(String),
    Private(LocalPostgres),
    /// If `TEST_CITUS` is set. Every database then has its cold tables on two workers.
    Distributed(Citus),
}

impl Cluster {
    fn url(&self) -> &str {
        match self {
            Self::Given(url) => url,
            Self::Private(postgres) => postgres.url(),
            Self::Distributed(citus) => citus.coordinator.postgres.url(),
        }
    }
}

static CLUSTER: LazyLock<Cluster> = LazyLock::new(|| {
    if let Ok(url) = std::env::var("TEST_DATABASE_URL") {
        Cluster::Given(url)
    } else if std::env::var_os("TEST_CITUS").is_some() {
        Cluster::Distributed(Citus::start(&SWEPT.0, 2))
    } else {
        Cluster::Private(LocalPostgres::serve(&SWEPT.0).unwrap())
    }
});

/// A folder that a helper process deletes once this process has exited, and every Postgres in it.
static SWEPT: LazyLock<(PathBuf, Child)> = LazyLock::new(|| {
    let folder = scratch().keep();
    let sweep = r#"cat; while [ -n "$(find "$0" -maxdepth 3 -name postmaster.pid)" ]; do sleep 1; done; rm -rf "$0""#;
    let mut sweeper = Command::new("sh");
    sweeper
        .args(["-c", sweep])
        .arg(&folder)
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .stderr(Stdio::null());
    (folder, sweeper.spawn().unwrap())
});

/// The name of a migrated database, which is quicker to copy than to make again.
static TEMPLATE: LazyLock<String> = LazyLock::new(|| {
    let template = Database::empty().after("migrate");
    template.skip_verify();
    template.name.clone()
});

pub fn connect(url: &str) -> postgres::Client {
    // libpq lets the `host` parameter replace the URL's host, but this client would try both.
    let url = if url.contains("host=%2F") {
        url.replace("@localhost/", "@/").replace("&hostaddr=", "")
    } else {
        url.to_owned()
    };
    postgres::Client::connect(&url, NoTls).unwrap()
}

/// The main process of the Postgres that runs, or last ran, in a data directory.
pub fn postmaster_of(cluster: &Path) -> Option<Pid> {
    let lines = fs::read_to_string(cluster.join("postmaster.pid")).ok()?;
    lines.lines().next()?.parse().ok().map(Pid::from_raw)
}

pub(super) fn with_name(url: &str, database: &str) -> String {
    let mut url = Url::parse(url).unwrap();
    url.set_path(database);
    url.into()
}

pub struct Database {
    pub url: String,
    name: String,
    /// The connection of the last query. Tests poll, and a new connection costs far more than a query.
    idle: Mutex<Option<postgres::Client>>,
    /// Whether the test has changed the data in a way that `verify` should notice.
    is_tampered: AtomicBool,
}

impl Database {
    pub fn empty() -> Self {
        Self::with("")
    }

    pub fn with(options: &str) -> Self {
        Self::create(&format!("TEMPLATE template0 {options}"))
    }

    pub fn migrated() -> Self {
        match *CLUSTER {
            Cluster::Private(_) => Self::create(&format!("TEMPLATE {}", *TEMPLATE)),
            // Nothing would delete a template from it.
            Cluster::Given(_) => Self::empty().after("migrate"),
            Cluster::Distributed(_) => Self::empty().after("migrate").after("distribute"),
        }
    }

    fn after(self, subcommand: &str) -> Self {
        self.command(&[subcommand]).unwrap();
        self
    }

    fn command(&self, arguments: &[&str]) -> Result<String, String> {
        run(preference(arguments).env("DATABASE_URL", &self.url), b"")
    }

    fn create(options: &str) -> Self {
        let name = format!("test_{:016x}", rand::random::<u64>());
        if let Cluster::Distributed(citus) = &*CLUSTER {
            citus.create(&name);
        } else {
            connect(CLUSTER.url())
                .batch_execute(&format!("CREATE DATABASE {name} {options}"))
                .unwrap();
        }
        Self {
            url: with_name(CLUSTER.url(), &name),
            name,
            idle: Mutex::default(),
            is_tampered: AtomicBool::new(false),
        }
    }

    /// Returns a node's `DATABASE_URL` and `PREFERENCE_DIRECT_DATABASE_URL`. The second is set only
    /// if `TEST_POOLER_URL` names a pooler in front of `TEST_DATABASE_URL`.
    pub fn urls(&self) -> (String, Option<&str>) {
        match std::env::var("TEST_POOLER_URL") {
            Ok(pooler) => (with_name(&pooler, &self.name), Some(&self.url)),
            Err(_) => (self.url.clone(), None),
        }
    }

    /// Loads a backup with Postgres's own program, which neither migrates it nor marks it as restored.
    pub fn load(&self, dump: &[u8]) {
        let mut pg_restore = Command::new(program("pg_restore").unwrap());
        pg_restore.args(["--schema=public", "--no-owner", "--dbname", &self.url]);
        run(&mut pg_restore, dump).unwrap();
    }

    pub fn connect(&self) -> postgres::Client {
        connect(&self.url)
    }

    #[track_caller]
    pub fn run(&self, sql: &str) {
        self.connect().batch_execute(sql).unwrap();
    }

    #[track_caller]
    pub fn one<T: FromSqlOwned>(&self, sql: &str) -> T {
        let mut idle = self.idle.lock().unwrap().take();
        idle.take_if(|conn| conn.is_valid(PATIENCE).is_err());
        let mut conn = idle.unwrap_or_else(|| self.connect());
        let value = conn.query_one(sql, &[]).unwrap().get(0);
        *self.idle.lock().unwrap() = Some(conn);
        value
    }

    #[track_caller]
    pub fn count(&self, rows: &str) -> i64 {
        self.one(&format!("SELECT count(*) FROM {rows}"))
    }

    /// How many jobs are queued, apart from the two that go through all matches.
    pub fn jobs(&self) -> i64 {
        self.count("jobs WHERE kind NOT IN ('pack_logs', 'fill_insights')")
    }

    /// Runs SQL that edits `events` despite its append-only trigger. It also changes every
    /// revision, so that nodes reload their cached logs.
    pub fn tamper(&self, sql: &str) {
        self.skip_verify();
        self.run(&format!(
            "ALTER TABLE events DISABLE TRIGGER append_only; {sql};
             ALTER TABLE events ENABLE TRIGGER append_only;
             UPDATE matches SET revision = revision # (1 + random() * 1e15)::bigint"
        ));
    }

    /// Spares the database the `verify` that otherwise ends every test.
    pub fn skip_verify(&self) {
        self.is_tampered.store(true, Relaxed);
    }

    fn verify(&self) {
        self.set_accepting(true);
        let mut outcome = self.command(&["verify"]);
        if matches!(*CLUSTER, Cluster::Distributed(_)) {
            outcome = outcome
                .and_then(|_| self.command(&["pack", "--all"]))
                .and_then(|_| self.command(&["verify"]));
        }
        let was_never_used = |error: &String| error.contains("run `preference migrate` first");
        if let Some(error) = outcome.err().filter(|error| !was_never_used(error)) {
            panic!("`verify` fails at the end of the test: {error}");
        }
    }

    /// Every row of every table, as text.
    pub fn contents(&self) -> String {
        let mut conn = self.connect();
        conn.batch_execute("SET xmlbinary = hex").unwrap();
        conn.query_one("SELECT schema_to_xml('public', true, true, '')::text", &[])
            .unwrap()
            .get(0)
    }

    pub fn connections(&self, condition: &str) -> i64 {
        self.count(&format!(
            "pg_stat_activity WHERE datname = current_database() AND {condition}"
        ))
    }

    /// Locks a match's row until the returned connection is dropped.
    pub fn lock_match(&self, id: &str) -> postgres::Client {
        let mut holder = self.connect();
        let lock = format!("BEGIN; SELECT FROM matches WHERE id = '{id}' FOR UPDATE");
        holder.batch_execute(&lock).unwrap();
        holder
    }

    /// Completes a `CREATE TRIGGER` with a function that waits, on an advisory lock, until the returned connection is dropped.
    pub fn stall(&self, trigger: &str) -> postgres::Client {
        let mut holder = self.connect();
        let stall = format!(
            "CREATE FUNCTION stall() RETURNS trigger LANGUAGE plpgsql
                 AS 'BEGIN PERFORM pg_advisory_xact_lock(1); RETURN NULL; END';
             {trigger} EXECUTE FUNCTION stall(); SELECT pg_advisory_lock(1)"
        );
        holder.batch_execute(&stall).unwrap();
        holder
    }

    /// Waits until this many statements are waiting for a lock on a match's row.
    #[track_caller]
    pub fn await_blocked_writes(&self, count: i64) {
        // The nodes' probes name `matches` too, and briefly wait for each other.
        let blocked = "wait_event_type = 'Lock' AND query LIKE '%matches%' \
                       AND query NOT LIKE '%server_totals%'";
        eventually(&format!("{count} writes wait for the match"), || {
            self.connections(blocked) == count
        });
    }

    /// Makes the database accept or refuse new connections.
    pub fn set_accepting(&self, accepting: bool) {
        connect(CLUSTER.url())
            .batch_execute(&format!(
                "ALTER DATABASE {} ALLOW_CONNECTIONS {accepting}",
                self.name
            ))
            .unwrap();
    }

    /// With `false`, cuts every connection and refuses new ones. With `true`, accepts them again.
    pub fn set_reachable(&self, reachable: bool) {
        self.set_accepting(reachable);
        if !reachable {
            let cut =
                "SELECT pg_terminate_backend(pid, 10000) FROM pg_stat_activity WHERE datname = $1";
            connect(CLUSTER.url()).execute(cut, &[&self.name]).unwrap();
        }
    }
}

impl Drop for Database {
    fn drop(&mut self) {
        if !self.is_tampered.load(Relaxed) && !std::thread::panicking() {
            self.verify();
        }
        match &*CLUSTER {
            // Dropping a database forces a checkpoint, and this Postgres is deleted whole anyway.
            Cluster::Private(_) => {}
            Cluster::Given(url) => drop(
                connect(url).batch_execute(&format!("DROP DATABASE {} WITH (FORCE)", self.name)),
            ),
            Cluster::Distributed(citus) => citus.delete(&self.name),
        }
    }
}
