//! A loaded chat model. Everything here blocks.

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

use biseo_core::model::{Ballot, Finish, ModelRequest, ModelTurn, Tally};
use llguidance::api::TopLevelGrammar;
use llguidance::toktrie::TokEnv;
use llguidance::{Matcher, ParserFactory};

use super::Listener;
use super::config::Config;
use super::convert::Checkpoint;
use super::decoder::Decoder;
use super::error::{ChatError, first_line};
use super::generate::{self, Output};
use super::kv_cache::KvCache;
use super::prefix_store::PrefixStore;
use super::prompt::{self, Format, Stage};
use super::script::Script;
use super::vocabulary::Vocabulary;
use super::{grammar, habits, scoring};
use crate::hub::Hub;
use crate::progress::{Bar, Task};

/// The longest turn, in tokens.
const MOST_OUTPUT: usize = 768;
/// A prompt that leaves less room than this does not fit.
const LEAST_OUTPUT: usize = 128;
/// Text that is longer than this for each token of context is refused without being tokenised.
const MOST_BYTES_PER_TOKEN: usize = 16;

pub(super) struct Engine {
    model: String,
    hub: Hub,
    decoder: Decoder,
    vocabulary: Arc<Vocabulary>,
    format: Format,
    grammars: ParserFactory,
    /// What was last read at each [`Stage`].
    caches: [KvCache; 2],
    /// What was last read for a [`Ballot`].
    ballot_cache: KvCache,
    store: PrefixStore,
    /// The prefixes that `prepare` has read. Should one be lost, `respond` reads it again.
    prepared: HashSet<Vec<u32>>,
}

impl Engine {
    pub fn load(hub: &Hub, model: &str, weights: &Path) -> Result<Self, ChatError> {
        let damaged =
            |cause| ChatError::Damaged { path: weights.to_owned(), cause: first_line(cause) };
        let checkpoint = Checkpoint::load(weights).map_err(damaged)?;
        let config = Config::parse(&checkpoint.config_json)?;
        let vocabulary = Arc::new(Vocabulary::parse(&checkpoint.tokenizer_json, &config)?);
        let mut grammars = ParserFactory::new_simple(&(vocabulary.clone() as TokEnv))
            .map_err(ChatError::unusable)?;
        grammars.quiet().limits_mut().verbose_errors = false;
        Ok(Self {
            model: model.to_owned(),
            hub: hub.clone(),
            format: Format::of(&vocabulary),
            vocabulary,
            grammars,
            caches: [KvCache::new(&config)?, KvCache::new(&config)?],
            ballot_cache: KvCache::new(&config)?,
            decoder: Decoder::new(config, checkpoint.tensors).map_err(damaged)?,
            store: PrefixStore::new(hub.cache_dir(), model, weights),
            prepared: HashSet::new(),
        })
    }

    /// Reads the prefixes that this agent's requests begin with.
    pub fn prepare(
        &mut self,
        request: &ModelRequest,
        listener: &Listener,
    ) -> Result<(), ChatError> {
        for &stage in self.format.stages(request) {
            let prefix = self.prefix(request, stage)?;
            if !self.recall(stage, &prefix) {
                self.read_prefix(stage, &prefix, listener)?;
            }
            self.prepared.insert(prefix);
        }
        Ok(())
    }

    pub fn respond(
        &mut self,
        request: &ModelRequest,
        listener: &Listener,
    ) -> Result<ModelTurn, ChatError> {
        let mut turn = ModelTurn::new(format!("local/{}", self.model), "", Vec::new());
        if let Some(text) = self.format.ready_reply(request) {
            listener.hear(&text);
            turn.text = text;
            return Ok(turn);
        }
        for &stage in self.format.stages_now(request) {
            let prompt = self.prompt(request, stage, listener)?;
            let room = MOST_OUTPUT.min(self.decoder.config.context - prompt.len());
            let may_speak = stage == Stage::Words || self.format == Format::Qwen;
            turn.usage.input += prompt.len() as u64;

            let grammar = self.grammar(request, stage)?;
            let mut output = Output::new(&self.vocabulary, may_speak.then_some(listener));
            let cache = &mut self.caches[stage as usize];
            turn.finish = generate::generate(
                &self.decoder,
                cache,
                prompt,
                grammar,
                room,
                &mut output,
                listener,
            )?;
            turn.usage.output += output.tokens() as u64;
            if output.is_speech() {
                turn.text = output.into_text();
            } else if turn.finish == Finish::Complete {
                turn.calls =
                    self.format.parse_calls(&output.into_text()).map_err(ChatError::internal)?;
                for call in &mut turn.calls {
                    if let Some(arguments) = habits::without_echoes(call, request) {
                        call.arguments = arguments;
                    }
                }
            }
            if !turn.calls.is_empty() || turn.finish != Finish::Complete {
                break;
            }
        }
        Ok(turn)
    }

