//! From published safetensors to one quantised GGUF file that also holds the configuration and
//! the tokenizer. Only Biseo reads that file: its tensors keep their published names and order.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use candle_core::quantized::ggml_file::qtensor_from_ggml;
use candle_core::quantized::{GgmlDType, QTensor, gguf_file};
use candle_core::{DType, Device, Tensor};
use rayon::prelude::*;
use safetensors::tensor::Metadata;

use super::config::{Config, EMBEDDING, HEAD};
use super::error::ChatError;
use crate::hub::{HubError, write_atomically};

/// A thread holds this many unquantised numbers at a time.
const BLOCK_NUMBERS: usize = 1 << 20;
const MOST_HEADER_BYTES: u64 = 100 << 20;
const CONFIG_KEY: &str = "biseo.config";
const TOKENIZER_KEY: &str = "biseo.tokenizer";

/// A whole model in memory.
pub(super) struct Checkpoint {
    pub config_json: String,
    pub tokenizer_json: String,
    pub tensors: HashMap<String, QTensor>,
}

impl Checkpoint {
    pub fn save(&self, path: &Path) -> Result<(), HubError> {
        let config = gguf_file::Value::String(self.config_json.clone());
        let tokenizer = gguf_file::Value::String(self.tokenizer_json.clone());
        let metadata = [(CONFIG_KEY, &config), (TOKENIZER_KEY, &tokenizer)];
        let tensors: Vec<_> = self.tensors.iter().map(|(name, tensor)| (&**name, tensor)).collect();
        write_atomically(path, |file| gguf_file::write(file, &metadata, &tensors).map_err(io_cause))
            .map_err(HubError::disk(path))
    }

    pub fn load(path: &Path) -> candle_core::Result<Self> {
        let mut file = BufReader::new(File::open(path)?);
        let content = gguf_file::Content::read(&mut file)?;
        let text = |key| match content.metadata.get(key) {
            Some(value) => value.to_string().cloned(),
            None => candle_core::bail!("{key} is missing"),
        };
        let tensors = (content.tensor_infos.keys())
            .map(|name| Ok((name.clone(), content.tensor(&mut file, name, &Device::Cpu)?)))
            .collect::<candle_core::Result<_>>()?;
        Ok(Self { config_json: text(CONFIG_KEY)?, tokenizer_json: text(TOKENIZER_KEY)?, tensors })
    }
}

/// Keeps the kind of an I/O error, so that a full disk is reported as one.
fn io_cause(error: candle_core::Error) -> io::Error {
    match error {
        candle_core::Error::Io(cause) => cause,
        other => io::Error::other(other),
    }
}

/// One tensor inside a safetensors file.
pub(super) struct Source {
    pub name: String,
    shape: Vec<usize>,
    dtype: DType,
    file: PathBuf,
    offset: u64,
}

/// Finds every tensor that `config` calls for, and checks its shape before any slow work.
pub(super) fn locate(config: &Config, shards: &[PathBuf]) -> Result<Vec<Source>, ChatError> {
    let read = |shard: &PathBuf| {
        read_header(shard)
            .map_err(|error| ChatError::unusable(format!("{}: {error}", shard.display())))
    };
    let headers = shards.iter().map(read).collect::<Result<Vec<_>, _>>()?;
    let find = |(name, shape): (String, Vec<usize>)| {
        let (file, start, info) = (shards.iter().zip(&headers))
            .find_map(|(file, (start, header))| Some((file, start, header.info(&name)?)))
            .ok_or_else(|| ChatError::unusable(format!("the weights lack {name}")))?;
        let dtype = DType::try_from(info.dtype).ok();
        match dtype {
            Some(dtype @ (DType::BF16 | DType::F16 | DType::F32)) if info.shape == shape => {
                Ok(Source {
                    name,
                    shape,
                    dtype,
                    file: file.clone(),
                    offset: start + info.data_offsets.0 as u64,
                })
            }
            _ => Err(ChatError::unusable(format!(
                "{name} is {:?} {:?}, not floats of shape {shape:?}",
                info.dtype, info.shape
            ))),
        }
    };
    config.tensors().into_iter().map(find).collect()
}

/// Where the data starts, and what it holds.
fn read_header(path: &Path) -> io::Result<(u64, Metadata)> {
    let mut file = File::open(path)?;
    let mut length = [0; 8];
    file.read_exact(&mut length)?;
    let length = u64::from_le_bytes(length).min(MOST_HEADER_BYTES);
    let header: Metadata = serde_json::from_reader(BufReader::new((&file).take(length)))?;
    let start = length + 8;
    if file.metadata()?.len().checked_sub(start) != Some(header.data_len() as u64) {
        return Err(io::Error::other("the file is not as long as its header says"));
    }
    Ok((start, header))
}

impl Source {
    /// Q4_K has the fast kernels. The layers that suffer most from rounding get Q6_K.
    pub fn compact_type(&self) -> GgmlDType {
        let is_sensitive = [EMBEDDING, HEAD].contains(&&*self.name) || self.name.contains("v_proj");
        let best = if is_sensitive { GgmlDType::Q6K } else { GgmlDType::Q4K };
        let fits = |dtype: &GgmlDType| matches!(self.shape[..], [_, columns] if columns.is_multiple_of(dtype.block_size()));
        [best, GgmlDType::Q8_0].into_iter().find(fits).unwrap_or(GgmlDType::F32)
    }

    pub fn numbers(&self) -> usize {
        self.shape.iter().product()
    }

    /// Reads and quantises the tensor a block at a time, on all cores.
    pub fn quantise(&self, dtype: GgmlDType) -> candle_core::Result<QTensor> {
        let numbers = self.numbers();
        let blocks = (0..numbers).into_par_iter().step_by(BLOCK_NUMBERS).map(|start| {
            let block = self.read(start, BLOCK_NUMBERS.min(numbers - start))?;
            Ok(QTensor::quantize(&block, dtype)?.data()?.into_owned())
        });
        let bytes = blocks.collect::<candle_core::Result<Vec<_>>>()?.concat();
        qtensor_from_ggml(dtype, &bytes, self.shape.clone(), &Device::Cpu)
    }

    fn read(&self, start: usize, count: usize) -> candle_core::Result<Tensor> {
        let size = self.dtype.size_in_bytes();
        let mut bytes = vec![0; count * size];
        let mut file = File::open(&self.file)?;
        file.seek(SeekFrom::Start(self.offset + (start * size) as u64))?;
        file.read_exact(&mut bytes)?;
        let block = Tensor::from_raw_buffer(&bytes, self.dtype, &[count], &Device::Cpu)?;
        let block = block.to_dtype(DType::F32)?;
        // The quantiser would panic on these.
        if !block.sum_all()?.to_scalar::<f32>()?.is_finite() {
            candle_core::bail!("{} holds numbers that are not finite", self.name);
        }
        Ok(block)
    }
}
