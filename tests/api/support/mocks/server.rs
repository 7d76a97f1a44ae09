//! The HTTP/1.1 and HTTP/2 server that every mock is built on.

use std::{convert::Infallible, thread};

use anyhow::bail;
use futures_util::stream;
use http_body_util::{BodyExt, Full, StreamBody, combinators::BoxBody};
use hyper::{
    HeaderMap, Method, Response, Version,
    body::{Bytes, Frame, Incoming},
    service::service_fn,
};
use hyper_util::{
    rt::{TokioExecutor, TokioIo},
    server::conn::auto,
};
use serde_json::Value;
use tokio::{net::TcpListener, sync::oneshot};
use tokio_native_tls::TlsAcceptor;

#[derive(Clone, Debug)]
pub struct Request {
    /// The number of the request's connection. Connections count from 0, in the order accepted.
    pub connection: usize,
    pub version: Version,
    pub method: Method,
    pub path: String,
    pub headers: HeaderMap,
    pub body: Vec<u8>,
}

impl Request {
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name)?.to_str().ok()
    }

    /// The body as JSON, or null if it is not JSON.
    pub fn json(&self) -> Value {
        serde_json::from_slice(&self.body).unwrap_or_default()
    }

    /// Verifies the signature with the Standard Webhooks reference library, which also requires a
    /// timestamp within 5 minutes of the real time.
    pub fn is_signed_with(&self, secret: &str) -> bool {
        standardwebhooks::Webhook::new(secret)
            .unwrap()
            .verify(&self.body, &self.headers)
            .is_ok()
    }
}

#[derive(Clone)]
pub enum Answer {
    Reply {
        status: u16,
        headers: Vec<(&'static str, String)>,
        body: String,
    },
    /// A 200 whose body never ends.
    Endless,
    /// No answer. A `Receiver` answers the waiting request once it is given another `Answer`.
    Hang,
    /// The connection is closed without an answer.
    HangUp,
}

impl Answer {
    pub fn status(status: u16) -> Self {
        Self::Reply {
            status,
            headers: Vec::new(),
            body: String::new(),
        }
    }

    pub fn header(mut self, name: &'static str, value: impl ToString) -> Self {
        let Self::Reply { headers, .. } = &mut self else {
            panic!("only a reply has headers")
        };
        headers.push((name, value.to_string()));
        self
    }

    pub fn body(mut self, text: impl ToString) -> Self {
        let Self::Reply { body, .. } = &mut self else {
            panic!("only a reply has a body")
        };
        *body = text.to_string();
        self
    }

    async fn give(self) -> anyhow::Result<Response<BoxBody<Bytes, Infallible>>> {
        match self {
            Self::Reply {
                status,
                headers,
                body,
            } => {
                let head = Response::builder().status(status);
                let head = headers
                    .into_iter()
                    .fold(head, |head, (name, value)| head.header(name, value));
                Ok(head.body(Full::from(body).boxed())?)
            }
            Self::Endless => {
                let frames =
                    stream::repeat_with(|| Ok(Frame::data(Bytes::from_static(&[b'x'; 1024]))));
                Ok(Response::new(StreamBody::new(frames).boxed()))
            }
            Self::Hang => std::future::pending().await,
            Self::HangUp => bail!("hanging up"),
        }
    }
}

pub struct Server {
    /// The base URL, with no path.
    pub url: String,
    _stop_on_drop: oneshot::Sender<()>,
}

impl Server {
    pub fn start<F>(
        tls: Option<TlsAcceptor>,
        handle: impl Fn(Request) -> F + Clone + Send + 'static,
    ) -> Self
    where
        F: Future<Output = Answer> + Send + 'static,
    {
        let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
        listener.set_nonblocking(true).unwrap();
        let url = format!(
            "{}://{}",
            if tls.is_some() { "https" } else { "http" },
            listener.local_addr().unwrap()
        );
        let (stop, stopped) = oneshot::channel();
        thread::spawn(move || {
            let runtime = tokio::runtime::Builder::new_current_thread()
                .enable_all()
                .build()
                .unwrap();
            runtime.spawn(accept(listener, tls, handle));
            let _ = runtime.block_on(stopped);
        });
        Self {
            url,
            _stop_on_drop: stop,
        }
    }
}

async fn accept<F>(
    listener: std::net::TcpListener,
    tls: Option<TlsAcceptor>,
    handle: impl Fn(Request) -> F + Clone + Send + 'static,
) where
    F: Future<Output = Answer> + Send + 'static,
{
    let listener = TcpListener::from_std(listener).unwrap();
    for connection in 0.. {
        let Ok((socket, _)) = listener.accept().await else {
            continue;
        };
        let _ = socket.set_nodelay(true);
        let (tls, handle) = (tls.clone(), handle.clone());
        let service = service_fn(move |request| {
            let handle = handle.clone();
            async move {
                let request = read(connection, request).await?;
                handle(request).await.give().await
            }
        });
        tokio::spawn(async move {
            let mut server = auto::Builder::new(TokioExecutor::new());
            // APNs allows only one stream on a new connection.
            server.http2().max_concurrent_streams(1);
            let Some(tls) = tls else {
                return server.serve_connection(TokioIo::new(socket), service).await;
            };
            let socket = tls.accept(socket).await?;
            // Over TLS, HTTP/2 is used only if ALPN selected it.
            let is_http2 = socket
                .get_ref()
                .negotiated_alpn()?
                .is_some_and(|protocol| protocol == b"h2");
            let server = if is_http2 {
                server.http2_only()
            } else {
                server.http1_only()
            };
            server.serve_connection(TokioIo::new(socket), service).await
        });
    }
}

async fn read(connection: usize, request: hyper::Request<Incoming>) -> anyhow::Result<Request> {
    let (head, body) = request.into_parts();
    let (path, body) = (
        head.uri.path().to_owned(),
        body.collect().await?.to_bytes().to_vec(),
    );
    Ok(Request {
        connection,
        version: head.version,
        method: head.method,
        path,
        headers: head.headers,
        body,
    })
}
