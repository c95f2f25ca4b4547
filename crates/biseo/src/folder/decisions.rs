//! The decisions that `agent.yaml` lists.

use biseo_core::text::plain;
use serde_json::json;

use super::file::{AgentFile, DecisionFile};
use super::yaml::Yaml;
use crate::decide::Decision;
use crate::{Agent, Error};

pub(super) fn add(
    mut agent: Agent,
    file: &AgentFile,
    yaml: &Yaml,
    sub_agents: &[&str],
) -> Result<Agent, Error> {
    for (name, written) in &file.decisions {
        let tools = Vec::from_iter(agent.tools());
        let decision = decision(name, written).and_then(|it| it.checked(sub_agents, &tools));
        agent = agent.decision(decision.map_err(|fault| yaml.fault(&["decisions", name], fault))?);
    }
    Ok(agent)
}

fn decision(name: &str, file: &DecisionFile) -> Result<Decision, String> {
    let question =
        json!({"type": file.r#type, "instructions": file.instructions, "criteria": file.criteria})
            .into();
    let mut decision = match (&file.route, &file.watch, &file.confirm) {
        (Some(_), ..) if file.when.is_some() => return Err("`route` takes no `when`".into()),
        (Some(to), None, None) => {
            Decision::route(name, question, to.iter().map(|(option, agent)| (&**option, &**agent)))
        }
        (None, Some(role), None) => Decision::watch(name, question, role),
        (None, None, Some(tools)) => {
            Decision::confirm(name, question, tools.iter().map(String::as_str))
        }
        _ => return Err("a decision needs exactly one of `route`, `watch` and `confirm`".into()),
    };
    if let Some(options) = &file.when {
        decision =
            decision.when(Vec::from_iter(options.iter().map(plain)).iter().map(String::as_str));
    }
    Ok(file.min_confidence.into_iter().fold(decision, Decision::min_confidence))
}
