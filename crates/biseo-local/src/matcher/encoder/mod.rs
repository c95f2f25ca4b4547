//! A frozen sentence encoder: a vector for each piece of a text, and one for the whole.

mod bert;
mod pieces;
#[cfg(test)]
mod tests;

use std::ops::Range;
use std::path::Path;

use candle_core::{Error, Result, Tensor};
use rayon::prelude::*;
use tokenizers::Encoding;

use bert::Bert;
use pieces::Pieces;

/// Keeps the default encoder's states below the size at which candle brings in spinning threads.
const TOKENS_PER_BATCH: usize = 160;

pub(crate) const FILES: [&str; 3] = ["config.json", "tokenizer.json", "model.safetensors"];

pub(super) struct Encoder {
    pieces: Pieces,
    bert: Bert,
}

pub(super) struct Encoded {
    pub pieces: Vec<Piece>,
    /// The mean of the last layer, which is what sentence encoders are trained on.
    pub sentence: Vec<f32>,
}

pub(super) struct Piece {
    /// Bytes of the text. Empty for a special token.
    pub range: Range<usize>,
    /// The states a third and two thirds of the way up: later layers blur the words together.
    pub vector: Vec<f32>,
}

impl Encoder {
    pub(super) fn load(folder: &Path) -> Result<Self> {
        let [config, tokenizer, weights] = &FILES.map(|file| folder.join(file));
        let (pieces, bert) =
            rayon::join(|| Pieces::load(tokenizer), || Bert::load(config, weights));
        Ok(Self { pieces: pieces.map_err(Error::msg)?, bert: bert? })
    }

    /// Encodes each text. Pieces past the model's last position are left out.
    pub(super) fn encode(&self, texts: &[&str]) -> Result<Vec<Encoded>> {
        let max_tokens = self.bert.max_tokens()?;
        let mut cut = Vec::new();
        for (index, text) in texts.iter().enumerate() {
            let mut encoding = self.pieces.cut(text).map_err(Error::msg)?;
            encoding.truncate(max_tokens, 0, tokenizers::TruncationDirection::Right);
            if encoding.is_empty() {
                candle_core::bail!("its tokenizer gave no tokens");
            }
            cut.push((index, encoding));
        }
        // Texts of one length share a batch, so nothing is padded or masked.
        cut.sort_by_key(|(_, encoding)| encoding.len());
        let batches: Vec<_> = cut
            .chunk_by(|a, b| a.1.len() == b.1.len())
            .flat_map(|equal| equal.chunks((TOKENS_PER_BATCH / equal[0].1.len()).max(1)))
            .collect();
        let batches = batches.par_iter().map(|batch| self.encode_batch(batch));
        let mut encoded: Vec<_> =
            batches.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect();
        encoded.sort_by_key(|(index, _)| *index);
        Ok(encoded.into_iter().map(|(_, each)| each).collect())
    }

    fn encode_batch(&self, batch: &[(usize, Encoding)]) -> Result<Vec<(usize, Encoded)>> {
        let ids: Vec<u32> = batch.iter().flat_map(|(_, cut)| cut.get_ids()).copied().collect();
        let layers = self.bert.forward(&ids, ids.len() / batch.len())?;
        let after_thirds = |thirds: usize| &layers[(layers.len() * thirds).div_ceil(3) - 1];
        let vectors = Tensor::cat(&[after_thirds(1), after_thirds(2)], 2)?.to_vec3()?;
        let sentences = after_thirds(3).mean(1)?.to_vec2()?;
        let rows = batch.iter().zip(vectors).zip(sentences);
        let encoded = rows.map(|(((index, cut), vectors), sentence)| {
            let pieces = cut.get_offsets().iter().zip(vectors);
            let pieces = pieces.map(|(&(start, end), vector)| Piece { range: start..end, vector });
            (*index, Encoded { pieces: pieces.collect(), sentence })
        });
        Ok(encoded.collect())
    }
}
