//! Renders a match once for all the listeners who see it alike.

use crate::{
    app::{App, Form, Rendered, Update},
    config::Config,
    model::{AccountId, MatchView, Result},
    service::matches::read::view,
};

/// Turns a match into what the client is sent. Streams and long polls share its results, so they
/// must all pass the same function.
pub type RenderMatch = fn(&MatchView, &Config) -> Rendered;

pub(super) async fn match_for(
    app: &App,
    update: &Update,
    viewer: Option<AccountId>,
    render: RenderMatch,
) -> Result<Rendered> {
    let view = view(app, update.log.clone(), viewer).await?;
    let form = Form::Match {
        outages: view.outage_count(),
    };
    Ok(update.render_once(viewer, form, || render(&view, &app.config)))
}
