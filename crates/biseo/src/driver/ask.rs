//! The steps that involve the model: asking it, and judging its text.

use std::collections::HashSet;
use std::mem::take;
use std::panic::AssertUnwindSafe;

use biseo_core::event::{self, EventKind};
use biseo_core::machine::Halt;
use biseo_core::model::{
    Finish, Message, Model, ModelError, ModelRequest, ModelTurn, ProposedCall,
};
use biseo_core::store::CheckedCall;
use biseo_core::{claim, id, judge, phrases, repair};
use futures::FutureExt;
use tokio::time::timeout;
use tracing::Instrument;

use super::{Driver, panic_message, spans};
use crate::agent::LoadedAgent;
use crate::{Call, Error, handover, instruction};

/// How often one question may need preparing: `local` has two stages, each with its weights.
const MAX_PREPARATIONS: usize = 8;

/// How many receipts back a claim about an earlier change is looked for.
const RECALLED_RECEIPTS: usize = 100;

/// A thank-you or two may come between a call and a message that leans on it.
const REMEMBERED_TURNS: usize = 3;

impl Driver {
    pub(super) async fn ask_model(&mut self) -> Result<(), Error> {
        let agent = self.agent_in_charge()?;
        if self.route(&agent).await? {
            return Ok(());
        }
        let (limits, model) = (&self.agent.limits, self.runtime.model_of(&agent).clone());
        let room = model.history_tokens().unwrap_or(usize::MAX).min(limits.history_tokens);
        let result_chars = limits.result_chars.min(room.saturating_mul(2));
        let mut history = take(&mut self.log.history).updated(self.log.visible(), result_chars);
        // Trimming to half leaves many turns with one prefix. It waits for the start of a turn,
        // since providers want the reasoning of the running turn back.
        let too_long = self.turn_so_far()?.steps == 0 && history.tokens() > room;
        if let Some(from) = history.trim_point(room / 2).filter(|_| too_long) {
            self.log.push(EventKind::Trimmed { from });
            return Ok(());
        }
        self.log.flush().await?;

        let (shorter, result_trimmed) =
            (history.trim_point(history.tokens() / 2), history.result_trimmed);
        if agent.fills_from_state && agent.instruction.contains('{') && self.prompt_state.is_none()
        {
            self.prompt_state = Some(self.runtime.store().state(&self.log.key).await?);
        }
        let mut request = self.model_request(&agent, take(&mut history.messages))?;
        let may_change = agent.fills_from_state || !self.agent.sub_agents.is_empty();
        let prompt = may_change.then(|| forget_other_prompts(&mut request));
        let content = self.spans_have_content().then_some(&request);
        let span = spans::chat(model.name(), &self.log.key, content);
        let response = self.respond(&*model, &request).instrument(span.clone()).await;
        spans::chat_ended(&span, &response, content.is_some());
        match response {
            Ok(spoken) => {
                let mut spoken = self.with_usable_calls(spoken, &request);
                spoken.prompt = prompt;
                // A model that writes no prose reads only the newest message.
                if !spoken.wordless {
                    let language = request.language;
                    spoken
                        .warnings
                        .extend((self.log.window > 1).then(|| phrases::context_trimmed(language)));
                    spoken
                        .warnings
                        .extend(result_trimmed.then(|| phrases::result_trimmed(language)));
                }
                self.log.push(EventKind::Modelled(spoken));
                // With sub-agents, the request has only some of the messages.
                if self.agent.sub_agents.is_empty() {
                    history.messages = request.messages;
                    self.log.history = history;
                }
            }
            Err(Halt::Context) if let Some(from) = shorter => {
                self.log.push(EventKind::Trimmed { from })
            }
            Err(halt) => self.halt = Some(halt),
        }
        Ok(())
    }

    fn model_request(
        &self,
        agent: &LoadedAgent,
        messages: Vec<Message>,
    ) -> Result<ModelRequest, Error> {
        let asked = self.request()?;
        let is_own = |call: &CheckedCall| !call.direct && call.agent == self.sub_agent_name(agent);
        let waiting = self.log.waiting.iter().filter(|it| is_own(&it.call)).map(|it| {
            ProposedCall::new(it.id.clone(), it.call.tool.clone(), it.call.args.to_string())
        });
        let mut request = ModelRequest::new(asked.asked_at.clone());
        agent.describe(&mut request, asked.read_only);
        if let Some(state) = self.prompt_state.as_ref().filter(|_| agent.fills_from_state) {
            request.instruction = instruction::filled(&request.instruction, state);
        }
        request.messages = messages;
        request.waiting = waiting.collect();
        request.earlier = self.earlier_calls();
        request.language = asked.language;
        if !self.agent.sub_agents.is_empty() {
            handover::hide_others(&self.agent, &mut request);
        }
        Ok(request)
    }

