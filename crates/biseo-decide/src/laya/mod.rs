//! Laya checkpoints as the engine: one encoder pass for each question and window.

mod head;
mod routing;
mod settings;

use std::sync::{Arc, Once};

use biseo_core::model::Warning;
use biseo_core::worded;
use biseo_local::Hub;
use biseo_local::laya::{Checkpoint, CheckpointError, Checkpoints, PUBLISHED, Tokens};

use self::head::Head;
use self::routing::Route;
use self::settings::Settings;
use crate::asked::Asked;
use crate::conclusion::{Examined, Scored};
use crate::reading::CutText;
use crate::{DecideError, Overflow, Prediction, Request, Routing, Sequence, Usage};

/// Laya checkpoints, which run in this process on the CPU. Nothing is read until one is needed.
#[derive(Clone)]
pub struct Laya {
    hub: Hub,
    /// `None` for the published ones.
    named: Option<String>,
    checkpoints: Arc<Checkpoints>,
    notice: Arc<Once>,
}

impl Laya {
    /// The published checkpoints: the English one, and the multilingual one for all other text.
    pub fn published(hub: Hub) -> Self {
        Self::of(hub, None, false)
    }

    /// The checkpoint in a folder or a repository, and any in its subfolder `multilingual`.
    pub fn at(hub: Hub, repo_or_folder: impl Into<String>) -> Self {
        Self::of(hub, Some(repo_or_folder.into()), false)
    }

    /// Computes in 8-bit integers, which is faster and smaller and moves the probabilities a little.
    pub fn quantised(self) -> Self {
        Self::of(self.hub, self.named, true)
    }

    fn of(hub: Hub, named: Option<String>, quantised: bool) -> Self {
        let source = named.clone().unwrap_or(PUBLISHED.into());
        let checkpoints = Arc::new(Checkpoints::new(hub.clone(), source, quantised));
        Self { hub, named, checkpoints, notice: Arc::new(Once::new()) }
    }

    /// Loads the request's checkpoint, or else gives the warning that goes with a substitute.
    pub(crate) async fn load(
        &self,
        request: &Request,
        has_substitute: bool,
    ) -> Result<Option<Warning>, DecideError> {
        match self
            .checkpoints
            .with(Route::of(request)?.subfolder(), request.language, |_, _| ())
            .await
        {
            Err(CheckpointError::Unobtainable(reason))
                if has_substitute && self.named.is_none() =>
            {
                let message = worded!(
                    request.language,
                    "Laya 가중치를 받지 못해서 대화 모델이 대신 답해요. {reason}",
                    "Laya's weights cannot be had, so the chat model answers instead. {reason}"
                );
                self.notice.call_once(|| self.checkpoints.notice(&message));
                Ok(Some(Warning::new("laya_unavailable", message)))
            }
            outcome => Ok(outcome.map(|()| None)?),
        }
    }

    pub(crate) async fn answer(
        &self,
        request: &Request,
        text: String,
        questions: Vec<Asked>,
    ) -> Result<Prediction, DecideError> {
        let (route, request) = (Route::of(request)?, request.clone());
        let answered = self.checkpoints.with(
            route.subfolder(),
            request.language,
            move |checkpoint, is_wanted| {
                let mut prediction = predict(checkpoint, &request, &text, &questions, is_wanted)?;
                prediction.routing = Some(Routing {
                    model: route.model.into(),
                    repo: place(checkpoint),
                    reason: route.reason,
                });
                Ok(prediction)
            },
        );
        answered.await?
    }
}

fn predict(
    checkpoint: &Checkpoint,
    request: &Request,
    text: &str,
    questions: &[Asked],
    is_wanted: &(dyn Fn() -> bool + Sync),
) -> Result<Prediction, DecideError> {
    let (settings, tokenizer) = (Settings::of(checkpoint, request), &checkpoint.tokenizer);
    let as_laya = request.overflow == Overflow::Truncate;
    let cut = |text: &str| {
        if as_laya { tokenizer.cut_as_laya(text) } else { tokenizer.cut(text) }
            .map_err(DecideError::Engine)
    };
    let heads = questions
        .iter()
        .map(|asked| Head::new(asked, tokenizer, &settings, cut)?.checked(asked, request));
    let heads = heads.collect::<Result<Vec<_>, _>>()?;
    let Tokens { ids, places } = cut(text)?;
    let state = CutText { text, places: &places };
    let readings = state.plan(request, questions, &Vec::from_iter(heads.iter().map(Head::room)))?;

    let passes = heads
        .iter()
        .zip(&readings)
        .flat_map(|(head, it)| it.passes().iter().map(|pass| head.with_state(&ids[pass.clone()])));
    let sequences = Vec::from_iter(passes);
    let scores = checkpoint.score(&sequences, is_wanted).map_err(DecideError::Engine)?;
    if !scores.iter().flat_map(|it| &it.logits).all(|logit| logit.is_finite()) {
        return Err(DecideError::Engine(
            "the checkpoint's scores are not numbers; get its weights again".into(),
        ));
    }
    let mut usage = Usage {
        input_tokens: sequences.iter().map(|it| it.tokens.len()).sum(),
        ..Usage::default()
    };
    let (mut passes, mut examined) = (sequences.into_iter().zip(scores), Vec::new());
    for ((asked, head), reading) in questions.iter().zip(heads).zip(readings) {
        let temperature = settings.temperature(asked);
        let passes = passes.by_ref().take(reading.passes().len()).map(|(read, scores)| Scored {
            logits: scores.logits.iter().map(|logit| f64::from(*logit) / temperature).collect(),
            act: Some(scores.act.into()),
            sequence: request.sequences.then_some(Sequence {
                token_ids: read.tokens,
                markers: read.markers,
                logits: scores.logits,
            }),
        });
        usage.options.extend(head.collapse.map(|collapse| (asked.id.clone(), collapse)));
        examined.push(Examined { asked, passes: passes.collect(), reading, cut: head.cut });
    }

    let calibrated = questions.iter().all(|asked| settings.temperature(asked) != 1.0);
    let mut prediction = Prediction::new(format!("laya/{}", place(checkpoint)), calibrated, usage);
    prediction.quantised = checkpoint.quantised;
    if as_laya
        && questions.iter().flat_map(Asked::texts).chain([text]).any(|it| tokenizer.has_control(it))
    {
        let message = request.language.pick(
            "글에 [SEP] 같은 제어 토큰이 있어서 답이 조작될 수 있어요. overflow가 windows나 refuse이면 일반 글자로 읽어요.",
            "The text has a control token such as [SEP], which can steer the answer. With overflow windows or refuse, it is read as text.",
        );
        prediction.warnings.push(Warning::new("control_token", message));
    }
    Ok(prediction.conclude(request, &state, examined))
}

/// A folder goes by its last name, since a server's users read this.
fn place(checkpoint: &Checkpoint) -> String {
    let folder = std::fs::canonicalize(&checkpoint.source).ok();
    let name =
        folder.as_deref().and_then(|it| it.file_name()?.to_str()).unwrap_or(&checkpoint.source);
    format!("{name}/{}", checkpoint.subfolder).trim_end_matches('/').into()
}

impl From<CheckpointError> for DecideError {
    fn from(error: CheckpointError) -> Self {
        match error {
            CheckpointError::Busy(message) => Self::Busy(message),
            CheckpointError::Unobtainable(message) | CheckpointError::Unusable(message) => {
                Self::Engine(message)
            }
        }
    }
}
