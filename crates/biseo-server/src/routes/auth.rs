//! How a browser gets and gives up its cookie. Programs use a bearer token instead.

use aide::axum::ApiRouter;
use aide::axum::routing::{get_with, post_with};
use axum::Json;
use axum::extract::State;
use axum::http::HeaderMap;
use axum::response::NoContent;
use jiff::SignedDuration;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::UserInfo;
use crate::accounts::{csrf_token, zone_name};
use crate::app::App;
use crate::http::edge::check_origin;
use crate::http::openapi::about;
use crate::http::{Address, Body, Caller, Via, WithHeader, check_csrf, cookie_of, set_cookie};
use crate::problem::{Code, Result};

pub(super) fn routes() -> ApiRouter<App> {
    ApiRouter::new()
        .api_route(
            "/auth/session",
            get_with(session, about("get_sign_in", "See whom the cookie stands for")),
        )
        .api_route("/auth/sign-in", post_with(sign_in, about("sign_in", "Sign in with a password")))
        .api_route(
            "/auth/sign-out",
            post_with(sign_out, about("sign_out", "End the cookie's sign-in")),
        )
        .api_route(
            "/auth/link",
            post_with(link, about("read_link", "See whose invitation or reset link this is")),
        )
        .api_route(
            "/auth/link/accept",
            post_with(accept, about("accept_link", "Choose a password, and sign in")),
        )
}

/// What a page needs to know first.
#[derive(Serialize, JsonSchema)]
struct SignIn {
    /// `team` for `biseo serve`, and `personal` for `biseo web`.
    mode: &'static str,
    /// No account has been made yet.
    needs_setup: bool,
    /// The time zone of users whose accounts name none.
    time_zone: String,
    /// The server's version.
    version: &'static str,
    /// Who is signed in.
    user: Option<UserInfo>,
    /// For the header `X-CSRF-Token`, which the cookie needs in all but GET requests.
    csrf_token: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct NameAndPassword {
    name: String,
    password: String,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct LinkToken {
    /// The end of the link.
    token: String,
}

/// Whose link it is.
#[derive(Serialize, JsonSchema)]
struct LinkHolder {
    name: String,
    display_name: String,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct LinkAndPassword {
    /// The end of the link.
    token: String,
    /// 12 to 256 characters.
    password: String,
}

async fn session(State(app): State<App>, headers: HeaderMap) -> Result<Json<SignIn>> {
    let signed_in = browser(&app, &headers).await?.map(|(caller, cookie)| (caller.account, cookie));
    described(&app, signed_in).await
}

async fn sign_in(
    State(app): State<App>,
    Address(from): Address,
    headers: HeaderMap,
    Body(NameAndPassword { name, password }): Body<NameAndPassword>,
) -> Result<WithHeader<Json<SignIn>>> {
    check_team_page(&app, &headers)?;
    let attempt = app.users.sign_in(name.trim(), &password, lasts(&app));
    let (user, cookie) =
        app.guesses.limit(name.trim(), from, attempt).await.inspect_err(|problem| {
            // The name is left out: people type their passwords there.
            tracing::warn!(%from, cause = %problem, "a sign-in failed");
        })?;
    tracing::info!(user = user.name, %from, "signed in");
    welcome(&app, user, cookie).await
}

async fn sign_out(State(app): State<App>, headers: HeaderMap) -> Result<WithHeader<NoContent>> {
    check_origin(&app, &headers)?;
    if let Some((caller, cookie)) = browser(&app, &headers).await? {
        check_csrf(&app, &headers, &cookie)?;
        app.owner.iter().for_each(|owner| owner.forget(&cookie));
        if let Via::Browser(credential) = &caller.via {
            app.users.sign_out(&caller.account.name, credential).await?;
        }
    }
    Ok(WithHeader(set_cookie(&app, None), NoContent))
}

async fn link(
    State(app): State<App>,
    headers: HeaderMap,
    Body(link): Body<LinkToken>,
) -> Result<Json<LinkHolder>> {
    check_team_page(&app, &headers)?;
    let (_, UserInfo { name, display_name, .. }) = app.users.link_holder(&link.token).await?;
    Ok(Json(LinkHolder { name, display_name }))
}

async fn accept(
    State(app): State<App>,
    Address(from): Address,
    headers: HeaderMap,
    Body(LinkAndPassword { token, password }): Body<LinkAndPassword>,
) -> Result<WithHeader<Json<SignIn>>> {
    check_team_page(&app, &headers)?;
    let (user, cookie) = app.users.accept_link(&token, &password, lasts(&app)).await?;
    app.guesses.forget(&user.name, from);
    welcome(&app, user, cookie).await
}

/// Another site must not sign a browser in as someone else either.
fn check_team_page(app: &App, headers: &HeaderMap) -> Result<()> {
    check_origin(app, headers)?;
    match app.owner {
        Some(_) => Err(Code::Forbidden
            .because("biseo web has no passwords; open the link that its terminal shows")),
        None => Ok(()),
    }
}

async fn browser(app: &App, headers: &HeaderMap) -> Result<Option<(Caller, String)>> {
    let Some(cookie) = cookie_of(app, headers) else { return Ok(None) };
    Ok(Caller::of_cookie(app, &cookie).await?.map(|caller| (caller, cookie)))
}

fn lasts(app: &App) -> SignedDuration {
    SignedDuration::from_hours(app.settings.sign_in_hours.into())
}

async fn welcome(app: &App, user: UserInfo, cookie: String) -> Result<WithHeader<Json<SignIn>>> {
    Ok(WithHeader(
        set_cookie(app, Some(cookie.clone())),
        described(app, Some((user, cookie))).await?,
    ))
}

async fn described(app: &App, signed_in: Option<(UserInfo, String)>) -> Result<Json<SignIn>> {
    let (user, cookie) = signed_in.unzip();
    Ok(Json(SignIn {
        mode: if app.owner.is_some() { "personal" } else { "team" },
        needs_setup: app.owner.is_none() && user.is_none() && !app.users.any().await?,
        time_zone: zone_name(&app.zone),
        version: env!("CARGO_PKG_VERSION"),
        csrf_token: cookie.as_deref().map(csrf_token),
        user,
    }))
}
