//! Keeps a player from losing on time while no move was possible.

mod arrivals;
mod heartbeat;
mod reach;
mod roll_call;
mod serving;
mod single_flight;
mod witness;

use std::sync::Arc;

pub use arrivals::Arrival;
pub use witness::{Witness, declare_rewind};

use self::{heartbeat::Heartbeat, reach::Reach, roll_call::RollCall};
use super::executor::DbExecutor;
use crate::{clock::Clock, config::Config, model::Result, store::Pool};

pub struct Liveness {
    pub heartbeat: Heartbeat,
    pub roll_call: RollCall,
    pub reach: Arc<Reach>,
}

impl Liveness {
    pub fn start(config: &Config, pool: &Pool, witness: Arc<Witness>, clock: &Clock) -> Self {
        let reach = Arc::new(Reach::new(config, clock.clone()));
        let db = DbExecutor::start(
            "heartbeat",
            pool.sibling(1),
            1,
            config.timeouts.short_work(),
        );
        Self {
            heartbeat: Heartbeat::new(clock.clone(), reach.clone(), db),
            roll_call: RollCall::new(clock.clone(), witness),
            reach,
        }
    }

    pub async fn call_roll(&self) -> Result<()> {
        self.roll_call.call(&self.heartbeat.db).await
    }

    pub async fn leave(&self) -> Result<()> {
        self.roll_call.leave(&self.heartbeat.db).await
    }
}
