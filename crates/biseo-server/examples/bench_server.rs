//! The benchmark's agent with its tools in Rust, behind the server of `biseo serve`.
//!
//!     bench_server DATA ADDRESS [HISTORY_TOKENS]

use std::error::Error;

use biseo::jiff::tz::TimeZone;
use biseo::model::OpenAiChat;
use biseo::{Agent, Limits, Read, Reply, Result, Runtime, Store, tool};
use biseo_server::{Server, Settings, Setup, Telemetry};

/// Today's weather.
#[tool]
async fn get_today_weather(
    cx: &Read,
    /// Leave out to use the last city that was asked about.
    city: Option<String>,
) -> Result<Reply> {
    report(cx, city)
}

/// Tomorrow's weather.
#[tool]
async fn get_tomorrow_weather(
    cx: &Read,
    /// Leave out to use the last city that was asked about.
    city: Option<String>,
) -> Result<Reply> {
    report(cx, city)
}

fn report(cx: &Read, city: Option<String>) -> Result<Reply> {
    let city = match city {
        Some(city) => city,
        None => cx.state("last_city")?.unwrap_or_else(|| "Seoul".into()),
    };
    cx.set_state("last_city", &city)?;
    Ok(Reply::text(format!("{city}: clear, 24°C")))
}

#[tokio::main]
async fn main() -> Result<(), Box<dyn Error>> {
    let mut arguments = std::env::args().skip(1);
    let (data, address) = arguments.next().zip(arguments.next()).ok_or("give DATA and ADDRESS")?;
    let mut limits = Limits::default();
    limits.history_tokens = arguments.next().map_or(Ok(limits.history_tokens), |it| it.parse())?;
    let agent = Agent::new("weather", "You report the weather.")
        .tool(get_today_weather())
        .tool(get_tomorrow_weather())
        .limits(limits);

    let settings = Settings::load(None, |name| std::env::var(name).ok())?;
    let _telemetry = Telemetry::start(&settings, "info")?;
    let builder = Runtime::builder(Store::open(data)?, OpenAiChat::from_env("scripted"));
    let setup = Setup {
        runtime: builder.agent(agent).build().await?,
        settings,
        zone: TimeZone::UTC,
        language: None,
        preparation: Default::default(),
        data: None,
    };
    let server = Server::team(setup, tokio::net::TcpListener::bind(address).await?).await?;
    Ok(server.run(std::future::pending()).await?)
}
