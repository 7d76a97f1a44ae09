//! What moderators do to players, texts and ratings.

use actix_web::{
    HttpResponse, delete, post, put,
    web::{Data, Json},
};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use utoipa_actix_web::service_config::ServiceConfig;

use super::{
    caller::Moderated,
    wire::{Announcement, Justification, PlayerHistory, authority, read_reason},
};
use crate::{
    app::App,
    http::{
        accounts::wire::RecoveryCode,
        input::DateOrTime,
        leagues::wire::League,
        matches::wire::state::{Match, answer},
        responses::no_content,
    },
    model::{
        AccountId, Authority, Banner, LeagueId, MatchId, MessageId, PlayerRef, Result, read_note,
    },
    service::{
        accounts::players,
        moderation::{
            annulment, history, recovery,
            role::{Moderator, Recoverer},
            sanctions, texts,
        },
    },
};

pub fn add(routes: &mut ServiceConfig) {
    routes
        .service(ban_player)
        .service(unban_player)
        .service(rename_player)
        .service(issue_recovery_code)
        .service(delete_message)
        .service(rename_league)
        .service(annul_match)
        .service(annul_player)
        .service(put_announcement)
        .service(delete_announcement);
}

/// The authority for an action against a player, and that player's id.
async fn against(
    app: &App,
    moderator: &Moderator,
    reason: &str,
    player: &PlayerRef,
) -> Result<(Authority, AccountId)> {
    let id = players::in_path(app, moderator.account(), player).await?;
    Ok((authority(moderator, Some(reason))?, id))
}

pub(super) async fn history_of(
    app: &App,
    moderator: &Moderator,
    id: AccountId,
) -> Result<Json<PlayerHistory>> {
    Ok(Json(
        history::of_player(app, moderator.account(), id)
            .await?
            .into(),
    ))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct NewBan {
    /// The player is shown this.
    #[schema(min_length = 1, max_length = 1000)]
    reason: String,
    /// The date or time at which the ban ends by itself. Without it, the ban has no end.
    until: Option<DateOrTime>,
}

/// Ban a player
///
/// All their requests are refused within 5 seconds, and their open matches are resigned and
/// cancelled. Banning again replaces the reason and the end. Only the operator can ban a moderator.
#[utoipa::path(
    tag = "Moderation", request_body = NewBan,
    responses((status = 200, body = PlayerHistory, description = "The player's history")),
)]
#[post("/v1/moderation/players/{player}/ban")]
async fn ban_player(
    app: Data<App>,
    Moderated(moderator, body): Moderated<NewBan>,
    player: PlayerRef,
) -> Result<Json<PlayerHistory>> {
    let (by, id) = against(&app, &moderator, &body.reason, &player).await?;
    sanctions::ban(&app, by, id, body.until.map(|until| until.0)).await?;
    history_of(&app, &moderator, id).await
}

/// Lift a ban
#[utoipa::path(
    tag = "Moderation", request_body = Justification,
    responses((status = 200, body = PlayerHistory, description = "The player's history")),
)]
#[post("/v1/moderation/players/{player}/unban")]
async fn unban_player(
    app: Data<App>,
    Moderated(moderator, body): Moderated<Justification>,
    player: PlayerRef,
) -> Result<Json<PlayerHistory>> {
    let (by, id) = against(&app, &moderator, &body.reason, &player).await?;
    sanctions::unban(&app, by, id).await?;
    history_of(&app, &moderator, id).await
}

/// Take a player's name away
///
/// The player gets a made-up name, and cannot change it for 30 days. Nobody can take the old one.
#[utoipa::path(
    tag = "Moderation", request_body = Justification,
    responses((status = 200, body = PlayerHistory, description = "The player's history")),
)]
#[post("/v1/moderation/players/{player}/rename")]
async fn rename_player(
    app: Data<App>,
    Moderated(moderator, body): Moderated<Justification>,
    player: PlayerRef,
) -> Result<Json<PlayerHistory>> {
    let (by, id) = against(&app, &moderator, &body.reason, &player).await?;
    sanctions::take_name(&app, by, id).await?;
    history_of(&app, &moderator, id).await
}

/// Get a recovery code for a player
///
/// For a player who is locked out, a guest too, and never for a moderator. It replaces their last
/// code. Only a service key that was made with `--recover` may ask.
#[utoipa::path(
    tag = "Moderation", request_body = OptionalJustification,
    responses((status = 201, body = RecoveryCode, description = "The code, for `POST /v1/auth/recover`")),
)]
#[post("/v1/moderation/players/{player}/recovery-code")]
async fn issue_recovery_code(
    app: Data<App>,
    Moderated(by, body): Moderated<OptionalJustification, Recoverer>,
    player: PlayerRef,
) -> Result<HttpResponse> {
    let id = players::in_path(&app, None, &player).await?;
    let code = recovery::issue_code(&app, by, read_reason(body.reason.as_deref())?, id).await?;
    Ok(HttpResponse::Created().json(RecoveryCode::from(code)))
}

