//! An account's webhooks, and a login's device.

use crate::{
    app::{App, RateLimit},
    delivery::{Courier, push_keys},
    model::{
        AccountId, Caller, Destination, Endpoint, EndpointId, Error, Language, NoticeKind, Page,
        Paging, PushService, Result, WebhookFormat, caps, webhook_secret,
    },
    service::accounts::authentication::lock_caller,
    store::{
        accounts::logins,
        notifications::{endpoints, outbox},
    },
};

pub async fn add_webhook(
    app: &App,
    caller: Caller,
    url: &str,
    format: WebhookFormat,
    all_notices: bool,
) -> Result<Endpoint> {
    let url = app
        .courier
        .check_url(url)
        .map_err(|advice| Error::invalid("url", advice))?;
    let webhook = Endpoint::new(
        caller,
        Destination::Webhook {
            url,
            format,
            secret: webhook_secret(),
        },
        all_notices,
        app.clock.now(),
    );
    let added = app.db.transaction(move |tx| {
        lock_caller(tx, caller)?;
        caps::WEBHOOKS.check(endpoints::webhook_ids(tx, caller.account)?.len())?;
        endpoints::insert(tx, webhook.clone()).map(|()| webhook)
    });
    added.await
}

pub async fn webhooks(app: &App, caller: AccountId, paging: Paging) -> Result<Page<Endpoint>> {
    app.db
        .run(move |conn| endpoints::list_webhooks(conn, caller, &paging))
        .await
}

pub async fn delete_webhook(app: &App, caller: AccountId, id: EndpointId) -> Result<()> {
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
pub async fn test_webhook(app: &App, caller: AccountId, id: EndpointId) -> Result<()> {
    app.limiters.rates.charge(RateLimit::WebhookTests, caller)?;
    let now = app.clock.now();
    app.db
        .run(move |conn| {
            if !endpoints::webhook_ids(conn, caller)?.contains(&id) {
                return Err(Error::NotFound("webhook"));
            }
            outbox::enqueue_for(conn, id, NoticeKind::Ping, None, now)
        })
        .await
}

/// A request to register a device. Which of the optional fields it needs depends on its provider.
pub struct NewDevice {
    pub provider: PushService,
    pub token: Option<String>,
    pub fid: Option<String>,
    pub p256dh: Option<String>,
    pub auth: Option<String>,
    pub language: Language,
    pub all_notices: bool,
}

impl NewDevice {
    async fn destination(self, courier: &Courier) -> Result<Destination> {
        let Self {
            provider, language, ..
        } = self;
        if !courier.supports(provider) {
            let advice = format!(
                "the operator of this server has not set up {}",
                provider.into_str()
            );
            return Err(Error::invalid("provider", advice));
        }
        let (field, token) = match (self.token, self.fid) {
            (Some(token), None) => ("token", token),
            (None, Some(fid)) if provider == PushService::Fcm => ("fid", fid),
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
        if provider == PushService::WebPush {
            let url = courier
                .check_push_url(&token)
                .await
                .map_err(|advice| Error::invalid("token", advice))?;
            let keys = push_keys(
                &self.p256dh.unwrap_or_default(),
                &self.auth.unwrap_or_default(),
            )?;
            return Ok(Destination::Browser {
                url,
                keys,
                language,
            });
        }
        for (field, key) in [("p256dh", self.p256dh), ("auth", self.auth)] {
            if key.is_some() {
                return Err(Error::invalid(field, "give it only for webpush"));
            }
        }
        let token = courier
            .check_token(provider, &token)
            .map_err(|advice| Error::invalid(field, advice))?;
        Ok(Destination::Device {
            service: provider,
            token,
            is_fid: field == "fid",
            language,
        })
    }
}

pub async fn put_device(app: &App, caller: Caller, new: NewDevice) -> Result<()> {
    let all_notices = new.all_notices;
    let destination = new.destination(&app.courier).await?;
    let device = Endpoint::new(caller, destination, all_notices, app.clock.now());
    let put = app.db.transaction(move |tx| {
        lock_caller(tx, caller)?;
        endpoints::put_device(tx, caller.credential.login()?, device)
    });
    put.await
}

/// Registers a device for the login that a renewal token names.
pub async fn renew_device(app: &App, renewal_token: &str, new: NewDevice) -> Result<()> {
    const ENDED: Error = Error::InvalidCredentials(
        "The renewal_token is not valid, or its login has ended. GET /v1/me/device gives one.",
    );
    let caller = app
        .signer
        .check_renewal(renewal_token.trim())
        .ok_or(ENDED)?;
    put_device(app, caller, new)
        .await
        .map_err(|error| match error {
            Error::Unauthenticated => ENDED,
            other => other,
        })
}

/// The device of the caller's login.
pub async fn device(app: &App, caller: Caller) -> Result<Endpoint> {
    let mut devices = app
        .db
        .run(move |conn| endpoints::devices(conn, &[caller.credential.login()?]))
        .await?;
    devices
        .pop()
        .ok_or(Error::NotFound("device for this login"))
}

/// The devices of all of an account's logins.
pub async fn all_devices(app: &App, account: AccountId) -> Result<Vec<Endpoint>> {
    app.db
        .run(move |conn| {
            let logins = logins::ids(conn, account)?;
            endpoints::devices(conn, &logins)
        })
        .await
}

pub async fn delete_device(app: &App, caller: Caller) -> Result<()> {
    app.db
        .run(move |conn| endpoints::delete_device(conn, caller.credential.login()?))
        .await
}
