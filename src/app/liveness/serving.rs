//! Decides whether this node is serving, which it must be to beat.
//!
//! A player may lose on time only if a move was possible. So a node does not list what could go
//! wrong. It beats only while its own reads, moves and finishes succeed.

use futures_util::future::try_join5;

use super::heartbeat::read_and_set_clock;
use crate::{
    app::App,
    ledger::canary_write,
    model::{ClockReading, Error, Result},
    store::liveness::{heartbeat, probes},
};

impl App {
    /// Reads the clock for a decision about a match. If this node has not beaten lately, it beats
    /// first, so that any outage is stored before anything is decided.
    pub async fn read_clock(&self) -> Result<ClockReading> {
        for _ in 0..3 {
            if let Some(reading) = self.liveness.heartbeat.fresh_clock()? {
                return Ok(reading);
            }
            // Boxing keeps this rare and large future out of the future of every request.
            Box::pin(self.beat()).await?;
        }
        Err(Error::unavailable("heartbeats take over 2 seconds"))
    }

    /// Beats once, if this node is serving.
    pub async fn beat(&self) -> Result<()> {
        self.liveness.heartbeat.beat(self.probe()).await
    }

    async fn probe(&self) -> Result<()> {
        // A node that has no file descriptor left accepts no connection.
        std::io::pipe().map_err(Error::unavailable)?;
        try_join5(
            self.cache.logs.probe(),
            self.cache.players.probe(),
            self.executors.continuations.probe(),
            self.executors.endings.probe(),
            self.liveness.heartbeat.db.run(probes::signing_in),
        )
        .await?;
        self.try_canary_if_suspicious().await
    }

    /// A failed write may be the fault of its match, or of something that fails every write with
    /// rows in it, which the empty probes would miss. A canary write tells the two apart.
    async fn try_canary_if_suspicious(&self) -> Result<()> {
        if !self.liveness.heartbeat.take_suspicion() {
            return Ok(());
        }
        let ledger = self.ledger.clone();
        let written = self.liveness.heartbeat.db.run(move |conn| {
            // If the database's clock has been stepped ahead since the last beat, every write would seem late.
            read_and_set_clock(conn, &ledger.clock)?;
            conn.rolled_back(|tx| canary_write(tx, &ledger))
                .inspect_err(|_| drop(heartbeat::share_write_failure(conn)))
        });
        written.await.map_err(|error| {
            self.liveness.heartbeat.suspect_write_failure();
            match error {
                Error::DiskFull => error,
                _ => Error::unavailable(format_args!("no move can be stored: {}", error.cause())),
            }
        })
    }
}
