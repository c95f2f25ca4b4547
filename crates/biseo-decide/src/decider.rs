//! Chooses the engine.

use std::sync::Arc;

use biseo_core::model::Model;

#[cfg(feature = "laya")]
use crate::Laya;
use crate::{DecideError, Prediction, Questions, Request, State, Usage, chat};

/// Answers typed questions about a state. It is cheap to clone, and clones share their weights.
#[derive(Clone, Default)]
pub struct Decider {
    #[cfg(feature = "laya")]
    laya: Option<Laya>,
    chat: Option<Arc<dyn Model>>,
}

impl Decider {
    /// One that runs Laya checkpoints.
    #[cfg(feature = "laya")]
    pub fn laya(laya: Laya) -> Self {
        Self { laya: Some(laya), chat: None }
    }

    /// One that has a chat model score the options.
    pub fn chat(model: impl Model + 'static) -> Self {
        Self::default().or_chat(model)
    }

    /// Asks this chat model, with a warning, when Laya's published weights cannot be had. A
    /// checkpoint that you have named is never replaced, nor is an earlier chat model.
    pub fn or_chat(mut self, model: impl Model + 'static) -> Self {
        self.chat.get_or_insert_with(|| Arc::new(model));
        self
    }

    /// Answers each question. A state that does not fit is read in windows.
    pub async fn predict(
        &self,
        state: impl Into<State>,
        questions: impl Into<Questions>,
    ) -> Result<Prediction, DecideError> {
        self.answer(&Request::new(state, questions)).await
    }

    /// The same, with the request's controls.
    pub async fn answer(&self, request: &Request) -> Result<Prediction, DecideError> {
        let (text, questions) = request.checked()?;
        if questions.is_empty() {
            return Ok(Prediction::new("none".into(), false, Usage::default()));
        }
        let substitute = self.load(request).await?;
        #[cfg(feature = "laya")]
        if let (Some(laya), None) = (&self.laya, &substitute) {
            return laya.answer(request, text, questions).await;
        }
        let mut prediction =
            chat::answer(&**self.chat_model()?, request, &text, &questions).await?;
        prediction.warnings.splice(..0, substitute);
        Ok(prediction)
    }

    /// Does the slow, one-off work that this request would need, such as a download.
    pub async fn prepare(&self, request: &Request) -> Result<(), DecideError> {
        self.load(request).await.map(drop)
    }

    /// Loads the engine. If a chat model stands in for Laya, the warning says so.
    async fn load(
        &self,
        request: &Request,
    ) -> Result<Option<biseo_core::model::Warning>, DecideError> {
        #[cfg(feature = "laya")]
        let substitute = match &self.laya {
            Some(laya) => match laya.load(request, self.chat.is_some()).await? {
                None => return Ok(None),
                warning => warning,
            },
            None => None,
        };
        #[cfg(not(feature = "laya"))]
        let substitute = None;
        if let Some(scorer) = self.chat_model()?.scorer() {
            scorer.prepare(request.language).await?;
        }
        Ok(substitute)
    }

    fn chat_model(&self) -> Result<&Arc<dyn Model>, DecideError> {
        self.chat.as_ref().ok_or_else(|| {
            DecideError::Engine("there is no engine; give a Laya checkpoint or a chat model".into())
        })
    }
}
