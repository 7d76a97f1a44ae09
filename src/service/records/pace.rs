//! Keeps work on all of history from slowing down play.

use tokio::time::{Duration, Instant, sleep};

/// Runs one step of a long job, and then rests for three times as long, up to a second. A step takes
/// longer on a busy machine, so the job then rests longer too.
pub async fn paced<T>(step: impl Future<Output = T>) -> T {
    let began = Instant::now();
    let outcome = step.await;
    sleep((3 * began.elapsed()).min(Duration::from_secs(1))).await;
    outcome
}
