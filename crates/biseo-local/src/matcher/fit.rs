//! What was learnt from an agent's examples, and how it reads a request.

use biseo_core::example::Example;
use candle_core::{Device, Result, Tensor};

use super::chain::highest;
use super::derived::completed;
use super::encoder::{Encoded, Encoder};
use super::features::{add_gist, add_meaning, add_spelling, layout};
use super::labels::{After, Labels};
use super::parts::with_whole_dates;
use super::phrasing::Phrasing;
use super::respelling::Speller;
use super::scale::{Scale, Scales};
use super::sentence::Sentence;
use super::training::Course;
use super::weights::Weights;
use crate::mechanism::Mechanism;
use crate::progress::Bar;

/// What each word that would go unread leaves of the confidence.
const PER_STRANGE_WORD: f64 = 0.8;
/// The averaged models are too sure of their intent. This spreads its probability.
const TEMPERATURE: f64 = 2.5;
const MARKINGS: usize = 16;
/// A corrected spelling may be this much less sure than the typed one.
const BENEFIT_OF_RESPELLING: f64 = 0.1;

pub(super) struct Fit {
    labels: Labels,
    phrasing: Phrasing,
    speller: Speller,
    weights: Weights,
    scales: Scales,
}

/// The likeliest meaning of a request.
#[derive(Clone)]
pub(super) struct Reading {
    /// The request, marked as its author would have marked an example.
    pub example: Example,
    /// From zero to one. It ranks readings, but is not a calibrated probability.
    pub confidence: f64,
    /// The likeliest ways to mark it for that intent, with their probabilities.
    pub markings: Vec<(Example, f64)>,
    /// The probability of each intent that competed, whose example has no words.
    pub rivals: Vec<(Example, f64)>,
}

impl std::fmt::Display for Reading {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Example { tool, text, marks, amends, is_hard, refers, .. } = &self.example;
        formatter.write_str(if *amends { "amend " } else { "" })?;
        formatter.write_str(tool.as_deref().unwrap_or(if *is_hard { "hard" } else { "none" }))?;
        refers.iter().try_for_each(|path| write!(formatter, " [{path}^]"))?;
        for mark in marks {
            write!(formatter, " [{} {}]", mark.path, &text[mark.range.clone()])?;
        }
        write!(formatter, ", confidence {:.2}", self.confidence)
    }
}

