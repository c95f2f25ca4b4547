//! The attention keys and values of the tokens that a decoder has read.

use candle_core::{DType, Device, Result, Tensor};

use super::config::Config;

/// The buffers grow by this many tokens at a time.
const GROWTH: usize = 256;

pub(super) struct KvCache {
    tokens: Vec<u32>,
    /// Each layer's keys and then its values, shaped `[head, capacity, head width]`.
    buffers: Vec<Tensor>,
}

impl KvCache {
    pub fn new(config: &Config) -> Result<Self> {
        let empty =
            Tensor::zeros((config.kv_heads, 0, config.head_width), DType::F32, &Device::Cpu)?;
        Ok(Self { tokens: Vec::new(), buffers: vec![empty; 2 * config.layers] })
    }

    pub fn tokens(&self) -> &[u32] {
        &self.tokens
    }

    /// Forgets everything from the first token that differs from `tokens`.
    pub fn keep_common_prefix(&mut self, tokens: &[u32]) {
        let common = self.tokens.iter().zip(tokens).take_while(|(old, new)| old == new);
        self.tokens.truncate(common.count());
    }

    /// Writes a layer's new keys and values after the known ones, and returns all of them.
    pub fn extend(
        &mut self,
        layer: usize,
        keys: &Tensor,
        values: &Tensor,
    ) -> Result<(Tensor, Tensor)> {
        Ok((self.write(2 * layer, keys)?, self.write(2 * layer + 1, values)?))
    }

    /// Counts `tokens` as read. A pass that fails halfway never gets here, so it leaves no trace.
    pub fn commit(&mut self, tokens: &[u32]) {
        self.tokens.extend(tokens);
    }

    /// The buffers' used part at half precision, to be stored.
    pub fn snapshot(&self) -> Result<Vec<Tensor>> {
        let halve = |buffer: &Tensor| buffer.narrow(1, 0, self.tokens.len())?.to_dtype(DType::F16);
        self.buffers.iter().map(halve).collect()
    }

    /// Returns to the moment when `snapshot` was taken, after `tokens`.
    pub fn restore(&mut self, tokens: &[u32], snapshot: &[Tensor]) -> Result<()> {
        self.tokens.clear();
        if snapshot.len() != self.buffers.len() {
            candle_core::bail!("the snapshot is of another model");
        }
        for (index, saved) in snapshot.iter().enumerate() {
            if self.write(index, &saved.to_dtype(DType::F32)?)?.dim(1)? != tokens.len() {
                candle_core::bail!("the snapshot is of another prompt");
            }
        }
        self.commit(tokens);
        Ok(())
    }

    fn write(&mut self, index: usize, new: &Tensor) -> Result<Tensor> {
        let (buffer, start) = (&mut self.buffers[index], self.tokens.len());
        let end = start + new.dim(1)?;
        let (heads, capacity, width) = buffer.dims3()?;
        if capacity < end {
            let shape = (heads, end.next_multiple_of(GROWTH), width);
            let larger = Tensor::zeros(shape, DType::F32, &Device::Cpu)?;
            if start > 0 {
                larger.slice_set(buffer, 1, 0)?;
            }
            *buffer = larger;
        }
        buffer.slice_set(new, 1, start)?;
        buffer.narrow(1, 0, end)
    }
}
