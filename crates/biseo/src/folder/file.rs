//! What `agent.yaml` may say. The doc comments are the descriptions that editors show.

use std::collections::BTreeMap;
use std::num::NonZeroU32;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value};

/// A Biseo agent.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(rename = "agent.yaml")]
pub(super) struct AgentFile {
    /// The agent's name, under which its data is stored. The default is the folder's name.
    pub name: Option<String>,
    /// What the model is told. `{key}` is replaced by that state key's value, and `{key?}` by nothing if it has none.
    pub instruction: Option<String>,
    /// A model, written as for --model, which overrides it.
    pub model: Option<String>,
    /// What the web UI calls it.
    pub label: Option<Words>,
    /// What it is for. A parent agent's model reads this too.
    pub description: Option<Words>,
    /// Messages that the web UI offers in an empty conversation.
    pub starters: Vec<Words>,
    /// Where its tools come from, and what each may do. Only listed tools are offered.
    pub tools: Vec<SourceFile>,
    /// The kinds of record that it keeps, by name.
    pub collections: BTreeMap<String, CollectionFile>,
    /// What is not asked, cannot be undone, or may happen more than once.
    pub confirmation: ConfirmationFile,
    /// How far one turn may go.
    pub limits: LimitsFile,
    /// Example requests under each tool's name, or the file that has them. The default is examples.yaml.
    #[schemars(extend("type" = ["object", "string"]))]
    pub examples: Option<Value>,
    /// A JSON Schema that every answer follows.
    #[serde(alias = "output")]
    pub output_schema: Option<Map<String, Value>>,
    /// Agents that it may hand a request to: folders, counted from this one, or shipped agents' names.
    pub sub_agents: Vec<String>,
    /// Typed questions that route its messages, watch its conversations or demand a yes for its calls.
    pub decisions: BTreeMap<String, DecisionFile>,
    /// Adds the tools remember, recall and forget.
    pub memory: bool,
    /// Adds the tool search_documents, with these files and folders (Markdown, text, PDF, DOCX, HWPX) and those that are added later.
    pub documents: Option<Vec<String>>,
    /// Words of the documents, each with what people say instead: `remote work: [wfh, home office]`.
    pub synonyms: BTreeMap<String, Vec<String>>,
}

/// One text for both languages, or one for each.
#[derive(Deserialize, JsonSchema)]
#[serde(untagged, deny_unknown_fields, expecting = "expected a text, or both `ko:` and `en:`")]
pub(super) enum Words {
    Same(String),
    Each { ko: String, en: String },
}

impl Words {
    /// Korean and English.
    pub fn both(&self) -> (&str, &str) {
        match self {
            Self::Same(text) => (text, text),
            Self::Each { ko, en } => (ko, en),
        }
    }
}