    /// What "it" or "what about Friday?" may lean on: the calls of the last turn that had any.
    fn earlier_calls(&self) -> Vec<Call> {
        let earlier = event::turns(&self.log.events).rev().skip(1).take(REMEMBERED_TURNS);
        let mut calls = earlier.map(|turn| Vec::from_iter(event::calls(turn).map(|it| it.shown())));
        calls.find(|calls| !calls.is_empty()).unwrap_or_default()
    }

    async fn respond(&self, model: &dyn Model, request: &ModelRequest) -> Result<ModelTurn, Halt> {
        let (listener, live) = (&self.on_text, &self.log.live);
        let on_text = |text: &str| {
            live.drafted(text);
            listener.iter().for_each(|listener| listener(text));
        };
        for _ in 0..MAX_PREPARATIONS {
            let response = timeout(self.time_left(), unwound(model.respond(request, &on_text)));
            match live
                .unless_cancelled(response)
                .await
                .ok_or(Halt::Cancelled)?
                .or(Err(Halt::Time))?
            {
                Err(ModelError::NotReady) => {}
                other => return other.map_err(halt),
            }
            let preparing = live.unless_cancelled(unwound(model.prepare(request)));
            self.off_the_clock(preparing).await.ok_or(Halt::Cancelled)?.map_err(halt)?;
        }
        Err(halt(ModelError::NotReady))
    }

    /// Recovers calls that were written as text, and gives each call an id of its own.
    fn with_usable_calls(&self, mut spoken: ModelTurn, request: &ModelRequest) -> ModelTurn {
        if spoken.calls.is_empty()
            && spoken.finish == Finish::Complete
            && let Ok((text, calls)) = repair::message(&spoken.text, &request.tools)
            && !calls.is_empty()
        {
            (spoken.text, spoken.calls, spoken.native) = (text, calls, None);
        }
        let mut seen = HashSet::new();
        for (position, call) in spoken.calls.iter_mut().enumerate() {
            if call.id.is_empty() || !seen.insert(call.id.clone()) {
                call.id = self.made_up_call_id(position);
            }
        }
        spoken
    }

    pub(super) fn made_up_call_id(&self, position: usize) -> String {
        format!("call_{}", id::derive(&[&self.log.next_seq().to_string(), &position.to_string()]))
    }

    pub(super) async fn judge(&mut self, spoken: &ModelTurn) -> Result<(), Error> {
        let (session, agent) = (&self.log.key, self.speaker()?);
        let event = if let Some(answer) = &agent.answer {
            judge::structured(&self.turn_so_far()?, spoken, &answer.answer)
        } else {
            let receipts = match claim::claims_change(&spoken.text) {
                true => {
                    self.runtime
                        .store()
                        .recent_receipts(&session.agent, &session.user, RECALLED_RECEIPTS)
                        .await?
                }
                false => Vec::new(),
            };
            let tools = agent.specs(self.request()?.read_only);
            judge::prose(&self.turn_so_far()?, spoken, &tools, session, &receipts)
        };
        match event {
            EventKind::Finished(ending) => self.end(ending).await?,
            sent_back => self.log.push(sent_back),
        }
        Ok(())
    }
}

/// A provider's reasoning data is bound to the instruction and tools that it was made under, and
/// to all before it. Drops what was made under others, and gives the digest of these.
fn forget_other_prompts(request: &mut ModelRequest) -> String {
    let prompt = id::derive(&[&request.instruction, &serde_json::json!(request.tools).to_string()]);
    let mut has_changed = false;
    for message in request.messages.iter_mut().rev() {
        if let Message::Assistant(reply) = message {
            has_changed |= reply.prompt.as_ref().is_some_and(|its| *its != prompt);
            reply.native.take_if(|_| has_changed);
        }
    }
    prompt
}

/// A model that panics has failed, like any other.
async fn unwound<T>(work: impl Future<Output = Result<T, ModelError>>) -> Result<T, ModelError> {
    let outcome = AssertUnwindSafe(work).catch_unwind().await;
    outcome.unwrap_or_else(|panic| Err(ModelError::Failed(panic_message(&*panic))))
}

fn halt(error: ModelError) -> Halt {
    match error {
        ModelError::Abstained(doubt) => Halt::Abstained(doubt),
        ModelError::ContextOverflow => Halt::Context,
        other => Halt::Model(other.to_string()),
    }
}
