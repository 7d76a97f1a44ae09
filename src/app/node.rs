//! Puts a node's parts together, and keeps them in step with what it commits.

use std::sync::{Arc, Weak};

use uuid::Uuid;

use super::{
    Rendered,
    cache::Caches,
    executor::{DbExecutor, Executors},
    limits::Limiters,
    live::PubSub,
    liveness::{Liveness, Witness},
    metrics::Metrics,
    sandbox::Sandbox,
};
use crate::{
    clock::Clock,
    config::Config,
    delivery::{Courier, Mailer},
    ledger::{BotDice, Ledger},
    model::{Change, Effect, Error, Limits, Log, MatchView, Result, Signer, WordFilter},
    oidc::Providers,
    store::{Conn, Hooks, Pool, Target, history::Read},
};

/// Turns a match into what a client is sent. Streams and long polls share its results.
type RenderMatch = fn(&MatchView, &Config) -> Rendered;

/// Everything that the requests and background tasks of one process share.
pub struct App {
    /// Identifies this process among the nodes of the cluster.
    pub node_id: Uuid,
    pub config: Config,
    pub clock: Clock,
    pub ledger: Ledger,
    pub signer: Signer,
    pub courier: Courier,
    /// It is `None` unless the operator has set up email.
    pub mailer: Option<Mailer>,
    /// The OpenID Connect providers that players may sign in with.
    pub providers: Providers,
    pub words: WordFilter,
    pub metrics: Metrics,
    pub render_match: RenderMatch,

    /// Runs the short queries and transactions of ordinary requests.
    pub db: DbExecutor,
    pub executors: Executors,
    pub cache: Caches,
    pub pubsub: PubSub,
    pub limiters: Limiters,
    pub liveness: Liveness,
    /// It is `None` on every real server.
    pub sandbox: Option<Sandbox>,
}

/// The parts of an [`App`] that come from files, from the database or from a higher layer.
pub struct Parts {
    pub render_match: RenderMatch,
    pub signer: Signer,
    pub courier: Courier,
    pub mailer: Option<Mailer>,
    pub providers: Providers,
    pub words: WordFilter,
    pub sandbox: Option<Sandbox>,
}

impl App {
    pub fn start(config: Config, target: &Target, parts: Parts, clock: Clock) -> Arc<Self> {
        Arc::new_cyclic(|app| {
            let node_id = Uuid::new_v4();
            let metrics = Metrics::default();
            let ledger = Ledger {
                clock: clock.clone(),
                limits: Limits::of(&config),
                bot_dice: match parts.sandbox {
                    Some(_) => BotDice::FromSecret,
                    None => BotDice::Random,
                },
            };
            let witness = Arc::new(Witness::new(node_id, clock.clone()));
            let hooks = || PoolHooks {
                app: app.clone(),
                witness: witness.clone(),
            };
            let history_size = (config.pool_size / 5).clamp(1, 4);
            let play_size = config.pool_size.saturating_sub(history_size).max(1);
            let pool = Pool::new(
                target.clone().with_timeouts(config.timeouts),
                play_size,
                hooks(),
            );
            let history = pool.for_history(history_size, hooks());
            let (executors, db) = Executors::start(&pool, &history, &ledger, &metrics);
            Self {
                node_id,
                render_match: parts.render_match,
                signer: parts.signer,
                courier: parts.courier,
                mailer: parts.mailer,
                providers: parts.providers,
                words: parts.words,
                sandbox: parts.sandbox,
                db,
                executors,
                cache: Caches::start(&pool, &history, &clock, &metrics),
                pubsub: PubSub::new(),
                limiters: Limiters::new(&config, clock.clone()),
                liveness: Liveness::start(&config, &pool, witness, &clock),
                ledger,
                metrics,
                config,
                clock,
            }
        })
    }

    /// The sandbox's state. A real server answers as if the route that needs it did not exist.
    pub fn sandbox(&self) -> Result<&Sandbox> {
        let missing = Error::NotFound("route outside `preference sandbox`");
        self.sandbox.as_ref().ok_or(missing)
    }

    /// Commits a change together with the others that are waiting. `None` means that it had no effect, and should be tried
    /// alone.
    pub async fn commit_in_group(&self, change: &Change) -> Result<Option<Arc<Log>>> {
        let group = if change.transition.ends() {
            &self.executors.endings
        } else {
            &self.executors.continuations
        };
        match group.run(change.clone()).await {
            // Each caller applies its own effect, which spares the batch's one thread that work.
            Ok(stored) => Ok(stored.inspect(|log| self.apply(change.effect(log.clone())))),
            // The outcome of the commit is unknown.
            Err(error) if error.is_temporary() => Err(error),
            // The batch was rolled back. Each caller now tries alone, so only the change that is at fault fails.
            Err(_) => Ok(None),
        }
    }

    /// Runs a read of ended matches: its hot part like any request's, and what remains on history's own thread.
    pub async fn read_history<T: Send + 'static>(
        &self,
        hot: impl FnOnce(&mut Conn) -> Result<Read<T>> + Send + 'static,
    ) -> Result<T> {
        match self.db.run(hot).await? {
            Read::Whole(whole) => Ok(whole),
            partial => {
                self.executors
                    .history
                    .run(|conn| partial.finish(conn))
                    .await
            }
        }
    }

    /// Updates this node's caches, and tells the subscribers on all nodes.
    pub fn apply(&self, effect: Effect) {
        let (cache, pubsub) = (&self.cache, &self.pubsub);
        match effect {
            Effect::Events(log) => {
                self.liveness.roll_call.witness.saw_change(&log);
                cache.logs.insert(log.clone());
                cache.players.forget_changed_ratings(&log);
                pubsub.publish_events(&log);
            }
            Effect::Edit(log, only_for) => {
                cache.logs.insert(log.clone());
                let may_learn = |id: &_| only_for.is_none_or(|owner| owner == *id);
                log.accounts()
                    .filter(may_learn)
                    .for_each(|id| pubsub.publish_edit(log.id, id));
            }
            Effect::DeadlineMoved(id, players) => players
                .into_iter()
                .for_each(|player| pubsub.publish_edit(id, player)),
            Effect::Message(id, players) => players
                .into_iter()
                .for_each(|player| pubsub.publish_message(id, player)),
            Effect::PlayerChanged(id) => cache.players.invalidate(id),
            Effect::Revoked(credentials) => {
                cache.revocations.add(&credentials);
                pubsub.wake_holders(&credentials);
            }
        }
    }
}

struct PoolHooks {
    app: Weak<App>,
    witness: Arc<Witness>,
}

impl Hooks for PoolHooks {
    fn greet(&self, conn: &mut Conn) -> Result<()> {
        self.witness.check_lineage(conn)
    }

    fn apply(&self, effect: Effect) {
        if let Some(app) = self.app.upgrade() {
            app.apply(effect);
        }
    }
}
