//! A player's skill apart from their luck.

use actix_web::{
    get,
    web::{Data, Json},
};
use serde::Serialize;
use serde_with::skip_serializing_none;
use utoipa::ToSchema;
use utoipa_actix_web::service_config::ServiceConfig;

use super::stats::ScopeQuery;
use crate::{
    app::App,
    http::extract::Query,
    model::{Insight, PlayerRef, Result, Visitor},
    service::records::insights,
};

pub fn add(routes: &mut ServiceConfig) {
    routes.service(get_insights);
}

/// Sums over the completed hands of public finished matches.
#[skip_serializing_none]
#[derive(Serialize, ToSchema)]
struct Insights {
    hands: i64,
    tricks: i64,
    /// The tricks that the player's cards take if both sides see all cards and play perfectly.
    par: i64,
    /// `tricks` less `par`: the player's skill against that of their opponents.
    over_par: i64,
    /// `par` less that of average cards, which is 5.57 for a hand that the player led first and 4.43
    /// for another.
    luck: f64,
    tricks_lost: TricksLost,
    /// The same for each month in which a match ended, oldest first.
    months: Vec<MonthOfInsights>,
    /// `true` while the server is still counting matches from before an upgrade.
    incomplete: Option<bool>,
}

#[derive(Serialize, ToSchema)]
struct MonthOfInsights {
    /// In UTC, such as `2026-12`.
    month: String,
    hands: i64,
    tricks: i64,
    par: i64,
    over_par: i64,
    luck: f64,
    tricks_lost: TricksLost,
}

/// The tricks that the player's cards gave away, judged with open hands.
#[derive(Serialize, ToSchema)]
struct TricksLost {
    leading: i64,
    following: i64,
    discarding: i64,
}

impl From<Insight> for TricksLost {
    fn from(sums: Insight) -> Self {
        Self {
            leading: sums.lost_leading,
            following: sums.lost_following,
            discarding: sums.lost_discarding,
        }
    }
}

/// Get a player's insights
#[utoipa::path(
    tag = "Stats", security((), ("bearer" = [])), params(ScopeQuery),
    responses((status = 200, body = Insights, description = "Skill, luck and lost tricks, in all and by month")),
)]
#[get("/v1/players/{player}/insights")]
async fn get_insights(
    app: Data<App>,
    visitor: Visitor,
    player: PlayerRef,
    Query(query): Query<ScopeQuery>,
) -> Result<Json<Insights>> {
    let rated = query.rated.map(|rated| rated.0);
    let bots = query.bots.map(|bots| bots.0);
    let found = insights::of_player(&app, visitor.account(), &player, rated, bots).await?;
    let mut total = Insight::default();
    let mut months = Vec::new();
    for (month, sums) in found.months {
        total += sums;
        months.push(MonthOfInsights {
            month: month.to_string(),
            hands: sums.hands,
            tricks: sums.tricks,
            par: sums.par,
            over_par: sums.tricks - sums.par,
            luck: sums.luck(),
            tricks_lost: sums.into(),
        });
    }
    Ok(Json(Insights {
        hands: total.hands,
        tricks: total.tricks,
        par: total.par,
        over_par: total.tricks - total.par,
        luck: total.luck(),
        tricks_lost: total.into(),
        months,
        incomplete: found.is_incomplete.then_some(true),
    }))
}
