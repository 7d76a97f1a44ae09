//! Accounts made over HTTP, each with its access token.

use std::rc::Rc;

use futures_util::{StreamExt, stream};
use serde_json::json;
use uuid::Uuid;

use crate::{http::Connection, node::Node};

pub struct Player {
    pub id: Uuid,
    token: String,
}

/// By seat.
pub type Pair = Rc<[Player; 2]>;

impl Player {
    pub async fn register(conn: &mut Connection, username: &str) -> Self {
        Self::sign_up(conn, "/v1/auth/register", &credentials(username)).await
    }

    async fn guest(conn: &mut Connection) -> Self {
        Self::sign_up(conn, "/v1/auth/guest", "").await
    }

    async fn sign_up(conn: &mut Connection, path: &str, body: &str) -> Self {
        let tokens = conn.post(path, None, body).await.json(201);
        let id = tokens["account"]["id"].as_str().unwrap().parse().unwrap();
        Self {
            id,
            token: tokens["access_token"].as_str().unwrap().to_owned(),
        }
    }

    pub fn token(&self) -> Option<&str> {
        Some(&self.token)
    }
}

pub fn credentials(username: &str) -> String {
    json!({"username": username, "password": "correct horse battery"}).to_string()
}

pub async fn guests(node: &Node, pairs: usize) -> Vec<Pair> {
    let pair = async |_| {
        let mut conn = node.connect().await;
        Rc::new([
            Player::guest(&mut conn).await,
            Player::guest(&mut conn).await,
        ])
    };
    stream::iter(0..pairs).map(pair).buffered(8).collect().await
}

/// Slower to make than guests, but only these may play rated matches.
pub async fn members(node: &Node, pairs: usize) -> Vec<Pair> {
    let (mut conn, mut made) = (node.connect().await, Vec::new());
    for number in 0..pairs {
        let creator = Player::register(&mut conn, &format!("creator-{number}")).await;
        made.push(Rc::new([
            creator,
            Player::register(&mut conn, &format!("joiner-{number}")).await,
        ]));
    }
    made
}
