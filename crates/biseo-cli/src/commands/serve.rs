//! `serve` and `web`.

use std::io;
use std::net::SocketAddr;
use std::sync::Arc;

use anyhow::{Context, Result, bail};
use biseo::model::Hub;
use biseo::{Language, worded};
use biseo_server::{LogFormat, Preparation, Server, Settings, Setup, Telemetry};
use serde_json::json;
use tokio::net::{TcpListener, lookup_host};

use crate::agents::{Loaded, Loader};
use crate::app::{App, WrongUsage};
use crate::args::Serve;
use crate::show::text::{BOLD, CAUTION, DIM, paint, shell_word};
use crate::terminal;

const USUAL_ADDRESS: &str = "127.0.0.1:8080";

pub async fn team(app: &App, options: Serve) -> Result<()> {
    let (settings, stop) = (app.settings()?, stop_signal()?);
    let _telemetry = Telemetry::start(&settings, "info").map_err(WrongUsage)?;
    let address = options.listen.or(settings.listen.clone());
    let address = resolve(address.as_deref().unwrap_or(USUAL_ADDRESS)).await?;
    let is_https = settings.is_https();
    let listener = listen(address).await?;
    let address = listener.local_addr()?;
    let (setup, agents) = setup(app, &options.agents, settings).await?;
    let server = Server::team(setup, listener).await?;

    let (url, language) = (server.url(), app.language());
    let mut lines = vec![worded!(
        language,
        "Biseo가 {address}에서 실행 중이에요: {url}",
        "Biseo is listening on {address}: {url}"
    )];
    if !is_https && !address.ip().is_loopback() {
        let warning = language.pick(
            "암호화되지 않은 HTTP예요. HTTPS 프록시 뒤에 두고 public_url을 설정해 주세요.",
            "This is plain HTTP. Put it behind an HTTPS proxy, and set public_url.",
        );
        lines.push(paint(CAUTION, warning));
    }
    let needs_setup = !server.has_accounts().await?;
    lines.extend(needs_setup.then(|| first_account_advice(app, language)));
    if app.options.json {
        let advice = needs_setup.then(|| first_account_command(app));
        print_line(&json!({"url": url, "address": address, "first_account": advice}))?;
    } else {
        terminal::print(&lines.join("\n"))?;
    }
    let (loader, words) = (agents.loader, agents.words);
    drop(agents.loaded);
    // A team's server loads its agents again only when an example has been added.
    let watching = super::watch::watch(&loader, &words, Vec::new(), server.reloader(), language);
    tokio::select! {
        served = server.run(stop) => Ok(served?),
        () = watching => Ok(()),
    }
}

pub async fn web(app: &App, options: Serve) -> Result<()> {
    let (mut settings, stop) = (app.settings()?, stop_signal()?);
    // An author reads this log, tracebacks and all, also in an editor's pane.
    settings.log_format.get_or_insert(LogFormat::Text);
    let _telemetry = Telemetry::start(&settings, "warn").map_err(WrongUsage)?;
    let listener = match &options.listen {
        Some(address) => {
            let address = resolve(address).await?;
            if !address.ip().is_loopback() {
                bail!(WrongUsage(
                    "biseo web is for this machine alone; for a team, use biseo serve".into()
                ));
            }
            listen(address).await?
        }
        None => match TcpListener::bind(USUAL_ADDRESS).await {
            Ok(listener) => listener,
            Err(_) => listen(([127, 0, 0, 1], 0).into()).await?,
        },
    };
    let (setup, Agents { loader, words, loaded }) = setup(app, &options.agents, settings).await?;

    let (as_json, language, first) = (app.options.json, app.language(), std::sync::Once::new());
    let show_link = move |link: &str| {
        let mut shown = None;
        first.call_once(|| {
            shown = Some(if as_json {
                print_line(&json!({"url": link}))
            } else {
                terminal::print(&invitation(link, language))
            })
        });
        let again =
            worded!(language, "다른 브라우저에서 열려면: {link}", "For another browser: {link}");
        match shown {
            Some(shown) => shown.unwrap_or_else(|error| terminal::error(&error.to_string())),
            None => terminal::note(&paint(DIM, &again)),
        }
    };
    let server = Server::personal(setup, listener, app.user(), show_link)?;
    let watching = super::watch::watch(&loader, &words, loaded, server.reloader(), language);
    tokio::select! {
        served = server.run(stop) => Ok(served?),
        () = watching => Ok(()),
    }
}

