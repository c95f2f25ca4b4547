//! Who is calling. It comes from a token or a cookie, and from nothing else in the request (P7).

use aide::OperationInput;
use aide::generate::GenContext;
use aide::openapi::Operation;
use axum::extract::FromRequestParts;
use axum::http::request::Parts;
use axum::http::{HeaderMap, header};
use biseo::host::ADMIN;
use biseo::{Language, User};
use biseo_core::account::{Credential, CredentialKind};
use jiff::SignedDuration;

use super::edge::{self, LoggedUser};
use super::{cookie_of, openapi};
use crate::UserInfo;
use crate::accounts::{csrf_token, digest};
use crate::app::App;
use crate::problem::{Code, Problem, Result};

/// A user who has proved who they are.
#[derive(Clone)]
pub(crate) struct Caller {
    pub user: User,
    pub account: UserInfo,
    pub via: Via,
    proof: Proof,
}

/// A caller who may manage accounts.
pub(crate) struct Admin(pub Caller);

/// A caller who may change how agents behave: an admin, or the one person of `biseo web`.
pub(crate) struct Author(pub Caller);

#[derive(Clone)]
pub(crate) enum Via {
    Token,
    Oidc,
    Browser(Credential),
    /// The one person of `biseo web`.
    Terminal,
}

#[derive(Clone)]
enum Proof {
    Bearer(String),
    Cookie(String),
}

impl Caller {
    /// The browser's user, if its cookie is good.
    pub async fn of_cookie(app: &App, cookie: &str) -> Result<Option<Self>> {
        match Self::of(app, Proof::Cookie(cookie.into())).await {
            Err(problem) if problem.code == Code::Unauthenticated => Ok(None),
            other => other.map(Some),
        }
    }

    /// The same caller, answered in this language if one is named.
    pub fn speaking(self, language: Option<Language>) -> Self {
        Self { user: language.into_iter().fold(self.user, User::language), ..self }
    }

    /// Their account's name, for what only an account can have.
    pub fn account_name(&self) -> Result<&str> {
        match self.via {
            Via::Terminal => {
                Err(Code::Forbidden.because("biseo web manages no accounts; use biseo users"))
            }
            _ => Ok(&self.account.name),
        }
    }

    /// Fails once the token or cookie has stopped working.
    pub async fn check_again(&self, app: &App) -> Result<()> {
        Self::of(app, self.proof.clone()).await.map(drop)
    }

    async fn of(app: &App, proof: Proof) -> Result<Self> {
        let unknown =
            || Code::Unauthenticated.because("this token or sign-in is not valid any more");
        let (account, via) = match (&proof, &app.owner, &app.oidc) {
            (Proof::Cookie(cookie), Some(owner), _) => {
                if !owner.knows(cookie) {
                    return Err(unknown());
                }
                let (user, name) = (owner.user.clone(), owner.user.name());
                let account =
                    app.users.find(name).await?.unwrap_or_else(|| UserInfo::unstored(name));
                return Ok(Self { user, account, via: Via::Terminal, proof });
            }
            (Proof::Cookie(cookie), ..) => {
                let idle = SignedDuration::from_hours(app.settings.idle_hours.into());
                let holder = app.users.holder(cookie, CredentialKind::Browser, Some(idle)).await?;
                holder
                    .map(|(browser, account)| (account, Via::Browser(browser)))
                    .ok_or_else(unknown)?
            }
            // Our own tokens have no dots.
            (Proof::Bearer(token), _, Some(oidc)) if token.contains('.') => {
                (oidc.user(token, &app.users).await?, Via::Oidc)
            }
            (Proof::Bearer(token), ..) => {
                let holder = app.users.holder(token, CredentialKind::Token, None).await?;
                (holder.ok_or_else(unknown)?.1, Via::Token)
            }
        };
        let user = account.to_user(app.zone.clone(), app.language);
        Ok(Self { user, account, via, proof })
    }
}

impl FromRequestParts<App> for Caller {
    type Rejection = Problem;

    async fn from_request_parts(request: &mut Parts, app: &App) -> Result<Self> {
        // Another scheme may be a proxy's own.
        let bearer = request.headers.get(header::AUTHORIZATION).and_then(|value| {
            let (scheme, token) = value.to_str().ok()?.split_once(' ')?;
            scheme.eq_ignore_ascii_case("bearer").then(|| Proof::Bearer(token.trim().into()))
        });
        let proof = bearer.or_else(|| cookie_of(app, &request.headers).map(Proof::Cookie));
        let anonymous =
            || Code::Unauthenticated.because("send Authorization: Bearer TOKEN, or sign in");
        let caller = Self::of(app, proof.ok_or_else(anonymous)?).await?;
        LoggedUser::note(request, caller.user.name());

        if let Proof::Cookie(cookie) = &caller.proof
            && !request.method.is_safe()
        {
            check_csrf(app, &request.headers, cookie)?;
        }
        Ok(caller)
    }
}

/// A browser adds the cookie to whatever any page makes it send, but only our page has this token.
pub(crate) fn check_csrf(app: &App, headers: &HeaderMap, cookie: &str) -> Result<()> {
    edge::check_origin(app, headers)?;
    let sent = headers.get("x-csrf-token").and_then(|value| value.to_str().ok());
    if sent.map(digest) != Some(digest(&csrf_token(cookie))) {
        return Err(Code::Csrf.because("X-CSRF-Token is missing or wrong; reload the page"));
    }
    Ok(())
}

impl FromRequestParts<App> for Admin {
    type Rejection = Problem;

    async fn from_request_parts(request: &mut Parts, app: &App) -> Result<Self> {
        let caller = Caller::from_request_parts(request, app).await?;
        if !caller.account.roles.iter().any(|role| role == ADMIN)
            || matches!(caller.via, Via::Terminal)
        {
            return Err(Code::Forbidden.because("this needs an account with the role admin"));
        }
        Ok(Self(caller))
    }
}

impl FromRequestParts<App> for Author {
    type Rejection = Problem;

    async fn from_request_parts(request: &mut Parts, app: &App) -> Result<Self> {
        Ok(Self(match app.owner {
            Some(_) => Caller::from_request_parts(request, app).await?,
            None => Admin::from_request_parts(request, app).await?.0,
        }))
    }
}

impl OperationInput for Author {
    fn operation_input(context: &mut GenContext, operation: &mut Operation) {
        Admin::operation_input(context, operation);
    }
}

impl OperationInput for Caller {
    fn operation_input(_: &mut GenContext, operation: &mut Operation) {
        openapi::require_sign_in(operation);
    }
}

impl OperationInput for Admin {
    fn operation_input(_: &mut GenContext, operation: &mut Operation) {
        openapi::require_sign_in(operation);
        operation.description = Some("Needs the role `admin`.".into());
    }
}
