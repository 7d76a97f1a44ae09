//! The caller's own account.

use actix_web::{
    HttpResponse, delete, get,
    http::header::ContentDisposition,
    middleware::Compress,
    patch, post, put,
    web::{Data, Json},
};
use futures_util::{StreamExt, TryStreamExt, stream};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use utoipa_actix_web::service_config::ServiceConfig;

use super::{done, download, logins::Registration};
use crate::{
    http::{
        extract::{Address, Body, NoBody, Owner},
        wire::{
            accounts::{Account, Login, PersonalToken, Player},
            endpoints::Webhook,
            exports,
            input::{NewPassword, NewUsername},
            records::Record,
        },
    },
    model::{Caller, Error, Password, Result, Visitor},
    node::Node,
    service::{accounts, closing, records, takeout},
};

pub fn add(routes: &mut ServiceConfig) {
    routes
        .service(get_account)
        .service(update_account)
        .service(upgrade_account)
        .service(change_password)
        .service(create_recovery_code);
    routes.service(export_account).service(erase_account);
}

/// Get the caller's account
#[utoipa::path(tag = "Account", responses((status = 200, body = Account, description = "The account")))]
#[get("/v1/me")]
async fn get_account(app: Data<Node>, caller: Caller) -> Result<Json<Account>> {
    Ok(Json(accounts::me(&app, caller.account).await?.into()))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct AccountChange {
    username: Option<NewUsername>,
}

/// Rename the account
///
/// The old name is free for anybody at once.
#[utoipa::path(
    tag = "Account", request_body = AccountChange,
    responses((status = 200, body = Account, description = "The account")),
    extensions(("x-errors" = json!(["username_taken"]))),
)]
#[patch("/v1/me")]
async fn update_account(
    app: Data<Node>,
    Owner(caller): Owner,
    Body(body): Body<AccountChange>,
) -> Result<Json<Account>> {
    Ok(Json(
        accounts::rename(&app, caller, body.username.map(|name| name.0))
            .await?
            .into(),
    ))
}

/// Register a guest
///
/// It keeps its id, its matches and its login.
#[utoipa::path(
    tag = "Account", request_body = Registration,
    responses((status = 200, body = Account, description = "The account")),
    extensions(("x-errors" = json!(["registration_closed", "username_taken"]))),
)]
#[post("/v1/me/upgrade")]
async fn upgrade_account(
    app: Data<Node>,
    Owner(caller): Owner,
    Body(body): Body<Registration>,
) -> Result<Json<Account>> {
    Ok(Json(
        accounts::upgrade(&app, caller, body.username.0, body.password.0)
            .await?
            .into(),
    ))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct PasswordChange {
    #[schema(format = Password)]
    current_password: String,
    password: NewPassword,
}

/// Change the password
#[utoipa::path(
    tag = "Account", request_body = PasswordChange,
    responses((status = 204, description = "It is changed, and all other logins have ended")),
    extensions(("x-errors" = json!(["wrong_password"]))),
)]
#[put("/v1/me/password")]
async fn change_password(
    app: Data<Node>,
    Owner(caller): Owner,
    Body(body): Body<PasswordChange>,
) -> Result<HttpResponse> {
    done(
        accounts::change_password(
            &app,
            caller,
            Password::attempt(&body.current_password),
            body.password.0,
        )
        .await,
    )
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct PasswordProof {
    #[schema(format = Password)]
    password: String,
}

#[derive(Serialize, ToSchema)]
struct RecoveryCode {
    recovery_code: String,
}

/// Get a recovery code
///
/// It is shown once, and replaces the last.
#[utoipa::path(
    tag = "Account", request_body = PasswordProof,
    responses((status = 201, body = RecoveryCode, description = "The code, for `POST /v1/auth/recover`")),
    extensions(("x-errors" = json!(["wrong_password"]))),
)]
#[post("/v1/me/recovery-code")]
async fn create_recovery_code(
    app: Data<Node>,
    Owner(caller): Owner,
    Body(body): Body<PasswordProof>,
) -> Result<HttpResponse> {
    let code = accounts::new_recovery_code(&app, caller, Password::attempt(&body.password)).await?;
    Ok(HttpResponse::Created().json(RecoveryCode {
        recovery_code: code.text(),
    }))
}

#[derive(Serialize, ToSchema)]
struct AccountExport {
    account: Account,
    logins: Vec<Login>,
    tokens: Vec<PersonalToken>,
    /// Each with only the host of its URL, since the rest may be a credential.
    webhooks: Vec<Webhook>,
    blocks: Vec<Player>,
    /// The finished matches, private ones included.
    records: Vec<Record>,
}

/// Export the account
///
/// It holds no credential, unrevealed secret or hidden card.
#[utoipa::path(
    tag = "Account",
    responses((status = 200, body = AccountExport, description = "All that is held on it")),
    extensions(("x-errors" = json!(["limit_reached"]))),
)]
#[get("/v1/me/export", wrap = "Compress::default()")]
async fn export_account(
    app: Data<Node>,
    Owner(caller): Owner,
    Address(address): Address,
) -> Result<HttpResponse> {
    let takeout = takeout::gather(&app, caller.account).await?;
    let export = AccountExport {
        account: takeout.account.into(),
        logins: takeout
            .logins
            .into_iter()
            .map(|login| Login::new(login, caller))
            .collect(),
        tokens: takeout
            .tokens
            .into_iter()
            .map(PersonalToken::from)
            .collect(),
        webhooks: takeout
            .webhooks
            .into_iter()
            .map(Webhook::exported)
            .collect(),
        blocks: takeout.blocks.into_iter().map(Player::from).collect(),
        records: Vec::new(),
    };
    // There may be any number of records, so they are streamed into the empty list at the end.
    let mut opening = serde_json::to_vec(&export).map_err(Error::internal)?;
    let closing = opening.split_off(opening.len() - "]}".len());

    let visitor = Visitor {
        caller: Some(caller),
        address,
    };
    let pages =
        records::export_own(&app, visitor, |records| exports::json(records, ",", "")).await?;
    let mut first_comma = 1;
    let pages = pages.map_ok(move |mut page| page.split_off(std::mem::take(&mut first_comma)));
    let body = stream::iter([Ok(opening)])
        .chain(pages)
        .chain(stream::iter([Ok(closing)]));
    Ok(download(
        "application/json",
        ContentDisposition::attachment("account.json"),
        body,
    ))
}

/// Erase the account
///
/// Resigns and cancels its open matches. Opponents keep their records, under a `deleted-…` name. It cannot be undone.
#[utoipa::path(tag = "Account", responses((status = 204, description = "It is erased")))]
#[delete("/v1/me")]
async fn erase_account(app: Data<Node>, Owner(caller): Owner, _: NoBody) -> Result<HttpResponse> {
    done(closing::erase(&app, caller).await)
}
