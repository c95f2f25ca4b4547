//! The conversation that a model is sent, read from the log, and where to trim it (P10).

use serde_json::{Value, json};

use crate::event::{self, Called, Event, EventKind, Input, Outcome, Start};
use crate::model::{Message, ModelTurn};
use crate::text::{clipped, plain};
use crate::view::{Status, Verdict};

/// The speaker of calls and sentences that no model made.
pub const CODE: &str = "code";

/// The messages of a window of events.
#[derive(Debug, Default)]
pub struct History {
    /// Oldest first.
    pub messages: Vec<Message>,
    /// Whether a result was too long to send whole.
    pub result_trimmed: bool,
    turns: Vec<TurnStart>,
    tokens: usize,
    result_chars: usize,
}

#[derive(Clone, Copy, Debug)]
struct TurnStart {
    seq: u64,
    /// How many messages, and how many tokens, come before it.
    messages: usize,
    tokens: usize,
}

impl History {
    /// Reads whole turns. The same events always give the same messages, so prompt caches hit.
    pub fn of(events: &[Event], result_chars: usize) -> Self {
        Self::default().updated(events, result_chars)
    }

    /// The same for a log that has grown since this was read from it. Unless the window has moved,
    /// only the turns from its last on are read.
    pub fn updated(mut self, mut events: &[Event], result_chars: usize) -> Self {
        let is_same_window = self.result_chars == result_chars
            && self.turns.first().map(|it| it.seq) == events.first().map(|it| it.seq);
        match self.turns.pop().filter(|_| is_same_window) {
            Some(last) => {
                self.messages.truncate(last.messages);
                self.tokens = last.tokens;
                events = &events[events.partition_point(|it| it.seq < last.seq)..];
            }
            None => self = Self { result_chars, ..Self::default() },
        }
        for turn in event::turns(events) {
            let earlier = self.messages.len();
            self.add_turn(turn);
            self.tokens += self.messages[earlier..].iter().map(tokens).sum::<usize>();
        }
        self
    }

    /// A rough count: a token for four ASCII characters, and one for each other character.
    pub fn tokens(&self) -> usize {
        self.tokens
    }

    /// The event to keep from so that about `room` tokens are left, or `None` if no turn can go.
    ///
    /// At least one turn goes, only whole turns do, and never the newest.
    pub fn trim_point(&self, room: usize) -> Option<u64> {
        let later = self.turns.get(1..)?;
        let first_that_fits = later.partition_point(|it| self.tokens - it.tokens > room);
        later.get(first_that_fits).or(later.last()).map(|it| it.seq)
    }

    fn add_turn(&mut self, turn: &[Event]) {
        let Some(start) = event::start_of(turn) else {
            return;
        };
        let (seq, messages) = (turn[0].seq, self.messages.len());
        self.turns.push(TurnStart { seq, messages, tokens: self.tokens });
        let direct = matches!(start.input, Input::Direct { .. });
        let mut spoken: Option<&ModelTurn> = None;
        let mut unanswered = [].iter();
        for (index, event) in turn.iter().enumerate() {
            match &event.kind {
                EventKind::Started(_) => {
                    if let Some(text) = start.message() {
                        self.messages
                            .push(Message::User { text: text.into(), context: context(start) });
                    }
                    // Providers want something of the user's in front of a call.
                    if matches!(&start.input, Input::Direct { tool, .. } if tool == event::CALL) {
                        self.messages.push(Message::Notice("The user made this call.".into()));
                    }
                }
                EventKind::Modelled(reply) => {
                    (spoken, unanswered) = (Some(reply), reply.calls.iter());
                    self.messages.push(Message::Assistant(repaired(reply, &turn[index..])));
                }
                EventKind::Called(called) => {
                    self.add_result(called, unanswered.next().map(|it| &it.id))
                }
                EventKind::SentBack { reason, .. } => {
                    self.messages.push(Message::Notice(reason.clone()))
                }
                EventKind::Decided { summary, verdict, .. } => {
                    // An expiry is noticed as a message arrives, and that message stays the newest.
                    let after_user = matches!(self.messages.last(), Some(Message::User { .. }));
                    let place = self.messages.len() - usize::from(after_user);
                    self.messages
                        .insert(place, Message::Notice(decision(*verdict, summary, &start.input)));
                }
                EventKind::Trimmed { .. } => self.forget_reasoning(),
                EventKind::Finished(ending) if ending.status == Status::Failed && !direct => {
                    let notice =
                        format!("That request failed. The user was told: {}", ending.reply);
                    let notice = self.fitted(notice);
                    self.messages.push(Message::Notice(notice));
                }
                EventKind::Finished(ending)
                    if !direct && spoken.is_none_or(|it| !it.calls.is_empty()) =>
                {
                    let reply = self.fitted(ending.reply.clone());
                    self.messages.push(Message::Assistant(ModelTurn::new(CODE, reply, Vec::new())));
                }
                _ => {}
            }
        }
    }

