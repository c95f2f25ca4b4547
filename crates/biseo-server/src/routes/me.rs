//! The caller's own account, password and tokens.

use aide::axum::ApiRouter;
use aide::axum::routing::{delete_with, get_with, post_with};
use axum::Json;
use axum::extract::State;
use axum::response::NoContent;
use schemars::JsonSchema;
use serde::Deserialize;

use super::IdPath;
use crate::app::App;
use crate::http::openapi::about;
use crate::http::{Address, Body, Caller, Created, List, Order, PageQuery, Path, Query, Via};
use crate::problem::{Code, Result};
use crate::{NewToken, TokenInfo, UserChange, UserInfo};

pub(super) fn routes() -> ApiRouter<App> {
    ApiRouter::new()
        .api_route(
            "/v1/me",
            get_with(get, about("get_me", "Read your account")).patch_with(
                change,
                about("change_me", "Change your display name, language or time zone"),
            ),
        )
        .api_route(
            "/v1/me/password",
            post_with(password, about("change_password", "Change your password")),
        )
        .api_route(
            "/v1/tokens",
            get_with(tokens, about("list_tokens", "List your tokens")).post_with(
                new_token,
                about(
                    "make_token",
                    "Make a token that acts as you; this needs a signed-in browser",
                ),
            ),
        )
        .api_route(
            "/v1/tokens/{id}",
            delete_with(revoke, about("revoke_token", "Revoke one of your tokens")),
        )
}

/// Other browsers are signed out.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct PasswordChange {
    current: String,
    /// 12 to 256 characters.
    new: String,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct TokenRequest {
    /// What it is for.
    #[schemars(length(min = 1, max = 100))]
    label: String,
    /// It lasts until it is revoked unless this is given.
    #[schemars(range(min = 1))]
    expires_in_days: Option<u16>,
}

async fn get(caller: Caller) -> Result<Json<UserInfo>> {
    Ok(Json(caller.account))
}

async fn change(
    State(app): State<App>,
    caller: Caller,
    Body(change): Body<UserChange>,
) -> Result<Json<UserInfo>> {
    if change.roles.is_some() || change.active.is_some() {
        return Err(Code::Forbidden.because("an administrator sets roles and active, at /v1/users"));
    }
    Ok(Json(app.users.change(caller.account_name()?, change).await?))
}

async fn password(
    State(app): State<App>,
    caller: Caller,
    Address(from): Address,
    Body(PasswordChange { current, new }): Body<PasswordChange>,
) -> Result<NoContent> {
    let name = caller.account_name()?;
    let this_browser = match &caller.via {
        Via::Browser(credential) => Some(credential.clone()),
        _ => None,
    };
    let attempt = app.users.change_password(name, (&current, &new), this_browser);
    app.guesses.limit(name, from, attempt).await.map(|()| NoContent)
}

async fn tokens(
    State(app): State<App>,
    caller: Caller,
    Query(page): Query<PageQuery>,
) -> Result<Json<List<TokenInfo>>> {
    Ok(List::of(app.users.tokens(caller.account_name()?, page.paging(Order::Asc)?).await?))
}

async fn new_token(
    State(app): State<App>,
    caller: Caller,
    Body(new): Body<TokenRequest>,
) -> Result<Created<NewToken>> {
    // It would go on working after the token or JWT that made it has expired or been revoked.
    if matches!(caller.via, Via::Token | Via::Oidc) {
        let advice =
            "a token cannot make another; sign in with a browser, or use biseo users token";
        return Err(Code::Forbidden.because(advice));
    }
    Ok(Created(app.users.new_token(caller.account_name()?, &new.label, new.expires_in_days).await?))
}

async fn revoke(
    State(app): State<App>,
    caller: Caller,
    Path(at): Path<IdPath>,
) -> Result<NoContent> {
    app.users.revoke_token(caller.account_name()?, &at.id).await.map(|()| NoContent)
}
