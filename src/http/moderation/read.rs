//! What moderators look at: a player's history, the log, and the figures of use.

use actix_web::{
    get,
    web::{Data, Json},
};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use utoipa_actix_web::service_config::ServiceConfig;

use super::wire::{ModerationAction, ModerationActionList, PlayerHistory};
use crate::{
    app::App,
    http::{
        extract::Query,
        input::{DateOrTime, PageQuery, Within},
    },
    model::{PlayerRef, Result},
    rules::Time,
    service::{
        accounts::players,
        moderation::{
            annulment, history,
            role::{Moderator, UsageReader},
            usage,
        },
    },
};

pub fn add(routes: &mut ServiceConfig) {
    routes
        .service(get_player_history)
        .service(preview_annulment)
        .service(list_moderation_log)
        .service(get_usage);
}

/// Get a player's history
///
/// It has no credential, no hidden card and no message that was not reported.
#[utoipa::path(
    tag = "Moderation",
    responses((status = 200, body = PlayerHistory, description = "The account's standing and history")),
)]
#[get("/v1/moderation/players/{player}")]
async fn get_player_history(
    app: Data<App>,
    moderator: Moderator,
    player: PlayerRef,
) -> Result<Json<PlayerHistory>> {
    let id = players::in_path(&app, moderator.account(), &player).await?;
    super::actions::history_of(&app, &moderator, id).await
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Since {
    /// Count only the matches that finished from this date or time on.
    #[param(inline)]
    since: Option<DateOrTime>,
}

#[derive(Serialize, ToSchema)]
struct AnnulmentPreview {
    /// The rated matches that are not annulled yet.
    matches: usize,
}

/// Count what annulling a player's matches would annul
#[utoipa::path(
    tag = "Moderation", params(Since),
    responses((status = 200, body = AnnulmentPreview, description = "The number of matches")),
)]
#[get("/v1/moderation/players/{player}/annulment-preview")]
async fn preview_annulment(
    app: Data<App>,
    moderator: Moderator,
    player: PlayerRef,
    Query(query): Query<Since>,
) -> Result<Json<AnnulmentPreview>> {
    let id = players::in_path(&app, moderator.account(), &player).await?;
    let since = query.since.map_or(Time::UNIX_EPOCH, |since| since.0);
    let matches = annulment::count(&app, moderator, id, since).await?;
    Ok(Json(AnnulmentPreview { matches }))
}

/// List what moderators, service keys and the operator have done
#[utoipa::path(
    tag = "Moderation", params(PageQuery),
    responses((status = 200, body = ModerationActionList, description = "A page of actions, newest first")),
)]
#[get("/v1/moderation/log")]
async fn list_moderation_log(
    app: Data<App>,
    moderator: Moderator,
    Query(page): Query<PageQuery>,
) -> Result<Json<ModerationActionList>> {
    let page = history::actions(&app, moderator.account(), None, page.of("moderation log")).await?;
    Ok(Json(page.map(ModerationAction::from).into()))
}

type Days = Within<1, 90>;

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct UsageQuery {
    /// How many days to give; by default 30.
    #[param(inline)]
    days: Option<Days>,
}

#[derive(Serialize, ToSchema)]
struct Usage {
    /// Today comes first.
    days: Vec<DayOfUse>,
    database_bytes: i64,
}

#[derive(Serialize, ToSchema)]
struct DayOfUse {
    /// A date in UTC.
    #[schema(format = Date)]
    day: String,
    /// The accounts that signed in or refreshed a login. Personal tokens do not count, and the last
    /// 5 minutes of a day may be missed.
    players: i64,
    /// New accounts, with guests.
    sign_ups: i64,
    /// The matches that finished.
    matches: i64,
    /// The attempts at a webhook or a push that failed.
    failed_deliveries: i64,
}

/// Get the figures of use
///
/// Any service key may read them.
#[utoipa::path(
    tag = "Moderation", params(UsageQuery),
    responses((status = 200, body = Usage, description = "The figures by day, and the database's size")),
)]
#[get("/v1/moderation/usage")]
async fn get_usage(
    app: Data<App>,
    reader: UsageReader,
    Query(query): Query<UsageQuery>,
) -> Result<Json<Usage>> {
    let usage = usage::read(&app, reader, query.days.map_or(30, Days::get)).await?;
    let days = usage.days.into_iter().map(|day| DayOfUse {
        day: day.day.date_naive().to_string(),
        players: day.players,
        sign_ups: day.sign_ups,
        matches: day.matches,
        failed_deliveries: day.failed_deliveries,
    });
    Ok(Json(Usage {
        days: days.collect(),
        database_bytes: usage.database_bytes,
    }))
}
