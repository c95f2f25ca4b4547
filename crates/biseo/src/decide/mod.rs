//! Typed decisions: which of these, how much, yes or no. They take one pass of a model, and no conversation.

mod decision;
pub(crate) mod predicting;

pub use biseo_core::assessment::{Assessment, Purpose, Ruling};
#[cfg(feature = "local")]
pub use biseo_decide::Laya;
pub use biseo_decide::{
    Abstention, Act, Answer, Collapse, DecideError, Decider, Finding, Overflow, Part, Prediction,
    Question, QuestionCut, Questions, Request, Routing, Sequence, State, Usage, Window,
};

pub use self::decision::Decision;
pub(crate) use self::decision::Job;
pub(crate) use self::predicting::{Predictions, Predictor, usual_decider};
