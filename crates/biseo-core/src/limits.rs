//! How far one turn may go.

use std::time::Duration;

/// The limits of an agent. Start from [`Limits::default`] and change fields.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// Times that the model is asked in one turn. Default 12.
    pub steps: usize,
    /// Calls in one model reply. Default 32.
    pub calls_per_step: usize,
    /// Times that the very same call runs in one turn. Default 3.
    pub repeats: usize,
    /// Times in a row that unusable output goes back to the model. Default 3.
    pub retries: usize,
    /// The time of one turn, without one-off work such as a download. Default 5 minutes.
    pub turn_time: Duration,
    /// The time of one tool call. Default 1 minute.
    pub tool_time: Duration,
    /// Estimated tokens of history that a model is sent, unless it asks for fewer. Default 32,000.
    pub history_tokens: usize,
    /// Characters of one tool result that a model is sent. Default 20,000.
    pub result_chars: usize,
    /// A plan that changes more existing records than this is always confirmed. Default 3.
    pub unconfirmed_records: usize,
    /// How long an approval waits. Default 7 days.
    pub approval_time: Duration,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            steps: 12,
            calls_per_step: 32,
            repeats: 3,
            retries: 3,
            turn_time: Duration::from_mins(5),
            tool_time: Duration::from_mins(1),
            history_tokens: 32_000,
            result_chars: 20_000,
            unconfirmed_records: 3,
            approval_time: Duration::from_hours(7 * 24),
        }
    }
}
