//! The new project that `check_install.py` builds on the packaged crates. Prints what is stored.

use biseo::jiff::tz::TimeZone;
use biseo::model::{Hub, Local};
use biseo::{Clock, Message, Runtime, Store, User};

#[tokio::main]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [_, request, now, zone] = &std::env::args().collect::<Vec<_>>()[..] else {
        return Err("give a request, the present and a time zone".into());
    };
    let runtime = Runtime::builder(Store::open("data")?, Local::new(Hub::from_env()))
        .clock(Clock::fixed(now.parse()?))
        .agent(biseo_agents::schedule::agent())
        .build()
        .await?;

    let user = User::new("jiwoo").zone(TimeZone::get(zone)?);
    let session = runtime.session("schedule", &user, "s1")?;
    session.send(Message::new(request).approved(true)).await?;
    println!("{}", serde_json::to_string(&session.records("schedules").await?)?);
    Ok(())
}
