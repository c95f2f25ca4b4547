//! From an engine's scores to the answers, and to what must be said about them (P10).

use biseo_core::model::Warning;
use biseo_core::worded;

use crate::answer::rounded;
use crate::asked::{Asked, Kind};
use crate::reading::{CutText, Reading};
use crate::{
    Abstention, Act, Answer, Finding, Prediction, QuestionCut, Request, Sequence, Usage, Window,
};

/// What an engine made of one pass over one question.
#[derive(Default)]
pub(crate) struct Scored {
    /// One for each slot, at its temperature.
    pub logits: Vec<f64>,
    pub act: Option<f64>,
    pub sequence: Option<Sequence>,
}

/// One question, with all its passes.
pub(crate) struct Examined<'a> {
    pub asked: &'a Asked,
    pub reading: Reading,
    pub passes: Vec<Scored>,
    pub cut: Option<QuestionCut>,
}

impl Prediction {
    pub(crate) fn new(engine: String, calibrated: bool, usage: Usage) -> Self {
        let (answers, quantised, routing, warnings, state_text) = Default::default();
        Self { answers, usage, engine, calibrated, quantised, routing, warnings, state_text }
    }

    /// Adds the answers, and all that follows from them.
    pub(crate) fn conclude(
        mut self,
        request: &Request,
        state: &CutText<'_>,
        all: Vec<Examined<'_>>,
    ) -> Self {
        self.usage.state_tokens = state.places.len();
        for examined in all {
            let id = examined.asked.id.clone();
            match &examined.reading {
                Reading::Whole(_) => {}
                Reading::Windows(windows) => self.usage.windows = Some(windows.len()),
                Reading::Truncated { dropped, .. } => {
                    self.usage.state_tokens_dropped =
                        self.usage.state_tokens_dropped.max(dropped.len());
                    self.usage.truncated_questions.push(id.clone());
                    self.usage.truncated = true;
                }
            }
            self.answers.insert(id, examined.answer(request, state));
        }
        let names_a_part = self.usage.truncated || self.usage.windows.is_some();
        let is_string = matches!(request.state.0, crate::json::Json::Text(_));
        self.state_text = (names_a_part && !is_string).then(|| state.text.into());
        self.warn(request);
        self
    }

    fn warn(&mut self, request: &Request) {
        let those = |holds: fn(&Answer) -> bool| {
            let ids =
                Vec::from_iter(self.answers.iter().filter(|it| holds(it.1)).map(|it| &**it.0));
            Some(ids.join(", ")).filter(|ids| !ids.is_empty())
        };
        let (language, engine) = (request.language, &self.engine);
        let ignored = Some(request.ignored().join(", ")).filter(|keys| !keys.is_empty());
        let warnings = [
            ("unknown_key", ignored.map(|keys| worded!(language, "모르는 항목은 무시했어요: {keys}", "These keys are unknown, and were ignored: {keys}"))),
            ("not_calibrated", (!self.calibrated).then(|| worded!(
                language,
                "{engine}의 확률은 보정되지 않았어요. 0.9가 열에 아홉은 맞는다는 뜻은 아니에요.",
                "The probabilities of {engine} are not calibrated: 0.9 does not mean right nine times in ten."
            ))),
            ("state_truncated", those(|it| it.truncated).map(|ids| worded!(
                language,
                "이 답은 내용의 일부만 읽고 나왔어요: {ids}",
                "These answers saw only part of the state: {ids}"
            ))),
            ("question_cut", those(|it| it.question_cut.is_some()).map(|ids| worded!(
                language,
                "이 질문은 끝까지 읽지 못했어요: {ids}. 질문이나 선택지를 줄이거나 head_max_len을 늘려 주세요.",
                "These questions were not read whole: {ids}. Shorten them or their options, or raise head_max_len."
            ))),
        ];
        self.warnings.extend(
            warnings.into_iter().filter_map(|(code, text)| Some(Warning::new(code, text?))),
        );
    }
}

impl Examined<'_> {
    fn answer(mut self, request: &Request, state: &CutText<'_>) -> Answer {
        let asked = self.asked;
        let shares =
            Vec::from_iter(self.passes.iter().map(|pass| probabilities(asked, &pass.logits)));
        // One window that says yes settles a noul. Otherwise the surest one decides.
        let weight = |it: &Vec<f64>| it[if asked.kind == Kind::Noul { 1 } else { greatest(it) }];
        let index = greatest(&Vec::from_iter(shares.iter().map(weight)));
        let agreeing = shares.iter().filter(|it| greatest(it) == greatest(&shares[index])).count();
        let (count, shares, pass) = (shares.len(), &shares[index], self.passes.swap_remove(index));

        let (answer_confidence, threshold) =
            (rounded(shares[greatest(shares)]), request.threshold(asked));
        let low_confidence = threshold.is_some_and(|least| answer_confidence < least);
        let (dropped, window) = match &self.reading {
            Reading::Whole(_) => (None, None),
            Reading::Truncated { dropped, .. } => (Some(state.part(dropped)), None),
            Reading::Windows(all) => {
                (None, Some(Window { index, count, agreeing, part: state.part(&all[index]) }))
            }
        };
        Answer {
            finding: finding(asked, shares),
            confidence: if asked.kind == Kind::Noul {
                answer_confidence
            } else {
                rounded(certainty(shares))
            },
            answer_confidence,
            action: pass.act.map(|act| Act { act_probability: rounded(act) }),
            abstention: threshold
                .map(|_| if low_confidence { Abstention::Abstained } else { Abstention::Passed }),
            abstention_threshold: threshold,
            low_confidence,
            truncated: dropped.is_some(),
            dropped,
            window,
            question_cut: self.cut,
            sequence: pass.sequence,
        }
    }
}

/// The softmax of the slots' logits, in the caller's order.
fn probabilities(asked: &Asked, logits: &[f64]) -> Vec<f64> {
    let (peak, mut shares) = (logits[greatest(logits)], vec![0.0; logits.len()]);
    let total: f64 = logits.iter().map(|logit| (logit - peak).exp()).sum();
    asked
        .order
        .iter()
        .zip(logits)
        .for_each(|(option, logit)| shares[*option] = (logit - peak).exp() / total);
    shares
}

fn finding(asked: &Asked, shares: &[f64]) -> Finding {
    let keys = || asked.options.iter().map(|option| option.key.clone());
    let probabilities = keys().zip(shares.iter().copied().map(rounded)).collect();
    match asked.kind {
        Kind::Choice => {
            Finding::Choice { choice: asked.options[greatest(shares)].value.clone(), probabilities }
        }
        Kind::Score => Finding::Score {
            score: rounded(
                shares.iter().enumerate().map(|(level, share)| level as f64 * share).sum(),
            ),
            legend: keys()
                .zip(asked.options.iter().map(|it| it.description.clone().unwrap_or_default()))
                .collect(),
            probabilities,
        },
        Kind::Noul => Finding::Noul { noul: rounded(shares[1]) },
    }
}

fn certainty(shares: &[f64]) -> f64 {
    let entropy = -shares.iter().map(|share| share * share.max(1e-12).ln()).sum::<f64>();
    if shares.len() < 2 {
        1.0
    } else {
        (1.0 - entropy / (shares.len() as f64).ln()).clamp(0.0, 1.0)
    }
}

/// The place of the first of the greatest numbers.
fn greatest(numbers: &[f64]) -> usize {
    (0..numbers.len()).rev().max_by(|a, b| numbers[*a].total_cmp(&numbers[*b])).unwrap_or(0)
}
