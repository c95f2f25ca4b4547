//! The default model: the matcher, and the chat model for what it leaves.

use std::fmt;
use std::sync::Arc;

use async_trait::async_trait;
use biseo_core::memory::Embedder;
use biseo_core::model::{Message, Model, ModelError, ModelRequest, ModelTurn, OnText, Scorer};
use biseo_when::Language;

use crate::mechanism::Mechanism;
use crate::{ChatModel, Hub, Matcher};

/// The matcher and, where it abstains, another model: by default a chat model, which is downloaded
/// only when first needed.
///
/// [`ModelTurn::model`] says which of them spoke.
pub struct Local {
    name: String,
    matcher: Box<dyn FirstStage>,
    next: Box<dyn Model>,
    /// The second stage is small, and needs the matcher's help more than the other way round.
    is_embedded: bool,
}

#[async_trait]
pub(crate) trait FirstStage: Model {
    /// The tools that the user's newest message may be for, if it can tell.
    async fn shortlist(&self, request: &ModelRequest) -> Option<Vec<String>>;
}

pub(crate) fn named_chat_model() -> Option<String> {
    std::env::var("BISEO_CHAT_MODEL").ok().filter(|name| !name.is_empty())
}

impl Local {
    /// The chat model is the repository or folder in `BISEO_CHAT_MODEL`, or else Qwen3-1.7B or,
    /// where the hub refuses that, SmolLM2-1.7B-Instruct. Nothing is read until it is prepared.
    pub fn new(hub: Hub) -> Self {
        let chat = match named_chat_model() {
            Some(named) => ChatModel::new(hub.clone(), named),
            None => ChatModel::default_model(hub.clone()),
        };
        Self { name: "local".into(), ..Matcher::new(hub).then(chat) }
    }

    async fn first(&self, request: &ModelRequest) -> Result<ModelTurn, ModelError> {
        // Only the model that has asked a question knows what the answer is for.
        if let [.., Message::Assistant(reply), Message::User { .. }] = &request.messages[..]
            && !self.is_embedded
            && reply.model != biseo_core::history::CODE
            && reply.text.contains(['?', '？'])
        {
            return Err(ModelError::Abstained("it answers the other model's question".into()));
        }
        self.matcher.respond(request, &|_| {}).await
    }
}

impl Matcher {
    /// This matcher in front of another model, which is asked only what the matcher leaves.
    pub fn then(self, next: impl Model + 'static) -> Local {
        let name = format!("matcher+{}", next.name());
        let is_embedded = next.name().starts_with("local/");
        let matcher = Box::new(if is_embedded { self } else { self.cautious() });
        Local { name, matcher, next: Box::new(next), is_embedded }
    }
}

impl fmt::Debug for Local {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Local").field("name", &self.name).finish_non_exhaustive()
    }
}

#[async_trait]
impl Model for Local {
    fn name(&self) -> &str {
        &self.name
    }

    fn history_tokens(&self) -> Option<usize> {
        self.next.history_tokens()
    }

    fn embedder(&self) -> Option<Arc<dyn Embedder>> {
        self.matcher.embedder()
    }

    fn scorer(&self) -> Option<Arc<dyn Scorer>> {
        self.next.scorer()
    }

    async fn prepare(&self, request: &ModelRequest) -> Result<(), ModelError> {
        // Before anyone has asked, nothing says that the chat model will be needed.
        if request.messages.is_empty() {
            return self.matcher.prepare(request).await;
        }
        let mut verdict = self.first(request).await;
        if verdict == Err(ModelError::NotReady) {
            self.matcher.prepare(request).await?;
            verdict = self.first(request).await;
        }
        if !matches!(verdict, Err(ModelError::Abstained(_))) {
            return Ok(());
        }
        self.next.prepare(request).await.map_err(|error| match error {
            ModelError::Failed(reason) if self.is_embedded => {
                ModelError::Failed(not_understood(request.language, &reason))
            }
            other => other,
        })
    }

    async fn respond(
        &self,
        request: &ModelRequest,
        on_text: OnText<'_>,
    ) -> Result<ModelTurn, ModelError> {
        match self.first(request).await {
            Err(ModelError::Abstained(_)) if self.is_embedded && Mechanism::Shortlist.is_on() => {
                let mut narrowed = request.clone();
                narrowed.shortlist = self.matcher.shortlist(request).await;
                self.next.respond(&narrowed, on_text).await
            }
            Err(ModelError::Abstained(_)) => self.next.respond(request, on_text).await,
            outcome => outcome,
        }
    }
}

