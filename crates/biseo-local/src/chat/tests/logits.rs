//! The decoder against transformers.

use candle_core::quantized::GgmlDType;
use candle_core::{DType, Device, Tensor};

use super::*;
use crate::chat::convert::{self, Source};
use crate::chat::decoder::Decoder;
use crate::chat::kv_cache::KvCache;
use crate::chat::weights::entries;

/// A text's tokens, and the logits that transformers gives after each.
pub struct Reference {
    pub tokens: Vec<u32>,
    pub logits: Vec<Vec<f32>>,
}

impl Reference {
    pub fn load(path: &Path) -> Self {
        let file = candle_core::safetensors::load(path, &Device::Cpu).unwrap();
        Self {
            tokens: file["tokens"].to_dtype(DType::U32).unwrap().to_vec1().unwrap(),
            logits: file["logits"].to_vec2().unwrap(),
        }
    }

    /// The largest error in any logit, when the tokens are read `batch` at a time.
    pub fn largest_error(&self, decoder: &Decoder, cache: &mut KvCache, batch: usize) -> f32 {
        let unread = &self.tokens[cache.tokens().len()..];
        let errors = unread.chunks(batch).map(|tokens| {
            let logits = decoder.logits(&decoder.read(tokens, cache).unwrap()).unwrap();
            let expected = &self.logits[cache.tokens().len() - 1];
            assert_eq!(logits.len(), expected.len());
            let errors = logits.iter().zip(expected).map(|(ours, theirs)| (ours - theirs).abs());
            errors.max_by(f32::total_cmp).unwrap()
        });
        errors.max_by(f32::total_cmp).unwrap()
    }
}

pub fn decoder(folder: &Path, dtype: fn(&Source) -> GgmlDType) -> (Decoder, KvCache) {
    let config = config(folder);
    let is_shard = |path: &PathBuf| path.extension().is_some_and(|end| end == "safetensors");
    let sources =
        convert::locate(&config, &Vec::from_iter(entries(folder).filter(is_shard))).unwrap();
    let quantise = |source: &Source| (source.name.clone(), source.quantise(dtype(source)).unwrap());
    let cache = KvCache::new(&config).unwrap();
    (Decoder::new(config, sources.iter().map(quantise).collect()).unwrap(), cache)
}

fn reference(family: &str) -> Reference {
    Reference::load(&fixture(&format!("{family}.logits.safetensors")))
}

#[test]
fn both_architectures_give_the_logits_of_transformers() {
    for family in FAMILIES {
        for batch in [1, 5, 24] {
            let (decoder, mut cache) = decoder(&fixture(family), |_| GgmlDType::F32);
            let error = reference(family).largest_error(&decoder, &mut cache, batch);
            assert!(error < 1e-4, "{family} in batches of {batch}: {error}");
        }
    }
}

#[test]
fn quantised_weights_stay_close() {
    for family in FAMILIES {
        let (decoder, mut cache) = decoder(&fixture(family), Source::compact_type);
        let error = reference(family).largest_error(&decoder, &mut cache, 3);
        assert!((1e-3..0.3).contains(&error), "{family}: {error}");
    }
}

#[test]
fn a_cache_survives_rewinding_growing_and_storing() {
    for family in FAMILIES {
        let reference = reference(family);
        let (decoder, mut cache) = decoder(&fixture(family), |_| GgmlDType::F32);
        decoder.read(&reference.tokens[..10], &mut cache).unwrap();
        let snapshot = cache.snapshot().unwrap();

        decoder.read(&[7; 260], &mut cache).unwrap();
        cache.keep_common_prefix(&reference.tokens);
        assert_eq!(cache.tokens().len(), 10);
        assert!(reference.largest_error(&decoder, &mut cache, 4) < 1e-4);

        let mut cache = KvCache::new(&decoder.config).unwrap();
        assert!(cache.restore(&reference.tokens[..9], &snapshot).is_err());
        assert!(cache.tokens().is_empty());
        cache.restore(&reference.tokens[..10], &snapshot).unwrap();
        assert!(reference.largest_error(&decoder, &mut cache, 4) < 0.02);
    }
}

#[test]
fn wide_tensors_are_quantised_to_four_or_six_bits_across_blocks() {
    let mut config = config(&fixture("llama"));
    (config.width, config.vocabulary, config.layers) = (256, 4100, 1);
    let mut random = fastrand::Rng::with_seed(1);
    let fill = |(name, shape): (String, Vec<usize>)| {
        let numbers = (0..shape.iter().product()).map(|_: usize| random.f32() - 0.5);
        (name, Tensor::from_iter(numbers, &Device::Cpu).unwrap().reshape(shape).unwrap())
    };
    let tensors: std::collections::HashMap<_, _> = config.tensors().into_iter().map(fill).collect();
    let file = tempfile::NamedTempFile::new().unwrap();
    candle_core::safetensors::save(&tensors, file.path()).unwrap();

    let mut types = std::collections::HashSet::new();
    for source in convert::locate(&config, &[file.path().into()]).unwrap() {
        let restored =
            source.quantise(source.compact_type()).unwrap().dequantize(&Device::Cpu).unwrap();
        let error = (restored - &tensors[&source.name]).unwrap().abs().unwrap().max_all().unwrap();
        assert!(error.to_scalar::<f32>().unwrap() < 0.1, "{}", source.name);
        types.insert(source.compact_type());
    }
    assert_eq!(types, [GgmlDType::Q4K, GgmlDType::Q6K, GgmlDType::Q8_0, GgmlDType::F32].into());
}
