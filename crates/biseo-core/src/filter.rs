//! Which records a query is about, as data that a store can run and repeat.

use std::cmp::Ordering;
use std::collections::BTreeSet;

use jiff::civil::Date;
use serde::Serialize;
use serde_json::Value;

use crate::index::Span;
use crate::record::Row;
use crate::text::{fold, is_blank, plain, stored_form};

/// Conditions that a record must all meet.
///
/// A value that is `None` or blank adds no condition, so optional arguments can be passed
/// straight in. A filter with no condition finds everything, and may not update or delete.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Filter {
    conditions: Vec<Condition>,
}

impl Filter {
    /// A filter with no condition yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// The record has this id.
    pub fn id(self, id: impl Serialize) -> Self {
        self.given(id, |id| Condition::Ids([plain(&id).trim().to_owned()].into()))
    }

    /// The record has one of these ids. An empty list finds nothing.
    pub fn ids(self, ids: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.with(Condition::Ids(ids.into_iter().map(Into::into).collect()))
    }

    /// The field equals the value.
    pub fn equals(self, field: &str, value: impl Serialize) -> Self {
        self.compare(field, Comparison::Equal, value)
    }

    /// The field is the value or greater. ISO dates and times order as text.
    pub fn at_least(self, field: &str, value: impl Serialize) -> Self {
        self.compare(field, Comparison::AtLeast, value)
    }

    /// The field is the value or less.
    pub fn at_most(self, field: &str, value: impl Serialize) -> Self {
        self.compare(field, Comparison::AtMost, value)
    }

    /// The field's text contains this text, literally, in any letter case and Unicode form.
    pub fn contains(self, field: &str, text: impl Serialize) -> Self {
        self.given(text, |text| {
            Condition::Contains(field.into(), [fold(plain(&text).trim())].into())
        })
    }

    /// The field's text [contains](Self::contains) one of these. A list with only blanks finds nothing.
    pub fn contains_any(
        self,
        field: &str,
        texts: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Self {
        let parts = texts.into_iter().map(|text| fold(text.as_ref().trim()));
        self.with(Condition::Contains(field.into(), parts.filter(|it| !is_blank(it)).collect()))
    }

    /// The field is this text, or a list that holds it.
    pub fn includes(self, field: &str, item: impl Serialize) -> Self {
        self.given(item, |item| Condition::Includes(field.into(), [plain(&item)].into()))
    }

    /// The field is one of these texts, or a list that holds one. An empty list finds nothing.
    pub fn includes_any(
        self,
        field: &str,
        items: impl IntoIterator<Item = impl Into<String>>,
    ) -> Self {
        let items = items.into_iter().map(|item| plain(&stored_form(item.into().into())));
        self.with(Condition::Includes(field.into(), items.collect()))
    }

    /// One of these users made the record. An empty list finds nothing.
    pub fn owned_by(self, users: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.with(Condition::Owner(users.into_iter().map(Into::into).collect()))
    }

    /// The record's span touches the days from `first` to `last`. `None` is an open end.
    pub fn during(
        self,
        span: &Span,
        first: impl Into<Option<Date>>,
        last: impl Into<Option<Date>>,
    ) -> Self {
        let day = |day: Option<Date>, open: &str| day.map_or(open.into(), |it| it.to_string());
        let (first, last) = (day(first.into(), ""), day(last.into(), crate::index::NO_END));
        self.with(Condition::During(span.clone(), first, last))
    }

    /// The record has this field.
    pub fn has(self, field: &str) -> Self {
        self.with(Condition::Has(field.into()))
    }

    /// The record passes at least one of the filters. One with no condition lets everything pass.
    pub fn any(self, filters: impl IntoIterator<Item = Filter>) -> Self {
        let filters: Vec<_> = filters.into_iter().collect();
        if filters.iter().any(Filter::is_empty) {
            return self;
        }
        self.with(Condition::Any(filters.into_iter().map(|f| f.conditions).collect()))
    }

    /// Whether there is no condition.
    pub fn is_empty(&self) -> bool {
        self.conditions.is_empty()
    }

    fn compare(self, field: &str, comparison: Comparison, value: impl Serialize) -> Self {
        self.given(value, |value| Condition::Compare(field.into(), comparison, value))
    }

    fn given(self, value: impl Serialize, condition: impl FnOnce(Value) -> Condition) -> Self {
        match serde_json::to_value(value) {
            Ok(Value::Null) => self,
            Ok(Value::String(text)) if is_blank(&text) => self,
            Ok(value) => self.with(condition(stored_form(value))),
            // No record holds a value that is not JSON.
            Err(_) => self.with(Condition::Ids(BTreeSet::new())),
        }
    }

    fn with(mut self, condition: Condition) -> Self {
        self.conditions.push(condition);
        self
    }
}

#[doc(hidden)]
impl From<Filter> for Vec<Condition> {
    fn from(filter: Filter) -> Self {
        filter.conditions
    }
}

/// One test of a record. [`Condition::holds`] defines it, and every store must agree.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub enum Condition {
    /// Its id is one of these.
    Ids(BTreeSet<String>),
    /// It belongs to one of these users.
    Owner(BTreeSet<String>),
    /// It was made in this session.
    Session(String),
    /// A field compares so with a text, number or boolean of the same type.
    Compare(String, Comparison, Value),
    /// A text field, folded, contains one of these folded texts.
    Contains(String, BTreeSet<String>),
    /// A field is one of these texts, or a list that holds one.
    Includes(String, BTreeSet<String>),
    /// Its span touches the days from the first to the last.
    During(Span, String, String),
    /// A field is present.
    Has(String),
    /// All the conditions of at least one group hold.
    Any(Vec<Vec<Condition>>),
}

