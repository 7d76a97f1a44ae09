//! A webhook's endpoint on loopback, which counts distinct notices.

use std::{collections::HashSet, io, net::SocketAddr, time::Duration};

use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::{TcpListener, TcpStream},
    sync::watch,
    task::{JoinHandle, JoinSet},
    time::timeout,
};

use crate::http::{after, between};

pub struct Receiver {
    address: SocketAddr,
    answering: watch::Sender<bool>,
    notices: watch::Receiver<HashSet<String>>,
    task: JoinHandle<()>,
}

impl Receiver {
    pub async fn start() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let address = listener.local_addr().unwrap();
        let ((answering, may_answer), (seen, notices)) =
            (watch::channel(true), watch::channel(HashSet::new()));
        let task = tokio::spawn(async move {
            let mut connections = JoinSet::new();
            loop {
                let (stream, _) = listener.accept().await.unwrap();
                connections.spawn(serve(stream, may_answer.clone(), seen.clone()));
            }
        });
        Self {
            address,
            answering,
            notices,
            task,
        }
    }

    pub fn url(&self) -> String {
        format!("http://{}", self.address)
    }

    /// While it does not answer, notices pile up in the outbox.
    pub fn set_answering(&self, answering: bool) {
        self.answering.send_replace(answering);
    }

    pub fn count(&self) -> usize {
        self.notices.borrow().len()
    }

    pub async fn wait_for(&mut self, count: usize) {
        while self.count() < count {
            let another = timeout(Duration::from_secs(60), self.notices.changed()).await;
            assert!(
                another.is_ok(),
                "only {} of {count} notices came",
                self.count()
            );
        }
    }
}

impl Drop for Receiver {
    fn drop(&mut self) {
        self.task.abort();
    }
}

async fn serve(
    mut stream: TcpStream,
    mut may_answer: watch::Receiver<bool>,
    seen: watch::Sender<HashSet<String>>,
) -> io::Result<()> {
    let mut request = Vec::with_capacity(4096);
    while stream.read_buf(&mut request).await? > 0 {
        if let Some(id) = id_if_whole(&request) {
            may_answer
                .wait_for(|&answering| answering)
                .await
                .map_err(io::Error::other)?;
            stream.write_all(b"HTTP/1.1 204 No Content\r\n\r\n").await?;
            seen.send_if_modified(|seen| seen.insert(id.to_owned()));
            request.clear();
        }
    }
    Ok(())
}

fn id_if_whole(request: &[u8]) -> Option<&str> {
    let request = str::from_utf8(request).ok()?;
    let length: usize = between(request, "content-length: ", '\r')?.parse().ok()?;
    between(request, "webhook-id: ", '\r')
        .filter(|_| after(request, "\r\n\r\n").is_some_and(|body| body.len() == length))
}
