//! Keeps the encoder and each agent's fit: in memory once used, and in the cache between runs.

use std::fmt::Display;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use biseo_core::example::Example;
use biseo_core::model::{ModelError, ModelRequest};
use biseo_core::text::clipped;
use biseo_when::Language;
use sha2::{Digest, Sha256};

use super::encoder::{self, Encoder};
use super::fit::{Fit, Reading};
use super::labels::After;
use crate::hub::{Hub, lock, write_atomically};
use crate::mechanism::Mechanism;
use crate::progress::{Bar, Task};

/// Raise this when a change to the features or the training makes stored fits stale.
const FIT_VERSION: u32 = 5;
const FITS_IN_MEMORY: usize = 16;
const FITS_ON_DISK: usize = 32;
/// How long searches of memory do without an encoder that could not be downloaded.
const RETRY_AFTER: Duration = Duration::from_secs(300);
/// The default encoder was trained on 128 tokens, and longer texts cost much more.
const EMBEDDED_CHARS: usize = 400;

pub(super) struct Library {
    hub: Hub,
    /// A repository or a folder.
    pub(super) model: String,
    failed_download: Mutex<Option<(Instant, crate::HubError)>>,
    encoder: Mutex<Option<Arc<Encoder>>>,
    fits: Mutex<Vec<Known>>,
}

struct Known {
    examples: Arc<[Example]>,
    fit: Arc<Fit>,
}

impl Library {
    pub(super) fn new(hub: Hub, model: &str) -> Self {
        let (failed_download, encoder, fits) = Default::default();
        Self { hub, model: model.to_owned(), failed_download, encoder, fits }
    }

    pub(super) fn has_encoder(&self) -> bool {
        self.hub.cached(&self.model, &encoder::FILES).is_some()
    }

    /// Downloads the encoder for a search, which would rather go on without it than wait each time.
    pub(super) fn download(&self, language: Language) -> Result<(), ModelError> {
        let mut failed = hold(&self.failed_download);
        if failed.as_ref().is_none_or(|(at, _)| at.elapsed() > RETRY_AFTER) {
            let error = self.hub.fetch(&self.model, &encoder::FILES).err();
            *failed = error.map(|error| (Instant::now(), error));
        }
        failed
            .as_ref()
            .map_or(Ok(()), |(_, error)| Err(ModelError::Failed(error.message(language))))
    }

    /// The sentence vector of the start of each text.
    pub(super) fn embed(
        &self,
        texts: &[String],
        language: Language,
    ) -> Result<Vec<Vec<f32>>, ModelError> {
        let folder = self.hub.cached(&self.model, &encoder::FILES).ok_or(ModelError::NotReady)?;
        let starts: Vec<_> =
            texts.iter().map(|text| clipped(text, EMBEDDED_CHARS).unwrap_or(text)).collect();
        let encoded = self.encoder(&folder, language)?.encode(&starts);
        let encoded = encoded.map_err(|error| self.unusable(error, language))?;
        Ok(encoded.into_iter().map(|each| each.sentence).collect())
    }

    /// Downloads the encoder and fits these examples, unless that is done.
    pub(super) fn prepare(
        &self,
        examples: &Arc<[Example]>,
        language: Language,
    ) -> Result<(), ModelError> {
        let fetched = self.hub.fetch(&self.model, &encoder::FILES);
        let folder = fetched.map_err(|error| ModelError::Failed(error.message(language)))?;
        let encoder = self.encoder(&folder, language)?;
        let path = self.fit_path(&folder, examples);
        // The lock spares a second fit, and the file a later one. A read-only cache has neither.
        let _lock = lock(&path.with_extension("lock"));
        if self.fit(&folder, examples).is_some() {
            return Ok(());
        }
        let bar = |total| Bar::start(self.hub.progress(), Task::Fit, &self.model, total);
        let fit =
            Fit::learn(examples, &encoder, bar).map_err(|error| self.unusable(error, language))?;
        let bytes = fit.to_bytes().map_err(|error| self.unusable(error, language))?;
        if let Err(error) = write_atomically(&path, |file| file.write_all(&bytes)) {
            let error = crate::HubError::disk(&path)(error);
            self.hub.progress().notice(&error.message(language));
        }
        // From its file's form, so that this process answers as the next one will.
        self.remember(examples, Fit::from_bytes(&bytes, examples).unwrap_or(fit));
        self.delete_old_fits();
        Ok(())
    }