/// Take down a message
#[utoipa::path(
    tag = "Moderation", request_body = Justification,
    responses((status = 204, description = "It is deleted. A report keeps its copy until it is resolved")),
)]
#[delete("/v1/moderation/messages/{id}")]
async fn delete_message(
    app: Data<App>,
    Moderated(moderator, body): Moderated<Justification>,
    id: MessageId,
) -> Result<HttpResponse> {
    let by = authority(&moderator, Some(&body.reason))?;
    no_content(texts::delete_message(&app, by, id).await)
}

/// Take down a league's name
#[utoipa::path(
    tag = "Moderation", request_body = Justification,
    responses((status = 200, body = League, description = "The league, with a made-up name")),
)]
#[post("/v1/moderation/leagues/{id}/rename")]
async fn rename_league(
    app: Data<App>,
    Moderated(moderator, body): Moderated<Justification>,
    id: LeagueId,
) -> Result<Json<League>> {
    let by = authority(&moderator, Some(&body.reason))?;
    let view = texts::rename_league(&app, by, id).await?;
    Ok(Json(League::new(view, &app.config)))
}

/// Annul a finished rated match
///
/// Its change of rating is taken back from both players as they now stand, but never past the rating
/// that they held before it. It leaves their `rated_matches`, and each rating history gains an entry.
/// Stats and leagues stay as they are. It cannot be undone, and a repeat changes nothing. A moderator
/// cannot annul a match that they played.
#[utoipa::path(
    tag = "Moderation", request_body = Justification,
    responses((status = 200, body = Match, description = "The match, with `annulled`")),
    extensions(("x-errors" = json!(["match_not_finished", "match_not_rated"]))),
)]
#[post("/v1/moderation/matches/{id}/annul")]
async fn annul_match(
    app: Data<App>,
    Moderated(moderator, body): Moderated<Justification>,
    id: MatchId,
) -> Result<Json<Match>> {
    let by = authority(&moderator, Some(&body.reason))?;
    answer(&app, annulment::annul_match(&app, by, id).await?)
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct NewAnnulment {
    #[schema(min_length = 1, max_length = 1000)]
    reason: String,
    /// The matches that finished from this date or time on.
    since: DateOrTime,
}

#[derive(Serialize, ToSchema)]
struct Annulled {
    /// How many matches this request annulled.
    annulled: u32,
}

/// Annul a player's rated matches
///
/// If it fails midway, a repeat annuls the rest. A moderator cannot name themselves.
#[utoipa::path(
    tag = "Moderation", request_body = NewAnnulment,
    responses((status = 200, body = Annulled, description = "The number of matches")),
)]
#[post("/v1/moderation/players/{player}/annul")]
async fn annul_player(
    app: Data<App>,
    Moderated(moderator, body): Moderated<NewAnnulment>,
    player: PlayerRef,
) -> Result<Json<Annulled>> {
    let (by, id) = against(&app, &moderator, &body.reason, &player).await?;
    let count = annulment::annul_player(&app, by, id, body.since.0).await?;
    Ok(Json(Annulled {
        annulled: count as u32,
    }))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct NewAnnouncement {
    #[schema(min_length = 1, max_length = 1000)]
    text: String,
    /// The date or time at which it ends by itself.
    until: Option<DateOrTime>,
    #[schema(min_length = 1, max_length = 1000)]
    reason: Option<String>,
}

/// Put up the announcement
///
/// It replaces the last one, and shows in `GET /v1/server`.
#[utoipa::path(
    tag = "Moderation", request_body = NewAnnouncement,
    responses((status = 200, body = Announcement, description = "The announcement")),
)]
#[put("/v1/moderation/announcement")]
async fn put_announcement(
    app: Data<App>,
    Moderated(moderator, body): Moderated<NewAnnouncement>,
) -> Result<Json<Announcement>> {
    let banner = Banner {
        text: read_note("text", &body.text)?,
        until: body.until.map(|until| until.0),
    };
    let by = authority(&moderator, body.reason.as_deref())?;
    texts::put_announcement(&app, by, banner.clone()).await?;
    Ok(Json(banner.into()))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct OptionalJustification {
    #[schema(min_length = 1, max_length = 1000)]
    reason: Option<String>,
}

/// Take down the announcement
#[utoipa::path(
    tag = "Moderation", request_body = OptionalJustification,
    responses((status = 204, description = "There is none")),
)]
#[delete("/v1/moderation/announcement")]
async fn delete_announcement(
    app: Data<App>,
    Moderated(moderator, body): Moderated<OptionalJustification>,
) -> Result<HttpResponse> {
    let by = authority(&moderator, body.reason.as_deref())?;
    no_content(texts::delete_announcement(&app, by).await)
}
