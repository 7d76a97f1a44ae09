//! Sweeps the outbox, and keeps many deliveries in flight, so that a receiver that hangs delays nobody else's.

use std::time::Duration;

use tokio::{task::JoinSet, time::timeout};
use uuid::Uuid;

use crate::{model::Result, node::App, service::deliveries};

const MOST_IN_FLIGHT: usize = 512;
const PAGE: usize = 64;

#[derive(Default)]
pub struct Dispatch {
    in_flight: JoinSet<()>,
    swept_to: Uuid,
}

impl Dispatch {
    /// Returns whether the sweep goes on.
    pub async fn step(&mut self, app: &App) -> Result<bool> {
        while self.in_flight.try_join_next().is_some() {}
        if self.in_flight.len() + PAGE > MOST_IN_FLIGHT {
            return Ok(timeout(Duration::from_secs(1), self.in_flight.join_next())
                .await
                .is_ok());
        }

        let (leases, more) = deliveries::claim(app, self.swept_to, PAGE).await?;
        self.swept_to = more.unwrap_or_default();
        for lease in leases {
            let app = app.clone();
            self.in_flight.spawn_local(async move {
                if let Err(error) = deliveries::work_off(&app, lease).await {
                    tracing::warn!(
                        cause = error.cause(),
                        "deliveries were not recorded, and will be repeated"
                    );
                }
            });
        }
        Ok(more.is_some())
    }
}
