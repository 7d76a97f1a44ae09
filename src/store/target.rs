//! How to reach the database, and how a new connection is set up.

use diesel::{
    Connection, PgConnection,
    connection::{CacheSize, SimpleConnection},
};
use percent_encoding::percent_decode_str;

use super::{Conn, sql::sql, types::row};
use crate::{
    config::Timeouts,
    model::{Error, Result},
};

/// Added to a URL that does not set them. Without the first five, libpq would wait for ever on a
/// host that has vanished.
const URL_DEFAULTS: [&str; 6] = [
    "connect_timeout=3",
    "tcp_user_timeout=5000",
    "keepalives_idle=2",
    "keepalives_interval=1",
    "keepalives_count=3",
    // A trigger takes the plain name `preference` for a node of the first release.
    "application_name=preference-2",
];

/// A prepared statement keeps its plan while its tables grow, so sequential scans are off: a plan
/// made for a small table must still use the index.
const PLANNER_SETTINGS: &str =
    "SET enable_seqscan = off; SET jit = off; SET plan_cache_mode = force_generic_plan";

/// Makes Postgres drop a node that has vanished or frozen. Such a node would otherwise keep its
/// locks, and stop the `NOTIFY` queue from being trimmed.
const KEEPALIVE_SETTINGS: &str =
    "SET tcp_user_timeout = '30s'; SET tcp_keepalives_idle = 15; SET tcp_keepalives_interval = 5";

/// A commit must be durable before it is confirmed, whatever the database's defaults are.
const TRANSACTION_SETTINGS: &str = "
    SET default_transaction_isolation = 'read committed';
    SELECT set_config('synchronous_commit', 'on', false)
    WHERE current_setting('synchronous_commit') IN ('off', 'local')";

/// A database that connections can be opened to.
#[derive(Clone)]
pub struct Target {
    url: String,
    /// Whether the URL is a transaction pooler's. Session settings and prepared statements do not
    /// survive there.
    pooled: bool,
    pub(super) timeouts: Timeouts,
}

impl Target {
    pub fn new(url: &str, pooled: bool) -> Self {
        let mut url = url.trim().to_owned();
        // Given several hosts, libpq would take the first that answers, even if it is a standby.
        let has_several_hosts = url
            .rsplit('@')
            .next()
            .is_some_and(|place| place.contains(','));
        for setting in URL_DEFAULTS
            .into_iter()
            .chain(has_several_hosts.then_some("target_session_attrs=primary"))
        {
            let name = setting.split_inclusive('=').next().unwrap_or(setting);
            if !url.contains(name) {
                url.push(if url.contains('?') { '&' } else { '?' });
                url.push_str(setting);
            }
        }
        Self {
            url,
            pooled,
            timeouts: Timeouts::default(),
        }
    }

    pub fn with_timeouts(self, timeouts: Timeouts) -> Self {
        Self { timeouts, ..self }
    }

    /// Splits the password off the URL. It may follow the user's name, or be a query parameter.
    pub fn url_and_password(&self) -> (String, Option<String>) {
        let after_user = || {
            let (scheme, rest) = self.url.split_once("://")?;
            let (credentials, place) = rest
                .split_once('@')
                .filter(|(credentials, _)| !credentials.contains('/'))?;
            let (user, password) = credentials.split_once(':')?;
            Some((format!("{scheme}://{user}@{place}"), Some(password)))
        };
        let (url, password) = after_user().unwrap_or((self.url.clone(), None));
        let (place, query) = url.split_once('?').unwrap_or((&url, ""));
        let (given, others): (Vec<_>, Vec<_>) = query
            .split('&')
            .partition(|pair| pair.starts_with("password="));
        let password = given
            .last()
            .map(|pair| &pair["password=".len()..])
            .or(password);
        let decoded = password.map(|password| {
            percent_decode_str(password)
                .decode_utf8_lossy()
                .into_owned()
        });
        (format!("{place}?{}", others.join("&")), decoded)
    }

    pub fn connect(&self) -> Result<Conn> {
        let mut conn = self.open()?;
        self.set_up(&mut conn, "")?;
        Ok(conn)
    }

    /// Sets up a connection of the pool. Postgres then cancels a statement that nobody waits for.
    pub(super) fn set_up_for_requests(&self, conn: &mut Conn) -> Result<()> {
        let limit_ms = self.timeouts.long_work().as_millis();
        self.set_up(conn, &format!("SET statement_timeout = {limit_ms}"))
    }

    fn set_up(&self, conn: &mut Conn, more_settings: &str) -> Result<()> {
        if self.pooled {
            conn.pg
                .set_prepared_statement_cache_size(CacheSize::Disabled);
            return Ok(());
        }
        let lock_ms = self.timeouts.lock.as_millis();
        Ok(conn.pg.batch_execute(&format!(
            "{PLANNER_SETTINGS}; {KEEPALIVE_SETTINGS}; {TRANSACTION_SETTINGS};
             SET lock_timeout = {lock_ms}; {more_settings}"
        ))?)
    }

    /// Opens a connection that has yet to be set up.
    pub(super) fn open(&self) -> Result<Conn> {
        let pg = PgConnection::establish(&self.url).map_err(|error| {
            // When libpq cannot parse a URL, its message quotes it, password included.
            let cause = error.to_string();
            if cause.starts_with("connection to") || cause.starts_with("could not translate") {
                let lines: Vec<_> = cause.lines().filter(|line| !line.starts_with('\t')).collect();
                Error::unavailable(lines.join("; "))
            } else {
                Error::unavailable("the URL is malformed, and special characters in a password must be percent-encoded")
            }
        })?;

        Ok(Conn::new(pg, self.timeouts))
    }
}

row! {
    struct SessionSettings {
        synchronous_commit: String,
        isolation: String,
    }
}

/// Refuses settings that would lose or fail moves. Behind a pooler, [`TRANSACTION_SETTINGS`] cannot
/// be applied, so the database's own defaults must be safe.
pub fn check_settings(conn: &mut Conn) -> Result<()> {
    let settings: SessionSettings = sql("SELECT current_setting('synchronous_commit'),
                current_setting('default_transaction_isolation')")
    .row(conn)?;
    let wanted = if ["off", "local"].contains(&settings.synchronous_commit.as_str()) {
        "synchronous_commit = on"
    } else if ["repeatable read", "serializable"].contains(&settings.isolation.as_str()) {
        "default_transaction_isolation = 'read committed'"
    } else {
        return Ok(());
    };
    Err(Error::internal(format_args!(
        "a pooler keeps no settings, so run ALTER ROLE CURRENT_USER SET {wanted}"
    )))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_urls_own_settings_win_and_its_password_can_be_taken_out() {
        let (url, password) =
            Target::new("postgres://me:p%40ss@a:1,b:2/db?connect_timeout=9", false)
                .url_and_password();
        assert!(
            url.starts_with("postgres://me@a:1,b:2/db?connect_timeout=9&tcp_user_timeout="),
            "{url}"
        );
        assert_eq!(
            (password.as_deref(), url.matches("connect_timeout").count()),
            (Some("p@ss"), 1)
        );
        assert!(url.ends_with("&target_session_attrs=primary"), "{url}");

        let (url, password) =
            Target::new("postgres://me@a/db?password=p%26ss", false).url_and_password();
        assert!(
            url.starts_with("postgres://me@a/db?connect_timeout=") && !url.contains("target_"),
            "{url}"
        );
        assert_eq!(password.as_deref(), Some("p&ss"));
    }
}
