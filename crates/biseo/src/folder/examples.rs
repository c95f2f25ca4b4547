//! A folder's example requests, checked one by one so that a fault has its line.

use std::path::Path;

use biseo_core::example::Mark;
use serde_json::Value;

use super::file::AgentFile;
use super::yaml::{Yaml, choices};
use crate::model::Example;
use crate::{Agent, Error, ToolSpec};

const USUAL_FILE: &str = "examples.yaml";

pub(super) fn add(
    agent: Agent,
    file: &AgentFile,
    yaml: &Yaml,
    folder: &Path,
) -> Result<Agent, Error> {
    let own_file;
    let (examples, yaml, root): (Value, _, &[&str]) = match &file.examples {
        Some(Value::String(name)) if !folder.join(name).is_file() => {
            return Err(
                yaml.fault(&["examples"], format!("there is no file {name} in the agent's folder"))
            );
        }
        named @ (None | Some(Value::String(_))) => {
            own_file = Yaml::read(
                &folder.join(named.as_ref().and_then(Value::as_str).unwrap_or(USUAL_FILE)),
            )?;
            (own_file.parse()?, &own_file, &[])
        }
        Some(inline) => (inline.clone(), yaml, &["examples"]),
    };
    add_checked(agent, &examples, (yaml, root))
}

pub(super) fn add_checked(
    agent: Agent,
    examples: &Value,
    (yaml, root): (&Yaml, &[&str]),
) -> Result<Agent, Error> {
    if examples.is_null() {
        return Ok(agent);
    }
    let specs = crate::host::offered_tools(&agent).map_err(|fault| yaml.fault(&[], fault))?;
    check(examples, root, &specs, false).map_err(|(path, fault)| {
        yaml.fault(&Vec::from_iter(path.iter().map(String::as_str)), fault)
    })?;
    Ok(agent.examples(examples.to_string()))
}

type Fault = (Vec<String>, String);

fn check(sections: &Value, root: &[&str], tools: &[ToolSpec], amends: bool) -> Result<(), Fault> {
    let fault = |path: &[&str], fault: String| {
        ([root, path].concat().into_iter().map(String::from).collect(), fault)
    };
    let shape =
        || fault(&[], "expected each tool's name, with a list of sentences under it".into());
    for (name, sentences) in sections.as_object().ok_or_else(shape)? {
        if name == "amend" && !amends {
            check(sentences, &[root, &["amend"]].concat(), tools, true)?;
            continue;
        }
        let tool = tools.iter().find(|tool| tool.name == *name);
        if tool.is_none() && name != "none" && name != "hard" {
            return Err(fault(
                &[name],
                format!(
                    "agent.yaml lists no tool {name}{}",
                    choices(tools.iter().map(|it| &it.name))
                ),
            ));
        }
        let sentences = sentences.as_array().ok_or_else(|| {
            fault(&[name], "expected a list of sentences, each after a dash".into())
        })?;
        for (position, sentence) in sentences.iter().enumerate() {
            check_one(sentence, tool, amends)
                .map_err(|it| fault(&[name, &position.to_string()], it))?;
        }
    }
    Ok(())
}

pub(super) fn check_one(
    sentence: &Value,
    tool: Option<&ToolSpec>,
    amends: bool,
) -> Result<(), String> {
    let sentence = sentence.as_str().ok_or("put quotes around this sentence")?;
    let mut example =
        Example::parse(tool.map(|it| it.name.as_str()), sentence).map_err(|it| it.to_string())?;
    example.amends = amends;
    let Some(tool) = tool else { return Ok(()) };
    example.arguments(&tool.parameters).map_err(|it| it.to_string())?;
    let is_date = |mark: &&Mark| mark.fixed.is_none() && mark.is_date(&tool.parameters);
    match example.marks.iter().find(is_date) {
        Some(mark) if biseo_when::find(&example.text).is_empty() => Err(format!(
            "`{}` takes a date, and Biseo reads none in this sentence; `biseo when WORDS` tries them",
            mark.path
        )),
        _ => Ok(()),
    }
}
