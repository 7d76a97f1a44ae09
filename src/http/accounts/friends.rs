//! The caller's friends and recent opponents.

use actix_web::{
    HttpResponse, delete, get, put,
    web::{Data, Json},
};
use serde::Serialize;
use utoipa::ToSchema;
use utoipa_actix_web::service_config::ServiceConfig;

use super::wire::Player;
use crate::{
    app::App,
    http::{
        extract::{NoBody, Query},
        input::PageQuery,
        responses::no_content,
        wire::{Timestamp, list},
    },
    model::{Caller, PlayerRef, Result},
    service::accounts::friends,
};

pub fn add(routes: &mut ServiceConfig) {
    routes
        .service(list_friends)
        .service(add_friend)
        .service(remove_friend)
        .service(list_opponents);
}

#[derive(Serialize, ToSchema)]
pub struct Friend {
    player: Player,
    /// Whether the friend has the caller on their own list too.
    mutual: bool,
}

list!(FriendList of Friend);

impl From<friends::Friend> for Friend {
    fn from(friend: friends::Friend) -> Self {
        Self {
            player: friend.player.into(),
            mutual: friend.is_mutual,
        }
    }
}

#[derive(Serialize, ToSchema)]
pub struct Opponent {
    player: Player,
    /// When the latest match against them finished, or began if it is still being played.
    last_played_at: Timestamp,
}

list!(OpponentList of Opponent);

/// List the caller's friends
#[utoipa::path(
    tag = "Friends",
    params(PageQuery),
    responses((status = 200, body = FriendList, description = "A page of friends")),
)]
#[get("/v1/me/friends")]
async fn list_friends(
    app: Data<App>,
    caller: Caller,
    Query(page): Query<PageQuery>,
) -> Result<Json<FriendList>> {
    let page = friends::list(&app, caller.account, page.of("friends")).await?;
    Ok(Json(page.map(Friend::from).into()))
}

/// Add a friend
///
/// The list is the caller's own, so the other player has nothing to accept. It holds at most 500. A
/// block takes each of the two off the other's list.
#[utoipa::path(
    tag = "Friends",
    responses((status = 204, description = "The player is on the list")),
    extensions(("x-errors" = json!(["forbidden", "limit_reached"]))),
)]
#[put("/v1/me/friends/{player}")]
async fn add_friend(
    app: Data<App>,
    caller: Caller,
    player: PlayerRef,
    _: NoBody,
) -> Result<HttpResponse> {
    no_content(friends::add(&app, caller.account, &player).await)
}

/// Remove a friend
#[utoipa::path(
    tag = "Friends",
    responses((status = 204, description = "The player is not on the list")),
)]
#[delete("/v1/me/friends/{player}")]
async fn remove_friend(
    app: Data<App>,
    caller: Caller,
    player: PlayerRef,
    _: NoBody,
) -> Result<HttpResponse> {
    no_content(friends::remove(&app, caller.account, &player).await)
}

/// List the people whom the caller last played
///
/// They come from the active matches and the last 500 finished ones, latest first. Those who are
/// blocked, banned or gone are left out.
#[utoipa::path(
    tag = "Friends",
    params(PageQuery),
    responses((status = 200, body = OpponentList, description = "A page of opponents")),
)]
#[get("/v1/me/opponents")]
async fn list_opponents(
    app: Data<App>,
    caller: Caller,
    Query(page): Query<PageQuery>,
) -> Result<Json<OpponentList>> {
    let page = friends::opponents(&app, caller.account, page.of("opponents")).await?;
    let page = page.map(|opponent| Opponent {
        player: opponent.player.into(),
        last_played_at: Timestamp(opponent.last_played_at),
    });
    Ok(Json(page.into()))
}