impl Fit {
    pub(super) fn learn<'a>(
        examples: &[Example],
        encoder: &Encoder,
        start: impl FnOnce(u64) -> Bar<'a>,
    ) -> Result<Self> {
        let (phrasing, speller) = (Phrasing::new(examples), Speller::new(examples));
        let examples = &completed(&Vec::from_iter(examples.iter().map(with_whole_dates)));
        let labels = Labels::new(examples);
        let (weights, scales) =
            Course { examples, labels: &labels, phrasing: &phrasing, speller: &speller }
                .train(encoder, start)?;
        Ok(Self { labels, phrasing, speller, weights, scales })
    }

    /// The reading of the text as it was typed or, unless that is surer, as it was likely meant.
    pub(super) fn read(
        &self,
        text: &str,
        encoder: &Encoder,
        after: After,
    ) -> Result<Option<Reading>> {
        let read = |text| {
            let encoded = encoder.encode(&[text])?.remove(0);
            Result::Ok((self.read_encoded(&Sentence::new(text), &encoded, after), encoded))
        };
        let (typed, encoded) = read(text)?;
        let Some(respelt) = self
            .speller
            .respell(&Sentence::new(text), &encoded)
            .filter(|_| Mechanism::Respelling.is_on())
        else {
            return Ok(typed);
        };
        let least = typed.as_ref().map_or(0.0, |it| it.confidence - BENEFIT_OF_RESPELLING);
        let mut meant = read(&respelt.text)?.0.filter(|it| it.confidence >= least);
        for Reading { example, markings, .. } in meant.iter_mut() {
            markings
                .iter_mut()
                .map(|it| &mut it.0)
                .chain([example])
                .for_each(|it| self.speller.restore(it, &respelt));
        }
        Ok(meant.or(typed))
    }

    fn read_encoded(
        &self,
        sentence: &Sentence,
        encoded: &Encoded,
        after: After,
    ) -> Option<Reading> {
        let mut rows = layout(sentence, &self.phrasing);
        add_spelling(&mut rows, sentence, &[]);
        add_meaning(&mut rows, sentence, encoded);
        add_gist(&mut rows, sentence, &[]);
        self.scales.apply(&mut rows);
        let candidates =
            self.weights.candidates(&self.labels, &self.labels.rivals(after), &rows, TEMPERATURE);
        let (best, intent_probability) = highest(candidates.iter().map(|each| each.probability));
        let best = candidates.get(best)?;
        let intent = &self.labels.intents[best.intent];
        let marking = |(tags, probability): (Vec<usize>, f64)| {
            let mut example = intent.kind.clone();
            (example.text, example.marks) =
                (sentence.text.into(), intent.marks_of(sentence, &tags));
            (example, probability)
        };
        let markings = Vec::from_iter(best.chain.best(MARKINGS).into_iter().map(marking));
        let (example, marks_probability) = markings.first()?.clone();
        let familiarity = PER_STRANGE_WORD.powf(self.phrasing.strange_words(&example) as f64);
        let familiarity = if self.phrasing.lacks_cue(&example) { 0.0 } else { familiarity };
        // The root, because many rival markings differ in ways that do no harm.
        let confidence = intent_probability * marks_probability.sqrt() * familiarity;
        let rivals = candidates
            .iter()
            .map(|it| (self.labels.intents[it.intent].kind.clone(), it.probability));
        Some(Reading { example, confidence, markings, rivals: rivals.collect() })
    }

    /// The fit as a safetensors file.
    pub(super) fn to_bytes(&self) -> Result<Vec<u8>> {
        let floats = |values: &[f32]| Tensor::new(values, &Device::Cpu);
        let (mut facts, mut counts, mut columns, mut weights) =
            <(Vec<_>, Vec<_>, Vec<_>, Vec<_>)>::default();
        for (fact, own) in self.weights.facts.iter() {
            facts.push(fact.cast_signed());
            counts.push(own.len() as u32);
            columns.extend(own.iter().map(|it| it.0));
            weights.extend(own.iter().map(|it| it.1));
        }
        let tensors = [
            ("labels", Tensor::new(self.labels.to_json().as_bytes(), &Device::Cpu)?),
            ("facts", Tensor::new(facts, &Device::Cpu)?),
            ("fact_counts", Tensor::new(counts, &Device::Cpu)?),
            ("fact_columns", Tensor::new(columns, &Device::Cpu)?),
            ("fact_weights", floats(&weights)?),
            ("vectors", floats(&self.weights.vectors)?),
            ("steps", floats(&self.weights.steps)?),
            ("unit_mean", floats(&self.scales.unit.mean)?),
            ("unit_factor", floats(&self.scales.unit.factor)?),
            ("sentence_mean", floats(&self.scales.sentence.mean)?),
            ("sentence_factor", floats(&self.scales.sentence.factor)?),
        ];
        Ok(safetensors::serialize(tensors, None)?)
    }

    /// The fit of these examples from its file, unless the file is damaged.
    pub(super) fn from_bytes(bytes: &[u8], examples: &[Example]) -> Option<Self> {
        let tensors = candle_core::safetensors::load_buffer(bytes, &Device::Cpu).ok()?;
        let floats = |name: &str| tensors.get(name)?.to_vec1::<f32>().ok();
        let scale = |name: &str| {
            Some(Scale {
                mean: floats(&format!("{name}_mean"))?,
                factor: floats(&format!("{name}_factor"))?,
            })
        };
        let labels = Labels::from_json(&tensors.get("labels")?.to_vec1::<u8>().ok()?)?;
        let facts = tensors.get("facts")?.to_vec1::<i64>().ok()?;
        let numbers = |name: &str| tensors.get(name)?.to_vec1::<u32>().ok();
        let columns = numbers("fact_columns")
            .filter(|all| all.iter().all(|it| (*it as usize) < labels.columns))?;
        let mut rest = columns.into_iter().zip(floats("fact_weights")?);
        let mut weights = Weights::zero(labels.columns, 0);
        weights.vectors = floats("vectors").filter(|it| it.len().is_multiple_of(labels.columns))?;
        weights.steps = floats("steps").filter(|steps| steps.len() == weights.steps.len())?;
        for (fact, count) in facts.into_iter().zip(numbers("fact_counts")?) {
            let own = Vec::from_iter(rest.by_ref().take(count as usize));
            weights.facts.add(fact.cast_unsigned(), &own, labels.columns);
        }
        let scales = Scales { unit: scale("unit")?, sentence: scale("sentence")? };
        Some(Self {
            labels,
            phrasing: Phrasing::new(examples),
            speller: Speller::new(examples),
            weights,
            scales,
        })
    }
}
