//! The commands that read a text and store nothing: `when` and `extract`.

use std::path::Path;

use anyhow::{Context, Result};
use biseo::{Agent, Output, Runtime, Store};
use biseo_agents::schedule;
use serde_json::{Value, json};

use crate::app::{App, from_arguments};
use crate::show::text;
use crate::terminal;

const EXTRACT_INSTRUCTION: &str =
    "Read the user's text, and give the answer that it calls for. Invent nothing.";

pub fn when(app: &App, phrase: &str) -> Result<()> {
    let (now, language) = (app.now(), app.language_for(phrase));
    match (biseo::when::resolve(phrase, &now), app.options.json) {
        (Ok(date), true) => terminal::print_json(&date),
        (Ok(date), false) => terminal::print(&date.describe(language, now.date())),
        (Err(unclear), true) => terminal::print_json(&json!({"ask": unclear.question(language)})),
        (Err(unclear), false) => terminal::print(&text::lines(&unclear.question(language))),
    }
}

pub async fn extract(app: &App, text: &str, schema: Option<&Path>) -> Result<()> {
    let language = app.language_for(text);
    let Some(path) = schema else {
        let now = app.now();
        let requests = app
            .activity
            .during(language, schedule::extract(app.model(), text, &now, language))
            .await;
        return terminal::print_json(&requests.map_err(from_arguments)?);
    };
    let bytes = super::read_file(path)?;
    let schema = serde_json::from_str(&encoding_rs::UTF_8.decode(&bytes).0);
    let schema = schema.with_context(|| format!("{} is not JSON", path.display()))?;
    let agent = Agent::new("extract", EXTRACT_INSTRUCTION).output(Output::from_schema(schema));
    let runtime = Runtime::builder(Store::in_memory()?, app.model())
        .clock(app.clock())
        .agent(agent)
        .build()
        .await;
    let session =
        runtime.with_context(|| path.display().to_string())?.new_session("extract", &app.user())?;
    let answer = app.activity.during(language, session.ask::<Value>(text)).await;
    terminal::print_json(&answer.map_err(from_arguments)?)
}
