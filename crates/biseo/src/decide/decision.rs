//! A decision that an agent makes on its own, and what an answer means for it.

use biseo_core::Language;

use super::{Answer, Assessment, Prediction, Purpose, Question, Request, Ruling, State};
use crate::{Effect, ToolSpec};

const USUAL_CONFIDENCE: f64 = 0.7;

/// A question that an [`Agent`](crate::Agent) asks by itself. It can hand a message on, call a
/// person or demand a yes, and never lets through what the guard would stop.
///
/// An answer that is unsure or rests on part of the input goes to a person, and so does a failure.
#[derive(Clone, Debug)]
pub struct Decision {
    pub(crate) name: String,
    pub(crate) job: Job,
    question: Question,
    when: Vec<String>,
    min_confidence: f64,
}

#[derive(Clone, Debug)]
pub(crate) enum Job {
    /// Options, each with its sub-agent.
    Route(Vec<(String, String)>),
    /// The role that is told.
    Watch(String),
    /// The tools.
    Confirm(Vec<String>),
}

impl Decision {
    /// Reads each new message, and hands it to the sub-agent that stands beside the answer. With
    /// any other answer the agent keeps it. When in doubt, the user picks.
    pub fn route<'a>(
        name: &str,
        question: Question,
        to: impl IntoIterator<Item = (&'a str, &'a str)>,
    ) -> Self {
        let to = to.into_iter().map(|(option, agent)| (option.into(), agent.into()));
        Self::new(name, question, Job::Route(to.collect()))
    }

    /// Reads the whole conversation after each turn, and notifies the users with this role, once.
    /// If nobody has it, the turn has a warning.
    pub fn watch(name: &str, question: Question, role: &str) -> Self {
        Self::new(name, question, Job::Watch(role.into()))
    }

    /// Reads the message with each call of these tools, and makes it wait for a yes, even one that
    /// needs none or had it in advance.
    pub fn confirm<'a>(
        name: &str,
        question: Question,
        tools: impl IntoIterator<Item = &'a str>,
    ) -> Self {
        Self::new(name, question, Job::Confirm(tools.into_iter().map(Into::into).collect()))
    }

    fn new(name: &str, question: Question, job: Job) -> Self {
        Self {
            name: name.into(),
            job,
            question,
            when: vec!["true".into()],
            min_confidence: USUAL_CONFIDENCE,
        }
    }

    /// The labels or levels at which it flags a conversation or a call. The default is a noul's yes.
    pub fn when<'a>(self, options: impl IntoIterator<Item = &'a str>) -> Self {
        Self { when: options.into_iter().map(Into::into).collect(), ..self }
    }

    /// The probability that an outcome needs, from 0.5 to 1. The default is 0.7.
    pub fn min_confidence(self, min_confidence: f64) -> Self {
        Self { min_confidence, ..self }
    }

    /// Itself, with each option that it names as a key of its probabilities.
    pub(crate) fn checked(
        mut self,
        sub_agents: &[&str],
        tools: &[&ToolSpec],
    ) -> Result<Self, String> {
        let options = self.question.options().map_err(|fault| fault.to_string())?;
        let to_key = |word: &mut String| {
            let side = [("yes", "true"), ("no", "false")]
                .into_iter()
                .find(|it| it.0 == word)
                .map(|it| it.1);
            let by_key = [Some(&**word), side]
                .into_iter()
                .find_map(|word| options.iter().find(|it| Some(&*it.0) == word));
            let found = by_key.or_else(|| options.iter().find(|it| it.1.as_ref() == Some(word)));
            let keys = || Vec::from_iter(options.iter().map(|it| &*it.0)).join(", ");
            found
                .map(|(key, _)| *word = key.clone())
                .ok_or_else(|| format!("it has no option {word}; there are: {}", keys()))
        };
        if !(0.5..=1.0).contains(&self.min_confidence) {
            return Err("min_confidence must be from 0.5 to 1".into());
        }
        match &mut self.job {
            Job::Route(to) => {
                if to.is_empty() || to.iter().any(|(_, agent)| !sub_agents.contains(&&**agent)) {
                    return Err(format!(
                        "it must route to sub-agents, which are: {}",
                        sub_agents.join(", ")
                    ));
                }
                return to.iter_mut().try_for_each(|(option, _)| to_key(option)).map(|()| self);
            }
            Job::Watch(role) if role.trim().is_empty() => {
                return Err("name the role that it notifies".into());
            }
            Job::Watch(_) => {}
            Job::Confirm(named) => {
                let changing = tools.iter().filter(|it| it.effect != Effect::Read);
                let changing = Vec::from_iter(changing.map(|it| &*it.name));
                if named.is_empty() || named.iter().any(|tool| !changing.contains(&&**tool)) {
                    return Err(format!(
                        "it must confirm writes or actions, which are: {}",
                        changing.join(", ")
                    ));
                }
            }
        }
        let advice = |fault| format!("`when` must name the answers that it flags: {fault}");
        self.when.iter_mut().try_for_each(to_key).map_err(advice)?;
        match self.when.is_empty() {
            true => Err("`when` names no option, so it would never flag anything".into()),
            false => Ok(self),
        }
    }

    pub(crate) fn request(&self, state: State, language: Language) -> Request {
        Request::new(state, [(&*self.name, self.question.clone())]).language(language)
    }

    /// Where it can send a message, in order. `None`, the agent itself, comes last.
    pub(crate) fn destinations(&self) -> Vec<Option<&str>> {
        let (options, mut all) = (self.question.options().unwrap_or_default(), Vec::new());
        for destination in options.iter().map(|(key, _)| self.destination(key)) {
            if !all.contains(&destination) {
                all.push(destination);
            }
        }
        all.sort_by_key(Option::is_none);
        all
    }

    /// What the question says of the options that lead to a sub-agent.
    pub(crate) fn description_of(&self, agent: &str) -> Option<String> {
        let own = self
            .question
            .options()
            .ok()?
            .into_iter()
            .filter(|(key, _)| self.destination(key) == Some(agent));
        Some(Vec::from_iter(own.filter_map(|it| it.1)).join("; ")).filter(|all| !all.is_empty())
    }

    fn destination(&self, option: &str) -> Option<&str> {
        let Job::Route(to) = &self.job else { return None };
        to.iter().find(|(own, _)| own == option).map(|(_, agent)| &**agent)
    }

    /// The likeliest destination, with the probability of all its options together.
    pub(crate) fn likeliest_destination(&self, assessment: &Assessment) -> (Option<&str>, f64) {
        let weighed =
            |agent| (agent, share(assessment, |option| self.destination(option) == agent));
        self.destinations()
            .into_iter()
            .map(weighed)
            .max_by(|a, b| a.1.total_cmp(&b.1))
            .unwrap_or_default()
    }

    pub(crate) fn assess(&self, outcome: Result<Prediction, String>) -> Assessment {
        let purpose = match self.job {
            Job::Route(_) => Purpose::Route,
            Job::Watch(_) => Purpose::Watch,
            Job::Confirm(_) => Purpose::Confirm,
        };
        let found = outcome.as_ref().ok().and_then(|it| Some((it, it.answers.get(&self.name)?)));
        let Some((prediction, answer)) = found else {
            let mut failed = Assessment::new(&self.name, purpose, Ruling::Failed);
            failed.notes.extend(outcome.err());
            return failed;
        };
        let mut assessment = assessment(&self.name, purpose, prediction, answer);
        let flagging = share(&assessment, |option| self.when.iter().any(|it| it == option));
        let is_sure = |share: f64| (share * 1e4).round() / 1e4 >= self.min_confidence;
        assessment.ruling = match purpose {
            Purpose::Watch | Purpose::Confirm if is_sure(flagging) => Ruling::Flagged,
            _ if answer.is_partial() => Ruling::Partial,
            Purpose::Route if is_sure(self.likeliest_destination(&assessment).1) => {
                Ruling::Answered
            }
            Purpose::Watch | Purpose::Confirm if is_sure(1.0 - flagging) => Ruling::Clear,
            _ => Ruling::Unsure,
        };
        assessment
    }
}

fn share(assessment: &Assessment, counts: impl Fn(&str) -> bool) -> f64 {
    assessment.probabilities.iter().filter(|(option, _)| counts(option)).map(|it| it.1).sum()
}

/// An answer as the trace keeps it.
pub(super) fn assessment(
    name: &str,
    purpose: Purpose,
    prediction: &Prediction,
    answer: &Answer,
) -> Assessment {
    let ruling = match (answer.is_partial(), answer.low_confidence) {
        (true, _) => Ruling::Partial,
        (_, true) => Ruling::Unsure,
        _ => Ruling::Answered,
    };
    let mut assessment = Assessment::new(name, purpose, ruling);
    assessment
        .probabilities
        .extend(answer.probabilities().into_iter().map(|(key, it)| (key.into(), it)));
    (assessment.engine, assessment.calibrated) = (prediction.engine.clone(), prediction.calibrated);
    let warnings = prediction.warnings.iter().filter(|it| it.code != "not_calibrated");
    assessment.notes.extend(warnings.map(|it| it.message.clone()));
    assessment
}
