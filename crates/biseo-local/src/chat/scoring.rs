//! How likely the chat model finds each of a question's replies.

use std::collections::BTreeMap;

use async_trait::async_trait;
use biseo_core::model::{Ballot, ModelError, Scorer, Tally};
use biseo_when::Language;
use tokio::sync::mpsc;

use super::decoder::Decoder;
use super::error::ChatError;
use super::generate::BATCH;
use super::kv_cache::KvCache;
use super::{ChatModel, Listener};

#[async_trait]
impl Scorer for ChatModel {
    async fn prepare(&self, language: Language) -> Result<(), ModelError> {
        let model = self.clone();
        // Its own listener, so that a download is not wasted when a tool runs out of time.
        let job = self.engine.start(language, move |slot| {
            let (sender, _open) = mpsc::unbounded_channel();
            model.loaded(slot, language, &Listener(sender)).map(drop)
        });
        job.await?.await?.map_err(|error| error.in_language(language))
    }

    async fn score(&self, ballot: Ballot, language: Language) -> Result<Tally, ModelError> {
        self.run(language, &|_| {}, move |engine, listener| {
            engine.as_mut().ok_or(ChatError::NotReady)?.score(&ballot, listener)
        })
        .await
    }
}

/// The log-probability of each reply after `prompt`, if it must be one of them. No reply may be the
/// start of another. The model is only run where they part.
pub(super) fn log_probabilities(
    (decoder, cache): (&Decoder, &mut KvCache),
    prompt: &[u32],
    replies: &[Vec<u32>],
    listener: &Listener,
) -> Result<Vec<f32>, ChatError> {
    let mut sums = vec![0.0; replies.len()];
    let mut open = vec![(0, Vec::from_iter(0..replies.len()))];
    while let Some((depth, group)) = open.pop() {
        let mut branches = BTreeMap::<u32, Vec<usize>>::new();
        for &reply in &group {
            if let Some(&token) = replies[reply].get(depth) {
                branches.entry(token).or_default().push(reply);
            }
        }
        if branches.len() > 1 {
            let tokens = [prompt, &replies[group[0]][..depth]].concat();
            let logits = logits_after((decoder, cache), &tokens, listener)?;
            let of = |token: &u32| f64::from(logits[*token as usize]);
            let total = branches.keys().map(|token| of(token).exp()).sum::<f64>().ln();
            for (token, replies) in &branches {
                replies.iter().for_each(|reply| sums[*reply] += (of(token) - total) as f32);
            }
        }
        open.extend(branches.into_values().filter(|it| it.len() > 1).map(|it| (depth + 1, it)));
    }
    Ok(sums)
}

fn logits_after(
    (decoder, cache): (&Decoder, &mut KvCache),
    tokens: &[u32],
    listener: &Listener,
) -> Result<Vec<f32>, ChatError> {
    // The last token is always read, because the cache does not hold its state.
    cache.keep_common_prefix(&tokens[..tokens.len().saturating_sub(1)]);
    let mut states = None;
    for batch in tokens[cache.tokens().len()..].chunks(BATCH) {
        listener.check()?;
        states = Some(decoder.read(batch, cache)?);
    }
    Ok(decoder.logits(&states.ok_or_else(|| ChatError::internal("the prompt is empty"))?)?)
}
