//! Just enough socket.io to talk to the peer, over a WebSocket from the start.

use std::{fmt::Arguments, net::SocketAddr, time::Duration};

use futures_util::{SinkExt, StreamExt};
use tokio::{net::TcpStream, time::timeout};
use tokio_tungstenite::{
    WebSocketStream, client_async_with_config,
    tungstenite::{Message, Utf8Bytes, protocol::WebSocketConfig},
};

const OPENED: &str = "0";
const CONNECT: &str = "40/preference,";
const EVENT: &str = "42/preference,";

/// The peer answers most of what it refuses with silence.
const PATIENCE: Duration = Duration::from_secs(30);

pub struct Socket(WebSocketStream<TcpStream>);

impl Socket {
    pub async fn open(address: SocketAddr) -> Self {
        let stream = TcpStream::connect(address).await.unwrap();
        stream.set_nodelay(true).unwrap();
        let url = format!("ws://{address}/socket.io/?EIO=4&transport=websocket");
        let config = WebSocketConfig::default().read_buffer_size(4096);
        let mut socket = Self(
            client_async_with_config(url, stream, Some(config))
                .await
                .unwrap()
                .0,
        );
        socket.skip_to(|packet| packet.starts_with(OPENED)).await;
        socket.0.send(Message::text(CONNECT)).await.unwrap();
        socket.skip_to(|packet| packet.starts_with(CONNECT)).await;
        socket
    }

    /// `arguments` are JSON values with commas between them.
    pub async fn emit(&mut self, event: &str, arguments: Arguments<'_>) {
        self.0
            .send(Message::text(format!(r#"{EVENT}["{event}",{arguments}]"#)))
            .await
            .unwrap();
    }

    /// The whole packet of the next such event.
    pub async fn receive(&mut self, event: &str) -> Utf8Bytes {
        self.skip_to(|packet| packet.starts_with(EVENT) && packet.split('"').nth(1) == Some(event))
            .await
    }

    async fn skip_to(&mut self, wanted: impl Fn(&str) -> bool) -> Utf8Bytes {
        loop {
            let message = timeout(PATIENCE, self.0.next())
                .await
                .expect("the peer did not answer");
            let packet = message
                .expect("the peer hung up")
                .unwrap()
                .into_text()
                .unwrap();
            if wanted(&packet) {
                return packet;
            }
        }
    }
}
