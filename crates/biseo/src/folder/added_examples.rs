//! The examples that an author adds from the trace. They have a file of their own, so that no
//! comment or layout of a written one is lost.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use serde_json::Value;

use super::examples::{add_checked, check_one};
use super::yaml::Yaml;
use crate::model::Example;
use crate::{Agent, Error, ToolSpec};

/// Its name in an agent's folder.
pub const FILE: &str = "examples.added.yaml";
const HEADER: &str =
    "# Added from the trace. Edit them here, or move them to the other examples.\n";
const MAX_ADDED: usize = 1000;

/// The agent with the examples of this file, if there is one.
pub fn load(agent: Agent, file: &Path) -> Result<Agent, Error> {
    let yaml = Yaml::read(file)?;
    add_checked(agent, &yaml.parse()?, (&yaml, &[]))
}

/// Adds a marked sentence for a tool, or for none, in place of any with the same words.
pub fn append(file: &Path, tool: Option<&ToolSpec>, sentence: &str) -> Result<(), Error> {
    static WRITING: Mutex<()> = Mutex::new(());
    check_one(&Value::from(sentence), tool, false).map_err(Error::Input)?;
    let words = |marked: &str| Example::parse(None, marked).map(|it| it.text).ok();

    let _alone = WRITING.lock().unwrap_or_else(PoisonError::into_inner);
    let read = Yaml::read(file).and_then(|yaml| yaml.parse());
    let mut all: BTreeMap<String, Vec<String>> = read.map_err(|it| Error::Input(it.to_string()))?;
    all.values_mut().for_each(|old| old.retain(|it| words(it) != words(sentence)));
    if all.values().map(Vec::len).sum::<usize>() >= MAX_ADDED {
        let file = file.display();
        return Err(Error::Input(format!("{file} has {MAX_ADDED} examples; move or remove some")));
    }
    all.entry(tool.map_or("none", |it| &it.name).into()).or_default().push(sentence.trim().into());
    let mut text = String::from(HEADER);
    for (name, sentences) in all.iter().filter(|(_, sentences)| !sentences.is_empty()) {
        text += &format!("{}:\n", Value::from(&**name));
        text.extend(sentences.iter().map(|it| format!("  - {}\n", quoted(it))));
    }
    let write = || {
        let draft = file.with_extension("draft");
        file.parent().map_or(Ok(()), std::fs::create_dir_all)?;
        std::fs::write(&draft, text)?;
        std::fs::rename(draft, file)
    };
    write().map_err(|error| Error::Input(format!("cannot write {}: {error}", file.display())))
}

/// A JSON string is YAML too, but for some characters that YAML wants escaped.
fn quoted(text: &str) -> String {
    let escaped = |c: char| match c {
        '\u{7F}'..='\u{9F}' | '\u{2028}' | '\u{2029}' | '\u{FEFF}' | '\u{FFFE}' | '\u{FFFF}' => {
            format!("\\u{:04X}", u32::from(c))
        }
        _ => c.into(),
    };
    Value::from(text).to_string().chars().map(escaped).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_character_is_read_back() {
        let folder = tempfile::tempdir().unwrap();
        let (file, sentence) =
            (folder.path().join(FILE), "a\u{B}\u{7F}\u{85}\u{9A}\u{2028}\u{FFFF}'\"😀b");
        append(&file, None, sentence).unwrap();
        let all: BTreeMap<String, Vec<String>> = Yaml::read(&file).unwrap().parse().unwrap();
        assert_eq!(all["none"], [sentence]);
    }
}
