//! Asks for a page of this server at its public URL, to find out whether players can reach it.

use std::{
    convert::identity,
    time::{Duration, Instant},
};

use anyhow::anyhow;
use chrono::TimeDelta;
use reqwest::Method;
use uuid::Uuid;

use crate::{
    app::App,
    model::{Error, PROBE_HEADER, PROBE_PATH, Result},
    outbound::Transport,
    store::liveness::heartbeat,
};

/// The task runs twice a second, so a server without requests is probed once a second.
const IDLE: TimeDelta = TimeDelta::milliseconds(750);
const UNARMED_PERIOD: Duration = Duration::from_secs(10);

/// After this many failures with requests arriving between them, the fault is the probe's own.
const MAX_CONTRADICTIONS: u32 = 3;

pub struct ProbeTask {
    transport: Transport,
    probed_at: Option<Instant>,
    is_failing: bool,
    contradictions: u32,
}

impl Default for ProbeTask {
    fn default() -> Self {
        Self {
            // Each probe opens a connection, as a new visitor would, so an expired certificate fails it.
            transport: Transport::new(|client| {
                client
                    .pool_max_idle_per_host(0)
                    .timeout(Duration::from_secs(3))
                    .user_agent("Preference probe")
            }),
            probed_at: None,
            is_failing: false,
            contradictions: 0,
        }
    }
}

impl ProbeTask {
    pub async fn step(&mut self, app: &App, url: &str) -> Result<()> {
        let reach = &app.liveness.reach;
        let is_armed = reach.is_armed();
        let is_due = if is_armed {
            self.is_failing || !reach.had_contact_within(IDLE)
        } else {
            self.probed_at
                .is_none_or(|at| at.elapsed() > UNARMED_PERIOD)
        };
        if !is_due {
            return Ok(());
        }
        self.probed_at = Some(Instant::now());
        let had_request = reach.take_new_request();
        let Err(error) = self.probe(app, url).await else {
            reach.note_answered_probe();
            if is_armed && self.is_failing {
                tracing::info!(url, "the public URL leads here again, and clocks run");
            }
            (self.is_failing, self.contradictions) = (false, 0);
            return if is_armed {
                Ok(())
            } else {
                arm(app, Some(url)).await
            };
        };
        if is_armed && !self.is_failing {
            let cause = error.cause();
            tracing::warn!(
                url,
                cause,
                "the public URL does not lead here, so clocks stop while no request arrives"
            );
        }
        self.contradictions += u32::from(self.is_failing && had_request);
        self.is_failing = true;
        if had_request && self.contradictions == MAX_CONTRADICTIONS {
            tracing::warn!(
                url,
                cause = error.cause(),
                "requests arrive, but this node cannot reach the public URL itself. Until it can, clocks run on if the proxy fails"
            );
        }
        if is_armed && self.contradictions >= MAX_CONTRADICTIONS {
            arm(app, None).await?;
        }
        Ok(())
    }

    async fn probe(&self, app: &App, url: &str) -> Result<()> {
        let nonce = Uuid::new_v4();
        let url = format!("{url}{PROBE_PATH}{nonce}");
        let reply = self.transport.send(Method::GET, &url, identity).await;
        let reply =
            reply.map_err(|failure| Error::unavailable(format_args!("{:#}", anyhow!(failure))))?;
        if reply.header(PROBE_HEADER) != Some(&app.signer.answer_probe(nonce)) {
            return Err(Error::unavailable(format_args!(
                "something else answers {}",
                reply.status
            )));
        }
        Ok(())
    }
}

/// Stores the URL for which clocks stop without contact. A beat then tells this node.
async fn arm(app: &App, url: Option<&str>) -> Result<()> {
    let url = url.map(str::to_owned);
    let stored = app
        .liveness
        .heartbeat
        .db
        .run(move |conn| heartbeat::set_reached_url(conn, url.as_deref()));
    stored.await?;
    app.beat().await
}
