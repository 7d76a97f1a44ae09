//! Loads the matches that other nodes have changed, and hands them to this node's subscribers. A
//! match is loaded once, however many listen to it.

use futures_util::future::join_all;

use crate::{
    app::App,
    model::{Asker, MatchId, Result, Topic, unless_gone},
};

/// Waits for such matches, and delivers them. If the database fails, they are tried again in the
/// next step.
pub async fn step(app: &App) -> Result<()> {
    let mut outcome = Ok(());
    for ids in app.pubsub.take_unloaded().await.chunks(256) {
        if outcome.is_ok() {
            let deliveries = ids.iter().map(|&id| deliver(app, id));
            outcome = join_all(deliveries).await.into_iter().collect();
        }
        if outcome.is_err() {
            ids.iter().for_each(|&id| app.pubsub.load_later(id));
        }
    }
    outcome
}

async fn deliver(app: &App, id: MatchId) -> Result<()> {
    match unless_gone(app.cache.logs.load(id, Asker::Server).await)? {
        Some(log) => {
            app.cache.players.forget_changed_ratings(&log);
            app.pubsub.deliver(&log);
        }
        // Those who wait for this match read it themselves, and so get its error.
        None => app.pubsub.resync(Topic::Match(id)),
    }
    Ok(())
}