/// One of `python`, `mcp` and `openapi`, with the tools that are taken from it.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(rename = "Source")]
pub(super) struct SourceFile {
    /// A Python file in this folder.
    pub python: Option<String>,
    /// An MCP server.
    #[cfg(feature = "mcp")]
    pub mcp: Option<crate::source::McpServer>,
    /// A service with an OpenAPI document.
    #[cfg(feature = "openapi")]
    pub openapi: Option<crate::source::OpenApiService>,
    /// Tools that only read, and keep notes in state. They run without asking.
    pub read: Vec<String>,
    /// Tools that change this agent's records and nothing else. They are previewed, and can be undone.
    pub write: Vec<String>,
    /// Tools that change the outside world. They run once, after a yes.
    pub action: Vec<String>,
    /// Arguments that the model does not see, and what they are filled with: `employee_id: user`.
    pub bind: BTreeMap<String, Bound>,
    /// Actions that may be sent again with the same key when their outcome is unknown.
    pub idempotent: Vec<String>,
    /// Tools that read and change every user's records. The trace says so.
    pub all_users: Vec<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(super) enum Bound {
    /// The name of the user who is asking.
    User,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(rename = "Confirmation")]
pub(super) struct ConfirmationFile {
    /// Tools that take effect without asking. A change to many existing records still asks.
    pub skip: Vec<String>,
    /// Tools whose receipts cannot be undone.
    pub no_undo: Vec<String>,
    /// How often a tool may take effect in one request, instead of once.
    pub calls_per_request: BTreeMap<String, NonZeroU32>,
}

/// A question, with one of `route`, `watch` and `confirm`.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "Decision")]
pub(super) struct DecisionFile {
    /// choice (one of the labels), score (a place among levels) or noul (yes or no).
    #[schemars(extend("enum" = ["choice", "score", "noul"]))]
    pub r#type: String,
    /// The question.
    pub instructions: String,
    /// A choice's labels with their descriptions, or a score's levels, the lowest first.
    pub criteria: Option<Value>,
    /// The sub-agent that gets the message, for each answer. With any other, this agent keeps it.
    pub route: Option<BTreeMap<String, String>>,
    /// The role that is notified of a conversation.
    pub watch: Option<String>,
    /// The writes and actions whose calls it may hold for a yes.
    pub confirm: Option<Vec<String>>,
    /// The labels or levels at which it flags a conversation or a call. The default is a noul's yes.
    pub when: Option<Vec<Value>>,
    /// The probability that an outcome needs, or else a person decides. Default 0.7.
    #[schemars(range(min = 0.5, max = 1))]
    pub min_confidence: Option<f64>,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(rename = "Collection")]
pub(super) struct CollectionFile {
    /// Each field and its type: text, integer, number, boolean, date, time, list, object, or a list of the allowed values. A name that ends in ? is optional.
    #[schemars(with = "Option<BTreeMap<String, FieldType>>")]
    pub fields: Option<Map<String, Value>>,
    /// A record's JSON Schema, instead of `fields`.
    pub schema: Option<Map<String, Value>>,
    /// Whose records they are.
    pub scope: ScopeFile,
    /// Who else reads.
    pub readers: Vec<GrantFile>,
    /// Who else reads and writes. In a shared collection, only they write.
    pub writers: Vec<GrantFile>,
    /// Users may import files with their own rights, which skips every rule in the tools. Otherwise only an administrator imports.
    pub users_may_import: bool,
    /// The field that names the user whose personal data a record is, if not whoever made it.
    pub about: Option<String>,
    /// Fields to index.
    pub index: Vec<String>,
    /// How previews word the collection's name, its fields and their allowed values.
    pub labels: BTreeMap<String, Words>,
}

#[derive(JsonSchema)]
#[schemars(untagged, inline)]
#[expect(dead_code, reason = "only its schema is used")]
enum FieldType {
    Named(#[schemars(extend("enum" = super::collections::TYPES))] String),
    OneOf(Vec<String>),
}

#[derive(Clone, Copy, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(rename = "Scope")]
pub(super) enum ScopeFile {
    /// A record belongs to the user who made it.
    #[default]
    User,
    /// A record is seen only in the conversation that made it.
    Session,
    /// Everyone reads every record.
    Shared,
}

#[derive(Deserialize, JsonSchema)]
#[serde(untagged, deny_unknown_fields, expecting = "expected `{role: NAME}` or `{field: NAME}`")]
#[schemars(rename = "Grant")]
pub(super) enum GrantFile {
    /// Every user with this role.
    Role { role: String },
    /// The users whom this field of the record names.
    Field { field: String },
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(rename = "Limits")]
pub(super) struct LimitsFile {
    /// Times that the model is asked in one turn. Default 12.
    pub steps: Option<NonZeroU32>,
    /// Calls in one model reply. Default 32.
    pub calls_per_step: Option<NonZeroU32>,
    /// Times that the very same call runs in one turn. Default 3.
    pub repeats: Option<NonZeroU32>,
    /// Times in a row that unusable output goes back to the model. Default 3.
    pub retries: Option<u16>,
    /// The time of one turn. Default 300.
    pub turn_seconds: Option<NonZeroU32>,
    /// The time of one tool call. Default 60.
    pub tool_seconds: Option<NonZeroU32>,
    /// Estimated tokens of history that the model is sent. Default 32000.
    pub history_tokens: Option<NonZeroU32>,
    /// Characters of one tool result that the model is sent. Default 20000.
    pub result_chars: Option<NonZeroU32>,
    /// A change to more existing records than this is always confirmed. Default 3.
    pub unconfirmed_records: Option<u16>,
    /// How long an approval waits. Default 168.
    pub approval_hours: Option<NonZeroU32>,
}
