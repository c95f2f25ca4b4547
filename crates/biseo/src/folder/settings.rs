//! The plain settings of `agent.yaml`: how the agent is presented, its output, memory and limits.

use std::time::Duration;

use super::file::{self, AgentFile, LimitsFile};
use super::tools;
use super::yaml::Yaml;
use crate::{Agent, Error, Limits, Output};

pub(super) fn add(agent: Agent, file: &AgentFile, yaml: &Yaml) -> Result<Agent, Error> {
    Ok(presented(configured(agent, file, yaml)?, file))
}

fn presented(mut agent: Agent, file: &AgentFile) -> Agent {
    if let Some((korean, english)) = file.label.as_ref().map(file::Words::both) {
        agent = agent.label(korean, english);
    }
    if let Some((korean, english)) = file.description.as_ref().map(file::Words::both) {
        agent = agent.description(korean, english);
    }
    file.starters
        .iter()
        .map(file::Words::both)
        .fold(agent, |agent, (korean, english)| agent.starter(korean, english))
}

fn configured(mut agent: Agent, file: &AgentFile, yaml: &Yaml) -> Result<Agent, Error> {
    if let Some(schema) = &file.output_schema {
        let output = Output::from_schema(schema.clone().into());
        output.clone().compile().map_err(|fault| yaml.fault(&["output_schema"], fault))?;
        agent = agent.output(output);
    }
    if file.memory {
        agent = agent.memory().map_tools(|tool| tools::with_policy(tool, file));
    }
    Ok(agent.limits(limits(&file.limits)))
}

fn limits(file: &LimitsFile) -> Limits {
    let count =
        |given: Option<std::num::NonZeroU32>, usual| given.map_or(usual, |it| it.get() as usize);
    let time = |given: Option<std::num::NonZeroU32>, unit: Duration, usual| {
        given.map_or(usual, |it| unit * it.get())
    };
    let (mut limits, second) = (Limits::default(), Duration::from_secs(1));
    limits.steps = count(file.steps, limits.steps);
    limits.calls_per_step = count(file.calls_per_step, limits.calls_per_step);
    limits.repeats = count(file.repeats, limits.repeats);
    limits.retries = file.retries.map_or(limits.retries, usize::from);
    limits.history_tokens = count(file.history_tokens, limits.history_tokens);
    limits.result_chars = count(file.result_chars, limits.result_chars);
    limits.unconfirmed_records =
        file.unconfirmed_records.map_or(limits.unconfirmed_records, usize::from);
    limits.turn_time = time(file.turn_seconds, second, limits.turn_time);
    limits.tool_time = time(file.tool_seconds, second, limits.tool_time);
    limits.approval_time = time(file.approval_hours, Duration::from_hours(1), limits.approval_time);
    limits
}
