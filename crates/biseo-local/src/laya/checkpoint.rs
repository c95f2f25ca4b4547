//! One loaded checkpoint. Everything here blocks.

use std::path::Path;

use rayon::prelude::*;
use serde_json::Value;

use super::network::{Build, Network, Scores, Sequence};
use super::{Source, Tokenizer};

pub(super) const FILES: [&str; 5] = [
    "rl_agent_config.json",
    "encoder/config.json",
    "tokenizer/tokenizer_config.json",
    "tokenizer/tokenizer.json",
    "model.safetensors",
];

/// A Laya checkpoint, ready to score.
#[non_exhaustive]
pub struct Checkpoint {
    /// Its repository or folder.
    pub source: String,
    /// Its subfolder there, or nothing.
    pub subfolder: &'static str,
    /// Whether it computes in 8-bit integers.
    pub quantised: bool,
    /// Its `rl_agent_config.json`.
    pub settings: Value,
    /// Its tokenizer.
    pub tokenizer: Tokenizer,
    network: Network,
}

impl Checkpoint {
    pub(super) fn load(
        folder: &Path,
        source: &Source,
        subfolder: &'static str,
    ) -> Result<Self, String> {
        let [settings, encoder, controls, vocabulary, weights] = FILES;
        let read = |name| {
            std::fs::read_to_string(folder.join(name)).map_err(|error| format!("{name}: {error}"))
        };
        let json = |name| {
            serde_json::from_str::<Value>(&read(name)?).map_err(|error| format!("{name}: {error}"))
        };
        let settings = json(settings)?;
        if settings.get("option_layout").is_some_and(|layout| layout != "sequential") {
            return Err("only the option_layout `sequential` is supported".into());
        }
        let head_layers =
            settings["head_layers"].as_u64().filter(|_| settings["encoder"].is_string());
        let build = Build {
            head_layers: head_layers
                .ok_or("rl_agent_config.json needs `encoder` and `head_layers`")?
                as usize,
            actions: settings["act_costs"].as_object().map_or(0, |costs| costs.len()) + 1,
            quantised: source.quantised,
        };
        let (tokenizer, network) = rayon::join(
            || Tokenizer::parse(&read(vocabulary)?, &json(controls)?),
            || Network::load(&read(encoder)?, &folder.join(weights), &build),
        );
        let (source, quantised) = (source.name.clone(), source.quantised);
        Ok(Self {
            source,
            subfolder,
            quantised,
            settings,
            tokenizer: tokenizer?,
            network: network?,
        })
    }

    /// Scores each sequence on all cores, for as long as it `is_wanted`.
    pub fn score(
        &self,
        sequences: &[Sequence],
        is_wanted: &(dyn Fn() -> bool + Sync),
    ) -> Result<Vec<Scores>, String> {
        let score = |sequence| {
            if is_wanted() { self.network.score(sequence) } else { Err("it was stopped".into()) }
        };
        sequences.par_iter().map(score).collect()
    }
}
