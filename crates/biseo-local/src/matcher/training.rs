//! Finds the weights for an agent's examples. The same examples always give the same weights.
//!
//! Three models are trained apart and then added up. Two mark a sentence, one by its spelling and
//! one by the encoder's vectors; trained as one, spelling would explain every example. The third,
//! the gist, only names the intent, and so cannot explain a strange sentence away as one long value.

use std::ops::Range;

use biseo_core::example::{Example, Mark};
use candle_core::Result;
use fastrand::Rng;

use super::encoder::Encoder;
use super::features::{add_gist, add_meaning, add_spelling, layout, words};
use super::labels::Labels;
use super::parts::Parts;
use super::phrasing::Phrasing;
use super::regimen::Regimen;
use super::respelling::Speller;
use super::scale::Scales;
use super::sentence::{Sentence, Unit, overlap};
use super::vary::Varier;
use super::weights::{Lesson, Weights};
use crate::mechanism::Mechanism;
use crate::progress::Bar;

const SPELLING: Regimen = Regimen {
    passes: 20,
    rate: 0.05,
    hidden_values: 0.45,
    hidden_phrasing: 0.12,
    dropped_facts: 0.2,
    dropped_numbers: 0.0,
};
const MEANING: Regimen =
    Regimen { passes: 10, rate: 0.04, dropped_facts: 0.0, dropped_numbers: 0.55, ..SPELLING };
const GIST: Regimen = Regimen {
    hidden_values: 0.6,
    hidden_phrasing: 0.0,
    dropped_facts: 0.3,
    dropped_numbers: 0.3,
    ..SPELLING
};
const LEAST_FOR_ENCODER: usize = 600;
const SENTENCES_PER_STEP: usize = 250;

/// All that there is to learn.
pub(super) struct Course<'a> {
    pub examples: &'a [Example],
    pub labels: &'a Labels,
    pub phrasing: &'a Phrasing,
    pub speller: &'a Speller,
}

