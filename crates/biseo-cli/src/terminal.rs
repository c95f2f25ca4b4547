//! Standard output, standard error, questions and progress bars.

use std::io::{self, IsTerminal, Write};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use anyhow::{Context, Result};
use biseo::model::{Progress, Task};
use biseo::{Language, worded};
use indicatif::{HumanBytes, ProgressBar, ProgressStyle};
use serde::Serialize;

use crate::show::text::{self, BAD, DIM, paint};

/// Prints to standard output, without colours unless that is a terminal.
pub fn print(text: &str) -> Result<()> {
    written(writeln!(anstream::stdout(), "{text}"))
}

pub fn print_json(value: &impl Serialize) -> Result<()> {
    print_bytes((serde_json::to_string_pretty(value)? + "\n").as_bytes())
}

pub fn print_bytes(bytes: &[u8]) -> Result<()> {
    written(io::stdout().write_all(bytes).and_then(|()| io::stdout().flush()))
}

fn written(outcome: io::Result<()>) -> Result<()> {
    match outcome {
        // The reader, such as `head`, has all that it wants.
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        other => other.context("cannot write to standard output"),
    }
}

/// Prints to standard error, where a failure has nowhere to be reported.
pub fn note(text: &str) {
    drop(writeln!(anstream::stderr(), "{text}"));
}

pub fn error(message: &str) {
    note(&format!("{} {}", paint(BAD, "error:"), text::lines(message)));
}

/// Whether a person is there to answer.
pub fn is_interactive() -> bool {
    io::stdin().is_terminal() && io::stderr().is_terminal()
}

/// The line that the person types, or `None` if it is empty or the input has ended.
pub fn ask(question: &str) -> Option<String> {
    write!(anstream::stderr(), "{question} ").ok()?;
    let mut line = Vec::new();
    io::BufRead::read_until(&mut io::stdin().lock(), b'\n', &mut line).ok()?;
    Some(String::from_utf8_lossy(&line).trim().to_owned()).filter(|line| !line.is_empty())
}

/// The one line on standard error that shows what is going on.
pub struct Activity(Mutex<Shown>);

struct Shown {
    language: Language,
    bar: Option<ProgressBar>,
    /// The end of the model's text so far, while a turn runs.
    streamed: Option<String>,
}

const STREAMED_CHARS: usize = 32;

impl Activity {
    pub fn new(language: Language) -> Self {
        Self(Mutex::new(Shown { language, bar: None, streamed: None }))
    }

    /// Shows a spinner until `work` is done.
    pub async fn during<T>(&self, language: Language, work: impl Future<Output = T>) -> T {
        {
            let mut shown = self.shown();
            (shown.language, shown.streamed) = (language, Some(String::new()));
            shown.rest();
        }
        let outcome = work.await;
        let mut shown = self.shown();
        shown.streamed = None;
        shown.rest();
        outcome
    }

    /// Shows the model's newest words beside the spinner. They are unchecked, so they do not stay.
    pub fn stream(&self, piece: &str) {
        let Shown { bar: Some(bar), streamed: Some(streamed), .. } = &mut *self.shown() else {
            return;
        };
        streamed.push_str(&text::line(&piece.replace('\n', " ")));
        let start = streamed.char_indices().nth_back(STREAMED_CHARS).map_or(0, |(start, _)| start);
        streamed.drain(..start);
        bar.set_message(streamed.clone());
    }

    /// Shows how many trials or mails are done. With all of them, the bar goes.
    pub fn count(&self, done: usize, all: usize) {
        let mut shown = self.shown();
        if done == all {
            return shown.clear();
        }
        // A download in between has taken the bar's place.
        if shown.bar.is_none() {
            shown.replace(ProgressBar::new(all as u64), "{wide_bar:.cyan} {pos}/{len} {eta}");
        }
        shown.bar.iter().for_each(|bar| bar.set_position(done as u64));
    }

    /// Lets `work` print without the bar in its way.
    pub fn aside<T>(&self, work: impl FnOnce() -> T) -> T {
        self.shown().aside(work)
    }

    fn shown(&self) -> MutexGuard<'_, Shown> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Shown {
    fn clear(&mut self) {
        if let Some(bar) = self.bar.take() {
            bar.finish_and_clear();
        }
    }

    fn replace(&mut self, bar: ProgressBar, template: &str) {
        self.clear();
        if let Ok(style) = ProgressStyle::with_template(template) {
            bar.set_style(style);
        }
        if !bar.is_hidden() {
            bar.enable_steady_tick(Duration::from_millis(100));
        }
        self.bar = Some(bar);
    }

    /// Back to the spinner if a turn is running, and to nothing if not.
    fn rest(&mut self) {
        match self.streamed {
            Some(_) => self.replace(ProgressBar::new_spinner(), "{spinner:.dim} {msg:.dim}"),
            None => self.clear(),
        }
    }

    fn aside<T>(&mut self, work: impl FnOnce() -> T) -> T {
        match &self.bar {
            Some(bar) => bar.suspend(work),
            None => work(),
        }
    }
}

impl Progress for Activity {
    fn start(&self, task: Task, model: &str, total: u64) {
        let mut shown = self.shown();
        let label = format!("{} {}", task.label(shown.language), text::line(model));
        if !io::stderr().is_terminal() {
            note(&label);
        }
        let template = match task {
            Task::Download => "{prefix}\n{wide_bar:.cyan} {bytes}/{total_bytes} {eta}",
            _ => "{prefix}\n{wide_bar:.cyan} {percent}% {eta}",
        };
        shown.replace(ProgressBar::new(total).with_prefix(label), template);
    }

    fn advance(&self, amount: u64) {
        self.shown().bar.iter().for_each(|bar| bar.inc(amount));
    }

    fn finish(&self) {
        self.shown().rest();
    }

    fn notice(&self, message: &str) {
        self.aside(|| note(&paint(DIM, &text::lines(message))));
    }

    fn confirm_download(&self, repo: &str, bytes: u64) -> bool {
        let mut shown = self.shown();
        let (repo, size) = (text::line(repo), HumanBytes(bytes));
        let question = worded!(
            shown.language,
            "이 요청에는 대화 모델 {repo}({size})이 필요해요. 한 번만 내려받으면 돼요. 받을까요? (응/아니)",
            "This request needs the chat model {repo} ({size}), which is downloaded once. Get it? (y/n)"
        );
        !is_interactive()
            || shown
                .aside(|| ask(&question))
                .is_some_and(|answer| biseo::host::yes_or_no(&answer) == Some(true))
    }
}
