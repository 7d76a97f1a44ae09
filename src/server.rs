//! Wires a node together, and starts and stops it.

use std::{
    io::ErrorKind,
    net::{SocketAddr, TcpListener},
    sync::mpsc,
    thread::{self, JoinHandle},
    time::Duration,
};

use actix_web::{HttpServer, rt::System, web::Data};
use anyhow::{Context, Result, anyhow, ensure};
use socket2::{Domain, Socket, Type};
use tokio::sync::oneshot;

use crate::{
    config::Config,
    database::Database,
    delivery::Courier,
    http::{self, Document},
    jobs::Jobs,
    model::Signer,
    node::{App, Clock, Node},
    store::{self, Target},
};

/// A node that is serving. Dropping it ends streams and waits, finishes the requests in flight, and returns after that.
pub struct Server {
    pub app: App,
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
        let app = node(config, database, clock)?;
        let (stop, stopped) = oneshot::channel();
        let (report, started) = mpsc::channel();
        let (serving, direct) = (app.clone(), database.direct.clone());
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

/// A node on a migrated database, which serves nothing yet.
pub fn node(config: Config, database: &Database, clock: Clock) -> Result<App> {
    let given_key = config.jwt_secret.clone().map(String::into_bytes);
    ensure!(
        given_key.as_ref().is_none_or(|key| key.len() >= 32),
        "PREFERENCE_JWT_SECRET is too short to be safe: use at least 32 random characters, or leave it unset"
    );
    let courier = Courier::new(&config.delivery)?;
    database.migrate()?;
    database.check_target()?;
    let key = match given_key {
        Some(key) => key,
        None => store::accounts::signing_key(&mut database.connect()?)
            .map_err(|error| anyhow!(error.cause()))?,
    };
    Ok(Node::new(
        config,
        &database.target,
        Signer::new(&key)?,
        courier,
        clock,
    ))
}

async fn serve(
    app: App,
    listener: TcpListener,
    metrics: Option<TcpListener>,
    direct: Target,
    report: &mpsc::Sender<Result<()>>,
    stopped: oneshot::Receiver<()>,
) -> Result<()> {
    app.courier.check_credentials(app.clock.now()).await?;
    // An outage that ends here is stored before the first request can be judged by its deadline.
    app.heartbeat
        .beat()
        .await
        .map_err(|error| anyhow!(error.cause()))
        .context("cannot write to the database")?;
    let jobs = Jobs::start(&app, direct);

    let (node, document) = (Data::from(app.clone()), Data::new(Document::generate()));
    let mut servers = Vec::new();
    if let Some(listener) = metrics {
        let node = node.clone();
        let routes = move || {
            actix_web::App::new()
                .app_data(node.clone())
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
    let server = HttpServer::new(move || http::app(node.clone(), document.clone()))
        .disable_signals()
        // For the head of each request, from its first byte or from the connection's start.
        .client_request_timeout(Duration::from_secs(5))
        // So that a waiter who has gone is noticed.
        .h1_allow_half_closed(false)
        // Longer than the 60 seconds of common proxies, so that they never reuse a connection that is being closed.
        .keep_alive(Duration::from_secs(75))
        .tcp_nodelay(true)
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
    let relay = jobs.stop().await;
    app.wakeups.close();
    for (handle, task) in running.into_iter().rev() {
        handle.stop(true).await;
        task.await??;
    }
    relay.stop();
    // Failing this, the node stops counting after 5 seconds of silence.
    app.heartbeat.leave().await.ok();
    Ok(())
}

/// `setting` is the one that gave the address.
pub fn listen(address: SocketAddr, setting: &str) -> Result<TcpListener> {
    let bind = || {
        let socket = Socket::new(Domain::for_address(address), Type::STREAM, None)?;
        socket.set_reuse_address(true)?;
        // Connections inherit these: a reader that takes nothing holds little of the kernel's memory, and is dropped.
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