/// How a field is compared with a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Comparison {
    /// `=`
    Equal,
    /// `>=`
    AtLeast,
    /// `<=`
    AtMost,
}

impl Condition {
    /// Whether a row passes.
    pub fn holds(&self, row: &Row) -> bool {
        let field = |name: &str| row.fields.get(name).unwrap_or(&Value::Null);
        match self {
            Self::Ids(ids) => ids.contains(&row.id),
            Self::Owner(users) => users.contains(&row.owner),
            Self::Session(session) => row.session == *session,
            Self::Compare(name, comparison, value) => {
                order(field(name), value).is_some_and(|order| match comparison {
                    Comparison::Equal => order.is_eq(),
                    Comparison::AtLeast => order.is_ge(),
                    Comparison::AtMost => order.is_le(),
                })
            }
            Self::Contains(name, parts) => {
                field(name).as_str().is_some_and(|text| crate::text::contains_any(text, parts))
            }
            Self::Includes(name, wanted) => (crate::index::items(field(name)).iter())
                .any(|item| item.as_str().is_some_and(|item| wanted.contains(item))),
            Self::During(span, first, last) => (span.of(&row.fields))
                .is_some_and(|(since, until)| since <= last.as_str() && until >= first.as_str()),
            Self::Has(name) => !field(name).is_null(),
            Self::Any(groups) => groups.iter().any(|group| all_hold(group, row)),
        }
    }

    /// The names of the fields that it tests.
    pub fn fields(&self) -> Vec<&str> {
        match self {
            Self::Ids(_) | Self::Owner(_) | Self::Session(_) => Vec::new(),
            Self::Compare(name, ..)
            | Self::Contains(name, _)
            | Self::Includes(name, _)
            | Self::Has(name) => vec![name],
            Self::During(span, ..) => span.fields().collect(),
            Self::Any(groups) => groups.iter().flatten().flat_map(Self::fields).collect(),
        }
    }
}

/// Whether a row passes every condition.
pub fn all_hold(conditions: &[Condition], row: &Row) -> bool {
    conditions.iter().all(|condition| condition.holds(row))
}

fn order(left: &Value, right: &Value) -> Option<Ordering> {
    match (left, right) {
        (Value::String(left), Value::String(right)) => Some(left.cmp(right)),
        (Value::Bool(left), Value::Bool(right)) => Some(left.cmp(right)),
        (Value::Number(left), Value::Number(right)) => match (left.as_i64(), right.as_i64()) {
            (Some(left), Some(right)) => Some(left.cmp(&right)),
            _ => left.as_f64()?.partial_cmp(&right.as_f64()?),
        },
        _ => None,
    }
}
