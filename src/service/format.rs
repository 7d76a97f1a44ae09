//! Holds back what a node of an older release would get wrong, for as long as one is serving.

use crate::{
    app::App,
    model::{Error, Result},
    store::format::{self, FORMAT},
};

/// Call this before storing anything that the first release does not know, such as a plan or a
/// vacation. It fails with a 503 during a rolling upgrade. Once it has succeeded, older nodes are
/// refused for good.
pub async fn require_current(app: &App) -> Result<()> {
    if app.heartbeat.format() >= FORMAT || app.db.transaction(format::raise).await? {
        return Ok(());
    }
    Err(Error::OlderNodeServing)
}
