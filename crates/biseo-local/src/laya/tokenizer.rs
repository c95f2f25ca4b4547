//! A checkpoint's tokenizer, with its control tokens.

use std::ops::Range;
use std::sync::OnceLock;

use serde_json::Value;

/// Cuts text into a checkpoint's tokens.
pub struct Tokenizer {
    /// Opens a sequence.
    pub cls: u32,
    /// Ends each part of a sequence.
    pub sep: u32,
    /// Marks an option.
    pub mask: u32,
    mask_spelling: String,
    /// The spelling of every special token.
    controls: Vec<String>,
    usual: tokenizers::Tokenizer,
    /// Reads control tokens as the letters that they are.
    literal: OnceLock<tokenizers::Tokenizer>,
}

/// A text as tokens.
#[derive(Debug, Default)]
pub struct Tokens {
    /// The tokens.
    pub ids: Vec<u32>,
    /// The bytes of each. Tokens that share a character each have all of it.
    pub places: Vec<Range<usize>>,
}

impl Tokenizer {
    pub(super) fn parse(json: &str, config: &Value) -> Result<Self, String> {
        let fault = |error: tokenizers::Error| format!("tokenizer.json: {error}");
        let mut usual: tokenizers::Tokenizer = json.parse().map_err(fault)?;
        usual.with_truncation(None).map_err(fault)?.with_padding(None);
        let control = |name: &str| {
            let spelling = config[name].as_str().or(config[name]["content"].as_str());
            let known = spelling.and_then(|it| Some((usual.token_to_id(it)?, it.to_owned())));
            known.ok_or_else(|| {
                format!("tokenizer_config.json names no {name} that the tokenizer has")
            })
        };
        let (mask, mask_spelling) = control("mask_token")?;
        let added = usual.get_added_tokens_decoder().into_values();
        Ok(Self {
            cls: control("cls_token")?.0,
            sep: control("sep_token")?.0,
            controls: added.filter(|token| token.special).map(|token| token.content).collect(),
            literal: OnceLock::new(),
            mask,
            mask_spelling,
            usual,
        })
    }

    /// Whether the text spells a control token, such as `[SEP]`.
    pub fn has_control(&self, text: &str) -> bool {
        self.controls.iter().any(|control| text.contains(control))
    }

    /// The tokens of a text, none of which is a control token.
    pub fn cut(&self, text: &str) -> Result<Tokens, String> {
        let literal = || {
            let mut literal = self.usual.clone();
            literal.set_encode_special_tokens(true);
            literal
        };
        encode(
            if self.has_control(text) { self.literal.get_or_init(literal) } else { &self.usual },
            text,
        )
    }

    /// The tokens as Laya's own package makes them: the mask is a space, and the other controls are real.
    pub fn cut_as_laya(&self, text: &str) -> Result<Tokens, String> {
        let mut tokens = encode(&self.usual, &text.replace(&self.mask_spelling, " "))?;
        let shrunk_by = self.mask_spelling.len().saturating_sub(1);
        let masks = text.match_indices(&self.mask_spelling).enumerate();
        let spaces = Vec::from_iter(masks.map(|(earlier, (at, _))| at - earlier * shrunk_by));
        let in_text = |at: usize| at + spaces.partition_point(|space| *space < at) * shrunk_by;
        tokens
            .places
            .iter_mut()
            .for_each(|place| *place = in_text(place.start)..in_text(place.end));
        Ok(tokens)
    }
}

fn encode(tokenizer: &tokenizers::Tokenizer, text: &str) -> Result<Tokens, String> {
    let encoding = tokenizer.encode(text, false).map_err(|error| error.to_string())?;
    let places = encoding.get_offsets().iter().map(|&(start, end)| start..end).collect();
    Ok(Tokens { ids: encoding.get_ids().into(), places })
}