    pub fn score(&mut self, ballot: &Ballot, listener: &Listener) -> Result<Tally, ChatError> {
        let mut script = Script::default();
        script.turn("system", &ballot.instruction).turn("user", &ballot.question);
        prompt::open_reply(&mut script, &self.vocabulary);
        let prompt = self.encode(&script, 0)?;
        let encode =
            |reply: &String| self.encode(Script::default().text(reply).close(), prompt.len());
        let replies = ballot.replies.iter().map(encode).collect::<Result<Vec<_>, _>>()?;
        let network = (&self.decoder, &mut self.ballot_cache);
        Ok(Tally {
            log_probabilities: scoring::log_probabilities(network, &prompt, &replies, listener)?,
            model: format!("local/{}", self.model),
            tokens: prompt.len(),
        })
    }

    /// The whole prompt, with its prefix in the stage's cache.
    fn prompt(
        &mut self,
        request: &ModelRequest,
        stage: Stage,
        listener: &Listener,
    ) -> Result<Vec<u32>, ChatError> {
        let prefix = self.prefix(request, stage)?;
        let conversation = self.format.conversation(request, stage, &self.vocabulary);
        let conversation = self.encode(&conversation, prefix.len())?;
        if !self.recall(stage, &prefix) {
            if !self.prepared.contains(&prefix) {
                return Err(ChatError::NotReady);
            }
            self.read_prefix(stage, &prefix, listener)?;
        }
        Ok([prefix, conversation].concat())
    }

    fn prefix(&self, request: &ModelRequest, stage: Stage) -> Result<Vec<u32>, ChatError> {
        self.encode(&self.format.prefix(request, stage), 0)
    }

    /// Tokenises a part of the prompt that follows `used` other tokens.
    fn encode(&self, script: &Script, used: usize) -> Result<Vec<u32>, ChatError> {
        let room = self.decoder.config.context.saturating_sub(used + LEAST_OUTPUT);
        if script.bytes() > room * MOST_BYTES_PER_TOKEN {
            return Err(ChatError::Overflow);
        }
        let tokens = self.vocabulary.encode(script)?;
        if tokens.len() > room { Err(ChatError::Overflow) } else { Ok(tokens) }
    }

    /// Whether the stage's cache starts with `prefix`, once the disk has been tried.
    fn recall(&mut self, stage: Stage, prefix: &[u32]) -> bool {
        let cache = &mut self.caches[stage as usize];
        cache.tokens().starts_with(prefix)
            || self
                .store
                .load(prefix)
                .is_some_and(|snapshot| cache.restore(prefix, &snapshot).is_ok())
    }

    fn read_prefix(
        &mut self,
        stage: Stage,
        prefix: &[u32],
        listener: &Listener,
    ) -> Result<(), ChatError> {
        let cache = &mut self.caches[stage as usize];
        cache.keep_common_prefix(prefix);
        let unread = &prefix[cache.tokens().len()..];
        let bar =
            Bar::start(self.hub.progress(), Task::ReadPrompt, &self.model, unread.len() as u64);
        for batch in unread.chunks(generate::BATCH) {
            listener.check()?;
            self.decoder.read(batch, cache)?;
            bar.advance(batch.len() as u64);
        }
        let snapshot = cache.snapshot()?;
        // Without the file, the next process only starts more slowly.
        let _ = self.store.save(prefix, &snapshot);
        // Go on from the stored precision, so that this process answers as the next one will.
        Ok(cache.restore(prefix, &snapshot)?)
    }

    fn grammar(&self, request: &ModelRequest, stage: Stage) -> Result<Matcher, ChatError> {
        let compile = |lark| self.grammars.create_parser(TopLevelGrammar::from_lark(lark));
        let parser = compile(grammar::for_turn(request, stage, &self.vocabulary, &|_| false))
            .or_else(|_| {
                let is_loose =
                    |tool: &_| compile(grammar::for_tool(request, self.format, tool)).is_err();
                compile(grammar::for_turn(request, stage, &self.vocabulary, &is_loose))
            });
        Ok(Matcher::new(Ok(parser.map_err(ChatError::internal)?)))
    }
}
