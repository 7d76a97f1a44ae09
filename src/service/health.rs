//! Whether this node can serve, and how well it does.

use crate::{model::Result, node::App, store};

pub async fn ready(app: &App) -> Result<()> {
    app.heartbeat.moment().await?;
    app.db.run(store::heartbeat::ping).await
}

/// The figures that come from the database are left out while it does not answer.
pub async fn metrics(app: &App) -> String {
    let (now, (open, idle)) = (app.clock.now(), app.db.connections());
    let backlog = app
        .bulk
        .run(move |conn| store::heartbeat::backlog(conn, now))
        .await;
    let mut readings = vec![
        (
            "database_up",
            "Whether the database answered this scrape",
            backlog.is_ok().into(),
        ),
        (
            "pool_connections",
            "Connections that the pool has open",
            open.into(),
        ),
        (
            "pool_connections_busy",
            "Those of them that are in use",
            (open - idle).into(),
        ),
        (
            "streams",
            "Open streams and waits",
            app.wakeups.waiters() as i64,
        ),
    ];
    if let Ok((overdue, oldest_due)) = backlog {
        let age = oldest_due.map_or(0, |due| (now - due).num_seconds());
        readings.push((
            "overdue_matches",
            "Matches whose clock has waited over 2 seconds for a look",
            overdue,
        ));
        readings.push((
            "outbox_age_seconds",
            "How long the oldest notice that could be sent has been due",
            age,
        ));
    }
    app.metrics.text(readings)
}
