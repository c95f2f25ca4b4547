//! Handing a request to a sub-agent. It goes on in the same turn and log, so the user, the trace,
//! the budget and the approvals are shared; only the instruction, the tools and the records change.

use std::collections::HashSet;
use std::sync::Arc;

use biseo_core::event::{self, Called, Event, Outcome};
use biseo_core::example::Mark;
use biseo_core::model::{Message, ModelRequest};
use serde_json::json;

use crate::agent::LoadedAgent;
use crate::model::Example;
use crate::{Read, Reply, Tool};

const PREFIX: &str = "transfer_to_";
/// How many of a sub-agent's examples teach its parent when to hand over.
const MAX_EXAMPLES: usize = 200;

pub(crate) fn tool_name(to: &str) -> String {
    format!("{PREFIX}{to}")
}

pub(crate) fn tool(to: &LoadedAgent) -> Tool {
    let names: Vec<_> = to.specs(false).into_iter().map(|spec| spec.name).collect();
    let description = format!(
        "Hand the user's request to the agent {}, which then answers it. {} Its tools: {}.",
        to.name,
        to.about.description.en,
        names.join(", ")
    );
    let parameters = json!({"type": "object", "properties": {}, "additionalProperties": false});
    let result = json!({"handed_to": to.name});
    Tool::from_schema(tool_name(&to.name), description, parameters, move |_: Read, _| {
        std::future::ready(Ok(Reply::default().data(&result)))
    })
}

/// The sub-agent's examples, evenly thinned out, as examples of handing over to it.
pub(crate) fn examples(to: &LoadedAgent) -> impl Iterator<Item = Example> {
    let step = to.examples.len().div_ceil(MAX_EXAMPLES).max(1);
    to.examples.iter().step_by(step).map(|example| {
        // The values stay marked, so that they can be swapped and no one of them decides.
        let known = |mark: &Mark| {
            let name = mark.path.rsplit('.').next().unwrap_or_default();
            Mark::new(format!("_.{name}"), None, mark.range.clone())
        };
        let values = example.marks.iter().filter(|mark| mark.fixed.is_none());
        let tool = (example.tool.is_some() || example.is_hard).then(|| tool_name(&to.name));
        Example::new(tool, example.text.clone(), values.map(known).collect())
    })
}

/// The sub-agent of `root`, at any depth, that a tool of this name hands over to.
pub(crate) fn target<'a>(root: &'a Arc<LoadedAgent>, tool: &str) -> Option<&'a Arc<LoadedAgent>> {
    root.member(tool.strip_prefix(PREFIX)?).filter(|agent| agent.name != root.name)
}

/// The agent that has a request at the end of these events.
pub(crate) fn in_charge<'a>(
    root: &'a Arc<LoadedAgent>,
    events: &[Event],
    request: u64,
) -> &'a Arc<LoadedAgent> {
    if root.sub_agents.is_empty() {
        return root;
    }
    let own = |turn: &&[Event]| event::start_of(turn).is_some_and(|it| it.request.id == request);
    let handed = |call: &Called| {
        target(root, &call.tool).filter(|_| matches!(call.outcome, Outcome::Done { .. }))
    };
    event::turns(events)
        .filter(own)
        .flat_map(event::calls)
        .filter_map(handed)
        .next_back()
        .unwrap_or(root)
}

/// Leaves out the handovers that this agent could not have made, so that it reads the user's
/// message as one to itself.
pub(crate) fn hide_others(root: &Arc<LoadedAgent>, request: &mut ModelRequest) {
    let is_anothers = |tool: &str| {
        target(root, tool).is_some() && !request.tools.iter().any(|offered| offered.name == tool)
    };
    let mut hidden = HashSet::new();
    let mut messages = std::mem::take(&mut request.messages);
    messages.retain(|message| match message {
        Message::Assistant(reply) => {
            let hides =
                !reply.calls.is_empty() && reply.calls.iter().all(|it| is_anothers(&it.tool));
            hidden = reply.calls.iter().filter(|_| hides).map(|call| call.id.clone()).collect();
            !hides
        }
        Message::Result { call_id, .. } => !hidden.contains(call_id),
        _ => true,
    });
    request.messages = messages;
}
