//! A safetensors file that is read piece by piece, so that an embedding table can stay on disk.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::{Path, PathBuf};

use half::slice::HalfFloatSliceExt;
use half::{bf16, f16};
use safetensors::Dtype;
use safetensors::tensor::{Metadata, TensorInfo};

const MAX_HEADER_BYTES: u64 = 1 << 24;

pub(crate) struct TensorFile {
    path: PathBuf,
    metadata: Metadata,
    data_start: u64,
}

impl TensorFile {
    pub fn open(path: &Path) -> io::Result<Self> {
        let mut file = File::open(path)?;
        let mut length = [0; 8];
        file.read_exact(&mut length)?;
        let length = u64::from_le_bytes(length);
        if length > MAX_HEADER_BYTES {
            return Err(io::Error::other(format!("{} is not a safetensors file", path.display())));
        }
        let mut header = vec![0; length as usize];
        file.read_exact(&mut header)?;
        let metadata: Metadata = serde_json::from_slice(&header)?;
        let data_start = 8 + length;
        if file.metadata()?.len() - data_start < metadata.data_len() as u64 {
            return Err(io::Error::other(format!("{} is cut short", path.display())));
        }
        Ok(Self { path: path.to_owned(), metadata, data_start })
    }

    pub fn names(&self) -> Vec<String> {
        self.metadata.offset_keys()
    }

    pub fn shape(&self, name: &str) -> Option<&[usize]> {
        Some(&self.metadata.info(name)?.shape)
    }

    /// All of a tensor.
    pub fn numbers(&self, name: &str) -> io::Result<Vec<f32>> {
        let info = self.info(name)?;
        self.read(&mut File::open(&self.path)?, info, 0..info.shape.iter().product())
    }

    /// Some rows of a matrix, end to end.
    pub fn rows(&self, name: &str, rows: &[u32]) -> io::Result<Vec<f32>> {
        let info = self.info(name)?;
        let [count, width] = info.shape[..] else {
            return Err(io::Error::other(format!("{name} is not a matrix")));
        };
        let (mut file, mut numbers) = (File::open(&self.path)?, Vec::new());
        for row in rows.iter().map(|row| *row as usize) {
            if row >= count {
                return Err(io::Error::other("its tokenizer has more pieces than its weights"));
            }
            numbers.extend(self.read(&mut file, info, row * width..(row + 1) * width)?);
        }
        Ok(numbers)
    }

    fn info(&self, name: &str) -> io::Result<&TensorInfo> {
        self.metadata.info(name).ok_or_else(|| io::Error::other(format!("its weights lack {name}")))
    }

    fn read(&self, file: &mut File, info: &TensorInfo, part: Range<usize>) -> io::Result<Vec<f32>> {
        let start = info.data_offsets.0 + part.start * info.dtype.bitsize() / 8;
        file.seek(SeekFrom::Start(self.data_start + start as u64))?;
        match info.dtype {
            Dtype::F32 => read_array(file, part.len()),
            Dtype::F16 => Ok(read_array::<f16>(file, part.len())?.to_f32_vec()),
            Dtype::BF16 => Ok(read_array::<bf16>(file, part.len())?.to_f32_vec()),
            other => {
                Err(io::Error::other(format!("its weights are {other:?}, which is not supported")))
            }
        }
    }
}

/// The format is little-endian, as is every processor that the models run on.
fn read_array<T: bytemuck::Pod>(file: &mut File, count: usize) -> io::Result<Vec<T>> {
    let mut array = vec![T::zeroed(); count];
    file.read_exact(bytemuck::cast_slice_mut(&mut array))?;
    Ok(array)
}