fn not_understood(language: Language, reason: &str) -> String {
    language.pick(
        format!("요청을 이해하지 못했어요. 더 간단히 다시 말씀해 주세요. 이런 요청은 대화 모델이 있어야 해요. {reason}"),
        format!("I did not understand the request. Please say it more simply; as it stands, it needs the chat model. {reason}"),
    )
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicBool, Ordering};

    use super::*;

    /// Gives `answer` once it is prepared. Preparing fails with `unavailable`, if that is set.
    struct Stage {
        is_ready: AtomicBool,
        unavailable: Option<&'static str>,
        answer: Result<&'static str, ModelError>,
    }

    #[async_trait]
    impl Model for Stage {
        fn name(&self) -> &str {
            "stage"
        }

        async fn prepare(&self, _: &ModelRequest) -> Result<(), ModelError> {
            self.is_ready.store(self.unavailable.is_none(), Ordering::Relaxed);
            self.unavailable.map_or(Ok(()), |reason| Err(ModelError::Failed(reason.into())))
        }

        async fn respond(&self, _: &ModelRequest, _: OnText<'_>) -> Result<ModelTurn, ModelError> {
            if !self.is_ready.load(Ordering::Relaxed) {
                return Err(ModelError::NotReady);
            }
            Ok(ModelTurn::new(self.answer.clone()?, "", Vec::new()))
        }
    }

    #[async_trait]
    impl FirstStage for Stage {
        async fn shortlist(&self, _: &ModelRequest) -> Option<Vec<String>> {
            None
        }
    }

    fn local(matched: Result<&'static str, ModelError>, no_chat: Option<&'static str>) -> Local {
        let stage =
            |answer, unavailable| Box::new(Stage { is_ready: false.into(), unavailable, answer });
        let (matcher, next) = (stage(matched, None), stage(Ok("local/chat"), no_chat));
        Local { name: "local".into(), matcher, next, is_embedded: true }
    }

    fn request() -> ModelRequest {
        let mut request = ModelRequest::new("2026-07-08T09:00:00Z[UTC]".parse().unwrap());
        request.messages.push(Message::user("Hello", ""));
        request
    }

    /// Who speaks after a single `prepare`.
    async fn speaker(local: &Local, request: &ModelRequest) -> Result<String, ModelError> {
        local.prepare(request).await?;
        Ok(local.respond(request, &|_| {}).await?.model)
    }

    #[tokio::test]
    async fn the_chat_model_is_fetched_only_when_the_matcher_abstains() {
        let matching = local(Ok("matcher"), Some("must not be fetched"));
        assert_eq!(matching.respond(&request(), &|_| {}).await, Err(ModelError::NotReady));
        assert_eq!(speaker(&matching, &request()).await.unwrap(), "matcher");

        let abstaining = local(Err(ModelError::Abstained("".into())), None);
        assert_eq!(speaker(&abstaining, &request()).await.unwrap(), "local/chat");
    }

    #[tokio::test]
    async fn a_remote_model_gets_the_answer_to_its_own_question() {
        let front = Local { is_embedded: false, ..local(Ok("matcher"), None) };
        for (asker, expected) in [("remote", "local/chat"), ("code", "matcher")] {
            let mut request = request();
            request
                .messages
                .insert(0, Message::Assistant(ModelTurn::new(asker, "When?", Vec::new())));
            assert_eq!(speaker(&front, &request).await.unwrap(), expected);
        }
    }

    #[tokio::test]
    async fn warming_up_fetches_no_chat_model() {
        let (local, mut request) =
            (local(Err(ModelError::Abstained("".into())), Some("fetched")), request());
        request.messages.clear();
        assert_eq!(local.prepare(&request).await, Ok(()));
        assert_eq!(
            local.matcher.respond(&request, &|_| {}).await,
            Err(ModelError::Abstained("".into()))
        );
    }

    #[tokio::test]
    async fn without_a_chat_model_the_user_is_told_in_their_language() {
        let (local, mut request) =
            (local(Err(ModelError::Abstained("".into())), Some("REASON")), request());
        for (language, words) in
            [(Language::English, "did not understand"), (Language::Korean, "이해하지 못했어요")]
        {
            request.language = language;
            let message = speaker(&local, &request).await.unwrap_err().to_string();
            assert!(message.contains(words) && message.ends_with("REASON"), "{message}");
        }
    }
}
