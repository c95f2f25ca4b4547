//! Cuts text into the encoder's pieces, as `tokenizer.json` describes.
//!
//! Loading a Unigram vocabulary of 250,000 pieces into `tokenizers` builds a trie that costs more
//! time and memory than the encoder. So each word gets a model of only the pieces that occur in it.

use std::collections::HashMap;
use std::path::Path;

use serde::Deserialize;
use serde_json::value::RawValue;
use tokenizers::models::unigram::Unigram;
use tokenizers::{
    Encoding, Model, ModelWrapper, Normalizer, NormalizerWrapper, OffsetType, PostProcessor,
    PostProcessorWrapper, PreTokenizedString, PreTokenizer, PreTokenizerWrapper, Result, Token,
};

#[derive(Deserialize)]
struct TokenizerFile<'a> {
    normalizer: Option<NormalizerWrapper>,
    pre_tokenizer: Option<PreTokenizerWrapper>,
    post_processor: Option<PostProcessorWrapper>,
    #[serde(borrow)]
    model: &'a RawValue,
}

#[derive(Deserialize)]
struct UnigramFile {
    unk_id: u32,
    vocab: Vec<(String, f64)>,
}

pub(super) struct Pieces {
    normalizer: Option<NormalizerWrapper>,
    pre_tokenizer: Option<PreTokenizerWrapper>,
    post_processor: Option<PostProcessorWrapper>,
    vocabulary: Vocabulary,
}

enum Vocabulary {
    Unigram(UnigramTable),
    Other(Box<ModelWrapper>),
}

impl Pieces {
    pub(super) fn load(path: &Path) -> Result<Self> {
        let json = std::fs::read_to_string(path)?;
        let file: TokenizerFile = serde_json::from_str(&json)?;
        let vocabulary = match serde_json::from_str(file.model.get()) {
            Ok(unigram) => Vocabulary::Unigram(UnigramTable::new(unigram)),
            Err(_) => Vocabulary::Other(serde_json::from_str(file.model.get())?),
        };
        Ok(Self {
            normalizer: file.normalizer,
            pre_tokenizer: file.pre_tokenizer,
            post_processor: file.post_processor,
            vocabulary,
        })
    }

    /// The pieces of `text` with their byte offsets, between the model's special tokens.
    pub(super) fn cut(&self, text: &str) -> Result<Encoding> {
        let mut words = PreTokenizedString::from(text);
        if let Some(normalizer) = &self.normalizer {
            words.normalize(|text| normalizer.normalize(text))?;
        }
        if let Some(pre_tokenizer) = &self.pre_tokenizer {
            pre_tokenizer.pre_tokenize(&mut words)?;
        }
        words.tokenize(|word| match &self.vocabulary {
            Vocabulary::Unigram(table) => table.tokenize(word.get()),
            Vocabulary::Other(model) => model.tokenize(word.get()),
        })?;
        let encoding = words.into_encoding(None, 0, OffsetType::Byte)?;
        match &self.post_processor {
            Some(processor) => processor.process(encoding, None, true),
            None => Ok(encoding),
        }
    }
}

struct UnigramTable {
    pieces: HashMap<String, (u32, f64)>,
    longest_piece: usize,
    unknown_id: u32,
    /// An unknown character is scored relative to this.
    lowest_score: f64,
}

impl UnigramTable {
    fn new(UnigramFile { unk_id, vocab }: UnigramFile) -> Self {
        Self {
            longest_piece: vocab.iter().map(|(piece, _)| piece.len()).max().unwrap_or(0),
            unknown_id: unk_id,
            lowest_score: vocab.iter().map(|(_, score)| *score).fold(0.0, f64::min),
            pieces: vocab
                .into_iter()
                .zip(0..)
                .map(|((piece, score), id)| (piece, (id, score)))
                .collect(),
        }
    }

    fn tokenize(&self, word: &str) -> Result<Vec<Token>> {
        let mut ids = vec![self.unknown_id];
        let mut vocabulary = vec![("<unk>".to_owned(), self.lowest_score)];
        for start in 0..word.len() {
            let ends = start + 1..=word.len().min(start + self.longest_piece);
            for piece in ends.filter_map(|end| word.get(start..end)) {
                if let Some(&(id, score)) = self.pieces.get(piece) {
                    ids.push(id);
                    vocabulary.push((piece.to_owned(), score));
                }
            }
        }
        let mut tokens = Unigram::from(vocabulary, Some(0), false)?.tokenize(word)?;
        for token in &mut tokens {
            token.id = ids[token.id as usize];
        }
        Ok(tokens)
    }
}
