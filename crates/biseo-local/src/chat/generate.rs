//! Greedy decoding under a grammar.

use biseo_core::model::Finish;
use llguidance::Matcher;
use llguidance::toktrie::TokenizerEnv;

use super::Listener;
use super::decoder::Decoder;
use super::error::ChatError;
use super::kv_cache::KvCache;
use super::vocabulary::Vocabulary;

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
        let logits = next_logits(decoder, cache, &tokens, listener)?;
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

/// The logits after `tokens`, reading only those that `cache` lacks.
pub(super) fn next_logits(
    decoder: &Decoder,
    cache: &mut KvCache,
    tokens: &[u32],
    listener: &Listener,
) -> Result<Vec<f32>, ChatError> {
    // The last token is always read, because the cache does not hold its logits.
    cache.keep_common_prefix(&tokens[..tokens.len().saturating_sub(1)]);
    let mut state = None;
    for batch in tokens[cache.tokens().len()..].chunks(BATCH) {
        listener.check()?;
        state = Some(decoder.read(batch, cache)?);
    }
    let state = state.ok_or_else(|| ChatError::internal("the prompt is empty"))?;
    Ok(decoder.logits(&state)?)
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
