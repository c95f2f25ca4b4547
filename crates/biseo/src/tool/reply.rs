//! What a tool says when it has run.

use biseo_core::plan::{Plan, Sentence};
use serde::Serialize;
use serde_json::Value;

use crate::{Result, ToolError, Warning};

/// A tool's result for the model, and its words for the user.
#[derive(Clone, Debug, Default)]
pub struct Reply {
    result: Option<Result<Value, String>>,
    sentence: Option<Sentence>,
    summary: Option<String>,
    warnings: Vec<Warning>,
}

impl Reply {
    /// Ends the turn with this sentence, which saves a model call. For a write it is said only
    /// after the commit, so it cannot be false.
    pub fn say(sentence: impl Into<String>) -> Self {
        Self {
            sentence: Some(Sentence { text: sentence.into(), ends_turn: true }),
            ..Self::default()
        }
    }

    /// Goes back to the model, which words the answer or takes its next step. The text is the
    /// reply when the model writes no prose, as the matcher does not.
    pub fn text(text: impl Into<String>) -> Self {
        Self { sentence: Some(Sentence { text: text.into(), ends_turn: false }), ..Self::default() }
    }

    /// Adds the result as data, for the model and for programs.
    pub fn data(mut self, data: impl Serialize) -> Self {
        self.result = Some(serde_json::to_value(data).map_err(|error| error.to_string()));
        self
    }

    /// The change in one line, for its approval and its receipt: "Save lunch on Fri, Jul 10".
    pub fn summary(mut self, summary: impl Into<String>) -> Self {
        self.summary = Some(summary.into());
        self
    }

    /// Adds a warning. It is shown with the preview, and a yes covers only the warnings shown.
    pub fn warning(mut self, code: impl Into<String>, message: impl Into<String>) -> Self {
        self.warnings.push(Warning::new(code, message));
        self
    }

    pub(crate) fn complete(self, plan: &mut Plan) -> Result<()> {
        let result = self.result.transpose();
        let result = result
            .map_err(|error| ToolError::failed(format!("its result is not JSON: {error}")))?;
        plan.result =
            result.unwrap_or_else(|| self.sentence.as_ref().map(|it| it.text.clone()).into());
        plan.sentence = self.sentence;
        plan.summary = self.summary;
        plan.warnings = self.warnings;
        super::context::check_size("its result", &plan.result, MAX_RESULT_BYTES)
    }
}

const MAX_RESULT_BYTES: usize = 16 << 20;

/// What a [`#[tool]`](macro@crate::tool) function may return.
#[diagnostic::on_unimplemented(
    message = "a tool cannot return `{Self}`",
    note = "return a `biseo::Reply` or a type that implements `Serialize`, bare or in a `biseo::Result`"
)]
pub trait IntoReply {
    /// The reply.
    fn into_reply(self) -> Result<Reply>;
}

impl IntoReply for Reply {
    fn into_reply(self) -> Result<Reply> {
        Ok(self)
    }
}

#[diagnostic::do_not_recommend]
impl<T: Serialize> IntoReply for T {
    fn into_reply(self) -> Result<Reply> {
        Ok(Reply::default().data(self))
    }
}