    fn add_result(&mut self, called: &Called, call_id: Option<&String>) {
        let content = self.fitted(content(&called.outcome));
        let Some(call_id) = call_id else {
            let notice = format!("Outcome of {}: {content}", called.tool);
            return self.messages.push(Message::Notice(notice));
        };
        let is_error = matches!(
            called.outcome,
            Outcome::Refused { .. } | Outcome::Broke(_) | Outcome::Unknown(_)
        );
        // Providers want results directly after their calls, so notices wait until after them.
        let place = self.messages.iter().rposition(|it| !matches!(it, Message::Notice(_)));
        let result = Message::Result {
            call_id: call_id.clone(),
            tool: called.tool.clone(),
            content,
            is_error,
        };
        self.messages.insert(place.map_or(0, |place| place + 1), result);
    }

    fn fitted(&mut self, text: String) -> String {
        let Some(start) = clipped(&text, self.result_chars) else {
            return text;
        };
        self.result_trimmed = true;
        let (shown, whole) = (self.result_chars, text.chars().count());
        format!("{start}\n[Cut: these are the first {shown} of {whole} characters.]")
    }

    /// A provider's reasoning data is bound to the messages before it, which trimming removes.
    fn forget_reasoning(&mut self) {
        for message in &mut self.messages {
            if let Message::Assistant(reply) = message {
                reply.native = None;
            }
        }
    }
}

/// Arguments that are no JSON object cannot be replayed, so their repair stands in for them.
fn repaired(reply: &ModelTurn, later: &[Event]) -> ModelTurn {
    let mut reply = reply.clone();
    for (call, called) in reply.calls.iter_mut().zip(event::calls(later)) {
        let is_object =
            serde_json::from_str::<Value>(&call.arguments).is_ok_and(|it| it.is_object());
        if !is_object && called.args.is_object() {
            call.arguments = called.args.to_string();
        }
    }
    reply
}

fn context(start: &Start) -> String {
    let now = start.request.asked_at.strftime("%A %Y-%m-%d %H:%M (%Q)");
    let language = start.request.language.pick("Korean", "English");
    format!("Now: {now}. Reply in {language}.{}", start.notes)
}

fn decision(verdict: Verdict, summary: &str, input: &Input) -> String {
    let news = match verdict {
        Verdict::Approved => "The user approved",
        Verdict::Rejected => "The user rejected this, so it was not done",
        Verdict::Expired => "This approval expired, so it was not done",
        Verdict::Replaced => "A newer proposal replaced this one, so it was not done",
        Verdict::Outdated => "The data changed before this was approved, so it was not done",
    };
    match input.text().filter(|_| verdict == Verdict::Rejected) {
        Some(reason) => format!("{news}: {summary}\nThe user said: {reason}"),
        None => format!("{news}: {summary}"),
    }
}

fn content(outcome: &Outcome) -> String {
    match outcome {
        Outcome::Done { result, sentence: Some(sentence), .. } if !result.is_string() => {
            match result {
                Value::Object(fields) if !fields.contains_key("text") => {
                    let mut fields = fields.clone();
                    fields.insert("text".into(), sentence.text.clone().into());
                    Value::Object(fields).to_string()
                }
                _ => json!({"result": result, "text": sentence.text}).to_string(),
            }
        }
        Outcome::Done { result, .. } => plain(result),
        Outcome::Answered(_) => "Accepted.".into(),
        Outcome::Waiting(approval) => {
            format!("Awaiting approval. Nothing has changed yet. Proposed: {}", approval.summary)
        }
        Outcome::Asked(question) => format!(
            "Nothing was done. The user is asked this; call again with the answer: {}",
            question.wording()
        ),
        Outcome::Refused { reason, .. } => format!("Refused: {reason}"),
        Outcome::Broke(reason) => format!("The tool failed, and nothing was changed: {reason}"),
        Outcome::Unknown(reason) => {
            format!("It is not known whether this took effect ({reason}). Do not repeat it.")
        }
    }
}

fn tokens(message: &Message) -> usize {
    let of = |text: &str| text.chars().map(|c| if c.is_ascii() { 1 } else { 4 }).sum::<usize>() / 4;
    4 + match message {
        Message::User { text, context } => of(text) + of(context),
        Message::Assistant(reply) => {
            of(&reply.text) + reply.calls.iter().map(|call| 8 + of(&call.arguments)).sum::<usize>()
        }
        Message::Result { content, .. } | Message::Notice(content) => of(content),
    }
}
