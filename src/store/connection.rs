//! A connection and its transactions.

use diesel::{
    Connection, PgConnection,
    connection::{AnsiTransactionManager, CacheSize, SimpleConnection, TransactionManager},
};
use percent_encoding::percent_decode_str;

use super::sql::sql;
use crate::model::{Error, Result};

/// How to reach the database.
#[derive(Clone)]
pub struct Target {
    url: String,
    /// Behind a transaction pooler, nothing may rest on the state of a connection.
    pooled: bool,
}

impl Target {
    pub fn new(url: &str, pooled: bool) -> Self {
        // Left to itself, libpq waits for ever on a host that has vanished.
        const DEFAULTS: [&str; 6] = [
            "connect_timeout=3",
            "tcp_user_timeout=5000",
            "keepalives_idle=2",
            "keepalives_interval=1",
            "keepalives_count=3",
            "application_name=preference",
        ];
        let mut url = url.trim().to_owned();
        // Of several hosts it would take the first that answers, though that is a standby.
        let has_several_hosts = url
            .rsplit('@')
            .next()
            .is_some_and(|place| place.contains(','));
        for setting in DEFAULTS
            .into_iter()
            .chain(has_several_hosts.then_some("target_session_attrs=primary"))
        {
            let name = setting.split_inclusive('=').next().unwrap_or(setting);
            if !url.contains(name) {
                url.push(if url.contains('?') { '&' } else { '?' });
                url.push_str(setting);
            }
        }
        Self { url, pooled }
    }

    /// The URL without its password, which follows the user or is a parameter, and that password.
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
        let mut pg = PgConnection::establish(&self.url).map_err(|error| {
            // Of a URL that it cannot parse, libpq quotes a part or all, and with that the password.
            match error.to_string() {
                cause if cause.starts_with("connection to") || cause.starts_with("could not translate") => {
                    Error::unavailable(
                        cause.lines().filter(|line| !line.starts_with('\t')).collect::<Vec<_>>().join("; "),
                    )
                }
                _ => Error::unavailable(
                    "the URL is malformed, and special characters in a password must be percent-encoded",
                ),
            }
        })?;
        if self.pooled {
            pg.set_prepared_statement_cache_size(CacheSize::Disabled);
        } else {
            // Every request finds its rows by an index. A prepared plan outlives the days when its table was small
            // enough to scan, so it must not be made for them. And Postgres is to drop a node that has vanished or
            // frozen, which would keep its locks and hold back the queue of notifications.
            pg.batch_execute(
                "SET enable_seqscan = off; SET jit = off; SET plan_cache_mode = force_generic_plan;
                 SET default_transaction_isolation = 'read committed'; SET lock_timeout = '4s';
                 SET tcp_user_timeout = '30s'; SET tcp_keepalives_idle = 15; SET tcp_keepalives_interval = 5;
                 SELECT set_config('synchronous_commit', 'on', false)
                 WHERE current_setting('synchronous_commit') IN ('off', 'local')",
            )?;
        }
        Ok(Conn { pg })
    }
}

/// A connection that only this layer can run a query on.
pub struct Conn {
    pub(super) pg: PgConnection,
}

impl Conn {
    /// Through a pooler the database's own defaults hold, and these two would lose or fail moves.
    pub fn check_defaults(&mut self) -> Result<()> {
        let query = "SELECT current_setting('synchronous_commit'), current_setting('default_transaction_isolation')";
        let (commit, isolation): (String, String) = sql(query).row(self)?;
        let wanted = match (commit.as_str(), isolation.as_str()) {
            ("off" | "local", _) => "synchronous_commit = on",
            (_, "repeatable read" | "serializable") => {
                "default_transaction_isolation = 'read committed'"
            }
            _ => return Ok(()),
        };
        Err(Error::internal(format_args!(
            "a pooler keeps no settings, so run ALTER ROLE CURRENT_USER SET {wanted}"
        )))
    }

    /// Commits if `work` succeeds, and only then returns. No lock is waited for, or held idle, for long.
    pub fn transaction<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let begin = "BEGIN ISOLATION LEVEL READ COMMITTED;
                     SET LOCAL lock_timeout = '4s'; SET LOCAL idle_in_transaction_session_timeout = '3s'";
        self.transaction_from(begin, work)
    }

    /// For a page of a list that an index has in order. A prepared plan expects an average number of rows, and would
    /// rather fetch and sort them all, however many one player has.
    pub(super) fn in_index_order<T>(
        &mut self,
        read: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        self.transaction_from(
            "BEGIN READ ONLY; SET LOCAL enable_sort = off; SET LOCAL jit = off",
            read,
        )
    }

    pub(super) fn transaction_from<T>(
        &mut self,
        begin: &str,
        work: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        AnsiTransactionManager::begin_transaction_sql(&mut self.pg, begin)?;
        let result = work(self);
        if result.is_ok() {
            AnsiTransactionManager::commit_transaction(&mut self.pg)?;
        } else {
            // If this fails too, the connection is broken and the pool drops it.
            AnsiTransactionManager::rollback_transaction(&mut self.pg).ok();
        }
        result
    }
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
