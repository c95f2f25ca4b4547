//! Predictions by a runtime and by its tools.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use serde::Deserialize;
use serde_json::{Value, json};

use super::decision::assessment;
use super::{DecideError, Decider, Prediction, Purpose, Questions, Request, State};
use crate::agent::LoadedAgent;
use crate::host::Stubs;
use crate::{Read, Result, Runtime, ToolError};

/// How long a tool waits for an engine to load, before it is stopped and run again afterwards.
const PATIENCE: Duration = Duration::from_secs(3);

/// The decider of a runtime that is given none.
pub fn usual_decider() -> Decider {
    #[cfg(feature = "local")]
    return Decider::laya(super::Laya::published(crate::model::Hub::from_env()));
    #[cfg(not(feature = "local"))]
    Decider::default()
}

/// What has been predicted in a turn, by each request's digest. A plan that is made again, after a
/// yes or a conflict, gets the same answers.
#[derive(Clone, Default)]
pub(crate) struct Predictions(Arc<Mutex<BTreeMap<String, Value>>>);

impl Predictions {
    pub fn known(&self) -> MutexGuard<'_, BTreeMap<String, Value>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// One agent's means to predict.
#[derive(Clone)]
pub(crate) struct Predictor {
    decider: Decider,
    predictions: Predictions,
    stubs: Option<Arc<dyn Stubs>>,
}

impl Predictor {
    fn recalled(&self, digest: &str) -> Option<Result<Prediction, DecideError>> {
        let known = self.predictions.known().get(digest).cloned().map(Ok);
        match known.or_else(|| self.stubs.as_ref()?.prediction(digest))? {
            Ok(kept) => Prediction::deserialize(kept).ok().map(Ok),
            Err(fault) => Some(Err(DecideError::Engine(fault))),
        }
    }

    /// Does the one-off work that this request needs.
    pub async fn prepare(&self, request: &Request) -> Result<(), DecideError> {
        match self.recalled(&request.digest()) {
            Some(outcome) => outcome.map(drop),
            None => self.decider.prepare(request).await,
        }
    }

    pub async fn answer(&self, request: &Request) -> Result<Prediction, DecideError> {
        let digest = request.digest();
        if let Some(outcome) = self.recalled(&digest) {
            return outcome;
        }
        let outcome = self.decider.answer(request).await;
        match (&self.stubs, &outcome) {
            (Some(stubs), Ok(prediction)) => stubs.predicted(&digest, Ok(json!(prediction))),
            (Some(stubs), Err(DecideError::Engine(cause))) => {
                stubs.predicted(&digest, Err(cause.clone()))
            }
            _ => {}
        }
        let prediction = outcome?;
        self.predictions.known().insert(digest, json!(prediction));
        Ok(prediction)
    }
}

impl Runtime {
    /// What answers this runtime's questions. Its model stands in if Laya's weights cannot be had.
    pub fn decider(&self) -> Decider {
        self.settings().decider.clone().or_chat(self.model().clone())
    }

    pub(crate) fn predictor(&self, agent: &LoadedAgent, predictions: Predictions) -> Predictor {
        let decider = self.settings().decider.clone().or_chat(self.model_of(agent).clone());
        Predictor { decider, predictions, stubs: self.settings().hosting.stubs.clone() }
    }
}

impl Read {
    /// Answers typed questions about a state, which the trace shows. A write gets the same answers
    /// when it is planned again on approval.
    pub async fn predict(
        &self,
        state: impl Into<State>,
        questions: impl Into<Questions>,
    ) -> Result<Prediction> {
        self.predict_with(Request::new(state, questions)).await
    }

    /// The same, with a request's controls.
    pub async fn predict_with(&self, request: Request) -> Result<Prediction> {
        let (predictor, request) = (&self.scene.predictor, request.language(self.language()));
        // What is wrong with the engine shows again in its answer.
        if self.scene.may_run_again
            && tokio::time::timeout(PATIENCE, predictor.prepare(&request)).await.is_err()
        {
            self.draft().unprepared = Some(request);
            return Err(ToolError::failed("the engine for decisions is still loading"));
        }
        let prediction = predictor.answer(&request).await?;
        let found = prediction
            .answers
            .iter()
            .map(|(id, it)| assessment(id, Purpose::Tool, &prediction, it));
        let plan = &mut self.draft().plan;
        plan.assessments.extend(found);
        plan.reads.predictions.insert(request.digest(), json!(prediction));
        Ok(prediction)
    }
}
