//! Keeping this node's knowledge fresh, and the database free of what has lapsed.

use std::time::Instant;

use chrono::TimeDelta;

use crate::{
    model::{ACCESS_SECONDS, Result},
    node::App,
    service::{logins::LAPSES_AFTER, trust},
    store::{logins, request_keys},
};

#[derive(Default)]
pub struct Pulse {
    revocations_mark: i64,
    outages: usize,
}

impl Pulse {
    /// Beats, and learns of outages and revocations.
    pub async fn step(&mut self, app: &App) -> Result<()> {
        // After a failure the whole list is read, since a failover may have taken transaction ids back.
        let mark = std::mem::take(&mut self.revocations_mark);
        app.heartbeat.beat().await?;
        let outages = app.heartbeat.latest().outages.len();
        if std::mem::replace(&mut self.outages, outages) != outages {
            app.wakeups.wake(app.wakeups.topics());
        }

        let asked_at = Instant::now();
        let (revoked, next) = app
            .heartbeat
            .db
            .run(move |conn| logins::revoked_since(conn, mark))
            .await?;
        trust::distrust(app, revoked);
        app.revocations.complete(asked_at);
        self.revocations_mark = if next < mark { 0 } else { next };
        Ok(())
    }
}

/// Returns whether there may be more to delete.
pub async fn tidy(app: &App) -> Result<bool> {
    let now = app.clock.now();
    let deleted = app.db.run(move |conn| {
        logins::forget_revocations(conn, now - TimeDelta::seconds(2 * ACCESS_SECONDS))?;
        // Keys are promised for a day.
        Ok(request_keys::forget(conn, now - TimeDelta::days(2))?
            + logins::forget(conn, now - LAPSES_AFTER)?)
    });
    Ok(deleted.await? > 0)
}
