//! `decide`: JSON lines in, and one line out for each.

use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result};
use biseo::Language;
use biseo::decide::{DecideError, Decider, Overflow, Prediction, Request};
use clap::Args;
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use crate::app::App;
use crate::terminal;

const MAX_REQUEST_BYTES: u64 = 8 << 20;

#[derive(Args)]
pub struct Decide {
    /// Lines such as {"state": …, "questions": {…}}, or - for standard input
    file: PathBuf,
    /// For a state that is too long: windows (read all of it in parts), truncate (read one part) or
    /// refuse
    #[arg(long, value_name = "HOW", default_value = "windows")]
    overflow: Overflow,
    /// Add each answer's token ids and logits
    #[arg(long)]
    sequences: bool,
}

#[derive(Default, Deserialize)]
struct Named {
    id: Option<Box<RawValue>>,
}

#[derive(Serialize)]
struct Line {
    #[serde(skip_serializing_if = "Option::is_none")]
    id: Option<Box<RawValue>>,
    #[serde(flatten)]
    prediction: Option<Prediction>,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<String>,
}

pub async fn run(app: &App, options: Decide) -> Result<ExitCode> {
    let unreadable = || format!("cannot read {}", options.file.display());
    let mut input: Box<dyn BufRead> = match options.file == Path::new("-") {
        true => Box::new(BufReader::new(std::io::stdin())),
        false => {
            Box::new(BufReader::new(std::fs::File::open(&options.file).with_context(unreadable)?))
        }
    };
    let (decider, mut status, mut is_empty) =
        (app.decider(app.hub()).or_chat(app.model()), ExitCode::SUCCESS, true);
    while let Some(text) = next_request(&mut input).with_context(unreadable)? {
        let is_list =
            is_empty && text.as_ref().is_ok_and(|it| it.trim() == "[" || it.starts_with("[{"));
        anyhow::ensure!(
            !is_list,
            "{} holds a list; write one JSON object on each line",
            options.file.display()
        );
        let Named { id } =
            text.as_deref().ok().and_then(|it| serde_json::from_str(it).ok()).unwrap_or_default();
        let outcome = async { answer(&decider, &text?, &options, app.language()).await }.await;
        // A wrong request has had its answer, and only an engine that fails is a failure of the run.
        if matches!(outcome, Err(DecideError::Engine(_))) {
            status = ExitCode::FAILURE;
        }
        let error = outcome.as_ref().err().map(DecideError::to_string);
        let line = serde_json::to_string(&Line { id, prediction: outcome.ok(), error })?;
        terminal::print_bytes((line.replace(['\r', '\n'], "") + "\n").as_bytes())?;
        is_empty = false;
    }
    anyhow::ensure!(
        !is_empty,
        "{} holds no request; write one JSON object on each line",
        options.file.display()
    );
    Ok(status)
}

async fn answer(
    decider: &Decider,
    json: &str,
    options: &Decide,
    language: Language,
) -> Result<Prediction, DecideError> {
    let request = Request::from_json(json, options.overflow)?;
    decider.answer(&request.language(language).with_sequences(options.sequences)).await
}

/// The next line that holds anything. An indented object, whose `{` stands alone, runs over several.
fn next_request(input: &mut dyn BufRead) -> std::io::Result<Option<Result<String, DecideError>>> {
    let mut bytes = Vec::new();
    loop {
        let (start, room) = (bytes.len(), MAX_REQUEST_BYTES - bytes.len() as u64);
        let read = input.take(room).read_until(b'\n', &mut bytes)?;
        if bytes.len() as u64 == MAX_REQUEST_BYTES {
            if !bytes.ends_with(b"\n") {
                input.skip_until(b'\n')?;
            }
            return Ok(Some(Err(DecideError::TooLarge(
                "a request may have 8 MiB; split it up".into(),
            ))));
        }
        if start == 0 && bytes.starts_with("\u{FEFF}".as_bytes()) {
            bytes.drain(.."\u{FEFF}".len());
        }
        let is_open = match (start, bytes[start..].trim_ascii()) {
            (0, b"") if read == 0 => return Ok(None),
            (0, b"") => {
                bytes.clear();
                true
            }
            (0, line) => line == b"{",
            _ => {
                read > 0
                    && !(bytes[start] == b'}'
                        && serde_json::from_slice::<IgnoredAny>(&bytes).is_ok())
            }
        };
        if !is_open {
            let not_text =
                |_| DecideError::Malformed("this line is not UTF-8; save the file as that".into());
            return Ok(Some(String::from_utf8(bytes).map_err(not_text)));
        }
    }
}
