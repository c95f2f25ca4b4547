//! Runs every trial of every case on each model.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use biseo::decide::Decider;
use biseo::model::{Embedder, Model};
use biseo::{Agent, Language, Runtime, Store, ToolSpec, host};
use futures::{StreamExt, TryStreamExt};

use crate::case::{Case, Suite};
use crate::changes::Wanted;
use crate::recording::{Exchange, Prompt, Recorded, Recording, Take};
use crate::report::{CaseResult, ModelResult, Report, TrialResult};
use crate::tap::{REFERENCE, Remembering, Source, Tap, Tape, locked};
use crate::world::Parts;
use crate::{Error, grade, trial};

const MAX_REPEAT: usize = 100;

type Listener = Arc<dyn Fn(usize, usize) + Send + Sync>;

/// An agent, and the models to grade it with.
#[derive(Clone)]
pub struct Evaluation {
    agent: Agent,
    neighbours: Vec<Agent>,
    contenders: Vec<Contender>,
    embedder: Option<Arc<dyn Embedder>>,
    decider: Decider,
    repeat: usize,
    jobs: usize,
    on_progress: Option<Listener>,
}

#[derive(Clone)]
enum Contender {
    /// The model of the agent and those sub-agents that have none of their own.
    Usual(Arc<dyn Model>),
    Everywhere(Arc<dyn Model>),
    Replay(Arc<Recorded>, Arc<BTreeMap<String, Prompt>>),
    Reference,
}

impl Evaluation {
    /// Grades the agent on this model, where it has none of its own.
    pub fn new(agent: Agent, model: impl Model + 'static) -> Self {
        let embedder = model.embedder();
        Self { embedder, ..Self::of(agent, vec![Contender::Usual(Arc::new(model))]) }
    }

    /// Plays recorded replies. A trial fails if its prompt is no longer the recorded one.
    pub fn replaying(agent: Agent, recording: Recording) -> Self {
        let trials = recording.models.iter().flat_map(|it| it.cases.values()).map(Vec::len).max();
        let replay = |it| Contender::Replay(Arc::new(it), recording.prompts.clone());
        Self::of(agent, recording.models.into_iter().map(replay).collect())
            .repeat(trials.unwrap_or(1))
    }

    /// Plays each message's `reference` calls, which checks the cases and the tools with no model.
    pub fn of_references(agent: Agent) -> Self {
        Self::of(agent, vec![Contender::Reference]).repeat(1)
    }

    fn of(agent: Agent, contenders: Vec<Contender>) -> Self {
        let (neighbours, embedder, on_progress) = Default::default();
        let decider = host::usual_decider();
        Self { agent, neighbours, contenders, embedder, decider, repeat: 3, jobs: 1, on_progress }
    }

    /// Adds a model to compare, which takes the place of the agent's own too.
    pub fn beside(mut self, model: impl Model + 'static) -> Self {
        self.contenders.push(Contender::Everywhere(Arc::new(model)));
        self
    }

    /// Adds an agent whose records a case may name, as in `leave.employees`.
    pub fn neighbour(mut self, agent: Agent) -> Self {
        self.neighbours.push(agent);
        self
    }

    /// What searches memory and documents by meaning. The default is the first model's own.
    pub fn embedder(mut self, embedder: Arc<dyn Embedder>) -> Self {
        self.embedder = Some(embedder);
        self
    }

    /// What answers decisions, as [`RuntimeBuilder::decider`](biseo::RuntimeBuilder::decider) has it.
    pub fn decider(mut self, decider: Decider) -> Self {
        self.decider = decider;
        self
    }

    /// How many trials each case gets, from 1 to 100. The default is 3.
    pub fn repeat(mut self, trials: usize) -> Self {
        self.repeat = trials.clamp(1, MAX_REPEAT);
        self
    }

    /// How many trials run at once. More than one suits a remote model, and blurs the times.
    pub fn jobs(mut self, jobs: usize) -> Self {
        self.jobs = jobs.max(1);
        self
    }

    /// Hears how many trials have ended, and how many there are.
    pub fn on_progress(mut self, listener: impl Fn(usize, usize) + Send + Sync + 'static) -> Self {
        self.on_progress = Some(Arc::new(listener));
        self
    }

    /// Plays every case.
    pub async fn run(&self, suite: &Suite) -> Result<Report, Error> {
        Ok(self.play(suite, false).await?.0)
    }

    /// Plays every case, and keeps the models' replies for [`replaying`](Self::replaying).
    pub async fn record(&self, suite: &Suite) -> Result<(Report, Recording), Error> {
        self.play(suite, true).await
    }

