//! The tokenizer, arranged so that no text can ever become a control token.

use std::collections::HashMap;

use llguidance::toktrie::{TokRxInfo, TokTrie, TokenizerEnv};
use serde_json::Value;
use tokenizers::Tokenizer;

use super::config::Config;
use super::error::ChatError;
use super::script::{Piece, Script, TURN_END, TURN_START};

pub(super) struct Vocabulary {
    /// Knows nothing of the control tokens.
    tokenizer: Tokenizer,
    controls: HashMap<String, u32>,
    trie: TokTrie,
}

impl Vocabulary {
    pub fn parse(json: &str, config: &Config) -> Result<Self, ChatError> {
        let refuse = |problem: &dyn std::fmt::Display| {
            ChatError::unusable(format!("tokenizer.json: {problem}"))
        };
        let mut json: Value = serde_json::from_str(json).map_err(|error| refuse(&error))?;

        // Qwen3 does not flag `<tool_call>` as special, so every added token counts as a control.
        let added = json["added_tokens"].as_array().into_iter().flatten();
        let controls: HashMap<String, u32> = added
            .filter_map(|token| {
                Some((
                    token["content"].as_str()?.to_owned(),
                    token["id"].as_u64()?.try_into().ok()?,
                ))
            })
            .collect();
        let (Some(_), Some(&turn_end)) = (controls.get(TURN_START), controls.get(TURN_END)) else {
            return Err(refuse(&format!("it lacks {TURN_START} or {TURN_END}")));
        };
        json["added_tokens"] = Value::Array(Vec::new());
        json["truncation"] = Value::Null;
        json["padding"] = Value::Null;
        let tokenizer: Tokenizer = json.to_string().parse().map_err(|error| refuse(&error))?;

        let ids = tokenizer.get_vocab(false).into_values().chain(controls.values().copied());
        if ids.max().is_some_and(|id| id as usize >= config.vocabulary) {
            return Err(refuse(&"it has more tokens than the model"));
        }
        let mut spellings =
            llguidance::token_bytes_from_tokenizer_json(&json).map_err(|error| refuse(&error))?;
        spellings.resize(config.vocabulary, Vec::new());
        for (name, &id) in &controls {
            spellings[id as usize] = [&[TokTrie::SPECIAL_TOKEN_MARKER], name.as_bytes()].concat();
        }
        let trie = TokTrie::from(&TokRxInfo::new(config.vocabulary as u32, turn_end), &spellings);
        Ok(Self { tokenizer, controls, trie })
    }

    /// The control token that is written as `marker`, if this model has one.
    pub fn control(&self, marker: &str) -> Option<u32> {
        self.controls.get(marker).copied()
    }

    /// A marker that is no control token of this model is spelled out as text.
    pub fn encode(&self, script: &Script) -> Result<Vec<u32>, ChatError> {
        let (mut tokens, mut text) = (Vec::new(), String::new());
        for piece in script.pieces() {
            match piece {
                Piece::Text(more) => text.push_str(more),
                Piece::Marker(marker) => match self.control(marker) {
                    Some(control) => {
                        tokens.extend(self.encode_text(&std::mem::take(&mut text))?);
                        tokens.push(control);
                    }
                    None => text.push_str(marker),
                },
            }
        }
        tokens.extend(self.encode_text(&text)?);
        Ok(tokens)
    }

    /// The bytes of `token`; none for a control token.
    pub fn spelling(&self, token: u32) -> &[u8] {
        match self.trie.is_special_token(token) {
            true => &[],
            false => self.trie.token(token),
        }
    }

    fn encode_text(&self, text: &str) -> Result<Vec<u32>, ChatError> {
        let encoding = self.tokenizer.encode_fast(text, false).map_err(ChatError::internal)?;
        // SmolLM2 keeps its controls in the ordinary vocabulary too, where one is the unknown token.
        let ids = encoding.get_ids().iter().copied();
        Ok(ids.filter(|&id| !self.trie.is_special_token(id)).collect())
    }
}

impl TokenizerEnv for Vocabulary {
    fn tok_trie(&self) -> &TokTrie {
        &self.trie
    }

    fn tokenize_bytes(&self, bytes: &[u8]) -> Vec<u32> {
        self.trie.tokenize_with_greedy_fallback(bytes, |text| {
            // Forced tokens must spell the forced bytes, which a normalising tokenizer may change.
            let tokens = self.encode_text(text).ok();
            let faithful = tokens.filter(|tokens| self.trie.decode_raw(tokens) == text.as_bytes());
            faithful.unwrap_or_else(|| self.trie.greedy_tokenize(text.as_bytes()))
        })
    }
}