    pub(super) fn read(
        &self,
        text: &str,
        request: &ModelRequest,
        after: After,
    ) -> Result<Option<Reading>, ModelError> {
        let folder = self.hub.cached(&self.model, &encoder::FILES).ok_or(ModelError::NotReady)?;
        let fit = self.fit(&folder, &request.examples).ok_or(ModelError::NotReady)?;
        let reading = fit.read(text, &*self.encoder(&folder, request.language)?, after);
        reading.map_err(|error| self.unusable(error, request.language))
    }

    fn encoder(&self, folder: &Path, language: Language) -> Result<Arc<Encoder>, ModelError> {
        let mut loaded = hold(&self.encoder);
        if let Some(encoder) = &*loaded {
            return Ok(encoder.clone());
        }
        let encoder = Encoder::load(folder).map_err(|error| self.unusable(error, language))?;
        Ok(loaded.insert(Arc::new(encoder)).clone())
    }

    fn fit(&self, folder: &Path, examples: &Arc<[Example]>) -> Option<Arc<Fit>> {
        if let Some(known) = hold(&self.fits).iter().find(|known| known.examples == *examples) {
            return Some(known.fit.clone());
        }
        let bytes = fs::read(self.fit_path(folder, examples)).ok()?;
        Some(self.remember(examples, Fit::from_bytes(&bytes, examples)?))
    }

    fn remember(&self, examples: &Arc<[Example]>, fit: Fit) -> Arc<Fit> {
        let fit = Arc::new(fit);
        let mut fits = hold(&self.fits);
        fits.insert(0, Known { examples: examples.clone(), fit: fit.clone() });
        fits.truncate(FITS_IN_MEMORY);
        fit
    }

    fn fits_folder(&self) -> PathBuf {
        self.hub.cache_dir().join("fits")
    }

    /// Every edit of an agent's examples leaves a fit behind. One that cannot be deleted does no harm.
    fn delete_old_fits(&self) {
        let entries = fs::read_dir(self.fits_folder()).into_iter().flatten().flatten();
        let mut fits: Vec<_> = entries
            .map(|entry| entry.path())
            .filter(|path| path.extension().is_some_and(|it| it == "safetensors"))
            .collect();
        fits.sort_by_cached_key(|path| fs::metadata(path).and_then(|file| file.modified()).ok());
        for old in fits.iter().rev().skip(FITS_ON_DISK) {
            let _ = fs::remove_file(old).and_then(|()| fs::remove_file(old.with_extension("lock")));
        }
    }

    /// Named after all that a fit depends on. Schemas are not among that: they apply after the
    /// reading, so one fit serves whichever tools are on offer.
    fn fit_path(&self, folder: &Path, examples: &[Example]) -> PathBuf {
        let mut hash = Sha256::new();
        hash.update(format!("{FIT_VERSION} {} {}", env!("CARGO_PKG_VERSION"), self.model));
        for file in encoder::FILES.iter().filter_map(|file| fs::metadata(folder.join(file)).ok()) {
            // The hub's files never change, and a copied cache should keep its fits.
            let changed = file.modified().ok().filter(|_| Hub::is_folder(&self.model));
            hash.update(format!("{} {changed:?}", file.len()));
        }
        hash.update(format!("{examples:?} {:?}", Mechanism::OF_FITS.map(Mechanism::is_on)));
        self.fits_folder().join(format!("{:.32x}.safetensors", hash.finalize()))
    }

    fn unusable(&self, cause: impl Display, language: Language) -> ModelError {
        // With RUST_BACKTRACE set, candle appends a backtrace.
        let (model, cause) = (&self.model, cause.to_string());
        let cause = cause.lines().next().unwrap_or_default();
        ModelError::Failed(match language {
            Language::Korean => format!(
                "{model} 인코더를 쓸 수 없어요({cause}). BISEO_MATCHER에는 BERT나 XLM-RoBERTa 모델을 지정하고, 내려받은 파일이 손상됐다면 캐시에서 지워 주세요."
            ),
            _ => format!(
                "Could not use the encoder {model} ({cause}). BISEO_MATCHER must name a BERT or XLM-RoBERTa model; if a download is damaged, delete it from the cache."
            ),
        })
    }
}

fn hold<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
