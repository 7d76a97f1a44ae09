//! Wires a node together, and starts and stops it.

use std::{
    io::ErrorKind,
    net::{SocketAddr, TcpListener},
    sync::{Arc, mpsc},
    thread::{self, JoinHandle},
    time::Duration,
};

use actix_web::{HttpServer, rt::System, web::Data};
use anyhow::{Context, Result, anyhow};
use futures_util::TryFutureExt;
use socket2::{Domain, Socket, Type};
use tokio::sync::oneshot;

use crate::{
    app::{App, Parts, Sandbox},
    background::Background,
    clock::Clock,
    config::{Config, Switch, text_file},
    database::Database,
    delivery::{Courier, Mailer, Vapid},
    http::{self, Document},
    model::{Error, Signer, WordFilter, random_secret},
    oidc::Providers,
    service::{accounts::issuers, upgrade},
    store::{Target, secrets},
};

/// A node that is serving. Dropping it ends streams and waits, finishes the requests in flight, and
/// returns after that.
pub struct Server {
    pub app: Arc<App>,
    stop: Option<oneshot::Sender<()>>,
    thread: Option<JoinHandle<()>>,
}

impl Server {
    /// Migrates the database, and returns once requests are answered.
    pub fn start(
        mut config: Config,
        listener: TcpListener,
        database: &Database,
        clock: Clock,
    ) -> Result<Self> {
        config.listen = listener.local_addr()?;
        let metrics = config
            .metrics_listen
            .map(|address| listen(address, "PREFERENCE_METRICS_LISTEN"))
            .transpose()?;
        config.metrics_listen = metrics.as_ref().map(TcpListener::local_addr).transpose()?;
        let app = build_app(config, database, clock)?;
        let (stop, stopped) = oneshot::channel();
        let (report, started) = mpsc::channel();
        let serving = app.clone();
        let direct = database.direct.clone();
        let thread = thread::spawn(move || {
            if let Err(error) =
                System::new().block_on(serve(serving, listener, metrics, direct, &report, stopped))
            {
                report.send(Err(error)).ok();
            }
        });
        started.recv()??;
        Ok(Self {
            app,
            stop: Some(stop),
            thread: Some(thread),
        })
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        drop(self.stop.take());
        self.thread.take().map(JoinHandle::join);
    }
}

/// Migrates the database, and builds the state of a process that does not serve yet.
pub fn build_app(config: Config, database: &Database, clock: Clock) -> Result<Arc<App>> {
    let sandbox = database.is_sandbox().then(Sandbox::default);
    let config = if sandbox.is_some() {
        config.for_sandbox()
    } else {
        config
    };
    let given_key = config.signing_key()?;
    let courier = Courier::new(&config.delivery)?;
    let mailer = match sandbox {
        Some(_) => Some(Mailer::for_sandbox()?),
        None => Mailer::new(&config.email)?,
    };
    let providers = Providers::read(config.sign_in_file.as_deref())?;
    let words = word_filter(&config)?;
    database.check_target()?;
    database.query(upgrade::migrate)?;
    let conn = &mut database.connect()?;
    issuers::pin(conn, &providers).context("cannot use PREFERENCE_SIGN_IN_FILE")?;
    let mut shared_key = |name, candidate: &[u8]| {
        secrets::get_or_insert(conn, name, candidate).map_err(Error::for_operator)
    };
    let key = match given_key {
        Some(key) => key,
        None => shared_key("jwt", &random_secret())?,
    };
    let signer = Signer::new(&key)?;
    let vapid = Vapid::new(&shared_key("vapid", &Vapid::generate_key())?, &config)?;
    let mut courier = courier.with_vapid(vapid);
    if sandbox.is_some() {
        courier = courier.for_sandbox(clock.clone());
    }
    Ok(App::start(
        config,
        &database.target,
        Parts {
            render_match: http::render_match,
            signer,
            courier,
            mailer,
            providers,
            words,
            sandbox,
        },
        clock,
    ))
}

fn word_filter(config: &Config) -> Result<WordFilter> {
    if config.publishing.word_filter == Switch::Off {
        return Ok(WordFilter::default());
    }
    let Some(path) = &config.publishing.word_list else {
        return Ok(WordFilter::new("")?);
    };
    let read = || anyhow::Ok(WordFilter::new(&text_file::read(path)?)?);
    read().with_context(|| format!("cannot use PREFERENCE_WORD_LIST, {}", path.display()))
}

