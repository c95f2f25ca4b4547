//! Greedy decoding under a grammar.

use biseo_core::model::Finish;
use candle_core::Tensor;
use llguidance::Matcher;
use llguidance::toktrie::TokenizerEnv;

use super::Listener;
use super::decoder::Decoder;
use super::drafts;
use super::error::ChatError;
use super::kv_cache::KvCache;
use super::vocabulary::Vocabulary;
use crate::mechanism::Mechanism;

/// Tokens read in one pass. Work can stop only between passes.
pub(super) const BATCH: usize = 64;

/// Continues `tokens` by at most `room` more, into `output`.
pub(super) fn generate(
    decoder: &Decoder,
    cache: &mut KvCache,
    mut tokens: Vec<u32>,
    mut grammar: Matcher,
    room: usize,
    output: &mut Output,
    listener: &Listener,
) -> Result<Finish, ChatError> {
    let prompt =
        Vec::from_iter(tokens.iter().flat_map(|it| output.vocabulary.spelling(*it)).copied());
    let mut reader = Reader { decoder, cache, listener, states: None };
    loop {
        // What the grammar forces needs no prediction, and is read in one pass with the last choice.
        for token in grammar.consume_ff_tokens() {
            tokens.push(token);
            output.push(token);
        }
        let allowed = grammar.compute_mask_or_eos().map_err(ChatError::internal)?;
        if grammar.is_stopped() {
            return Ok(Finish::Complete);
        }
        if output.tokens() >= room {
            return Ok(Finish::CutOff);
        }
        let logits = reader.logits_after(&tokens, || match Mechanism::Drafts.is_on() {
            true => drafts::guess(
                &prompt,
                &[output.text.as_bytes(), &output.unfinished].concat(),
                &grammar,
                output.vocabulary,
            ),
            false => Vec::new(),
        })?;
        let scored = (0..).zip(logits).filter(|(token, _)| allowed.is_allowed(*token));
        let Some((token, _)) = scored.max_by(|a, b| a.1.total_cmp(&b.1)) else {
            return Err(ChatError::internal("the grammar allows no token"));
        };
        if token == output.vocabulary.eos_token() {
            return Ok(Finish::Complete);
        }
        grammar.consume_token(token).map_err(ChatError::internal)?;
        tokens.push(token);
        output.push(token);
    }
}

struct Reader<'a> {
    decoder: &'a Decoder,
    cache: &'a mut KvCache,
    listener: &'a Listener,
    /// Of the tokens that the cache ends with.
    states: Option<Tensor>,
}

impl Reader<'_> {
    /// Needs no pass if the last one's draft has come true so far. Else it reads what the cache
    /// lacks, and a new draft with it.
    fn logits_after(
        &mut self,
        tokens: &[u32],
        draft: impl FnOnce() -> Vec<u32>,
    ) -> Result<Vec<f32>, ChatError> {
        if self.states.is_none() || !self.cache.tokens().starts_with(tokens) {
            // The last token is always read, because the cache does not hold its state.
            self.cache.keep_common_prefix(&tokens[..tokens.len().saturating_sub(1)]);
            let unread = [&tokens[self.cache.tokens().len()..], &draft()].concat();
            for batch in unread.rchunks(BATCH).rev() {
                self.listener.check()?;
                self.states = Some(self.decoder.read(batch, self.cache)?);
            }
        }
        let states =
            self.states.as_ref().ok_or_else(|| ChatError::internal("the prompt is empty"))?;
        let ahead = self.cache.tokens().len() - tokens.len();
        Ok(self.decoder.logits(&states.narrow(0, 0, states.dim(0)? - ahead)?)?)
    }
}

/// What the model has written so far.
pub(super) struct Output<'a> {
    vocabulary: &'a Vocabulary,
    /// Hears the text as it comes. A turn that opens with a control token is calls, and loses it.
    audience: Option<&'a Listener>,
    text: String,
    /// The first bytes of a character whose last token is still to come.
    unfinished: Vec<u8>,
    tokens: usize,
}

impl<'a> Output<'a> {
    pub fn new(vocabulary: &'a Vocabulary, audience: Option<&'a Listener>) -> Self {
        Self { vocabulary, audience, text: String::new(), unfinished: Vec::new(), tokens: 0 }
    }

    pub fn tokens(&self) -> usize {
        self.tokens
    }

    pub fn is_speech(&self) -> bool {
        self.audience.is_some()
    }

    pub fn into_text(self) -> String {
        self.text
    }

    fn push(&mut self, token: u32) {
        let bytes = self.vocabulary.spelling(token);
        if self.tokens == 0 && bytes.is_empty() {
            self.audience = None;
        }
        self.tokens += 1;
        self.unfinished.extend(bytes);
        let piece = self.unfinished.utf8_chunks().next().map_or("", |chunk| chunk.valid());
        self.text.push_str(piece);
        if let Some(audience) = self.audience.filter(|_| !piece.is_empty()) {
            audience.hear(piece);
        }
        self.unfinished.drain(..piece.len());
    }
}