/// The agents that a server is to have, and the means to load them again.
struct Agents {
    loader: Loader,
    words: Vec<String>,
    loaded: Vec<Loaded>,
}

async fn setup(app: &App, named: &[String], settings: Settings) -> Result<(Setup, Agents)> {
    let mut words = if named.is_empty() { settings.agents.clone() } else { named.to_vec() };
    words.sort();
    words.dedup();
    let preparation = Arc::new(Preparation::default());
    let hub = Hub::from_env().with_progress(preparation.clone()).giving_way();
    let loader = Loader::new(hub.clone(), app.options.model.clone(), app.language())
        .adding_from(Some(app.data_folder()?));
    let loaded = loader.load_all(&words).await?;
    loaded.iter().for_each(Loaded::show_notices);
    let agents = loaded.iter().map(|it| it.agent.clone()).collect();
    let runtime = app.runtime_on(hub, agents, loader.usual_model()).await?;
    let (zone, language, data) = (app.zone(), app.options.lang, Some(app.data_folder()?));
    let setup = Setup { runtime, settings, zone, language, preparation, data };
    Ok((setup, Agents { loader, words, loaded }))
}

pub(super) async fn resolve(address: &str) -> Result<SocketAddr> {
    let found =
        lookup_host(address).await.ok().and_then(|found| found.min_by_key(SocketAddr::is_ipv6));
    let advice =
        || WrongUsage(format!("{address:?} is no address and port; write it like 127.0.0.1:8080"));
    Ok(found.ok_or_else(advice)?)
}

async fn listen(address: SocketAddr) -> Result<TcpListener> {
    let listener = TcpListener::bind(address).await;
    listener.with_context(|| format!("cannot listen on {address} (--listen chooses another)"))
}

/// Ready at SIGTERM or Ctrl-C. A second one ends the process without waiting for the drain.
fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    #[cfg(unix)]
    let mut signals = {
        use tokio::signal::unix::{SignalKind, signal};
        (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?)
    };
    #[cfg(windows)]
    let mut signals = (tokio::signal::windows::ctrl_close()?, tokio::signal::windows::ctrl_c()?);
    let (stop, stopped) = tokio::sync::oneshot::channel();
    tokio::spawn(async move {
        let mut next =
            async || tokio::select! { _ = signals.0.recv() => {}, _ = signals.1.recv() => {} };
        next().await;
        let _ = stop.send(());
        next().await;
        std::process::exit(1);
    });
    Ok(async { drop(stopped.await) })
}

fn invitation(link: &str, language: Language) -> String {
    let link = paint(BOLD, link);
    worded!(
        language,
        "브라우저에서 이 링크를 열어 주세요. 한 번만 쓸 수 있어요.\n\n  {link}\n\n끝내려면 Ctrl-C를 누르세요.",
        "Open this link in your browser. It works once.\n\n  {link}\n\nCtrl-C stops Biseo."
    )
}

fn first_account_advice(app: &App, language: Language) -> String {
    let command = paint(BOLD, &first_account_command(app));
    worded!(
        language,
        "\n아직 계정이 없어요. 다른 터미널에서 첫 계정을 만들고, 거기 나오는 링크를 열어 주세요.\n\n  {command}\n",
        "\nThere is no account yet. Make the first in another terminal, and open the link that it prints:\n\n  {command}\n"
    )
}

/// With whatever it takes to reach the same store, except a URL, which may hold a password.
fn first_account_command(app: &App) -> String {
    let data = app.options.data.as_ref().and_then(|data| match biseo::host::is_url(data) {
        true => Some("THE_SAME_URL".into()),
        false => Some(shell_word(&std::path::absolute(data).ok()?.to_string_lossy())),
    });
    let data = data.map(|data| format!(" --data {data}"));
    format!("biseo users add NAME --role admin{}", data.unwrap_or_default())
}

/// On one line, so that a script can read it while the server goes on.
fn print_line(value: &serde_json::Value) -> Result<()> {
    terminal::print_bytes(format!("{value}\n").as_bytes())
}