    async fn play(&self, suite: &Suite, keeps: bool) -> Result<(Report, Recording), Error> {
        if suite.is_empty() || self.contenders.is_empty() {
            return Err(Error::Input("there is no case to run, or no model to run it".into()));
        }
        let embedder = self.embedder.clone().map(|it| Arc::new(Remembering::new(it)) as _);
        let (total, mut done) = (self.contenders.len() * suite.len() * self.repeat, 0);
        let (mut models, mut recorded, mut prompts) = (Vec::new(), Vec::new(), BTreeMap::new());
        for contender in &self.contenders {
            let (name, history_tokens) = self.identity(contender);
            let tools = self.warm_up(contender).await?;
            let all = suite.cases.iter().flat_map(|case| (0..self.repeat).map(move |n| (case, n)));
            let trials = futures::stream::iter(
                Vec::from_iter(all)
                    .into_iter()
                    .map(|(case, number)| {
                        self.trial((contender, &embedder, &tools), case, number, keeps)
                    })
                    .collect::<Vec<_>>(),
            );
            let progress = |_: &_| {
                done += 1;
                self.on_progress.iter().for_each(|listener| listener(done, total));
            };
            let trials: Vec<_> = trials.buffered(self.jobs).inspect(progress).try_collect().await?;

            let (mut trials, mut cases, mut kept) =
                (trials.into_iter(), Vec::new(), BTreeMap::new());
            for case in &suite.cases {
                let (results, tapes): (_, Vec<_>) = trials.by_ref().take(self.repeat).unzip();
                let mut keep = |(exchange, prompt): (Exchange, Prompt)| {
                    prompts.insert(exchange.prompt.clone(), prompt);
                    exchange
                };
                let take = |tape: Tape| Take {
                    exchanges: tape.kept.into_iter().map(&mut keep).collect(),
                    predictions: tape.predictions,
                };
                kept.insert(case.name.clone(), tapes.into_iter().map(take).collect());
                cases.push(CaseResult::new(case, results));
            }
            models.push(ModelResult::new(name.clone(), cases));
            recorded.push(Recorded { name, history_tokens, cases: kept });
        }
        let recording = Recording { prompts: Arc::new(prompts), models: recorded };
        Ok((Report::new(self.agent.name(), self.repeat, models), recording))
    }

    fn identity(&self, contender: &Contender) -> (String, Option<usize>) {
        match contender {
            Contender::Usual(model) => {
                let own = host::own_model(&self.agent).unwrap_or(model);
                (own.name().into(), own.history_tokens())
            }
            Contender::Everywhere(model) => (model.name().into(), model.history_tokens()),
            Contender::Replay(recorded, _) => (recorded.name.clone(), recorded.history_tokens),
            Contender::Reference => (REFERENCE.into(), None),
        }
    }

    /// Checks the agent, does the model's one-off work, and gives the tools.
    async fn warm_up(&self, contender: &Contender) -> Result<Vec<ToolSpec>, Error> {
        let (agent, model) = self.tapped(contender, &Arc::default());
        // A replay loads no engine.
        let decider = if let Contender::Replay(..) = contender {
            Decider::default()
        } else {
            self.decider_of(contender)
        };
        let runtime = Runtime::builder(Store::in_memory()?, model)
            .decider(decider)
            .agent(agent)
            .build()
            .await?;
        let ready = host::warm_up(&runtime, Language::English).await;
        ready.map_err(|cause| Error::Model(cause.to_string()))?;
        Ok(host::all_tools(&runtime, self.agent.name())?)
    }

    /// Its chat model is not tapped, since the tape keeps whole predictions.
    fn decider_of(&self, contender: &Contender) -> Decider {
        let decider = self.decider.clone();
        match contender {
            Contender::Usual(model) => {
                decider.or_chat(host::own_model(&self.agent).unwrap_or(model).clone())
            }
            Contender::Everywhere(model) => decider.or_chat(model.clone()),
            _ => decider,
        }
    }

    /// The agent and the runtime's model, with every model behind a tap on this tape.
    fn tapped(&self, contender: &Contender, tape: &Arc<Mutex<Tape>>) -> (Agent, Arc<dyn Model>) {
        let tap = |(name, history_tokens), model| {
            Arc::new(Tap { name, history_tokens, model, tape: tape.clone() }) as Arc<dyn Model>
        };
        let live =
            |model: Arc<dyn Model>| tap((model.name().into(), model.history_tokens()), Some(model));
        let keeps_own = matches!(contender, Contender::Usual(_));
        let agent = host::map_models(self.agent.clone(), &|own| keeps_own.then(|| live(own)));
        match contender {
            Contender::Usual(model) | Contender::Everywhere(model) => (agent, live(model.clone())),
            played => (agent, tap(self.identity(played), None)),
        }
    }

    async fn trial(
        &self,
        (contender, embedder, tools): (&Contender, &Option<Arc<dyn Embedder>>, &[ToolSpec]),
        case: &Arc<Case>,
        number: usize,
        keeps: bool,
    ) -> Result<(TrialResult, Tape), Error> {
        let mut predictions = BTreeMap::new();
        let source = match contender {
            Contender::Replay(recorded, prompts) => {
                let take = recorded.cases.get(&case.name).and_then(|trials| trials.get(number));
                let take = take.cloned().unwrap_or_default();
                predictions = take.predictions;
                Source::Replay(take.exchanges.into_iter(), prompts.clone())
            }
            Contender::Reference => Source::Reference(None),
            _ => Source::Live,
        };
        let tape = Arc::new(Mutex::new(Tape { source, keeps, predictions, ..Tape::default() }));
        let (agent, model) = self.tapped(contender, &tape);
        let named =
            self.neighbours.iter().filter(|it| it.name() != agent.name() && names(case, it.name()));
        let agents = [vec![agent.clone()], named.cloned().collect()].concat();
        let parts = Parts {
            agents,
            model,
            embedder: embedder.clone(),
            decider: self.decider_of(contender),
            tape: tape.clone(),
        };
        let played = trial::play(parts, case.clone(), number).await?;
        let kept = std::mem::take(&mut *locked(&tape));
        Ok((grade::grade(case, tools, played), kept))
    }
}

/// Whether a case names a collection of this other agent.
fn names(case: &Case, agent: &str) -> bool {
    let stored = case.settings.iter().flat_map(|it| &it.records).map(|(name, _)| &**name);
    let expected = Wanted::all_of(&case.expect).into_iter().map(|it| it.collection);
    let mut all = stored.chain(expected).chain(case.expect.forbid.keys().map(String::as_str));
    all.any(|name| name.split_once('.').is_some_and(|(owner, _)| owner == agent))
}