async fn serve(
    app: Arc<App>,
    listener: TcpListener,
    metrics: Option<TcpListener>,
    direct: Target,
    report: &mpsc::Sender<Result<()>>,
    stopped: oneshot::Receiver<()>,
) -> Result<()> {
    app.courier.check_credentials(app.clock.now()).await?;
    app.providers.check(&app.config, app.clock.now()).await?;
    if let Some(mailer) = &app.mailer {
        mailer.check_in_background();
        if app.config.public_url.is_none() && app.sandbox.is_none() {
            let links = app.config.local_url();
            tracing::warn!(
                links,
                "set PREFERENCE_PUBLIC_URL, so that players can open the links in mails"
            );
        }
    }
    // If all nodes were down, this beat stores the outage before any request can find a match
    // overdue.
    app.beat()
        .and_then(|()| app.liveness.call_roll())
        .await
        .map_err(Error::for_operator)
        .context("cannot write to the database")?;
    let background = Background::start(&app, direct);

    let data = Data::from(app.clone());
    let document = Data::new(Document::generate(&app.config.path_prefix()));
    // That leaves several MiB of garbage, which this thread would never reuse.
    mimalloc::collect(true);
    let mut servers = Vec::new();
    if let Some(listener) = metrics {
        let data = data.clone();
        let routes = move || {
            actix_web::App::new()
                .app_data(data.clone())
                .service(http::metrics)
        };
        servers.push(
            HttpServer::new(routes)
                .workers(1)
                .disable_signals()
                .shutdown_timeout(1)
                .listen(listener)?
                .run(),
        );
    }
    let server = HttpServer::new(move || http::application(data.clone(), document.clone()))
        .disable_signals()
        // This limits the time for a request's head, from its first byte or from the start of the
        // connection.
        .client_request_timeout(Duration::from_secs(5))
        // Without this, a stream or long poll whose client has gone would not be noticed.
        .h1_allow_half_closed(false)
        // Common proxies keep a connection for 60 seconds. Outlasting them ensures that they never
        // reuse one that we are closing.
        .keep_alive(Duration::from_secs(75))
        .tcp_nodelay(true)
        // The limit on open files is the only one. Streams are refused well before it.
        .max_connections(1 << 24)
        .shutdown_timeout(10)
        .listen(listener)?
        .run();
    servers.push(server);
    let running: Vec<_> = servers
        .into_iter()
        .map(|server| (server.handle(), actix_web::rt::spawn(server)))
        .collect();
    report.send(Ok(())).ok();

    stopped.await.ok();
    let relay = background.stop().await;
    app.pubsub.close();
    for (handle, task) in running.into_iter().rev() {
        handle.stop(true).await;
        task.await??;
    }
    relay.stop().await;
    // If this fails, other nodes stop waiting for this one 5 seconds after its last roll call.
    app.liveness.leave().await.ok();
    Ok(())
}

/// Opens a listening socket. `setting` names where the address came from, for the error message.
pub fn listen(address: SocketAddr, setting: &str) -> Result<TcpListener> {
    let bind = || {
        let socket = Socket::new(Domain::for_address(address), Type::STREAM, None)?;
        socket.set_reuse_address(true)?;
        // Accepted connections inherit these options. A client that stops reading then ties up
        // little kernel memory, and is dropped after 30 seconds.
        #[cfg(target_os = "linux")]
        {
            socket.set_tcp_notsent_lowat(64 * 1024)?;
            socket.set_tcp_user_timeout(Some(Duration::from_secs(30)))?;
        }
        socket.bind(&address.into())?;
        socket.listen(4096)?;
        Ok(socket.into())
    };
    bind().map_err(|error: std::io::Error| {
        let advice = format!("choose another address with {setting}");
        match error.kind() {
            ErrorKind::AddrInUse => {
                anyhow!("{address} is in use, perhaps by another server: stop that, or {advice}")
            }
            _ => anyhow!("cannot listen on {address} ({error}): {advice}"),
        }
    })
}