impl Course<'_> {
    /// `start` is given the number of steps that there will be.
    pub(super) fn train<'a>(
        &self,
        encoder: &Encoder,
        start: impl FnOnce(u64) -> Bar<'a>,
    ) -> Result<(Weights, Scales)> {
        let sentences = Vec::from_iter(self.examples.iter().map(|it| Sentence::new(&it.text)));
        let examples =
            Vec::from_iter(sentences.iter().zip(self.examples).map(|(a, b)| Parts::of(a, b)));
        let varier = Varier::new(&examples);
        let varied = for_encoder(&examples, &varier);
        let bar = &start((examples.len() + 3 * varied.len()) as u64);
        let (meaning, spelling) = rayon::join(
            || self.learn_meaning(&varied, encoder, bar),
            || self.learn_spelling(&examples, &varier, bar),
        );
        let ([meaning, gist], scales) = meaning?;
        let mut weights = Weights::zero(self.labels.columns, scales.unit.mean.len());
        weights.absorb(&spelling, 0.5);
        weights.absorb(&meaning, if Mechanism::Meaning.is_on() { 0.5 } else { 0.0 });
        weights.absorb(&gist, if Mechanism::Gist.is_on() { 1.0 } else { 0.0 });
        Ok((weights, scales))
    }

    /// The two models that read the encoder's vectors.
    fn learn_meaning(
        &self,
        examples: &[(Example, Vec<Unit>)],
        encoder: &Encoder,
        bar: &Bar,
    ) -> Result<([Weights; 2], Scales)> {
        let sentences = Vec::from_iter(
            examples.iter().map(|(it, dates)| Sentence::with_dates(&it.text, dates.clone())),
        );
        let mut lessons = Vec::new();
        for chunk in sentences.chunks(SENTENCES_PER_STEP) {
            for (sentence, encoded) in
                chunk.iter().zip(encoder.encode(&Vec::from_iter(chunk.iter().map(|it| it.text)))?)
            {
                let mut lesson = self.lesson(&examples[lessons.len()].0, sentence);
                add_meaning(&mut lesson.rows, sentence, &encoded);
                lessons.push(lesson);
            }
            bar.advance(chunk.len() as u64);
        }
        let scales = Scales::of(lessons.iter().map(|lesson| &lesson.rows[..]));
        lessons.iter_mut().for_each(|lesson| scales.apply(&mut lesson.rows));

        let [mut marking, mut gist] =
            [(); 2].map(|()| Weights::zero(self.labels.columns, scales.unit.mean.len()));
        let mut rng = Rng::with_seed(5);
        for (index, rate) in MEANING.schedule(lessons.len(), bar) {
            marking.learn(self.labels, &MEANING.thinned(lessons[index].clone(), &mut rng), rate);
        }
        for (index, rate) in GIST.schedule(lessons.len(), bar) {
            let Lesson { rows, intent, tags } = &lessons[index];
            let mut rows = rows[tags.len()..].to_vec();
            add_gist(
                &mut rows,
                &sentences[index],
                &self.hidden(&examples[index].0, &sentences[index], &GIST, &mut rng),
            );
            gist.learn(
                self.labels,
                &GIST.thinned(Lesson { rows, intent: *intent, tags: Vec::new() }, &mut rng),
                rate,
            );
        }
        Ok(([marking, gist], scales))
    }

    /// Spelling needs no encoder, so every pass can afford fresh sentences.
    fn learn_spelling<'a>(
        &self,
        examples: &[Parts<'a>],
        varier: &Varier<'a>,
        bar: &Bar,
    ) -> Weights {
        let mut weights = Weights::zero(self.labels.columns, 0);
        let mut rng = Rng::with_seed(1);
        for (index, rate) in SPELLING.schedule(examples.len(), bar) {
            let (example, dates) = varier.vary(&examples[index], &mut rng).joined();
            let sentence = Sentence::with_dates(&example.text, dates);
            let mut lesson = self.lesson(&example, &sentence);
            add_spelling(
                &mut lesson.rows,
                &sentence,
                &self.hidden(&example, &sentence, &SPELLING, &mut rng),
            );
            weights.learn(self.labels, &SPELLING.thinned(lesson, &mut rng), rate);
        }
        weights
    }

    /// Picks whole words to hide.
    fn hidden(
        &self,
        example: &Example,
        sentence: &Sentence,
        regimen: &Regimen,
        rng: &mut Rng,
    ) -> Vec<bool> {
        let Regimen { hidden_values: of_values, hidden_phrasing: of_phrasing, .. } = *regimen;
        // Any word can turn up in small talk or a remark, as in a value.
        let is_small_talk = example.tool.is_none() && example.marks.is_empty();
        let is_open =
            |mark: &&Mark| mark.fixed.is_none() && self.speller.keywords(&mark.path).is_none();
        let share = |unit: &Unit| {
            let is_value =
                example.marks.iter().filter(is_open).any(|mark| overlap(&mark.range, &unit.range));
            let is_rare = !self.phrasing.is_usual(sentence.words_of(unit));
            if is_value || is_small_talk || is_rare && of_phrasing > 0.0 {
                of_values
            } else {
                of_phrasing
            }
        };
        let hide = |word: Range<usize>| {
            let luck = rng.f32();
            sentence.units[word].iter().map(move |unit| luck < share(unit))
        };
        words(sentence).into_iter().flat_map(hide).collect()
    }

    fn lesson(&self, example: &Example, sentence: &Sentence) -> Lesson {
        let intent = self.labels.intent_of(example);
        let tags = self.labels.intents[intent].tags_of(sentence, &example.marks);
        Lesson { rows: layout(sentence, self.phrasing), intent, tags }
    }
}

/// The examples and some variations. The encoder is slow, so it is an agent with few that gets many.
fn for_encoder<'a>(examples: &[Parts<'a>], varier: &Varier<'a>) -> Vec<(Example, Vec<Unit>)> {
    let mut rng = Rng::with_seed(4);
    let count = (examples.len() * 3 / 10)
        .max(LEAST_FOR_ENCODER.saturating_sub(examples.len()))
        .min(4 * examples.len());
    let varied =
        (0..count).map(|_| varier.vary(&examples[rng.usize(..examples.len())], &mut rng).joined());
    examples.iter().map(Parts::joined).chain(varied).collect()
}
