//! A question once it has been checked: its kind, and its options in the order they are shown.

use std::collections::HashSet;

use indexmap::IndexMap;
use serde_json::Value;

use crate::json::Json;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Choice,
    Score,
    Noul,
}

impl Kind {
    pub const ALL: [Self; 3] = [Self::Choice, Self::Score, Self::Noul];

    pub fn name(self) -> &'static str {
        ["choice", "score", "noul"][self as usize]
    }

    /// What Laya files temperatures and thresholds under, for a question with so many options.
    pub fn bucket(self, options: usize) -> String {
        let size = match options {
            ..=2 => "2",
            3..=5 => "3-5",
            6..=10 => "6-10",
            _ => "11+",
        };
        format!("{}:{size}", self.name())
    }
}

/// A question that has been checked.
#[derive(Clone, Debug)]
pub(crate) struct Asked {
    pub id: String,
    pub kind: Kind,
    pub instructions: String,
    /// In the caller's order.
    pub options: Vec<Alternative>,
    /// The option in each slot that the engine reads.
    pub order: Vec<usize>,
}

#[derive(Clone, Debug)]
pub(crate) struct Alternative {
    /// Names its probability.
    pub key: String,
    /// What a choice answers with.
    pub value: Value,
    /// What the engine reads in front of the description.
    pub label: String,
    pub description: Option<String>,
}

impl Asked {
    pub fn of(id: &str, definition: &Json) -> Result<Self, String> {
        if !matches!(definition, Json::Object(_)) {
            return Err("it must be an object with `type` and `instructions`".into());
        }
        let named = definition.field("type").map(|it| it.text().trim().to_lowercase());
        let kind = Kind::ALL.into_iter().find(|kind| named.as_deref() == Some(kind.name()));
        let kind = kind.ok_or("its `type` must be choice, score or noul")?;
        let is_empty = |it: &&Json| match it {
            Json::Text(text) => text.trim().is_empty(),
            other => matches!(&*other.text(), "[]" | "{}"),
        };
        let instructions = definition.field("instructions").filter(|it| !is_empty(it));
        let instructions =
            instructions.ok_or("it has no `instructions`; add what is to be answered")?.text();
        let (criteria, labels) = (definition.field("criteria"), definition.field("labels"));
        let options = match kind {
            Kind::Noul => sides(criteria, labels)?,
            _ if labels.is_some() => return Err("only a noul takes `labels`".into()),
            Kind::Choice => choices(criteria)?,
            Kind::Score => levels(criteria)?,
        };
        let order = order(definition.field("option_order"), options.len())?;
        Ok(Self { id: id.into(), kind, instructions, options, order })
    }

    /// The options as the engine reads them.
    pub fn slots(&self) -> impl Iterator<Item = &Alternative> {
        self.order.iter().map(|option| &self.options[*option])
    }

    /// All that the caller wrote in it.
    pub fn texts(&self) -> impl Iterator<Item = &str> {
        let options =
            self.options.iter().flat_map(|it| [Some(&*it.label), it.description.as_deref()]);
        options.flatten().chain([&*self.instructions])
    }
}

impl Alternative {
    fn new(key: String, label: String, description: Option<&Json>) -> Self {
        let description = description.filter(|it| **it != Json::Null).map(Json::text);
        Self {
            value: key.clone().into(),
            key,
            label,
            description: description.filter(|it| !it.is_empty()),
        }
    }
}

fn choices(criteria: Option<&Json>) -> Result<Vec<Alternative>, String> {
    let labels =
        match criteria {
            Some(Json::Object(described)) if !described.is_empty() => {
                let option = |(label, it): (&String, _)| {
                    Alternative::new(label.clone(), label.clone(), Some(it))
                };
                return Ok(described.iter().map(option).collect());
            }
            Some(Json::List(labels)) if !labels.is_empty() => labels,
            _ => return Err(
                "a choice needs `criteria`: labels with their descriptions, or a list of labels"
                    .into(),
            ),
        };
    let (mut options, mut keys, mut amounts) = (Vec::new(), HashSet::new(), HashSet::new());
    for label in labels {
        let key = label.text();
        // Python prints a boolean with a capital, and takes 1, 1.0 and True for one label.
        let (printed, amount) = match label {
            Json::Text(text) => (text.clone(), None),
            Json::Bool(truth) => {
                (if *truth { "True" } else { "False" }.into(), Some(u8::from(*truth).to_string()))
            }
            Json::Number(number) => {
                (number.clone(), Some(number.trim_end_matches(".0").to_owned()))
            }
            _ => return Err(format!("the label {key} must be a string, a number or a boolean")),
        };
        if !keys.insert(key.clone()) || amount.is_some_and(|amount| !amounts.insert(amount)) {
            return Err(format!("the label {key} is there twice"));
        }
        let option = Alternative::new(key, printed, None);
        let value = serde_json::from_str(&label.to_string()).unwrap_or(option.value.clone());
        options.push(Alternative { value, ..option });
    }
    Ok(options)
}

fn levels(criteria: Option<&Json>) -> Result<Vec<Alternative>, String> {
    let level = |(number, level): (usize, &Json)| Alternative {
        description: Some(level.text()),
        ..Alternative::new(number.to_string(), format!("level {number}"), None)
    };
    match criteria {
        Some(Json::List(levels)) if levels.contains(&Json::Null) => {
            Err("a level is null; describe each".into())
        }
        Some(Json::List(levels)) if !levels.is_empty() => {
            Ok(levels.iter().enumerate().map(level).collect())
        }
        _ => Err("a score needs `criteria`: a list of levels, the lowest first".into()),
    }
}

fn sides(criteria: Option<&Json>, labels: Option<&Json>) -> Result<Vec<Alternative>, String> {
    const KEYS: [&str; 2] = ["false", "true"];
    let is_side = |key: &String| KEYS.iter().any(|side| key.eq_ignore_ascii_case(side));
    let described = match criteria {
        None => &IndexMap::new(),
        Some(Json::Object(described)) if described.keys().all(is_side) => described,
        _ => return Err("a noul's `criteria` may only describe `true` and `false`".into()),
    };
    let words = KEYS.map(|key| match labels {
        None => Some(key),
        Some(Json::Object(named))
            if named.len() == 2
                && let Some(Json::Text(word)) = named.get(key) =>
        {
            Some(word.trim()).filter(|word| !word.is_empty())
        }
        _ => None,
    });
    let side = |(key, word): (&str, &str)| {
        let description = described.iter().rfind(|(written, _)| written.eq_ignore_ascii_case(key));
        Alternative::new(key.into(), word.into(), description.map(|it| it.1))
    };
    match words {
        [Some(no), Some(yes)] if no != yes => {
            Ok(KEYS.into_iter().zip([no, yes]).map(side).collect())
        }
        _ => Err("`labels` must give `false` and `true` two different words".into()),
    }
}

fn order(given: Option<&Json>, count: usize) -> Result<Vec<usize>, String> {
    let order = match given {
        None => return Ok((0..count).collect()),
        Some(Json::List(slots)) => slots.iter().map(Json::count).collect::<Option<Vec<_>>>(),
        Some(_) => None,
    };
    let is_permutation = |order: &Vec<usize>| {
        order.len() == count
            && HashSet::<_>::from_iter(order.iter().filter(|it| **it < count)).len() == count
    };
    order
        .filter(is_permutation)
        .ok_or(format!("`option_order` must have each of 0 to {} once", count - 1))
}
