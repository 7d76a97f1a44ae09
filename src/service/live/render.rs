//! Renders a match once for all the listeners who see it alike.

use crate::{
    app::{App, Form, Rendered, Update},
    model::{AccountId, Result},
    service::matches::read::view,
};

pub(super) async fn match_for(
    app: &App,
    update: &Update,
    viewer: Option<AccountId>,
) -> Result<Rendered> {
    let view = view(app, update.log.clone(), viewer).await?;
    let form = Form::Match {
        outages: view.outage_count(),
    };
    Ok(update.render_once(viewer, form, || (app.render_match)(&view, &app.config)))
}
