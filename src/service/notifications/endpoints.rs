//! An account's webhooks, and a login's device.

use uuid::Uuid;

use crate::{
    app::{App, RateLimit},
    delivery::Courier,
    model::{
        AccountId, Caller, Destination, Endpoint, Error, Language, Limit, Page, Paging, Provider,
        Result, WebhookFormat, webhook_secret,
    },
    service::accounts::authentication::lock_caller,
    store::notifications::{endpoints, outbox},
};

const MAX_WEBHOOKS: usize = 5;

pub async fn add_webhook(
    app: &App,
    caller: Caller,
    url: &str,
    format: WebhookFormat,
) -> Result<Endpoint> {
    let url = app
        .courier
        .check_url(url)
        .map_err(|advice| Error::invalid("url", advice))?;
    let webhook = Endpoint::new(
        caller.account,
        Destination::Webhook {
            url,
            format,
            secret: webhook_secret(),
        },
        app.clock.now(),
    );
    let added = app.db.transaction(move |tx| {
        lock_caller(tx, caller)?;
        if endpoints::webhook_ids(tx, caller.account)?.len() >= MAX_WEBHOOKS {
            return Err(Error::LimitReached(
                Limit::Webhooks,
                "You have 5 webhooks. Delete one first.",
            ));
        }
        endpoints::insert_webhook(tx, webhook.clone()).map(|()| webhook)
    });
    added.await
}

pub async fn webhooks(app: &App, caller: AccountId, paging: Paging) -> Result<Page<Endpoint>> {
    app.db
        .run(move |conn| endpoints::list_webhooks(conn, caller, &paging))
        .await
}

pub async fn delete_webhook(app: &App, caller: AccountId, id: Uuid) -> Result<()> {
    let deleted = app
        .db
        .run(move |conn| endpoints::delete_webhooks(conn, caller, &[id]))
        .await?;
    if deleted == 0 {
        return Err(Error::NotFound("webhook"));
    }
    Ok(())
}

/// Queues a ping. It is sent even to a disabled webhook, and enables it again if it is delivered.
pub async fn test_webhook(app: &App, caller: AccountId, id: Uuid) -> Result<()> {
    app.rate_limiter.charge(RateLimit::WebhookTests, caller)?;
    let now = app.clock.now();
    app.db
        .run(move |conn| {
            if !endpoints::webhook_ids(conn, caller)?.contains(&id) {
                return Err(Error::NotFound("webhook"));
            }
            outbox::push_ping(conn, id, now)
        })
        .await
}

pub struct Device {
    pub provider: Provider,
    pub token: Option<String>,
    pub fid: Option<String>,
    pub language: Language,
}

pub async fn put_device(
    app: &App,
    caller: Caller,
    Device {
        provider,
        token,
        fid,
        language,
    }: Device,
) -> Result<()> {
    if !app.courier.supports(provider) {
        return Err(Error::invalid(
            "provider",
            format_args!(
                "the operator of this server has not set up {}",
                provider.into_str()
            ),
        ));
    }
    let (field, token) = match (token, fid) {
        (Some(token), None) => ("token", token),
        (None, Some(fid)) if provider == Provider::Fcm => ("fid", fid),
        (None, None) => {
            return Err(Error::invalid(
                "token",
                "give the device's token, or for fcm its fid",
            ));
        }
        _ => {
            return Err(Error::invalid(
                "fid",
                "give it only for fcm, and in place of token",
            ));
        }
    };
    let token =
        Courier::check_token(provider, &token).map_err(|advice| Error::invalid(field, advice))?;
    let destination = Destination::Device {
        provider,
        token,
        is_fid: field == "fid",
        language,
    };
    let device = Endpoint::new(caller.account, destination, app.clock.now());
    let put = app.db.transaction(move |tx| {
        lock_caller(tx, caller)?;
        endpoints::put_device(tx, caller.credential.id(), device)
    });
    put.await
}

pub async fn delete_device(app: &App, caller: Caller) -> Result<()> {
    app.db
        .run(move |conn| endpoints::delete_device(conn, caller.credential.id()))
        .await
}
